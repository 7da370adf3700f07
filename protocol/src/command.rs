//! The grammar of a command line: `[id] name arguments… [# comment]`.

use std::fmt;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till};
use nom::character::complete::{char, digit1, none_of, space0, space1};
use nom::combinator::{all_consuming, eof, opt, peek, recognize};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use crate::inbox::Message;
use crate::line::{LineTooLong, RawLine};
use crate::{EXCHANGE_LOG, Failure};

/// The number that a controller put before a command. It is echoed digit for digit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandId(String);

impl CommandId {
    pub(crate) fn from_digits(digits: &[u8]) -> Self {
        Self(String::from_utf8_lossy(digits).into_owned())
    }
}

impl fmt::Display for CommandId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A line that is owed a reply.
pub(crate) struct Command {
    pub id: Option<CommandId>,
    /// The name and arguments, never blank, or why they cannot be read.
    pub text: Result<String, Failure>,
    /// The rest of the line after `text`: any spaces, and the comment.
    pub comment: Vec<u8>,
}

/// What a line of input asks for.
pub(crate) enum Input {
    Command(Command),
    Interrupt,
    Nothing,
}

impl Input {
    pub fn parse(line: &RawLine) -> Self {
        let cleaned = line.cleaned();
        let (comment, (id, body)) = id_and_body(&cleaned).unwrap_or_default();
        let comment = [&body[body.trim_ascii_end().len()..], comment].concat();
        let text = match str::from_utf8(body.trim_ascii()) {
            _ if line.truncated => Err(LineTooLong.to_string()),
            Ok("") if id.is_some() => Err("an id needs a command".to_owned()),
            Ok("") if interrupt(&cleaned).is_ok() => {
                log::info!(target: EXCHANGE_LOG, "<< # interrupt");
                return Self::Interrupt;
            }
            Ok("") => return Self::Nothing,
            Ok(text) => Ok(text.to_owned()),
            Err(_) => Err("the line is not valid UTF-8".to_owned()),
        };
        Self::Command(Command { id, text: text.map_err(Failure::Syntax), comment })
    }
}

impl Message for Input {
    fn is_interrupt(&self) -> bool {
        matches!(self, Self::Interrupt)
    }

    fn is_blank(&self) -> bool {
        matches!(self, Self::Nothing)
    }
}

/// Parses the id and the text up to any comment. It works on bytes, so that a comment may be in any
/// encoding.
fn id_and_body(line: &[u8]) -> IResult<&[u8], (Option<CommandId>, &[u8])> {
    let id = terminated(digit1, peek(alt((space1, tag("#"), eof)))).map(CommandId::from_digits);
    preceded(space0, (opt(id), take_till(|byte| byte == b'#'))).parse(line)
}

/// Parses up to the first `#` that begins a word. A part in quotes is a word.
pub(crate) fn words_before_comment(line: &[u8]) -> IResult<&[u8], &[u8]> {
    let quoted = |mark: u8| (char(mark.into()), take_till(move |it| it == mark), char(mark.into()));
    let word = (none_of("#"), many0_count(none_of(" ")));
    let part =
        alt((char(' ').map(drop), quoted(b'"').map(drop), quoted(b'\'').map(drop), word.map(drop)));
    recognize(many0_count(part)).parse(line)
}

fn interrupt(line: &[u8]) -> IResult<&[u8], ()> {
    all_consuming((space0, tag("#"), space0, tag("interrupt"), space0)).map(drop).parse(line)
}
