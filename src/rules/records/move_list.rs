//! Games as lists of moves: `4453`, `1. d1 d2 2. e1`, `3x4 B1 A2` or `D4 Q16`.
//!
//! ```text
//! a board size, if it is not the usual one | moves | a score or a result | `|` or `#` and anything
//! ```

use anyhow::{Context, anyhow, bail, ensure};
use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{anychar, char, digit1, one_of, satisfy};
use nom::combinator::{opt, recognize};
use nom::multi::many0_count;
use nom::sequence::terminated;
use nom::{IResult, Parser};
use plyboard_core::{Action, Board, Size, Step};
use plyboard_sgf::SgfRecord;

use super::grid::{game_type, shown_grid};
use super::{Info, Recordable};
use crate::rules::boards::start_position;
use crate::util::text::{quoted, sanitized};

pub(crate) const START_POSITION: &str = "-";
const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "½-½", "*"];
/// Comes before the moves in a link to a position of Connect 4.
const LINK_KEY: &str = "pos=";

/// One game's moves, not yet checked.
pub(crate) struct MoveList<'a, B> {
    start: B,
    moves: &'a str,
    trailer: Trailer,
}

/// Whether a number follows the moves, and what it is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trailer {
    Nothing,
    Score,
    /// A number that could be a score or more moves, as in `4453 2`. It is not played.
    ScoreOrMoves(i32),
}

impl<'a, B: Board> MoveList<'a, B> {
    /// Reads the [`contents`] of a line. If they give no size, the game starts from `default`.
    pub fn new(contents: &'a str, default: &B) -> anyhow::Result<Self> {
        ensure!(!contents.is_empty(), "no moves come before the |; the start is -");
        if let Some((_, moves)) = contents.rsplit_once(LINK_KEY) {
            return Ok(Self { start: default.clone(), moves, trailer: Trailer::Nothing });
        }
        let (start, text) = split_size(contents, default)?;
        let (moves, trailer) = split_trailer(text, &start);
        Ok(Self { moves: if moves == START_POSITION { "" } else { moves }, start, trailer })
    }

    /// The last number, if it could be either a score or more moves. It is not played.
    pub fn ambiguous_number(&self) -> Option<i32> {
        if let Trailer::ScoreOrMoves(number) = self.trailer { Some(number) } else { None }
    }

    /// The game after at most `max_moves`, under the conditions of `default`, and those moves.
    pub fn play<G: Recordable<Board = B>>(
        &self,
        default: &G,
        max_moves: usize,
    ) -> anyhow::Result<(G, Vec<Step>)> {
        let mut game = default.clone();
        let mut steps = Vec::new();
        let mut rest = self.moves;
        game.restart(self.start.clone());
        // The last move number, and how many moves came before it.
        let mut numbered = (0, None);
        while steps.len() < max_moves
            && let Ok((after, token)) = token(rest)
        {
            match token {
                Token::Number(digits) => {
                    let is_next = digits.parse() == Ok(numbered.0 + 1);
                    ensure!(
                        is_next && numbered.1 < Some(steps.len()),
                        "{} is not the next move number",
                        quoted(digits)
                    );
                    // In a numbered list of games, far more follows the first number.
                    let is_turn = numbered.0 != 1 || steps.len() <= 2;
                    ensure!(is_turn, "take the numbers off a list of games");
                    numbered = (numbered.0 + 1, Some(steps.len()));
                }
                Token::Move(word) => {
                    let number = steps.len() + 1;
                    let action = game.board().parse_action(word).map_err(|why| {
                        let place = quoted(&sanitized(rest));
                        anyhow!("move {number}, at {place}: {why}{}", self.hint(word))
                    })?;
                    if G::IS_GO || action != Action::Pass {
                        let color = game.board().to_move();
                        game.play(color, action).map_err(|why| {
                            anyhow!("move {number}, {action}, is illegal: {why}{}", self.hint(word))
                        })?;
                        steps.push(Step::Move(color, action));
                    }
                }
            }
            rest = after.trim_start_matches(is_separator);
        }
        Ok((game, steps))
    }

    /// The likely cause of a fault at `word`.
    fn hint(&self, word: &str) -> &'static str {
        if has_a_word(self.moves) {
            "; put a # before a title"
        } else if word == "0" {
            "; columns are counted from 1"
        } else {
            ""
        }
    }
}

/// Whether `text` has a word of a title, and not only moves.
pub(super) fn has_a_word(text: &str) -> bool {
    let is_columns = |word: &str| word.chars().all(|c| matches!(c, 'a'..='j' | 'A'..='J'));
    let mut words = text.split(|c: char| !c.is_alphabetic());
    words.any(|word| word.len() > 2 && !word.eq_ignore_ascii_case("pass") && !is_columns(word))
}

/// The moves in `text`, without any score or result after them.
fn split_trailer<'a>(text: &'a str, start: &impl Board) -> (&'a str, Trailer) {
    let Some((before, last)) = text.rsplit_once(is_separator) else {
        return (text, Trailer::Nothing);
    };
    let before = before.trim_end_matches(is_separator);
    let is_column = |digit: &str| {
        let vertex = start.parse_action(digit).ok().and_then(Action::vertex);
        vertex.is_some_and(|vertex| start.move_at(vertex).is_some())
    };
    // Where columns are digits, `4-5` could be two of them.
    let are_counts = |(black, white): (&str, &str)| {
        !is_column("1") && [black, white].iter().all(|count| count.parse::<u8>().is_ok())
    };
    if RESULTS.contains(&last) || last.split_once('-').is_some_and(are_counts) {
        return (before, Trailer::Nothing);
    }
    let score = last.parse().ok().filter(|it: &i32| it.unsigned_abs() as usize <= max_score(start));
    let could_be_moves = before != START_POSITION && last.split_inclusive(|_| true).all(is_column);
    let is_spaced =
        || text.split(is_separator).all(|word| word.len() <= 1 || word.ends_with(['.', ')']));
    match score {
        // A digit after spaced columns is meant as one more, even if it is none.
        Some(_) if before.contains(is_separator) && is_spaced() => (text, Trailer::Nothing),
        Some(_) if !could_be_moves => (before, Trailer::Score),
        Some(number) if !is_spaced() => (before, Trailer::ScoreOrMoves(number)),
        _ => (text, Trailer::Nothing),
    }
}

