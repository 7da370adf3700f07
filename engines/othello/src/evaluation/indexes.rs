//! The pattern indexes of a position, updated incrementally.

use super::layout::{LANES, Layout};
use super::shapes::{FIRST_MOBILITY_SLOT, INSTANCES, LAYOUT, MAX_MOVES};
use super::{Evaluator, network};
use crate::cells::Cell;
use crate::discs::Discs;

/// The base-3 index of each pattern instance of one [`Evaluator`]. Swapping the sides subtracts each
/// index from its largest value, so one table of weights serves both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct Indexes([u16; LANES]);

/// What an update needs of a [`Layout`], as aligned vectors.
struct Digits {
    powers: [Indexes; 64],
    max: Indexes,
}

static DIGITS: [Digits; 2] = [Digits::new(&LAYOUT), Digits::new(&network::LAYOUT)];

impl Digits {
    const fn new(layout: &Layout) -> Self {
        let mut powers = [Indexes::ZERO; 64];
        let mut cell = 0;
        while cell < 64 {
            powers[cell] = Indexes(layout.powers[cell]);
            cell += 1;
        }
        Self { powers, max: Indexes(layout.max_indexes) }
    }

    #[inline(always)]
    fn of(evaluator: Evaluator) -> &'static Self {
        &DIGITS[evaluator as usize]
    }
}

impl Indexes {
    const ZERO: Self = Self([0; LANES]);

    #[inline(always)]
    pub fn from_discs(evaluator: Evaluator, discs: Discs) -> Self {
        let other = Self::ZERO.add_powers(evaluator, discs.other);
        other.lanewise(&other, u16::wrapping_add).add_powers(evaluator, discs.empty())
    }

    /// The indexes after a move, as in [`Discs::after`]. Seen by the opponent, the digit of the
    /// played cell rises by one and that of each flipped disc by two.
    #[inline(always)]
    pub fn after(&self, evaluator: Evaluator, cell: Cell, flips: u64) -> Self {
        let flipped = Self::ZERO.add_powers(evaluator, flips);
        let powers = &Digits::of(evaluator).powers[cell.index()];
        let placed = self.after_pass(evaluator).lanewise(powers, u16::wrapping_add);
        placed.lanewise(&flipped, |index, flipped| index.wrapping_add(flipped << 1))
    }

    #[inline(always)]
    pub fn after_pass(&self, evaluator: Evaluator) -> Self {
        Digits::of(evaluator).max.lanewise(self, u16::wrapping_sub)
    }

    #[inline(always)]
    pub fn get(&self, instance: usize) -> usize {
        self.0[instance].into()
    }

    /// Calls `visit` with the slot of each term of [`Evaluator::Patterns`], given the moves of the
    /// side to move and of its opponent. Each slot is a constant plus a 16-bit index.
    #[inline(always)]
    pub fn for_each_slot(&self, empties: u32, moves: [u64; 2], mut visit: impl FnMut(usize)) {
        // The compiler leaves a loop this long rolled, and then cannot see the constants.
        macro_rules! unrolled {
            ($($start:literal)*) => {$(
                for instance in $start..INSTANCES.min($start + 8) {
                    visit(LAYOUT.first_slots[instance] + self.get(instance));
                }
            )*};
        }
        unrolled!(0 8 16 24 32 40);
        for (side, moves) in moves.into_iter().enumerate() {
            let row = 2 * (empties as usize % 2) + side;
            let count = MAX_MOVES.min(moves.count_ones() as usize);
            visit(FIRST_MOBILITY_SLOT + row * (MAX_MOVES + 1) + count);
        }
    }

    /// These indexes with the digit of each of `cells` one higher.
    #[inline(always)]
    fn add_powers(mut self, evaluator: Evaluator, cells: u64) -> Self {
        for cell in Cell::iter(cells) {
            self = self.lanewise(&Digits::of(evaluator).powers[cell.index()], u16::wrapping_add);
        }
        self
    }

    #[inline(always)]
    fn lanewise(&self, other: &Self, combine: impl Fn(u16, u16) -> u16) -> Self {
        let mut combined = *self;
        for lane in 0..LANES {
            combined.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        combined
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::kernel::Portable;
    use crate::test_support::{cases, random_game};

    proptest! {
        #![proptest_config(cases(50))]

        #[test]
        fn incremental_updates_match_a_fresh_computation(seed: u64, is_network: bool) {
            let evaluator = if is_network { Evaluator::Network } else { Evaluator::Patterns };
            let fresh = |discs| Indexes::from_discs(evaluator, discs);
            for position in random_game(8, seed) {
                let discs = Discs::from_position(&position);
                let indexes = fresh(discs);
                assert_eq!(indexes.after_pass(evaluator), fresh(discs.after_pass()));
                for cell in Cell::iter(position.moves) {
                    let flips = discs.flips(Portable, cell);
                    let after = indexes.after(evaluator, cell, flips);
                    assert_eq!(after, fresh(discs.after(cell, flips)));
                }
            }
        }
    }
}
