//! `plyboard train`.

mod book;
mod genetic;
mod neural;
mod nnue;
mod patterns;
mod q_learning;
mod td;
mod zero;

use std::io::Write;
use std::path::PathBuf;

use anyhow::anyhow;
use clap::{Args, Subcommand};
use plyboard_core::{Board, Color, Size};
use plyboard_search::policy::{GameCounts, Policy, count_games};
use plyboard_search::zero::Method;
use plyboard_tictactoe::TicTacToe;

use super::{OpponentFactory, TrainCommand, TrainingJob};
use crate::games::{GameId, SupportedGame};
use crate::rules::boards::start_position;
use crate::tool::arena::flags::TimeFlags;
use crate::tool::output::overwrite::Overwrite;
use crate::util::exit::BadUsage;
use crate::util::numbers::{Seconds, Threads};

#[derive(Subcommand)]
#[command(subcommand_value_name = "METHOD", subcommand_help_heading = "Methods")]
pub(crate) enum Train {
    /// A table for tictactoe or connect4, by Q-learning; the defaults are the published settings
    QLearning(q_learning::Flags),
    /// A small network for tictactoe, from results alone and without being told the rules
    Neural(neural::Flags),
    /// The weights of an evaluation for othello, by a genetic algorithm
    Genetic(genetic::Flags),
    /// Patterns for go, from the moves of strong players, or for othello, from self-play
    Patterns(patterns::Flags),
    /// The network that patterns evaluates with in othello, or chains in dots, from self-play
    Nnue(nnue::Flags),
    /// An opening book for connect4, by solving its positions, or for othello, by searching them
    Book(book::Flags),
    /// A policy and value network for any game, from self-play alone
    Alphazero(zero::Flags),
    /// A network as for alphazero, with wins, draws and losses proven in its searches
    ExactWin(zero::Flags),
    /// A network for any game, with a learned model in place of the rules below the root
    Muzero(zero::Flags),
}

impl Train {
    pub fn run(&self, out: &mut impl Write) -> anyhow::Result<()> {
        match self {
            Self::QLearning(flags) => flags.run(out),
            Self::Neural(flags) => flags.run(out),
            Self::Genetic(flags) => flags.run(out),
            Self::Patterns(flags) => flags.run(out),
            Self::Nnue(flags) => flags.run(out),
            Self::Book(flags) => flags.run(out),
            Self::Alphazero(flags) => flags.run(Method::AlphaZero, out),
            Self::ExactWin(flags) => flags.run(Method::ExactWin, out),
            Self::Muzero(flags) => flags.run(Method::MuZero, out),
        }
    }
}

/// What every method takes.
#[derive(Args)]
#[command(args_override_self = true)]
struct Common {
    /// One of those that the method is for
    game: GameId,

    /// The weights; FILE.csv and FILE.svg get the learning curve, and FILE.checkpoint the progress
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    #[command(flatten)]
    overwrite: Overwrite,

    /// The board [default: the game's usual one]
    #[arg(long, value_name = "N|WxH")]
    size: Option<Size>,

    /// With one thread, the same seed gives the same file
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,

    /// Threads that train; auto uses every core
    #[arg(long, value_name = "N|auto", default_value = "1")]
    threads: Threads,

    /// The least time between checkpoints
    #[arg(long, value_name = "SECONDS", default_value = "5")]
    checkpoint_every: Seconds,

    #[command(flatten)]
    time: TimeFlags,
}

impl Common {
    fn start<G: SupportedGame>(&self) -> anyhow::Result<(G::Board, OpponentFactory<G>)> {
        let start = start_position(self.size.unwrap_or(G::Board::DEFAULT_SIZE));
        let start = start.map_err(|error| BadUsage(error.into()))?;
        let config = self.time.config(&start).map_err(BadUsage)?;
        Ok((start, OpponentFactory::new(config)))
    }

    /// Adds the flags that every method has to a method's command.
    fn with_common_flags(&self, command: TrainCommand) -> TrainCommand {
        command.flags("move-time", self.time.move_time).flag("seed", self.seed)
    }

    /// Checks and locks the output files. `others` are the other files that the command names.
    fn open_job(&self, command: TrainCommand, others: &[PathBuf]) -> Result<TrainingJob, BadUsage> {
        let command = self.with_common_flags(command);
        TrainingJob::open(
            &self.out,
            self.overwrite,
            others,
            command,
            self.threads.0,
            self.checkpoint_every.0,
        )
        .map_err(BadUsage)
    }
}

fn other_game(method: &str, games: &str) -> anyhow::Error {
    BadUsage(anyhow!("{method} is trained only for {games}")).into()
}

/// Prints how many of all possible games a tic-tac-toe player loses with each colour.
fn write_lines(
    policy: &impl Policy<TicTacToe>,
    start: &TicTacToe,
    out: &mut impl Write,
) -> anyhow::Result<()> {
    for color in Color::BOTH {
        let GameCounts { all, lost } = count_games(policy, start, color);
        writeln!(out, "  lines of play lost as {color}: {lost} of {all}")?;
    }
    Ok(())
}
