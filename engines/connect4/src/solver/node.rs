//! A position as the solver holds it, with its threats worked out.

use fearless_simd::prelude::*;
use fearless_simd::u64x4;
use plyboard_core::Position;

use super::{Bounds, Score, zugzwang};
use crate::Connect4;
use crate::layout::Layout;
use crate::word::Word;

/// A position in which nobody has won, or a vector of them.
#[derive(Clone, Copy)]
pub(crate) struct Node<W = u64> {
    /// The discs of the side to move.
    pub own: W,
    pub occupied: W,
    /// The vacant cells where the side to move would make a line.
    pub own_threats: W,
    pub other_threats: W,
    /// The landings after which the opponent cannot win at once.
    pub moves: W,
}

impl<W: Word> Node<W> {
    #[inline(always)]
    fn with_threats(layout: Layout, own: W, occupied: W, own_threats: W) -> Self {
        let other_threats = layout.completions(own ^ occupied) & !occupied;
        let landings = layout.landings(occupied);
        let blocks = landings & other_threats;
        let allowed = landings & blocks.if_empty() | blocks & blocks.but_lowest().if_empty();
        Self { own, occupied, own_threats, other_threats, moves: allowed & !(other_threats >> 1) }
    }

    /// The node after a disc lands on `cell`. With none, the same board from the other side.
    #[inline(always)]
    pub fn after(&self, layout: Layout, cell: W) -> Self {
        let (own, occupied) = (self.own ^ self.occupied, self.occupied | cell);
        Self::with_threats(layout, own, occupied, self.other_threats & !cell)
    }
}

impl Node {
    #[inline(always)]
    pub fn of(position: &Connect4) -> Self {
        let mover = position.to_move();
        let (own, own_threats) = (position.discs(mover), position.threats(mover));
        Self::with_threats(position.layout, own, position.occupied, own_threats)
    }

    /// See [`Connect4::code`].
    #[inline(always)]
    pub fn code(&self) -> u64 {
        self.own + self.occupied
    }

    #[inline(always)]
    pub fn vacancies(&self, layout: Layout) -> u32 {
        (layout.cells ^ self.occupied).count_ones()
    }

    /// Whether the mover can make a line at once.
    #[inline(always)]
    pub fn can_win(&self, layout: Layout) -> bool {
        self.own_threats & layout.landings(self.occupied) != 0
    }

    /// Whether there is no more than one of the `moves`.
    #[inline(always)]
    pub fn is_forced(&self) -> bool {
        self.moves.but_lowest() == 0
    }

    /// What can be seen of the score without a search.
    #[inline(always)]
    pub fn evident_bounds(&self, layout: Layout) -> Bounds {
        let vacancies = self.vacancies(layout);
        if self.can_win(layout) {
            return Bounds::exactly(Score::of_win(vacancies, 1));
        }
        if self.moves == 0 {
            return Bounds::exactly(-Score::of_win(vacancies, 2));
        }
        let quickest = Score::of_win(vacancies, 3);
        let upper = match zugzwang::assured(layout, self, vacancies) {
            0 => quickest,
            assured => Score(1 - assured as i32),
        };
        Bounds { lower: -Score::of_win(vacancies, 4), upper }
    }

    /// This node in every lane.
    #[inline(always)]
    pub fn splat<S: Simd>(&self, simd: S) -> Node<u64x4<S>> {
        Node {
            own: u64x4::splat(simd, self.own),
            occupied: u64x4::splat(simd, self.occupied),
            own_threats: u64x4::splat(simd, self.own_threats),
            other_threats: u64x4::splat(simd, self.other_threats),
            moves: u64x4::splat(simd, self.moves),
        }
    }
}

impl<S: Simd> Node<u64x4<S>> {
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Node {
        Node {
            own: self.own[lane],
            occupied: self.occupied[lane],
            own_threats: self.own_threats[lane],
            other_threats: self.other_threats[lane],
            moves: self.moves[lane],
        }
    }
}
