//! Game records under each game's rules: reading them, stepping through them and writing them.
//!
//! ```
//! use std::collections::BTreeMap;
//!
//! use plyboard::games::OthelloGame;
//! use plyboard::rules::records::{GameRecord, Note};
//! use plyboard_core::{Game, Size};
//!
//! let default = OthelloGame::new(Size::square(8)).unwrap();
//! let record = GameRecord::parse("f5d6c3", &default)?;
//! let mut replay = record.replay()?;
//! let mut notes = BTreeMap::new();
//! while let Some(next) = replay.next_move() {
//!     let comment = format!("One of {}", replay.game().legal_vertices(next.color).len());
//!     notes.insert(next.number, Note { comment, ..Note::default() });
//!     replay.advance()?;
//! }
//! assert!(record.annotated(notes).contains(";B[fd]C[One of 4]"));
//! # anyhow::Ok(())
//! ```

mod export;
mod file;
mod grid;
pub(crate) mod move_list;
mod recordable;
mod replay;
pub(crate) mod transcript;
mod write;
mod wthor;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use plyboard_core::Step;
use plyboard_go::{Komi, Rules};
pub use plyboard_sgf::{InfoField, MoveAnnotation, Note, Variation};
use plyboard_sgf::{SgfRecord, Source};

pub(crate) use self::export::{ExportFormat, ggf_move, ggf_start};
pub use self::file::Records;
pub(crate) use self::file::{RecordFile, no_game_message};
pub(crate) use self::grid::{board_size_of, shown_grid};
pub use self::recordable::Recordable;
pub use self::replay::{MoveNumber, RecordedMove, Replay};
pub(crate) use self::write::{APPLICATION, is_ours, record_of};
use crate::rules::boards::start_position;

/// What a record says about a game.
pub type Info = BTreeMap<InfoField, String>;

/// The komi and rules that a user gives in place of a record's own.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs, reason = "the types say it")]
pub struct Overrides {
    pub komi: KomiSource,
    pub rules: Option<Rules>,
}

/// Where the komi comes from. A handicap game whose record gives none has half a point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum KomiSource {
    /// From the record, or else from the current game.
    #[default]
    RecordOrCurrent,
    /// From the record, or else from the rules.
    RecordOrDefault,
    /// From the user, whatever the record says.
    User(Komi),
}

/// A reason why a game may not be scored here as it was when it was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordWarning {
    /// The record gives no komi.
    AssumedKomi,
    /// The record names no rules that are known.
    AssumedRules,
    /// The record's rules have a tax or a button that is not played here.
    ApproximateRules,
}

/// The main line of a recorded game. Its moves are checked as they are [replayed](Self::replay).
pub struct GameRecord<G> {
    /// The players, the result and so on, with the komi and the rules only if they are known.
    pub info: Info,
    /// What had to be assumed about the komi and the rules.
    pub warnings: Vec<RecordWarning>,
    /// The game before its first move, with its setup stones.
    start: G,
    /// The steps before the first move.
    setup: Vec<Step>,
    /// The steps from the first move on, including any later setup.
    steps: Vec<Step>,
    /// The SGF that has the game's comments and variations.
    source: Option<Source>,
}

impl<G: Recordable> GameRecord<G> {
    /// The first game in a text of any format that `G` has.
    ///
    /// `current` gives whatever the record leaves out, such as the komi.
    pub fn parse(text: &str, current: &G) -> anyhow::Result<Self> {
        let (record, _) =
            RecordFile::from_text(text.to_owned()).game(NonZeroUsize::MIN, current)?;
        Self::new(record, current, Overrides::default())
    }

    /// Loads one of a file's games. `current` gives whatever the record and `overrides` leave out.
    pub(crate) fn new(
        mut record: SgfRecord,
        current: &G,
        overrides: Overrides,
    ) -> anyhow::Result<Self> {
        let mut start = current.clone();
        start.restart(start_position(board_size_of::<G>(&record, current.board())?)?);
        G::add_implied_steps(&mut record);
        let warnings = start.apply_conditions(&mut record, overrides)?;
        let start = Replay::new(start, &record.steps)?.into_game();
        let SgfRecord { info, steps: mut setup, source, .. } = record;
        let steps = setup.split_off(setup.iter().take_while(|it| it.as_move().is_none()).count());
        Ok(Self { info, warnings, start, setup, steps, source })
    }

    /// The record of a game in progress.
    pub(crate) fn from_game(game: &G) -> anyhow::Result<Self> {
        Self::new(record_of(game, Info::new(), game.history()), game, Overrides::default())
    }

    /// The game before its first move.
    pub fn start(&self) -> &G {
        &self.start
    }

    /// The number of moves, with the passes that are written.
    pub fn move_count(&self) -> usize {
        self.steps.iter().filter_map(|step| step.as_move()).count()
    }

    /// Steps through the game from its start.
    pub fn replay(&self) -> anyhow::Result<Replay<'_, G>> {
        Replay::new(self.start.clone(), &self.steps)
    }

    /// A warning about this record, as a sentence without its full stop.
    pub(crate) fn explain(&self, warning: RecordWarning) -> String {
        let played = |field| self.start.conditions().remove(&field).unwrap_or_default();
        match warning {
            RecordWarning::AssumedKomi => {
                format!("The record gives no komi, so {} is assumed", played(InfoField::Komi))
            }
            RecordWarning::AssumedRules => {
                format!(
                    "The record names no known rules, so {} are assumed",
                    played(InfoField::Rules)
                )
            }
            RecordWarning::ApproximateRules => {
                "The record's rules have a tax or a button, which the count leaves out".to_owned()
            }
        }
    }
}

/// A game in progress as SGF.
pub fn sgf_of<G: Recordable>(game: &G) -> String {
    record_of(game, Info::new(), game.history()).to_string()
}
