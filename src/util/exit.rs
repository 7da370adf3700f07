//! Exit statuses, the final error message and Ctrl-C.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::{self, ExitCode};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;
use thiserror::Error;

/// The command line, or something that it names, cannot be used. No work has been done.
#[derive(Debug, Error)]
#[error("{0:#}")]
pub(crate) struct BadUsage(pub anyhow::Error);

impl BadUsage {
    /// The exit status that clap gives to a usage error.
    const STATUS: u8 = 2;
}

/// The user pressed Ctrl-C.
#[derive(Debug, Error)]
#[error("interrupted; the same command goes on from here")]
pub(crate) struct Interrupted;

impl Interrupted {
    /// The exit status that shells report after SIGINT: 128 plus the signal's number.
    pub const STATUS: u8 = 130;
}

/// Whether Ctrl-C has been pressed since [`catch_ctrl_c`] was called.
pub(crate) static CTRL_C: AtomicBool = AtomicBool::new(false);

/// Makes the first Ctrl-C set [`CTRL_C`] and print any `notice`, so that the work can be saved. A
/// second Ctrl-C exits at once.
pub(crate) fn catch_ctrl_c(notice: Option<&'static str>) -> anyhow::Result<()> {
    let stop = move || {
        if CTRL_C.swap(true, Ordering::Relaxed) {
            process::exit(Interrupted::STATUS.into());
        }
        notice.into_iter().for_each(eprint_line);
    };
    ctrlc::set_handler(stop).context("cannot handle Ctrl-C")
}

/// Prints any error and returns the exit status for it. A broken pipe is the reader's choice, and
/// counts as success.
pub(crate) fn exit_status(result: anyhow::Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    if error.downcast_ref().is_some_and(|io: &io::Error| io.kind() == io::ErrorKind::BrokenPipe) {
        ExitCode::SUCCESS
    } else if error.is::<Interrupted>() {
        eprint_line(error);
        ExitCode::from(Interrupted::STATUS)
    } else {
        eprint_line(format_args!("error: {error:#}"));
        if error.is::<BadUsage>() { ExitCode::from(BadUsage::STATUS) } else { ExitCode::FAILURE }
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, this cannot panic, and it makes one write,
/// so that the line stays whole for a GUI that merges both outputs.
pub(crate) fn eprint_line(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}
