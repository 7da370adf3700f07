//! Where the cells of a board lie in a word.
//!
//! Columns follow one another, each with a spare bit on top that is always clear, so that no shift
//! carries a line from one column's top to the next one's bottom. On 7x6:
//!
//! ```text
//!   .  .  .  .  .  .  .
//!   5 12 19 26 33 40 47
//!   4 11 18 25 32 39 46
//!   3 10 17 24 31 38 45
//!   2  9 16 23 30 37 44
//!   1  8 15 22 29 36 43
//!   0  7 14 21 28 35 42
//! ```

use plyboard_core::{Size, Vertex};

pub(crate) const MAX_WIDTH: u8 = 9;
const MAX_HEIGHT: u8 = 7;
const MIN_SIDE: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub size: Size,
    /// The lowest cell of every column.
    pub bottom: u64,
    /// Every cell.
    pub cells: u64,
}

impl Layout {
    pub fn new(size: Size) -> Option<Self> {
        let stride = u32::from(size.height) + 1;
        let fits = (MIN_SIDE..=MAX_WIDTH).contains(&size.width)
            && (MIN_SIDE..=MAX_HEIGHT).contains(&size.height)
            && u32::from(size.width) * stride <= u64::BITS;
        fits.then(|| {
            let bottom: u64 =
                (0..size.width.into()).map(|column: u32| 1 << (column * stride)).sum();
            Self { size, bottom, cells: bottom * ((1 << size.height) - 1) }
        })
    }

    /// The distance from a cell to its right-hand neighbour.
    #[inline]
    pub fn stride(self) -> usize {
        usize::from(self.size.height) + 1
    }

    /// The cells of one column.
    #[inline]
    pub fn column(self, column: u8) -> u64 {
        ((1 << self.size.height) - 1) << (usize::from(column) * self.stride())
    }

    pub fn bit(self, vertex: Vertex) -> usize {
        usize::from(vertex.column) * self.stride() + usize::from(vertex.row)
    }

    #[inline]
    pub fn vertex(self, bit: usize) -> Vertex {
        let (bit, stride) = (bit as u8, self.stride() as u8);
        Vertex::new(bit / stride, bit % stride)
    }

    /// The distance between neighbours along a row and along each diagonal.
    #[inline]
    fn sideways_steps(self) -> [usize; 3] {
        [self.stride(), self.stride() - 1, self.stride() + 1]
    }

    #[inline]
    pub fn has_four(self, discs: u64) -> bool {
        let fours = |step: usize| {
            let pairs = discs & discs >> step;
            pairs & pairs >> (2 * step)
        };
        self.sideways_steps().into_iter().fold(fours(1), |found, step| found | fours(step)) != 0
    }

    /// The cells, vacant or not, where one more disc would give `discs` four in a line.
    #[inline]
    pub fn completions(self, discs: u64) -> u64 {
        let on_top_of_three = discs << 1 & discs << 2 & discs << 3;
        let along = |step: usize| {
            let two_behind = discs << step & discs << (2 * step);
            let two_ahead = discs >> step & discs >> (2 * step);
            two_behind & (discs << (3 * step) | discs >> step)
                | two_ahead & (discs >> (3 * step) | discs << step)
        };
        self.sideways_steps().into_iter().fold(on_top_of_three, |found, step| found | along(step))
            & self.cells
    }
}
