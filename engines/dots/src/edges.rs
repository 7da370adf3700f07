//! Sets of edges, as two bitboards.
//!
//! A box is bit `8 * row + column`. Its lower edge is the same bit of `horizontal`, and its left
//! edge the same bit of `vertical`:
//!
//! ```text
//!          horizontal, bit + 8
//!                 +---+
//!  vertical, bit  |bit|  vertical, bit + 1
//!                 +---+
//!           horizontal, bit
//! ```
//!
//! An edge's move is its bit, plus 64 if it is vertical. Seven boxes a side is what fits.

use std::ops::{BitAnd, Not};

use plyboard_core::{Move, set_bits};

pub(crate) const ROW: usize = 8;
pub(crate) const VERTICAL: usize = 64;
pub(crate) const MAX_SIDE: u8 = 7;
pub(crate) const MAX_EDGES: usize = 2 * ROW * MAX_SIDE as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edges {
    pub horizontal: u64,
    pub vertical: u64,
}

impl Edges {
    #[inline]
    pub fn of_move(mv: Move) -> Self {
        let edge = 1_u128 << (mv.index() % (2 * VERTICAL));
        Self { horizontal: edge as u64, vertical: (edge >> VERTICAL) as u64 }
    }

    /// Every side of the given boxes.
    #[inline]
    pub fn around(boxes: u64) -> Self {
        Self { horizontal: boxes | boxes << ROW, vertical: boxes | boxes << 1 }
    }

    #[inline]
    pub fn moves(self) -> impl Iterator<Item = Move> {
        let vertical = set_bits(self.vertical).map(|bit| bit + VERTICAL);
        set_bits(self.horizontal).chain(vertical).map(Move::new)
    }

    #[inline]
    pub fn count(self) -> u32 {
        self.horizontal.count_ones() + self.vertical.count_ones()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.horizontal | self.vertical == 0
    }

    /// The boxes with a side in this set, and some bits that are off the board.
    #[inline]
    pub fn touched(self) -> u64 {
        self.horizontal | self.horizontal >> ROW | self.vertical | self.vertical >> 1
    }

    /// The boxes with at least two sides in this set, and those with at least three.
    #[inline]
    pub fn touched_repeatedly(self) -> (u64, u64) {
        let (below, above) = (self.horizontal, self.horizontal >> ROW);
        let (left, right) = (self.vertical, self.vertical >> 1);
        let (one_flat, both_flat) = (below | above, below & above);
        let (one_upright, both_upright) = (left | right, left & right);
        (
            both_flat | both_upright | one_flat & one_upright,
            both_flat & one_upright | both_upright & one_flat,
        )
    }
}

impl BitAnd for Edges {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self {
            horizontal: self.horizontal & other.horizontal,
            vertical: self.vertical & other.vertical,
        }
    }
}

impl Not for Edges {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self { horizontal: !self.horizontal, vertical: !self.vertical }
    }
}
