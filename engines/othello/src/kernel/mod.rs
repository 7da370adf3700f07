//! Move generation and flipping, in a vector and a portable version that is chosen at run time.
//!
//! Both find runs of the opponent's discs by doubling: from a seed, one step, another, and then two
//! steps twice, which covers the six discs that a line can hold.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use self::portable::Portable;

/// The distances to a neighbour along a row, a column and the two diagonals.
const STEPS: [u32; 4] = [1, 8, 7, 9];
/// For each step, the cells that can be inside a run. Leaving out the side columns also keeps a run
/// from wrapping round to the next row.
const INSIDE: [u64; 4] = [INNER_COLUMNS, u64::MAX, INNER_COLUMNS, INNER_COLUMNS];
const INNER_COLUMNS: u64 = 0x7E7E_7E7E_7E7E_7E7E;

pub(crate) trait Kernel: Copy {
    /// The vacant cells of an 8x8 board where `own` can play.
    fn moves(self, own: u64, other: u64) -> u64;

    /// The discs of `other` that turn when `own` plays on `cell`, a single bit.
    fn flips(self, own: u64, other: u64, cell: u64) -> u64;

    /// Runs `job` with this kernel's instructions enabled, so that the kernel inlines into it.
    fn run<J: Job>(self, job: J) -> J::Output;
}

/// Work that needs a kernel. Its `run` must be `#[inline(always)]`.
pub(crate) trait Job {
    type Output;

    fn run(self, kernel: impl Kernel) -> Self::Output;
}

/// Runs `job` on the fastest kernel that this processor has.
#[inline]
pub(crate) fn dispatch<J: Job>(job: J) -> J::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(kernel) = avx2::Avx2::detect() {
        return kernel.run(job);
    }
    Portable.run(job)
}

#[cfg(test)]
mod tests {
    use plyboard_core::set_bits;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// The rule as it is written: walk out in each of the eight directions.
    fn walked_flips(own: u64, other: u64, cell: usize) -> u64 {
        let directions = (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (dx, dy)));
        let along = |(dx, dy): (i32, i32)| {
            let bits = (1..8).map_while(|distance| {
                let (x, y) = (cell as i32 % 8 + dx * distance, cell as i32 / 8 + dy * distance);
                ((0..8).contains(&x) && (0..8).contains(&y)).then(|| 1_u64 << (8 * y + x))
            });
            let end = bits.clone().find(|bit| bit & other == 0).unwrap_or(0);
            if end & own == 0 { 0 } else { bits.take_while(|bit| bit & other != 0).sum() }
        };
        directions.map(along).sum()
    }

    #[derive(Clone, Copy)]
    struct Check(u64, u64);

    impl Job for Check {
        type Output = ();

        fn run(self, kernel: impl Kernel) {
            let Self(own, other) = self;
            let mut moves = 0;
            for cell in set_bits(!(own | other)) {
                let flips = walked_flips(own, other, cell);
                assert_eq!(kernel.flips(own, other, 1 << cell), flips);
                moves |= u64::from(flips != 0) << cell;
            }
            assert_eq!(kernel.moves(own, other), moves);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn both_kernels_follow_the_rule(a: u64, b: u64, c: u64) {
            // The opponent has most cells, so that the longest runs come up.
            let check = Check(!(a | b) & c, a | b);
            Portable.run(check);
            dispatch(check);
        }
    }
}