/// The largest score that a line may give. A margin can be the whole board, but Connect 4's score
/// counts only the winner's discs.
fn max_score(start: &impl Board) -> usize {
    let area = start.size().area();
    if start.margin_scale().is_some() { area } else { area.div_ceil(2) }
}

/// What a line break means in a list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LineBreaks {
    EndGames,
    /// A game goes on where a line goes on with its move numbers, or every line has one move.
    MayWrap,
}

/// The games in `text`, each with the number of its first line, and cut to `max_moves`.
pub(crate) fn records<'a, G: Recordable>(
    text: &'a str,
    breaks: LineBreaks,
    default: &'a G,
    max_moves: usize,
) -> impl Iterator<Item = (usize, anyhow::Result<SgfRecord>)> + 'a {
    let start = G::Board::start(default.board().size()).unwrap_or_else(|| default.board().clone());
    let list = |line| MoveList::new(line, &start);
    // If any line plainly has a score, as in a test set, an ambiguous number is a score too.
    let has_scores =
        lines(text).any(|(_, line)| list(line).is_ok_and(|list| list.trailer == Trailer::Score));
    let is_column = lines(text).all(|(_, line)| matches!(token(line), Ok(("", Token::Move(_)))));
    let goes_on = move |line: &str| {
        let has_later_number =
            matches!(token(line), Ok((_, Token::Number(digits))) if digits != "1");
        breaks == LineBreaks::MayWrap && (is_column || has_later_number)
    };
    let mut lines = lines(text).peekable();
    std::iter::from_fn(move || {
        let (number, first) = lines.next()?;
        let mut joined = first.to_owned();
        while let Some((_, line)) = lines.next_if(|(_, line)| goes_on(line)) {
            joined.extend([" ", line]);
        }
        let record = MoveList::new(&joined, &start).and_then(|list| {
            if let Some(number) = list.ambiguous_number().filter(|_| !has_scores) {
                bail!(
                    "{number} could be a score or a move; put a # before a score, and no space \
                     before a move"
                );
            }
            let (game, steps) = list.play(default, max_moves)?;
            let kind = game_type::<G>(game.board());
            let grid = shown_grid::<G>(game.board());
            Ok(SgfRecord { kind, grid, info: Info::new(), steps, source: None })
        });
        Some((number, record.with_context(|| format!("line {number}"))))
    })
}

/// The contents of the lines that have any, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines());
    lines.filter_map(|(number, line)| Some((number, contents(line)?)))
}

/// What a line says of a game: all before any comment, or any `|` and the answers after it. `None`
/// for a line that has nothing but a comment.
pub(crate) fn contents(line: &str) -> Option<&str> {
    let line = without_comment(line).trim_matches(is_separator);
    line.split('|').next().filter(|_| !line.is_empty()).map(|it| it.trim_end_matches(is_separator))
}

pub(super) fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or_default()
}

/// Splits off a leading board size. Returns the starting position on that board, or else `default`,
/// and the text after the size, up to any `key=value`.
pub(crate) fn split_size<'a, B: Board>(
    contents: &'a str,
    default: &B,
) -> anyhow::Result<(B, &'a str)> {
    let (first, rest) = contents.split_once(is_separator).unwrap_or((contents, ""));
    let size = first.parse::<Size>().ok().filter(|_| first.contains(['x', 'X']));
    let Some(size) = size else { return Ok((default.clone(), contents)) };
    let before_settings = match rest.split_once('=') {
        Some((before, _)) => before.trim_end_matches(|c| !is_separator(c)),
        None => rest,
    };
    Ok((start_position(size)?, before_settings.trim_matches(is_separator)))
}

enum Token<'a> {
    /// The digits of `12.` or `12)`.
    Number(&'a str),
    Move(&'a str),
}

/// Parses a move or a move number. Moves need no separator: a letter takes the digits after it, and
/// a digit stands alone.
fn token(text: &str) -> IResult<&str, Token<'_>, ()> {
    // Not `digit0`, since in nom 8.0 `recognize` drops the digits that it reads at the end of
    // input.
    let digit = || satisfy(|c| c.is_ascii_digit());
    let vertex = || (satisfy(|c| c.is_ascii_alphabetic()), many0_count(digit()));
    let vertex_or_pair = recognize((vertex(), opt((char('-'), vertex()))));
    let word = alt((tag_no_case("pass"), vertex_or_pair, recognize(anychar)));
    alt((terminated(digit1, one_of(".)")).map(Token::Number), word.map(Token::Move))).parse(text)
}

/// Whether `c` separates moves. Spreadsheets add commas and quotes, and joining files leaves
/// byte-order marks inside.
fn is_separator(c: char) -> bool {
    c.is_whitespace() || c.is_control() || matches!(c, ',' | ';' | '"' | '\u{feff}')
}
