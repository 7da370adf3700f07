//! The grammar. Nothing here recurses or keeps a variation, so no file can exhaust stack or memory.

use std::borrow::Cow;

use nom::branch::alt;
use nom::bytes::complete::{is_not, take_while1};
use nom::character::complete::{anychar, char};
use nom::combinator::{recognize, value};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::error::Located;
use crate::{MAX_DEPTH, Problem};

#[derive(Clone, Copy)]
enum Token<'a> {
    Open,
    Close,
    Node,
    Name(&'a str),
    Value(&'a str),
}

/// Something on a game's main line.
pub(crate) enum Event<'a, 'name> {
    Node,
    /// One value of a property, still escaped.
    Value {
        name: &'name str,
        raw: &'a str,
    },
}

/// Whether `text` looks like SGF.
pub fn holds_a_game(text: &str) -> bool {
    next_game(text).is_some()
}

/// Whether every game in `text` keeps to the grammar.
pub(crate) fn is_well_formed(mut text: &str) -> bool {
    while let Some(game) = next_game(text) {
        let Ok(rest) = walk(game, |_| Ok(())) else { return false };
        text = rest;
    }
    true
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

/// Checks the game that `text` starts with, reports its main line, and returns the text after it.
pub(crate) fn walk<'a>(
    mut text: &'a str,
    mut visit: impl FnMut(Event<'a, '_>) -> Result<(), Located<'a>>,
) -> Result<&'a str, Located<'a>> {
    let (mut depth, mut on_main_line, mut property) = (0, true, None);
    loop {
        let at = text.trim_start_matches(|c: char| c.is_whitespace() || c.is_control());
        let Ok((rest, token)) = token(at) else {
            let ends = at.is_empty() || at.starts_with('[');
            return Err(Located::new(
                at,
                if ends { |_| Problem::Truncated } else { Problem::Unexpected },
            ));
        };
        match (token, &property) {
            (Token::Open, _) if depth == MAX_DEPTH => {
                return Err(Located::new(at, |_| Problem::TooDeep));
            }
            (Token::Open, _) => depth += 1,
            (Token::Close, _) if depth <= 1 => return Ok(rest),
            (Token::Close, _) => (depth, on_main_line) = (depth - 1, false),
            (Token::Name(name), _) if has_value(rest) => property = Some(short_name(name)),
            (Token::Name(_), _) | (Token::Value(_), None) => {
                return Err(Located::new(at, Problem::Unexpected));
            }
            _ if !on_main_line => {}
            (Token::Node, _) => visit(Event::Node)?,
            (Token::Value(raw), Some(name)) => visit(Event::Value { name, raw })?,
        }
        if !matches!(token, Token::Name(_) | Token::Value(_)) {
            property = None;
        }
        text = rest;
    }
}

fn token(text: &str) -> IResult<&str, Token<'_>, ()> {
    let escape = recognize(preceded(char('\\'), anychar));
    let content = recognize(many0_count(alt((is_not("\\]"), escape))));
    alt((
        value(Token::Node, char(';')),
        delimited(char('['), content, char(']')).map(Token::Value),
        take_while1(|c: char| c.is_ascii_alphanumeric() || c == '_').map(Token::Name),
        value(Token::Open, char('(')),
        value(Token::Close, char(')')),
    ))
    .parse(text)
}

/// A file that stops after a name is reported as truncated, at the next token.
fn has_value(after_name: &str) -> bool {
    after_name.trim_start().chars().next().is_none_or(|next| next == '[')
}

/// Early versions of SGF allow `AddBlack` for `AB`.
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
    let raw = raw.replace("\r\n", "\n");
    let (mut text, mut characters) = (String::new(), raw.chars());
    while let Some(next) = characters.next() {
        text.extend(match next {
            '\\' => characters.next().filter(|escaped| !matches!(escaped, '\n' | '\r')),
            _ => Some(next),
        });
    }
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}
