//! The opening book: solved positions, each with moves that keep its score.

mod builder;
mod file;
#[cfg(test)]
mod tests;

use std::sync::{Arc, LazyLock};

use plyboard_core::set_bits;
use plyboard_search::policy::FromTensors;

pub use self::builder::{BookBuilder, BookSettings};
use crate::layout::Layout;
use crate::solver::{Bounds, Score, UNBOUNDED};

/// What the book says of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BookEntry {
    pub score: Score,
    /// All the cells of the columns to play in. Other moves may be as good, but may lead out of the
    /// book while the game is still hard to solve.
    pub cells: u64,
}

/// Solved positions on one board.
#[derive(Clone, Debug)]
pub struct Book {
    layout: Layout,
    /// The lesser of each position's code and its mirror image's, in rising order.
    positions: Vec<u64>,
    /// Each one's exact score, in two's complement.
    scores: Vec<u8>,
    /// A bit for each column to play in that image, the leftmost lowest.
    moves: Vec<u16>,
}

impl Book {
    pub(crate) fn new(layout: Layout) -> Self {
        Self { layout, positions: Vec::new(), scores: Vec::new(), moves: Vec::new() }
    }

    /// The book for 7x6 that `perfect` plays from unless it is given another.
    pub(crate) fn built_in() -> Arc<Self> {
        static BOOK: LazyLock<Arc<Book>> = LazyLock::new(|| {
            Arc::new(FromTensors::built_in(include_bytes!("../../weights/book.safetensors")))
        });
        Arc::clone(&BOOK)
    }

    /// How many positions the book has, not counting their mirror images.
    pub fn position_count(&self) -> usize {
        self.positions.len()
    }

    pub(crate) fn layout(&self) -> Layout {
        self.layout
    }

    pub(crate) fn get(&self, code: u64) -> Option<BookEntry> {
        let layout = self.layout;
        let stored = self.layout.canonical(code);
        let index = self.positions.binary_search(&stored).ok()?;
        let cells = set_bits(self.moves[index].into()).map(|it| layout.column(it as u8)).sum();
        let image = layout.mirrored(cells);
        let as_stored = |it: u64, cells: u64| if it == stored { cells } else { 0 };
        Some(BookEntry {
            score: Score(self.scores[index].cast_signed().into()),
            // A symmetric position is stored both ways at once.
            cells: as_stored(code, cells) | as_stored(layout.mirrored(code), image),
        })
    }

    pub(crate) fn bounds(&self, code: u64) -> Bounds {
        self.get(code).map_or(UNBOUNDED, |entry| Bounds::exact(entry.score))
    }

    /// Adds a position that the book does not have yet.
    fn insert(&mut self, code: u64, BookEntry { score, cells }: BookEntry) {
        let layout = self.layout;
        let stored = self.layout.canonical(code);
        let cells = if stored == code { cells } else { layout.mirrored(cells) };
        let columns = (0..layout.size.width).filter(|&it| layout.column(it) & cells != 0);
        let index = self.positions.partition_point(|&other| other < stored);
        self.positions.insert(index, stored);
        self.scores.insert(index, (score.0 as i8).cast_unsigned());
        self.moves.insert(index, columns.map(|column| 1 << column).sum());
    }
}
