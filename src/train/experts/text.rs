//! PGN, and transcripts such as `f5d6c3` with one game a line.
//!
//! Both are read as one stream of tokens. They differ only in what ends a game.

use std::mem;

use anyhow::{Context, anyhow, bail, ensure};
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_till, take_while1};
use nom::character::complete::{char, none_of, one_of, satisfy, space0};
use nom::combinator::{iterator, not, value};
use nom::multi::many_till;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};
use plyboard_core::{Move, Vertex};
use plyboard_othello::Othello;
use plyboard_protocol::quoted;

use super::Replay;
use crate::text::plain;

const UNCLOSED: &str = "a bracket is not closed";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token<'a> {
    Cell(Vertex),
    /// `[Name "value"]`, by its name.
    Tag(&'a str),
    /// `1.`
    FirstMoveNumber,
    /// `*`, or a score such as `30-34`.
    Result,
    VariationStart,
    VariationEnd,
    LineEnd,
    /// Comments, passes, headings, other numbers, annotations and separators.
    Other,
}

pub(super) fn read(text: &str, start: &Othello) -> anyhow::Result<Vec<Vec<Move>>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let is_pgn = text.lines().any(is_line_of_pgn);
    let (mut games, mut game, mut depth) = (Vec::new(), Replay::new(start), 0_usize);
    let mut rest = text.as_str();
    while !rest.is_empty() {
        let mut step = || {
            let line = || plain(rest.lines().next().unwrap_or_default());
            // In PGN a semicolon starts a comment, and in a spreadsheet's file it is a separator.
            if is_pgn && rest.starts_with(';') {
                return Ok(rest.trim_start_matches(|c| c != '\n'));
            }
            let (after, token) = token(rest).map_err(|_| {
                anyhow!("expected a move such as f5 at {}; # starts a comment", quoted(&line()))
            })?;
            let ends_game = match token {
                Token::Tag(name) if name.eq_ignore_ascii_case("FEN") => {
                    bail!("a game with a FEN tag cannot be used")
                }
                Token::Tag(_) => true,
                Token::LineEnd => !is_pgn,
                Token::FirstMoveNumber | Token::Result => depth == 0,
                Token::VariationStart => {
                    depth += 1;
                    false
                }
                Token::VariationEnd => {
                    depth = depth.saturating_sub(1);
                    false
                }
                Token::Cell(vertex) if depth == 0 => game.play(vertex).map(|()| false)?,
                Token::Cell(_) | Token::Other => false,
            };
            ensure!(!ends_game || depth == 0, UNCLOSED);
            if ends_game && !game.moves.is_empty() {
                games.push(mem::replace(&mut game, Replay::new(start)).moves);
            }
            Ok(after)
        };
        let line_number = || 1 + text[..text.len() - rest.len()].matches('\n').count();
        rest = step().with_context(|| format!("line {}", line_number()))?;
    }
    ensure!(depth == 0, UNCLOSED);
    games.push(game.moves);
    Ok(games)
}

/// A tag, or a second turn by itself. In a numbered list of games, far more follows the `2.`.
fn is_line_of_pgn(line: &str) -> bool {
    let line = line.trim_start_matches(['\u{feff}', ' ', '\t']);
    let cells = || iterator(line, token).filter(|it| matches!(it, Token::Cell(_))).count();
    matches!(token(line), Ok((_, Token::Tag(_)))) || line.starts_with("2.") && cells() <= 2
}

fn token(text: &str) -> IResult<&str, Token<'_>, ()> {
    let rest_of_line = || take_till(|c| c == '\n');
    let digit = || satisfy(|c| c.is_ascii_digit());
    let cell =
        (satisfy(|c| matches!(c, 'a'..='h' | 'A'..='H')), satisfy(|c| matches!(c, '1'..='8')));
    let cell = terminated(cell, not(digit())).map(|(column, row)| {
        Token::Cell(Vertex::new(column.to_ascii_lowercase() as u8 - b'a', row as u8 - b'1'))
    });
    let number = || take_while1(|c: char| c.is_ascii_digit() || c == '½');
    let name = take_while1(|c: char| c.is_alphanumeric() || c == '_');
    // A value may hold brackets, and quotes too: not every program escapes them.
    let tag_end = (char('"'), space0, char(']'));
    let tag_value = (space0, char('"'), many_till(value((), none_of("\n")), tag_end));
    let other = alt((
        delimited(char('{'), take_till(|c| c == '}'), char('}')),
        delimited(char('['), take_till(|c| c == ']' || c == '\n'), char(']')),
        preceded(alt((char('#'), char('%'))), rest_of_line()),
        tag_no_case("pass"),
        tag_no_case("pa"),
        number(),
    ));
    let separator = one_of(",;\"'.:+-–/!?$=\u{feff}\0\u{1a}");
    alt((
        cell,
        delimited(char('['), name, tag_value).map(Token::Tag),
        value(Token::Result, alt((char('*'), delimited(number(), one_of("-–"), number())))),
        value(Token::FirstMoveNumber, (tag("1."), not(alt((char('.'), digit()))))),
        value(Token::VariationStart, char('(')),
        value(Token::VariationEnd, char(')')),
        value(Token::LineEnd, char('\n')),
        value(Token::Other, other),
        value(Token::Other, separator),
        value(Token::Other, satisfy(char::is_whitespace)),
    ))
    .parse(text)
}
