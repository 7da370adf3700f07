//! A position on a line of text, with whatever a test set puts beside it.

use anyhow::ensure;
use plyboard_core::Size;

use crate::arena::{Terms, is_gap, transcript_of};
use crate::engine::start_position;
use crate::games::Dialect;
use crate::records::without_comment;

/// A line without its comment, or the answers that follow a `|`.
pub(super) fn contents(line: &str) -> &str {
    without_comment(line).split('|').next().unwrap_or_default().trim_matches(is_gap)
}

/// Whether a line has answers, which makes it a position even if it has no moves.
pub(super) fn is_annotated(line: &str) -> bool {
    without_comment(line).contains('|')
}

/// The unfinished position that a line's [`contents`] lead to from `start`, unless they begin with
/// a size of their own.
pub(super) fn read<G: Dialect>(contents: &str, start: &G::Board) -> anyhow::Result<G::Board> {
    let mut words: Vec<_> = contents.split(is_gap).filter(|word| !word.is_empty()).collect();
    let is_rectangle = |word: &&&str| word.contains(['x', 'X']);
    let size = words.first().filter(is_rectangle).and_then(|word| word.parse::<Size>().ok());
    let start = size.map_or_else(|| Ok(start.clone()), start_position)?;
    if size.is_some() {
        words = words.into_iter().skip(1).take_while(|word| !word.contains('=')).collect();
    }
    // As in `4453 2`. A lone column may be followed by a score too, so `4 2` is not two moves.
    if let [moves, score] = words[..]
        && (moves == "-" || moves.bytes().all(|byte| byte.is_ascii_digit()))
        && score.parse::<i32>().is_ok()
    {
        words.pop();
    }
    let transcript = transcript_of::<G>(&words.join(" "), &Terms::untimed(&start), usize::MAX)?;
    ensure!(!transcript.is_over(), "the game is over");
    Ok(transcript.board().clone())
}
