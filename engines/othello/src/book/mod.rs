//! The opening book: positions with values that are backed up by negamax from searches at its
//! leaves. It stores no moves, since those that lead to its positions are easily found.

mod builder;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::iter;
use std::sync::{Arc, LazyLock};

use plyboard_nn::{FileError, Tensors};
use plyboard_search::policy::FromTensors;

pub use self::builder::{BookBuilder, LeafSearcher};
use crate::Othello;
use crate::cells::Cell;
use crate::discs::Discs;
use crate::kernel::Portable;
use crate::score::Score;

const DISCS: &str = "book.discs";
const VALUES: &str = "book.values";
const DEPTH: &str = "book.depth";

/// A move, and its value for the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BookMove {
    pub cell: Cell,
    pub score: Score,
}

/// Positions on 8x8 and their values.
pub(crate) struct Book {
    /// The [canonical](Discs::canonical) positions, in rising order.
    positions: Vec<Discs>,
    /// The value of each for its side to move, in hundredths of a disc.
    values: Vec<i16>,
    /// The depth of the searches at the leaves.
    pub depth: u8,
}

impl Book {
    /// The book that `patterns` plays from unless it is given other weights.
    pub fn built_in() -> Arc<Self> {
        static BOOK: LazyLock<Arc<Book>> = LazyLock::new(|| {
            Arc::new(FromTensors::built_in(include_bytes!("../../weights/book.safetensors")))
        });
        Arc::clone(&BOOK)
    }

    /// Whether a file holds a book.
    pub fn is_in(tensors: &Tensors) -> bool {
        tensors.rows(DISCS).is_some()
    }

    /// The moves that stay in the book, best first. There are none if the best move leaves it.
    pub fn moves(&self, discs: Discs) -> Vec<BookMove> {
        let book_move = |(cell, child)| Some(BookMove { cell, score: -self.value(child)? });
        let mut moves: Vec<_> = children(discs).filter_map(book_move).collect();
        moves.sort_by_key(|it| Reverse(it.score));
        if moves.first().map(|best| best.score) != self.value(discs) {
            moves.clear();
        }
        moves
    }

    /// The best moves from a position on, for as long as they stay in the book.
    pub fn pv(&self, mut discs: Discs) -> impl Iterator<Item = Cell> {
        iter::from_fn(move || {
            let BookMove { cell, .. } = *self.moves(discs).first()?;
            discs = discs.after(cell, discs.flips(Portable, cell));
            Some(cell)
        })
    }

    fn value(&self, discs: Discs) -> Option<Score> {
        let index = self.positions.binary_search(&discs.canonical()).ok()?;
        Some(Score(self.values[index].into()))
    }

    fn to_tensors(&self) -> Tensors {
        let mut tensors = Tensors::default();
        tensors.put_matrix(DISCS, 2, self.positions.iter().flat_map(|it| [it.own, it.other]));
        tensors.put_vector(VALUES, self.values.iter().copied());
        tensors.put_vector(DEPTH, [self.depth]);
        tensors
    }
}

/// Each move, and the position after it.
fn children(discs: Discs) -> impl Iterator<Item = (Cell, Discs)> {
    let child = move |cell| (cell, discs.after(cell, discs.flips(Portable, cell)));
    Cell::iter(discs.moves(Portable)).map(child)
}

impl FromTensors<Othello> for Book {
    fn from_tensors(tensors: &Tensors, _: &Othello) -> Result<Self, FileError> {
        let values: Vec<i16> = tensors.vector(VALUES)?;
        let words = tensors.get(DISCS, &[values.len(), 2])?;
        let positions: Vec<_> =
            words.as_chunks().0.iter().map(|&[own, other]| Discs { own, other }).collect();
        if !positions.is_sorted_by(|a, b| a < b) {
            Err(FileError::damaged("its positions are out of order"))
        } else if positions.iter().any(|it| it.own & it.other != 0 || it.moves(Portable) == 0) {
            Err(FileError::damaged("it has a position that no game can have a move in"))
        } else if values.iter().any(|&it| i32::from(it).abs() > Score::WIPEOUT.0) {
            Err(FileError::damaged("a value does not fit the board"))
        } else {
            Ok(Self { positions, values, depth: tensors.get(DEPTH, &[1])?[0] })
        }
    }
}
