//! `plyboard analyze`: the value of every legal move in one position.

mod position;
mod ranking;
mod view;

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use plyboard_core::Board;

use self::position::{MoveChoice, load};
use self::ranking::Ranking;
use crate::games::{ForGame, GameId, SupportedGame};
use crate::tool::arena::flags::BoardFlags;
use crate::tool::evaluation::{Evaluator, EvaluatorFlags};
use crate::tool::output::board::terminal;
use crate::util::exit::BadUsage;
use crate::util::numbers::BoundedInt;

/// A board of Go has too many moves for a table.
const DEFAULT_ROWS_IN_GO: usize = 10;
const MOVE_TIME_HELP: &str = "The time for the search [default: 3 in go, else 1]";

#[derive(Args)]
#[command(mut_arg("move_time", |arg| arg.help(MOVE_TIME_HELP)))]
pub(super) struct Analyze {
    game: GameId,

    /// The moves played, - for the start, an OBF line in othello, or a file with a record
    #[arg(allow_hyphen_values = true)]
    position: PathBuf,

    #[command(flatten)]
    choice: MoveChoice,

    /// How many moves the table lists [default: 10 in go, else all]
    #[arg(long, value_name = "N")]
    top: Option<BoundedInt<1, 100_000>>,

    /// Print a JSON object with every move
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    evaluator: EvaluatorFlags,

    #[command(flatten)]
    board: BoardFlags,
}

impl Analyze {
    pub fn run(&self) -> anyhow::Result<()> {
        self.game.run(self)
    }
}

impl ForGame for &Analyze {
    type Output = anyhow::Result<()>;

    fn run<G: SupportedGame>(self) -> anyhow::Result<()> {
        let game = load::<G>(&self.position, &self.choice, &self.board).map_err(BadUsage)?;
        let evaluator = Evaluator::new(&self.evaluator, game.board().size(), None);
        let ranking = Ranking::new(&game, &mut evaluator.map_err(BadUsage)?)?;
        let (mut out, color_mode) = terminal();
        let default_rows = if G::IS_GO { DEFAULT_ROWS_IN_GO } else { usize::MAX };
        let text = match self.json {
            true => ranking.json().to_string(),
            false => ranking.text(color_mode, self.top.map_or(default_rows, BoundedInt::count)),
        };
        Ok(writeln!(out, "{text}")?)
    }
}
