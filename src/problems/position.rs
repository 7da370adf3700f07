//! A position on a line of text, with whatever a test set puts beside it.

use anyhow::ensure;
use plyboard_core::{Board, Position, Size};

use super::diagram;
use crate::arena::{Terms, is_gap, transcript_of};
use crate::boards::start_position;
use crate::dialect::Dialect;
use crate::records::without_comment;

/// What a line says of a position: all before any comment, or any `|` and the answers after it.
/// `None` for a line that has nothing but a comment.
pub(super) fn contents(line: &str) -> Option<&str> {
    let line = without_comment(line).trim_matches(is_gap);
    line.split('|').next().filter(|_| !line.is_empty())
}

/// An unfinished position.
pub(crate) struct Problem<B> {
    pub position: B,
    /// Whether the line gave the move to the other side, which has none.
    pub begins_with_pass: bool,
}

/// What a line's [`contents`] ask about.
pub(super) fn read<G: Dialect>(
    contents: &str,
    start: &G::Board,
) -> anyhow::Result<Problem<G::Board>> {
    let (first, rest) = contents.split_once(is_gap).unwrap_or((contents, ""));
    let size =
        Some(first).filter(|it| it.contains(['x', 'X'])).and_then(|it| it.parse::<Size>().ok());
    let start = &size.map_or_else(|| Ok(start.clone()), start_position)?;
    let contents = if size.is_some() { rest } else { contents };
    let (position, begins_with_pass) = if diagram::is_diagram(contents) {
        let (position, to_move) = diagram::read(contents, start)?;
        let is_skipped = position.to_move() != to_move;
        (position, is_skipped)
    } else {
        (after_moves::<G>(contents, start, size.is_some())?, false)
    };
    ensure!(position.outcome().is_none(), "the game is over");
    Ok(Problem { position, begins_with_pass })
}

/// The position that moves lead to from `start`. After a size there may be no moves, and settings.
fn after_moves<G: Dialect>(
    contents: &str,
    start: &G::Board,
    follows_size: bool,
) -> anyhow::Result<G::Board> {
    let words = contents.split(is_gap).filter(|word| !word.is_empty());
    let mut words: Vec<_> =
        words.take_while(|word| !(follows_size && word.contains('='))).collect();
    ensure!(follows_size || !words.is_empty(), "no moves come before the |; the start is -");
    let are_columns = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
    if let [moves @ .., last] = &words[..]
        && let (Ok(number), false) = (last.parse::<i32>(), moves.is_empty())
    {
        // As in `4453 2`. A lone column may be followed by a score too, so `4 2` is not two moves.
        let is_score = matches!(moves, [only] if *only == "-" || are_columns(only))
            && number.unsigned_abs() as usize <= start.size().area().div_ceil(2);
        let is_column = words.iter().all(|word| word.len() == 1);
        ensure!(is_score || is_column, "{number} is neither one move nor a score after columns");
        words.truncate(words.len() - usize::from(is_score));
    }
    let transcript = transcript_of::<G>(&words.join(" "), &Terms::untimed(start), usize::MAX)?;
    Ok(transcript.board().clone())
}
