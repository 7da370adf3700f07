//! The lines that a controller sends.

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case};
use nom::character::complete::{one_of, space1};
use nom::combinator::{eof, opt, recognize};
use nom::sequence::terminated;
use nom::{IResult, Parser};

use super::Depth;
use super::grammar::{argument, word};
use crate::util::numbers::BoundedInt;

/// How many moves a hint is wanted for. NBoard asks for 64 to get all of them.
pub(super) type HintCount = BoundedInt<1, { u32::MAX as u64 }>;

/// A command, with each argument or the reason why it cannot be read.
pub(super) enum Command<'a> {
    /// `nboard` and the protocol's version.
    Greeting,
    SetDepth(anyhow::Result<Depth>),
    SetGame(&'a str),
    Move(&'a str),
    Go,
    Hint(anyhow::Result<HintCount>),
    Analyze,
    Learn,
    Ping(anyhow::Result<i64>),
    Quit,
    /// A line that the protocol says to ignore, or `set contempt`, which values only a book's draws.
    Ignored,
}

impl<'a> Command<'a> {
    pub fn parse(line: &'a str) -> Self {
        let (rest, (setting, name)) = (opt(set), word).parse(line).unwrap_or_default();
        match (setting.is_some(), name) {
            (true, "depth") => Self::SetDepth(argument("depth", rest)),
            (true, "game") => Self::SetGame(rest),
            (true, _) => Self::Ignored,
            (_, "nboard") if rest.parse::<u32>().is_ok() => Self::Greeting,
            (_, "move") => Self::Move(rest),
            (_, "go") => Self::Go,
            (_, "hint") => Self::Hint(argument("number of hints", rest)),
            (_, "analyze") => Self::Analyze,
            (_, "learn") => Self::Learn,
            (_, "ping") => Self::Ping(argument("ping", rest)),
            (_, "quit") => Self::Quit,
            // The protocol's first version has no word before a move.
            _ if bare_move(line).is_ok() => Self::Move(line),
            _ => Self::Ignored,
        }
    }
}

/// Whether a controller's first line asks for this protocol.
pub(crate) fn is_greeting(line: &str) -> bool {
    matches!(Command::parse(line), Command::Greeting)
}

/// Whether a line stops the searches that were asked for before it.
pub(super) fn is_interrupt(line: &str) -> bool {
    matches!(Command::parse(line), Command::Ping(_) | Command::Quit)
}

fn set(text: &str) -> IResult<&str, &str> {
    recognize((tag("set"), space1)).parse(text)
}

/// Parses the start of a move that has no word before it. Only Othello's own cells count, since an
/// unknown line such as `v2` has to be ignored.
fn bare_move(text: &str) -> IResult<&str, &str> {
    let cell = recognize((one_of("ABCDEFGHabcdefgh"), one_of("12345678")));
    terminated(alt((cell, tag_no_case("pa"))), alt((eof, tag("/")))).parse(text.trim())
}
