//! `plyboard review`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use plyboard_core::Board;

use super::table_flags::BoardFlags;
use crate::boards::start_position;
use crate::dialect::Dialect;
use crate::engine::{Effort, Player, Selection, Settings};
use crate::exit::BadUsage;
use crate::files::{check_writable, save, unwritable, with_suffix};
use crate::games::{ForGame, GameId};
use crate::records::{GameRecord, MoveNumber};
use crate::review::{self, SEARCH_TIME};
use crate::text::plain;
use crate::values::Within;

const NOTES: &str =
    "The record's own size, komi and rules are used. The flags stand in for any that it lacks.";

#[derive(Args)]
#[command(after_help = NOTES, mut_arg("move_time", |arg| arg.help(move_time_help())))]
pub(super) struct Review {
    game: GameId,

    /// A record in SGF or, for Othello, a transcript, PGN or GGF
    file: PathBuf,

    /// The folder for NAME-review.sgf and NAME-review.svg
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,

    /// How many mistakes to list
    #[arg(long, value_name = "N", default_value = "10")]
    top: Within<1, 100_000>,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    effort: Effort,

    #[command(flatten)]
    board: BoardFlags,
}

fn move_time_help() -> String {
    let usual = SEARCH_TIME.as_secs_f64();
    format!("The time for a search, of which a move takes one or two [default: {usual}]")
}

impl Review {
    pub fn run(&self, out: &mut impl Write) -> anyhow::Result<()> {
        Ok(out.write_all(self.game.run(self)?.as_bytes())?)
    }

    /// The record, once it is known that all its moves can be played.
    fn record<G: Dialect>(&self) -> anyhow::Result<GameRecord<G>> {
        let size = self.board.size.unwrap_or(G::Board::DEFAULT_SIZE);
        let mut usual = G::starting_at(start_position(size)?);
        self.board.conditions::<G>(Default::default())?.inspect(|&it| usual.accept(it));
        let read = || {
            let record = GameRecord::read(&self.file, &usual)?;
            anyhow::ensure!(record.length() > 0, "it has no moves");
            record.replay()?.advance_to(MoveNumber(usize::MAX))?;
            Ok(record)
        };
        read().with_context(|| format!("cannot review {}", plain(&self.file.to_string_lossy())))
    }

    fn output(&self, extension: &str) -> anyhow::Result<PathBuf> {
        let name = self.out.join(self.file.file_stem().unwrap_or_default());
        let path = with_suffix(&name, &format!("-review.{extension}"));
        check_writable(&path).map(|()| path)
    }
}

impl ForGame for &Review {
    type Output = anyhow::Result<String>;

    fn run<G: Dialect>(self) -> anyhow::Result<String> {
        let record = self.record::<G>().map_err(BadUsage)?;
        let start = start_position(record.start().board().size())?;
        let repertoire = self.selection.repertoire(&start).map_err(BadUsage)?;
        let sgf = self.output("sgf").map_err(BadUsage)?;
        let svg = self.output("svg").map_err(BadUsage)?;

        let player = &mut Player::new::<G>(Settings::of(self.effort.clone()), repertoire);
        let (review, top) = (review::Review::of(&record, player)?, self.top.count());
        save(&sgf, &record.annotated(review.notes())).with_context(|| unwritable(&sgf))?;
        save(&svg, &review.graph(top)?).with_context(|| unwritable(&svg))?;
        let [sgf, svg] = [sgf, svg].map(|path| plain(&path.to_string_lossy()));
        Ok(format!("{}\nWrote {sgf} and {svg}\n", review.summary(top)))
    }
}
