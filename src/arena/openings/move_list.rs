//! Openings as lines of moves: `f5d6c3`, `4453` or `D4 Q16`.

use anyhow::{Context, anyhow, ensure};
use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{anychar, satisfy};
use nom::combinator::recognize;
use nom::multi::many0_count;
use nom::{IResult, Parser};
use plyboard_core::{Action, Board};
use plyboard_protocol::quoted;

use super::Opening;
use super::files::playable;
use crate::arena::{Terms, Transcript};
use crate::dialect::Dialect;
use crate::records::without_comment;
use crate::text::plain;

const START_POSITION: &str = "-";

/// One opening a line. `#` starts a comment.
pub(super) fn read<G: Dialect>(
    text: &str,
    terms: &Terms,
    most_moves: usize,
) -> anyhow::Result<Vec<Opening>> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let contents = lines.map(|line| without_comment(line).trim_matches(is_gap));
    let numbered = (1..).zip(contents).filter(|(_, line)| !line.is_empty());
    let read = |(number, line)| {
        transcript_of::<G>(line, terms, most_moves)
            .and_then(playable)
            .with_context(|| format!("line {number}"))
    };
    numbered.map(read).collect()
}

/// The game after at most `most_moves` of those on a line.
pub(crate) fn transcript_of<G: Dialect>(
    line: &str,
    terms: &Terms,
    most_moves: usize,
) -> anyhow::Result<Transcript<G>> {
    // In `4453 2`, the 2 is more likely a score than a move.
    if let Some((first, _)) = line.split_once(is_gap) {
        let is_run = first.len() > 1 && first.bytes().all(|byte| byte.is_ascii_digit());
        ensure!(!is_run, "something follows {}; put a # before a score or a name", quoted(first));
    }
    let mut transcript = Transcript::<G>::new(terms, &Opening::default())?;
    let mut rest = if line == START_POSITION { "" } else { line };
    let hint = || if has_words(line) { "; put a # before a title" } else { "" };
    while transcript.moves().len() < most_moves
        && let Ok((after, word)) = word(rest)
    {
        let number = transcript.moves().len() + 1;
        let action = (transcript.board().parse_action(word)).map_err(|why| {
            anyhow!("move {number}, at {}: {why}{}", quoted(&plain(rest)), hint())
        })?;
        if G::HAS_PASS || action != Action::Pass {
            transcript
                .play(action)
                .map_err(|why| anyhow!("move {number}, {action}, is illegal: {why:#}{}", hint()))?;
        }
        rest = after.trim_start_matches(is_gap);
    }
    Ok(transcript)
}

fn has_words(line: &str) -> bool {
    let mut words = line.split(|c: char| !c.is_alphabetic());
    words.any(|word| word.len() > 2 && !word.eq_ignore_ascii_case("pass"))
}

/// Moves need nothing between them: a letter takes the digits after it, and a digit stands alone.
fn word(text: &str) -> IResult<&str, &str, ()> {
    // Not `digit0`, since in nom 8.0 `recognize` drops the digits that it reads at the end of input.
    let digits = many0_count(satisfy(|c| c.is_ascii_digit()));
    let vertex = recognize((satisfy(|c| c.is_ascii_alphabetic()), digits));
    alt((tag_no_case("pass"), vertex, recognize(anychar))).parse(text)
}

/// Spreadsheets add separators and quotes, and joining files leaves byte-order marks inside.
pub(crate) fn is_gap(c: char) -> bool {
    c.is_whitespace() || c.is_control() || matches!(c, ',' | ';' | '"' | '\u{feff}')
}
