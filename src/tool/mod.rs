//! The `plyboard` tool.
//!
//! Five modules are layers, listed from the bottom up. Each imports only those before it.
//!
//! | Module | Job |
//! |---|---|
//! | `output` | Tables, CSV files, boards, plots and progress bars |
//! | `results` | Result folders: the schedule, the games, the standings and their reports |
//! | `arena` | The referee, its players, the opening book and the match runner |
//! | `train` | `plyboard train`: checkpoints, learning curves and opponents for the learners |
//! | `study` | `plyboard study`: published experiments, run again |
//!
//! The other subcommands have a module each on top of these. `matches` has `match` and `report`, and
//! `evaluation` values moves for `review` and `analyze`.

mod analyze;
pub(crate) mod arena;
mod bench;
mod completions;
mod convert;
mod evaluation;
mod examples;
mod game_choice;
mod gui_config;
mod matches;
mod output;
mod play;
pub(crate) mod results;
mod review;
pub(crate) mod solve;
mod study;
pub(crate) mod train;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::util::exit::exit_status;

/// Matches, play in the terminal, reviews, solving, training, studies, benchmarks and set-up for the Plyboard engines
#[derive(Parser)]
#[command(name = "plyboard", version)]
enum Tool {
    /// Play a game in the terminal
    Play(play::flags::Play),
    /// Play a match, a round robin or a gauntlet; the same command resumes it
    Match(Box<matches::Match>),
    /// Give tables, ratings and plots for one or more result folders
    Report(matches::report::Report),
    /// Go through a recorded game: its worst mistakes, a page with its board, and an annotated SGF
    Review(Box<review::flags::Review>),
    /// Give the value of every legal move in a position
    Analyze(Box<analyze::Analyze>),
    /// Print the games of a file as SGF, GGF or transcripts
    Convert(convert::Convert),
    /// Find the exact score and a best move of each position in a file
    Solve(solve::Solve),
    /// Train what a strategy plays with; the same command resumes it
    #[command(subcommand)]
    Train(Box<train::flags::Train>),
    /// Rerun a published experiment, and give its figures beside ours
    #[command(subcommand)]
    Study(Box<study::flags::Study>),
    /// Measure speed, beside other programs if any are given, and print a node-count signature
    Bench(bench::Bench),
    /// Print the entries that add the engines to a GUI, with this machine's paths
    GuiConfig(gui_config::GuiConfig),
    /// Print shell completions for the tool or for an engine
    Completions(completions::Completions),
}

/// Runs the subcommand on the command line.
pub fn main() -> ExitCode {
    let out = &mut io::stdout();
    let tool = Tool::from_arg_matches(&command().get_matches());
    exit_status(match tool.unwrap_or_else(|error| error.exit()) {
        Tool::Play(play) => play.run(),
        Tool::Match(matches) => matches.run(out),
        Tool::Report(report) => report.run(out),
        Tool::Review(review) => review.run(out),
        Tool::Analyze(analyze) => analyze.run(),
        Tool::Convert(convert) => convert.run(out),
        Tool::Solve(solve) => solve.run(out),
        Tool::Train(train) => train.run(out),
        Tool::Study(study) => study.run(out),
        Tool::Bench(bench) => bench.run(out),
        Tool::GuiConfig(config) => config.run(out),
        Tool::Completions(completions) => completions.run(out),
    })
}

fn command() -> clap::Command {
    examples::with_examples(Tool::command(), "plyboard")
}
