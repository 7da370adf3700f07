//! The grammar of SGF. Nothing here recurses or keeps a variation, so no file can exhaust stack or
//! memory.

use std::borrow::Cow;

use nom::branch::alt;
use nom::bytes::complete::{is_not, take_while, take_while1};
use nom::character::complete::{anychar, char};
use nom::combinator::{opt, recognize, value, verify};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::error::Located;
use crate::{MAX_DEPTH, Problem, lenient};

/// The properties that programs put first in a game.
const ROOT: [&str; 12] = ["GM", "FF", "CA", "AP", "SZ", "EV", "GN", "PB", "PW", "KM", "DT", "XG"];
/// The properties that are read and cannot hold a bracket.
const NOT_TEXT: [&str; 9] = ["B", "W", "AB", "AW", "AE", "PL", "SZ", "KM", "HA"];

#[derive(Clone, Copy)]
enum Token<'a> {
    Open,
    Close,
    Node,
    Name(&'a str),
    Value(&'a str),
}

/// A part of a game, inside its outermost parentheses.
pub(crate) enum Event<'a, 'name> {
    Open,
    Close,
    Node,
    /// One value of a property, still escaped.
    Value {
        name: &'name str,
        raw: &'a str,
    },
}

/// Where an event is. The main line ends with the first [`Event::Close`], which is still on it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Branch {
    MainLine,
    Variation,
}

/// How closely a game has to keep to the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strictness {
    Strict,
    /// Text may have [faulty brackets](lenient::content), and a game may lack its last parentheses.
    /// It then ends after any property, with the file or where the next game begins.
    Lenient,
}

/// The text from the next game on. Mail headers and the like may come before it.
pub(crate) fn next_game(text: &str) -> Option<&str> {
    let starts_game = |rest: &&str| {
        let inside = rest[1..].trim_start();
        // Some programs leave out the first semicolon.
        let lacks_node = matches!(
            inside.as_bytes(),
            [b'A'..=b'Z', b'A'..=b'Z', b'[', ..] | [b'A'..=b'Z', b'[', ..]
        );
        inside.starts_with(';') || lacks_node
    };
    text.match_indices('(').map(|(at, _)| &text[at..]).find(starts_game)
}

/// Checks the game that `text` starts with, reports all its parts, and returns the text after it.
pub(crate) fn walk_tree<'a>(
    mut text: &'a str,
    strictness: Strictness,
    mut visit: impl FnMut(Branch, Event<'a, '_>) -> Result<(), Located<'a>>,
) -> Result<&'a str, Located<'a>> {
    let mut depth = 0;
    let mut branch = Branch::MainLine;
    let mut property = None::<Cow<str>>;
    loop {
        let at = text.trim_start_matches(is_space);
        if at.is_empty() && strictness == Strictness::Lenient {
            return Ok(at);
        }
        let is_text = property.as_deref().is_some_and(|name| !NOT_TEXT.contains(&name));
        let (rest, token) = token(at, if is_text { strictness } else { Strictness::Strict })
            .map_err(|_| {
                let is_cut = at.is_empty() || at.starts_with('[');
                Located::new(at, if is_cut { |_| Problem::Truncated } else { Problem::Unexpected })
            })?;
        match (token, &property) {
            (Token::Open, _) if depth == MAX_DEPTH => {
                return Err(Located::new(at, |_| Problem::TooDeep));
            }
            (Token::Open, _)
                if strictness == Strictness::Lenient && depth > 0 && starts_root(at) =>
            {
                return Ok(at);
            }
            (Token::Open, _) if depth == 0 => depth = 1,
            (Token::Open, _) => {
                visit(branch, Event::Open)?;
                depth += 1;
            }
            (Token::Close, _) if depth <= 1 => return Ok(rest),
            (Token::Close, _) => {
                visit(branch, Event::Close)?;
                (depth, branch) = (depth - 1, Branch::Variation);
            }
            (Token::Name(name), _) => match rest.trim_start_matches(is_space).chars().next() {
                Some('[') => property = Some(short_name(name)),
                Some(_) => return Err(Located::new(at, Problem::Unexpected)),
                None => return Err(Located::new(at, |_| Problem::Truncated)),
            },
            (Token::Value(_), None) => return Err(Located::new(at, Problem::Unexpected)),
            (Token::Node, _) => visit(branch, Event::Node)?,
            (Token::Value(raw), Some(name)) => visit(branch, Event::Value { name, raw })?,
        }
        if !matches!(token, Token::Name(_) | Token::Value(_)) {
            property = None;
        }
        text = rest;
    }
}

/// Whether `text` starts with a tree whose first property belongs at the start of a game.
pub(crate) fn starts_root(text: &str) -> bool {
    let space = || take_while(is_space);
    let first_name = delimited((char('('), space(), opt(char(';')), space()), name, char('['));
    verify(first_name, |name: &str| ROOT.contains(&name)).parse(text).is_ok()
}

pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || c.is_control()
}

fn token(text: &str, strictness: Strictness) -> IResult<&str, Token<'_>, ()> {
    let content = if strictness == Strictness::Strict { content } else { lenient::content };
    alt((
        value(Token::Node, char(';')),
        delimited(char('['), content, char(']')).map(Token::Value),
        name.map(Token::Name),
        value(Token::Open, char('(')),
        value(Token::Close, char(')')),
    ))
    .parse(text)
}

pub(crate) fn name(text: &str) -> IResult<&str, &str, ()> {
    take_while1(|c: char| c.is_ascii_alphanumeric() || c == '_').parse(text)
}

/// Parses the text between a value's brackets.
fn content(text: &str) -> IResult<&str, &str, ()> {
    let escape = recognize(preceded(char('\\'), anychar));
    recognize(many0_count(alt((is_not("\\]"), escape)))).parse(text)
}

/// A property's name in its FF\[4\] form. Early versions of SGF allow `AddBlack` for `AB`.
fn short_name(name: &str) -> Cow<'_, str> {
    if !name.bytes().any(|byte| byte.is_ascii_lowercase()) {
        Cow::Borrowed(name)
    } else if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        name.chars().filter(|c| !c.is_ascii_lowercase()).collect()
    } else {
        name.to_ascii_uppercase().into()
    }
}

/// A value as one line of text.
pub(crate) fn unescaped(raw: &str) -> String {
    unescaped_lines(raw).replace('\n', " ")
}

/// A value as text. A line break after a backslash is only wrapping.
pub(crate) fn unescaped_lines(raw: &str) -> String {
    let raw = raw.replace("\r\n", "\n").replace('\r', "\n");
    let mut text = String::new();
    let mut characters = raw.chars();
    while let Some(next) = characters.next() {
        text.extend(match next {
            '\\' => characters.next().filter(|&escaped| escaped != '\n'),
            _ => Some(next),
        });
    }
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}
