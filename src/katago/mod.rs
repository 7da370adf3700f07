//! KataGo's front ends on the Go engine, so that a program can start `plyboard-go` in its place.
//!
//! From the bottom up:
//!
//! - `command_line`: the `gtp`, `analysis` and `version` subcommands, with flags of one dash.
//! - `config`: config files and `-override-config`.
//! - `startup`: the engine that those describe.
//! - `analysis`: the JSON analysis engine.
//!
//! KataGo's GTP extensions and its parameters are in `games::go`, since the plain engine has them too.

pub(crate) mod analysis;
mod command_line;
pub(crate) mod config;
pub(crate) mod startup;

use std::io::{self, Write};
use std::process::ExitCode;

use plyboard_go::Go;

use self::analysis::AnalysisEngine;
use self::command_line::EngineArgs;
pub(crate) use self::command_line::{HELP, Subcommand};
use self::startup::Mode;
use crate::games::go::kata_params::Engine;
use crate::gtp::{self, Session};
use crate::player::engine_name;
use crate::util::VERSION;
use crate::util::exit::{BadUsage, eprint_line, exit_status};

/// The release of KataGo whose protocols these are. GUIs choose their features by this number.
const KATAGO_VERSION: &str = "1.16.4";

/// Runs one of KataGo's subcommands.
pub(crate) fn main(subcommand: Subcommand) -> ExitCode {
    exit_status(match subcommand {
        Subcommand::Version => writeln!(io::stdout(), "{}", banner()).map_err(Into::into),
        Subcommand::Gtp { engine, override_version } => serve_gtp(engine, override_version),
        Subcommand::Analysis { engine, analysis_threads, quit_without_waiting } => {
            serve_analysis(engine, analysis_threads, quit_without_waiting)
        }
    })
}

/// The first line on standard error, in which gtp2ogs looks for the word KataGo.
fn banner() -> String {
    format!("KataGo v{KATAGO_VERSION} interface of {} {VERSION}", engine_name::<Go>())
}

fn serve_gtp(args: EngineArgs, version: Option<String>) -> anyhow::Result<()> {
    eprint_line(banner());
    let config = args.config().map_err(BadUsage)?;
    let mut session = Session::new(startup::open(args, config, Mode::Gtp).map_err(BadUsage)?);
    session.name = format!("KataGo interface of {}", session.name);
    session.version = version.unwrap_or_else(|| format!("{KATAGO_VERSION} (Plyboard {VERSION})"));
    session.follows_katago = true;
    plyboard_protocol::exit_when_output_closes()?;
    // GUIs wait for these words.
    eprint_line("GTP ready, beginning main protocol loop");
    Ok(gtp::serve(session, io::stdin())?)
}

fn serve_analysis(
    args: EngineArgs,
    analysis_threads: Option<String>,
    quits_without_waiting: bool,
) -> anyhow::Result<()> {
    eprint_line(banner());
    let open = || {
        let mut config = args.config()?;
        if let Some(count) = analysis_threads {
            config.set(analysis::POSITIONS_KEY, &count);
        }
        AnalysisEngine::open(args, config)
    };
    let engine = open().map_err(BadUsage)?;
    plyboard_protocol::exit_when_output_closes()?;
    // GUIs wait for these words.
    eprint_line("Started, ready to begin handling requests");
    Ok(engine.serve(io::stdin(), io::stdout(), quits_without_waiting)?)
}
