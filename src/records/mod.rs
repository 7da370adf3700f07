//! Game records under each game's rules: reading them, stepping through them and writing them.
//!
//! ```
//! use std::collections::BTreeMap;
//!
//! use plyboard::games::OthelloGame;
//! use plyboard::records::{GameRecord, Note};
//! use plyboard_core::{Game, Size};
//!
//! let usual = OthelloGame::new(Size::square(8)).unwrap();
//! let record = GameRecord::parse("f5d6c3", &usual)?;
//! let (mut replay, mut notes) = (record.replay()?, BTreeMap::new());
//! while let Some(next) = replay.next_move() {
//!     let comment = format!("One of {}", replay.game().legal_vertices(next.color).len());
//!     notes.insert(next.number, Note { comment, ..Note::default() });
//!     replay.advance()?;
//! }
//! assert!(record.annotated(notes).contains(";B[fd]C[One of 4]"));
//! # anyhow::Ok(())
//! ```

mod go;
mod komi;
mod replay;
mod shape;
pub(crate) mod transcript;
mod write;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Context;
use plyboard_core::{Board, Game, Step};
pub use plyboard_sgf::{Field, Note, Variation, Verdict};
use plyboard_sgf::{Record, holds_a_game, records};

pub use self::replay::{MoveNumber, RecordedMove, Replay};
pub(crate) use self::shape::{shown_grid, size_of};
pub(crate) use self::write::record_of;
use crate::boards::start_position;
use crate::dialect::Dialect;
use crate::files::text_of;
use crate::games::{Connect4Game, DotsGame, OthelloGame, TicTacToeGame};

/// What a record says about a game.
pub type Info = BTreeMap<Field, String>;

/// What one game's records have besides stones and moves.
pub trait Recordable: Game {
    /// The first game in `text`, if that is in a notation of the game's own and not SGF.
    fn transcript(_text: &str, _board: &Self::Board) -> Option<anyhow::Result<Record>> {
        None
    }

    /// Has a new game follow the conditions in `record`, and takes the numbers among them out of it.
    fn adopt(&mut self, _record: &mut Record) -> anyhow::Result<()> {
        Ok(())
    }

    /// The conditions that [`adopt`](Self::adopt) would take.
    fn conditions(&self) -> Info {
        Info::new()
    }
}

impl Recordable for Connect4Game {}
impl Recordable for DotsGame {}
impl Recordable for TicTacToeGame {}

impl Recordable for OthelloGame {
    fn transcript(text: &str, board: &Self::Board) -> Option<anyhow::Result<Record>> {
        (!is_sgf(text)).then(|| transcript::first(text, board.size()))
    }
}

/// The main line of a recorded game. Its moves are checked as they are [replayed](Self::replay).
pub struct GameRecord<G> {
    /// The players, the result and so on. Komi and handicap are in the game itself.
    pub info: Info,
    /// The game before its first move, with its setup stones.
    start: G,
    /// From the first move on.
    steps: Vec<Step>,
}

impl<G: Dialect> GameRecord<G> {
    /// The first game in a file of any format that `G` has. Errors do not name the file.
    ///
    /// `current` gives whatever the record leaves out, such as the komi.
    pub fn read(path: &Path, current: &G) -> anyhow::Result<Self> {
        Self::parse(&text_of(path)?, current)
    }

    /// Like [`read`](Self::read), for the file's text.
    pub fn parse(text: &str, current: &G) -> anyhow::Result<Self> {
        let board = current.board();
        let mut record =
            G::transcript(text, board).unwrap_or_else(|| first_in_sgf::<G>(text, board))?;
        let mut start = current.clone();
        start.restart(start_position(size_of::<G>(&record, board)?)?);
        start.adopt(&mut record)?;
        let start = Replay::new(start, &record.steps)?.into_game();
        let moves = record.steps.into_iter().skip_while(|step| step.as_move().is_none());
        Ok(Self { info: record.info, start, steps: moves.collect() })
    }

    /// The game before its first move.
    pub fn start(&self) -> &G {
        &self.start
    }

    /// The number of moves, with the passes that are written.
    pub fn length(&self) -> usize {
        self.steps.iter().filter_map(|step| step.as_move()).count()
    }

    /// Steps through the game from its start.
    pub fn replay(&self) -> anyhow::Result<Replay<'_, G>> {
        Replay::new(self.start.clone(), &self.steps)
    }

    /// The game as SGF, with its [`info`](Self::info) and these notes on its moves.
    pub fn annotated(&self, notes: BTreeMap<MoveNumber, Note>) -> String {
        write::annotated(&self.start, &self.info, &self.steps, notes)
    }
}

/// A game in progress as SGF.
pub fn sgf_of<G: Dialect>(game: &G) -> String {
    record_of(game, Info::new(), game.chronicle()).to_string()
}

/// Tells SGF from a list of moves, in which `#` starts a comment that may hold anything.
pub(crate) fn is_sgf(text: &str) -> bool {
    holds_a_game(&text.split(['\n', '\r']).map(without_comment).collect::<String>())
}

pub(crate) fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or_default()
}

fn first_in_sgf<G: Dialect>(text: &str, board: &G::Board) -> anyhow::Result<Record> {
    // SGF gives Go a size when a record has none, and knows nothing of the other games.
    let unstated = if G::PLAIN_GTP { G::Board::DEFAULT_SIZE } else { shown_grid::<G>(board) };
    Ok(records(text, unstated).next().context("it holds no game in SGF")??)
}
