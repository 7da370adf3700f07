//! Files of positions to solve, one a line.

mod diagram;
mod position;

use std::io::{self, BufRead};

use plyboard_core::Board;

pub(crate) use self::position::Problem;
use crate::games::SupportedGame;
use crate::rules::records::move_list::{contents, split_size};
use crate::util::files::check_is_text;
use crate::util::line_reader::{LineReader, LineTooLong};

/// A line that is neither blank nor a comment.
pub(crate) struct Entry<B> {
    /// The line's number, counted from 1.
    pub line: u64,
    pub problem: anyhow::Result<Problem<B>>,
}

/// Returns each entry as soon as its line has been read. Those that give no size are on the board
/// of `start`.
pub(crate) fn read<G: SupportedGame>(
    source: Box<dyn BufRead>,
    start: G::Board,
) -> anyhow::Result<impl Iterator<Item = io::Result<Entry<G::Board>>>> {
    let entry = move |line, text: Result<String, LineTooLong>| {
        let problem = match text {
            Ok(text) if diagram::is_comment(&text, &start) => return None,
            Ok(text) => position::read::<G>(contents(&text)?, &start),
            Err(error) => Err(error.into()),
        };
        Some(Entry { line, problem })
    };
    let lines = LineReader::new(source)?;
    check_is_text(&lines.pending())?;
    let lines = (1..).zip(lines);
    Ok(lines.filter_map(move |(line, text)| text.map(|text| entry(line, text)).transpose()))
}

/// The positions in a text of diagrams. `None` if its first entry is not a diagram.
pub(crate) fn diagram_positions<B: Board>(
    text: &str,
    start: &B,
) -> Option<impl Iterator<Item = anyhow::Result<B>>> {
    let entries =
        text.lines().filter(|line| !diagram::is_comment(line, start)).filter_map(contents);
    let mut entries = entries.map(|entry| split_size(entry, start)).peekable();
    let is_diagram = entries.peek()?.as_ref().is_ok_and(|(_, cells)| diagram::is_diagram(cells));
    is_diagram.then(|| {
        entries.map(|entry| {
            let (start, cells) = entry?;
            Ok(diagram::read(cells, &start)?.0)
        })
    })
}
