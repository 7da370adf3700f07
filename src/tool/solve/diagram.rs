//! A position given cell by cell, as in Othello's OBF files.
//!
//! ```text
//! the cells, row by row from A1 | the side to move | ; and anything, such as the answers
//! ```

use anyhow::{Context, bail, ensure};
use plyboard_core::{Board, Color};

/// The cells of the smallest board, which no list of moves could begin like.
const LEAST_CELLS: usize = 9;

/// What a character says stands on a cell.
fn occupant(mark: char) -> Option<Option<Color>> {
    match mark.to_ascii_uppercase() {
        'X' | '*' => Some(Some(Color::Black)),
        'O' => Some(Some(Color::White)),
        '-' | '.' => Some(None),
        _ => None,
    }
}

/// The marks of a line, which may have spaces and quotes between them.
fn marks(contents: &str) -> impl Iterator<Item = char> {
    let diagram = contents.split([';', ',']).next().unwrap_or_default();
    diagram.chars().filter(|&mark| !mark.is_whitespace() && mark != '"')
}

/// Whether a line is meant as one.
pub(super) fn is_diagram(contents: &str) -> bool {
    marks(contents).take(LEAST_CELLS).filter_map(occupant).count() == LEAST_CELLS
}

/// The position on the board of `start`. If the side to move cannot, it is the other's turn.
pub(super) fn read<B: Board>(contents: &str, start: &B) -> anyhow::Result<(B, Color)> {
    ensure!(start.with_stones(&[], Color::Black).is_some(), "{} takes only moves", B::TITLE);
    let known = |mark| occupant(mark).with_context(|| format!("{mark:?} is not X, O or -"));
    let occupants = marks(contents).map(known).collect::<anyhow::Result<Vec<_>>>()?;
    let (size, found) = (start.size(), occupants.len());
    let (cells, &[Some(to_move)]) = occupants.split_at(size.area().min(found)) else {
        bail!(
            "{size} needs {} cells and then X or O to move, but there are {found} marks",
            size.area()
        );
    };
    let stones = cells.iter().zip(size.vertices()).filter_map(|(&color, at)| Some((color?, at)));
    let position = start.with_stones(&stones.collect::<Vec<_>>(), to_move);
    Ok((position.context("it is no position")?, to_move))
}
