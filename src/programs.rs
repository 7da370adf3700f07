//! Each engine's `main`. They are not generic, so that a game's code is compiled once, here, and not
//! again for its binary. The linker drops the other games.
#![allow(missing_docs, reason = "the names say it")]

use std::env;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{ArgMatches, Command, FromArgMatches};

use crate::games::{Connect4Game, DotsGame, GoGame, OthelloGame, TicTacToeGame};
use crate::gtp::{self, Dialect, Session};
use crate::katago::{self, Subcommand};
use crate::nboard::{self, EdaxCommandLine};
use crate::player::{Engine, Flags, command, open_engine, strategy_list};
use crate::util::exit::{BadUsage, exit_status};
use crate::util::logging;

#[inline(never)]
pub fn go() -> ExitCode {
    match Subcommand::parse(env::args_os().skip(1)) {
        Some(parsed) => katago::main(parsed.unwrap_or_else(|error| error.exit())),
        None => main_with::<GoGame>(with_more_help(command::<GoGame>(), katago::HELP)),
    }
}

#[inline(never)]
pub fn othello() -> ExitCode {
    let arguments: Vec<_> = env::args_os().collect();
    let edax = EdaxCommandLine::parse(&arguments);
    let arguments = edax.as_ref().map_or(&arguments, |edax| &edax.arguments);
    let about = "Plays Othello over GTP or NBoard's protocol on standard input and output";
    let command = with_more_help(command::<OthelloGame>().about(about), nboard::HELP);
    exit_status(run(&command.get_matches_from(arguments), |engine: Engine<OthelloGame>| {
        edax.iter().for_each(EdaxCommandLine::warn_of_ignored_options);
        let (first_line, input) = plyboard_protocol::peek_line(io::stdin());
        match edax.is_some() || nboard::is_greeting(&first_line) {
            true => {
                nboard::serve(engine, edax.as_ref().and_then(|it| it.depth), input, io::stdout())
            }
            false => gtp::serve(Session::new(engine), input),
        }
    }))
}

#[inline(never)]
pub fn connect4() -> ExitCode {
    main::<Connect4Game>()
}

#[inline(never)]
pub fn dots() -> ExitCode {
    main::<DotsGame>()
}

#[inline(never)]
pub fn tictactoe() -> ExitCode {
    main::<TicTacToeGame>()
}

/// Adds a paragraph after the examples in the help.
fn with_more_help(command: Command, help: &str) -> Command {
    let examples = command.get_after_help().cloned().unwrap_or_default();
    command.after_help(format!("{examples}\n\n{help}"))
}

/// Runs the engine for `G` until its controller is done with it.
fn main<G: Dialect>() -> ExitCode {
    main_with::<G>(command::<G>())
}

fn main_with<G: Dialect>(command: Command) -> ExitCode {
    let serve = |engine| gtp::serve(Session::new(engine), io::stdin());
    exit_status(run::<G>(&command.get_matches(), serve))
}

/// Opens the engine that the command line describes, and gives it to a front end.
fn run<G: Dialect>(
    matches: &ArgMatches,
    serve: impl FnOnce(Engine<G>) -> io::Result<()>,
) -> anyhow::Result<()> {
    let mut flags =
        Flags::<G::Flags>::from_arg_matches(matches).unwrap_or_else(|error| error.exit());
    if flags.list_strategies {
        return Ok(io::stdout().write_all(strategy_list::<G::Board>().as_bytes())?);
    }
    let log_file = flags.log_file.take();
    let engine = open_engine::<G>(flags).map_err(BadUsage)?;
    logging::start(log_file.as_deref()).map_err(BadUsage)?;
    plyboard_protocol::exit_when_output_closes()?;
    Ok(serve(engine)?)
}
