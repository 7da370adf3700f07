//! An engine as a program: flags in, then the protocol on standard input and output.

mod flags;
mod logging;
mod player;
mod session;
mod settings;
mod timekeeper;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use clap::FromArgMatches;
use plyboard_core::Board;
use plyboard_protocol::quoted;

use self::flags::Flags;
pub(crate) use self::flags::{VERSION, command, engine_name, program_name};
pub(crate) use self::player::Player;
pub use self::session::Session;
pub(crate) use self::session::{Commit, refusal, start_position};
use crate::commands;
use crate::games::Dialect;

/// The status for a bad command line. It is also the one that clap uses.
const BAD_USAGE: u8 = 2;

/// Runs the engine for `G` until its controller is done with it.
pub fn main<G: Dialect>() -> ExitCode {
    let flags = Flags::<G::Flags>::from_arg_matches(&command::<G>().get_matches())
        .unwrap_or_else(|error| error.exit());
    if flags.list_strategies {
        return finish(io::stdout().write_all(flags::strategy_list::<G::Board>().as_bytes()));
    }
    match open_session::<G>(flags) {
        Ok(mut session) => {
            let handlers = commands::handlers();
            finish(plyboard_protocol::serve(&mut session, &handlers, io::stdin(), io::stdout()))
        }
        Err(error) => {
            complain(&error);
            ExitCode::from(BAD_USAGE)
        }
    }
}

fn open_session<G: Dialect>(flags: Flags<G::Flags>) -> anyhow::Result<Session<G>> {
    let mut player = Player::new(flags.settings);
    player.select(&flags.strategy).context("unknown strategy")?;
    let start = start_position::<G::Board>(flags.size.unwrap_or(G::Board::DEFAULT_SIZE))?;
    for option in &flags.option {
        let invalid = || format!("invalid option {}", quoted(option));
        let (name, value) =
            option.split_once('=').ok_or(anyhow!("expected KEY=VALUE")).with_context(invalid)?;
        player.set_option(start.size(), name, value).with_context(invalid)?;
    }
    logging::start(flags.log_file.as_deref())?;
    let mut session = Session::new(start, player);
    G::configure(&mut session, flags.own);
    Ok(session)
}

/// The exit status after a program's work. A closed output is the reader's choice, not an error.
pub(crate) fn finish(result: Result<(), impl Into<anyhow::Error>>) -> ExitCode {
    let is_closed_output = |error: &anyhow::Error| {
        error.downcast_ref().is_some_and(|io: &io::Error| io.kind() == io::ErrorKind::BrokenPipe)
    };
    match result.map_err(Into::into) {
        Err(error) if !is_closed_output(&error) => {
            complain(&error);
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn complain(error: &anyhow::Error) {
    // Unlike `eprintln!`, this cannot panic, and there is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "error: {error:#}");
}
