//! Replies, written and read. This is the only place that frames one.

use std::fmt;

use nom::branch::alt;
use nom::character::complete::{char, digit1};
use nom::combinator::{opt, value};
use nom::{IResult, Parser};

use crate::{Answer, CommandId};

/// Whether a command was carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// `=`
    Success,
    /// `?`
    Failure,
}

/// A reply. `Display` gives its wire form, with the empty line that ends it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    /// Whether the command was carried out.
    pub status: Status,
    /// The command's id, if it had one.
    pub id: Option<CommandId>,
    /// The result or the error text.
    pub text: String,
}

impl Reply {
    pub(crate) fn new(id: Option<CommandId>, answer: Answer) -> Self {
        match answer {
            Ok(text) => Self { status: Status::Success, id, text },
            Err(failure) => Self { status: Status::Failure, id, text: failure.to_string() },
        }
    }

    /// Reads a reply's lines, given without the closing empty one.
    pub fn parse(block: &str) -> Option<Self> {
        let (text, (status, id)) = header(block).ok()?;
        let id = id.map(|digits| CommandId::from_digits(digits.as_bytes()));
        Some(Self { status, id, text: text.trim_matches(' ').to_owned() })
    }
}

fn header(block: &str) -> IResult<&str, (Status, Option<&str>)> {
    let status = alt((value(Status::Success, char('=')), value(Status::Failure, char('?'))));
    (status, opt(digit1)).parse(block)
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.status == Status::Success { "=" } else { "?" })?;
        if let Some(id) = &self.id {
            write!(f, "{id}")?;
        }
        let mut lines = self.text.split(['\n', '\r']);
        writeln!(f, " {}", lines.next().unwrap_or_default())?;
        // A blank line would end the reply early, and put the controller out of step for good.
        for line in lines.filter(|line| !line.trim().is_empty()) {
            writeln!(f, "{line}")?;
        }
        writeln!(f)
    }
}
