//! Othello in PGN, and in transcripts such as `f5d6c3`.
//!
//! Both are read as one stream of tokens. They differ only in what ends a game.

mod line;
mod token;

use anyhow::{Context, anyhow, bail, ensure};
use plyboard_core::{Board, Move, Size};
use plyboard_othello::Othello;
use plyboard_protocol::quoted;
use plyboard_sgf::Record;

pub(crate) use self::line::Line;
use self::token::{Token, cells, is_line_of_pgn, token};
use crate::boards::start_position;
use crate::text::{plain, with_line_feeds};

const NO_GAME: &str = "it holds no game";
const UNCLOSED: &str = "a bracket is not closed";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Pgn,
    GameOnEachLine,
    /// Line breaks mean nothing.
    Wrapped,
}

/// The moves of every game, in PGN or with one game a line.
pub(crate) fn all(text: &str, start: &Othello) -> anyhow::Result<Vec<Vec<Move>>> {
    let text = with_line_feeds(text);
    let layout = if is_pgn(&text) { Layout::Pgn } else { Layout::GameOnEachLine };
    Games::new(&text, layout, start).map(|game| Ok(game?.into_moves())).collect()
}

/// The first game. Nothing in it gives a size, so it is on `current` if it can be, or else on 8x8.
pub(super) fn first(text: &str, current: Size) -> anyhow::Result<Record> {
    let text = with_line_feeds(text);
    let usual: Othello = start_position(Othello::DEFAULT_SIZE)?;
    let game = first_from(&text, &start_position(current)?).or_else(|error| {
        let opens_as_usual = || cells(&text).next().and_then(|at| usual.move_at(at)).is_some();
        if current != usual.size() && opens_as_usual() {
            first_from(&text, &usual)
        } else {
            Err(error)
        }
    });
    game.map(Line::into_record)
}

/// The lines are one game if they can be. If not, they are a list only if the second is a game too,
/// so that a wrong move never cuts a game short unseen.
fn first_from(text: &str, start: &Othello) -> anyhow::Result<Line> {
    if is_pgn(text) {
        return Games::new(text, Layout::Pgn, start).next().context(NO_GAME)?;
    }
    let wrapped = || {
        let mut games = Games::new(text, Layout::Wrapped, start);
        let game = games.next().context(NO_GAME)??;
        // What looked like a result may have been a heading or a mark.
        if cells(games.rest).next().is_some_and(|next| game.can_go_on_at(next)) {
            games.next().transpose().context("a result or a 1. has begun another game")?;
        }
        Ok(game)
    };
    wrapped().or_else(|error| {
        let mut list = Games::new(text, Layout::GameOnEachLine, start).map_while(Result::ok);
        list.next().filter(|_| list.next().is_some()).ok_or(error)
    })
}

fn is_pgn(text: &str) -> bool {
    text.lines().any(is_line_of_pgn)
}

/// The games that have a move, up to the first fault.
struct Games<'a> {
    text: &'a str,
    rest: &'a str,
    layout: Layout,
    start: &'a Othello,
    /// How many variations are open.
    depth: usize,
}

impl<'a> Games<'a> {
    fn new(text: &'a str, layout: Layout, start: &'a Othello) -> Self {
        Self { text, rest: text, layout, start, depth: 0 }
    }

    fn read(&mut self) -> anyhow::Result<Option<Line>> {
        let mut game = Line::new(self.start);
        while !self.rest.is_empty() {
            let before = &self.text[..self.text.len() - self.rest.len()];
            let line_number = || 1 + before.matches('\n').count();
            if self.take(&mut game).with_context(|| format!("line {}", line_number()))? {
                break;
            }
        }
        ensure!(self.depth == 0, UNCLOSED);
        Ok(Some(game).filter(Line::has_moves))
    }

    /// Takes a token, unless it ends `game`, and says whether it does.
    fn take(&mut self, game: &mut Line) -> anyhow::Result<bool> {
        // In PGN a semicolon starts a comment, and in a spreadsheet's file it is a separator.
        if self.layout == Layout::Pgn && self.rest.starts_with(';') {
            self.rest = self.rest.trim_start_matches(|c| c != '\n');
            return Ok(false);
        }
        let (after, token) = token(self.rest).map_err(|_| {
            let line = plain(self.rest.lines().next().unwrap_or_default());
            anyhow!("expected a move such as f5 at {}; # starts a comment", quoted(&line))
        })?;
        let is_between_games = match token {
            Token::Tag(..) => true,
            Token::LineEnd => self.layout == Layout::GameOnEachLine,
            Token::FirstMoveNumber | Token::Result => self.depth == 0,
            _ => false,
        };
        ensure!(!is_between_games || self.depth == 0, UNCLOSED);
        if is_between_games && game.has_moves() {
            return Ok(true);
        }
        match token {
            Token::Tag(name, _) if name.eq_ignore_ascii_case("FEN") => {
                bail!("a game with a FEN tag cannot be used")
            }
            Token::Tag(name, text) => game.tag(name, text),
            Token::VariationStart => self.depth += 1,
            Token::VariationEnd => self.depth = self.depth.saturating_sub(1),
            Token::Cell(vertex) if self.depth == 0 => game.play(vertex)?,
            _ => {}
        }
        self.rest = after;
        Ok(false)
    }
}

impl Iterator for Games<'_> {
    type Item = anyhow::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().inspect_err(|_| (self.rest, self.depth) = ("", 0)).transpose()
    }
}
