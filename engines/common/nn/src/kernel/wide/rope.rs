//! Rotary position embedding (RoPE; Su et al., 2021) on a board.
//!
//! Each pair of a query's or a key's channels is rotated by an angle that is linear in its site's
//! column and row. The two channels of a pair lie half a block apart.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};
use plyboard_core::Size;

use super::{LANES, Vector};
use crate::kernel::Instructions;

const PAIRS: usize = LANES / 2;

/// The rotations of some channel blocks.
#[derive(Clone, Debug)]
pub(crate) struct Rope {
    /// For each block, its rotation by one column and by one row: the pairs' cosines, and then their
    /// sines. Powers of these serve every board, and stay within a millionth of the true rotation.
    steps: Vec<[Vector; 2]>,
}

impl Rope {
    /// For each pair of each block in turn, the `frequencies` are the angles per column and per row.
    pub fn new(frequencies: &[[f32; 2]]) -> Self {
        let step = |pairs: &[[f32; 2]], axis: usize| {
            Vector(std::array::from_fn(|lane| {
                let angle = pairs[lane % PAIRS][axis];
                if lane < PAIRS { angle.cos() } else { angle.sin() }
            }))
        };
        let blocks = frequencies.chunks_exact(PAIRS);
        Self { steps: blocks.map(|pairs| [step(pairs, 0), step(pairs, 1)]).collect() }
    }

    /// The place in its head of a channel that a file pairs with its neighbour.
    pub fn place_of(channel: usize) -> usize {
        channel / LANES * LANES + channel % LANES / 2 + channel % 2 * PAIRS
    }

    /// Sets `output` to a block of `sums`, rotated. A block that has no rotations is copied.
    pub fn rotate(
        &self,
        Instructions(level): Instructions,
        block: usize,
        grid: Size,
        sums: &[Vector],
        output: &mut [Vector],
    ) {
        let Some([across, down]) = self.steps.get(block) else {
            return output.copy_from_slice(sums);
        };
        let width = usize::from(grid.width);
        dispatch!(level, simd => {
            let (across, down) = (across.load(simd).split(), down.load(simd).split());
            let mut first = (f32x8::splat(simd, 1.0), f32x8::splat(simd, 0.0));
            for (sums, output) in sums.chunks_exact(width).zip(output.chunks_exact_mut(width)) {
                let mut rotation = first;
                for (sum, output) in sums.iter().zip(output) {
                    let (real, imaginary) = times(sum.load(simd).split(), rotation);
                    output.store(real.combine(imaginary));
                    rotation = times(rotation, across);
                }
                first = times(first, down);
            }
        });
    }
}

type Complex<S> = (f32x8<S>, f32x8<S>);

#[inline(always)]
fn times<S: Simd>((a, b): Complex<S>, (c, d): Complex<S>) -> Complex<S> {
    (a.mul_sub(c, b * d), a.mul_add(d, b * c))
}
