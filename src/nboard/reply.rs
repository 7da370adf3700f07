//! The lines from an engine that a referee needs.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::one_of;
use nom::combinator::eof;
use nom::sequence::terminated;
use plyboard_core::{Action, Expected};

use super::grammar::word;
use super::timed_move::action;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Pong(u64),
    /// The answer to `go`.
    Move(Action),
}

impl Reply {
    /// `None` for any other line, such as a banner, a status or the progress of a search.
    pub fn parse(line: &str) -> Result<Option<Self>, Expected> {
        match word(line.trim()) {
            Ok((rest, "pong")) => Ok(rest.parse().ok().map(Self::Pong)),
            Ok((rest, "===")) => {
                // Edax puts spaces where the protocol has slashes.
                let end = alt((eof.map(drop), one_of("/ \t").map(drop)));
                let (_, action) =
                    terminated(action, end).parse(rest).map_err(|_| Expected("a move"))?;
                Ok(Some(Self::Move(action)))
            }
            _ => Ok(None),
        }
    }
}
