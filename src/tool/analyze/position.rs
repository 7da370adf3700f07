//! The position to analyse, from the command line or from a file.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, ensure};
use clap::Args;
use plyboard_core::Position;
use plyboard_sgf::SgfRecord;

use crate::games::SupportedGame;
use crate::rules::records::move_list::{self, LineBreaks};
use crate::rules::records::{GameRecord, MoveNumber, Overrides, RecordFile};
use crate::tool::arena::flags::BoardFlags;
use crate::tool::game_choice::assumptions;
use crate::tool::solve::problems::diagram_positions;
use crate::util::exit::eprint_line;
use crate::util::text::{counted, quoted, sanitized};

#[derive(Args)]
pub(super) struct MoveChoice {
    /// Which of a file's games or positions, counted from 1
    #[arg(long = "game", value_name = "N", default_value = "1")]
    number: NonZeroUsize,

    /// Take the position before this move [default: the one after the last]
    #[arg(long = "move", value_name = "N")]
    before: Option<NonZeroUsize>,
}

/// An unfinished game. `position` names a file if there is one of that name.
pub(super) fn load<G: SupportedGame>(
    position: &Path,
    choice: &MoveChoice,
    flags: &BoardFlags,
) -> anyhow::Result<G> {
    let (default, overrides) = flags.for_records::<G>()?;
    let text = position.to_string_lossy();
    let game = if position.exists() {
        let game = RecordFile::read(position).and_then(|it| choice.find(&it, &default, overrides));
        game.with_context(|| format!("cannot analyse {}", sanitized(&text)))?
    } else {
        let game = choice.find(&RecordFile::from_text(text.to_string()), &default, overrides);
        let name = quoted(&sanitized(&text));
        game.with_context(|| format!("{name} is neither a file nor a position"))?
    };
    let is_open = game.board().outcome().is_none();
    ensure!(is_open, "the game is over; --move N takes the position before move N");
    Ok(game)
}

impl MoveChoice {
    fn find<G: SupportedGame>(
        &self,
        file: &RecordFile,
        default: &G,
        overrides: Overrides,
    ) -> anyhow::Result<G> {
        let record = match file {
            RecordFile::Plain(text) => {
                if let Some(diagrams) = diagram_positions(text, default.board()) {
                    return Ok(G::starting_at(self.nth(diagrams)?));
                }
                GameRecord::new(self.plain_record(text, default)?, default, overrides)?
            }
            _ => {
                let record =
                    GameRecord::new(file.game(self.number, default)?.0, default, overrides)?;
                assumptions(&record).for_each(eprint_line);
                record
            }
        };
        let moves = record.move_count();
        let before = self.before.map_or(moves + 1, NonZeroUsize::get);
        ensure!(before <= moves + 1, "it has only {}", counted(moves as u64, "move"));
        let mut replay = record.replay()?;
        replay.advance_to(MoveNumber(before))?;
        Ok(replay.into_game())
    }

    /// A list of moves, which here will do in Go too, or else a game's own kind of transcript.
    fn plain_record<G: SupportedGame>(&self, text: &str, default: &G) -> anyhow::Result<SgfRecord> {
        let lists = || move_list::records(text, LineBreaks::MayWrap, default, usize::MAX);
        match G::IS_GO || text.trim() == move_list::START_POSITION {
            true => self.nth(lists().map(|(_, record)| record)),
            false => self.nth(G::transcripts(text, default)),
        }
    }

    fn nth<T>(&self, mut items: impl Iterator<Item = anyhow::Result<T>>) -> anyhow::Result<T> {
        let number = self.number.get();
        items.nth(number - 1).with_context(|| match number {
            1 => "it holds no game; the start is -".to_owned(),
            _ => format!("it holds fewer than {number} games"),
        })?
    }
}
