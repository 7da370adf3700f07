//! The lines that a controller sends.

use std::fmt::Display;
use std::str::FromStr;

use anyhow::{Context, anyhow};
use nom::bytes::complete::{tag, take_till};
use nom::character::complete::{space0, space1};
use nom::combinator::{opt, recognize};
use nom::sequence::terminated;
use nom::{IResult, Parser};

use super::{Depth, TimedMove};
use crate::util::numbers::BoundedInt;
use crate::util::text::quoted;

/// How many moves a hint is wanted for. NBoard asks for 64 to get all of them.
pub(super) type HintCount = BoundedInt<1, { u32::MAX as u64 }>;

/// A command, with each argument or the reason why it cannot be read.
pub(super) enum Command<'a> {
    /// `nboard` and the protocol's version.
    Greeting,
    SetDepth(anyhow::Result<Depth>),
    SetGame(&'a str),
    Move(anyhow::Result<TimedMove>),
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
            (_, "move") => Self::Move(argument("move", rest)),
            (_, "go") => Self::Go,
            (_, "hint") => Self::Hint(argument("number of hints", rest)),
            (_, "analyze") => Self::Analyze,
            (_, "learn") => Self::Learn,
            (_, "ping") => Self::Ping(argument("ping", rest)),
            (_, "quit") => Self::Quit,
            // The protocol's first version has no word before a move.
            _ => line.parse().map_or(Self::Ignored, |mv| Self::Move(Ok(mv))),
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

/// Parses a word, and the spaces after it.
pub(super) fn word(text: &str) -> IResult<&str, &str> {
    terminated(take_till(char::is_whitespace), space0).parse(text)
}

fn set(text: &str) -> IResult<&str, &str> {
    recognize((tag("set"), space1)).parse(text)
}

pub(super) fn argument<T: FromStr<Err: Display>>(what: &str, text: &str) -> anyhow::Result<T> {
    let parsed = text.parse().map_err(|reason| anyhow!("{reason}"));
    parsed.with_context(|| format!("invalid {what} {}", quoted(text)))
}
