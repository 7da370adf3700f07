//! The GTP front end: the protocol's commands, a module for each family.
//!
//! A handler reads and checks all its arguments before it changes anything. Framing and the reader
//! thread are in `plyboard_protocol`, and a game's own commands are in `games`.

mod analysis;
mod analysis_args;
mod chat;
mod clocks;
mod dialect;
mod extensions;
mod genmove;
pub(crate) mod gfx;
pub(crate) mod gogui;
mod info;
pub(crate) mod non_go;
pub(crate) mod quarry;
mod records;
mod session;
mod standard;
mod ticker;

use std::fmt::Display;
use std::io::{self, Read};

use plyboard_protocol::{CommandResult, Failure, Handler, IdleHook, Request};

pub use self::dialect::Dialect;
pub(crate) use self::genmove::genmove;
pub use self::session::Session;
pub(crate) use self::session::refusal;
use crate::util::text::joined;

/// Answers the commands in `input` on standard output, and ponders between them.
pub(crate) fn serve<G: Dialect>(
    mut session: Session<G>,
    input: impl Read + Send + 'static,
) -> io::Result<()> {
    let ponder: IdleHook<Session<G>> = |session, stop| session.engine.ponder(stop);
    plyboard_protocol::serve(&mut session, &handlers(), ponder, input, io::stdout())
}

/// Every command of one engine.
pub(crate) fn handlers<G: Dialect>() -> Vec<Handler<Session<G>>> {
    [
        standard::handlers(),
        G::handlers(),
        records::handlers(),
        clocks::handlers(),
        analysis::handlers(),
        gogui::handlers(),
        extensions::handlers(),
    ]
    .concat()
}

/// The answer of a command that has nothing to say.
pub(crate) const DONE: CommandResult = Ok(String::new());

/// Answers a command that takes no arguments.
pub(crate) fn reply(request: &Request, text: impl Display) -> CommandResult {
    request.arguments().map(|[]| text.to_string())
}

/// Arguments that are a colour and a move, any number of times.
pub(crate) fn pairs<'a>(request: &Request<'a>) -> Result<&'a [[&'a str; 2]], Failure> {
    match request.words().as_chunks() {
        (pairs, []) => Ok(pairs),
        _ => Err(Failure::Syntax("expected pairs of a colour and a vertex".to_owned())),
    }
}

/// A path, without any quotes round it. Nothing is escaped inside them, since
/// Windows has backslashes in its paths.
fn unquoted(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}
