//! A position as `patterns` and the solver see it: two sets of discs, and no colours.

use plyboard_core::{Key, mix};

use crate::Othello;
use crate::cells::{Cell, count};
use crate::kernel::Kernel;
use crate::symmetry::Symmetry;

/// The discs of the side to move and of its opponent. Unlike in an [`Othello`], the side to move
/// may have to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Discs {
    pub(crate) own: u64,
    pub(crate) other: u64,
}

impl Discs {
    #[inline(always)]
    pub(crate) fn from_position(position: &Othello) -> Self {
        Self { own: position.own, other: position.other }
    }

    /// The empty cells of an 8x8 board.
    #[inline(always)]
    pub(crate) fn empty(self) -> u64 {
        !(self.own | self.other)
    }

    /// The legal moves on an 8x8 board.
    #[inline(always)]
    pub(crate) fn moves(self, kernel: impl Kernel) -> u64 {
        kernel.moves(self.own, self.other)
    }

    #[inline(always)]
    pub(crate) fn flips(self, kernel: impl Kernel, cell: Cell) -> u64 {
        kernel.flips(self.own, self.other, cell)
    }

    /// The position after a move on `cell` that flips `flips`, with the opponent to move.
    #[inline(always)]
    pub(crate) fn after(self, cell: Cell, flips: u64) -> Self {
        Self { own: self.other ^ flips, other: self.own | flips | cell.bit() }
    }

    #[inline(always)]
    pub(crate) fn after_pass(self) -> Self {
        Self { own: self.other, other: self.own }
    }

    #[inline]
    pub(crate) fn image(self, symmetry: Symmetry) -> Self {
        Self { own: symmetry.bitboard(self.own), other: symmetry.bitboard(self.other) }
    }

    /// The least of the position's eight images, which stands for them all.
    pub(crate) fn canonical(self) -> Self {
        Symmetry::ALL.into_iter().map(|symmetry| self.image(symmetry)).fold(self, Self::min)
    }

    /// The margin of a game that ends here, with the `empties` given to the winner.
    #[inline(always)]
    pub(crate) fn final_margin(self, empties: u32) -> i32 {
        let lead = count(self.own) - count(self.other);
        lead + lead.signum() * empties as i32
    }

    /// The transposition table's key for searches to the end of the game, on the board with these
    /// `cells`.
    #[inline(always)]
    pub(crate) fn endgame_key(self, cells: u64) -> Key {
        Key::of([self.own, self.other ^ mix(cells)])
    }

    /// The transposition table's key for searches that stop short of the end. It differs from the
    /// endgame key, so that estimates and final margins never share an entry.
    #[inline(always)]
    pub(crate) fn midgame_key(self) -> Key {
        Key::of([self.own, self.other])
    }
}
