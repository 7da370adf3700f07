//! The matrix product (GEMM) of a few rows of channels and packed weights, where nearly all the
//! time goes.
//!
//! A weight matrix is a run of panels, one for each block of outputs, and a panel has a vector for
//! each input channel. A board has so few rows that each weight is used only some tens of times,
//! and a network outgrows the L2 cache. So all weights are stored in the order of their use, and
//! while some panels are multiplied the next are prefetched at an even pace.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase, SimdFloat, dispatch, f32x16};
use plyboard_core::memory::prefer_huge_pages;

use super::register_tiles::{MicroKernel, RegisterTile, run_tiles};
use super::{LANES, Vector};
use crate::kernel::Instructions;

/// The weights of a whole network, in the order of their use.
#[derive(Debug)]
pub(crate) struct WeightArena(Vec<Vector>);

impl WeightArena {
    /// Reserves address space for `weights` numbers, or returns `None` if there is not enough.
    pub fn with_capacity(weights: u64) -> Option<Self> {
        let mut vectors = Vec::new();
        vectors.try_reserve_exact(usize::try_from(weights / LANES as u64).ok()?).ok()?;
        prefer_huge_pages(vectors.spare_capacity_mut());
        Some(Self(vectors))
    }

    /// Appends `length` zero vectors, and returns their range and the vectors to fill.
    pub(super) fn extend(&mut self, length: usize) -> (Range<usize>, &mut [Vector]) {
        let start = self.0.len();
        self.0.resize(start + length, Vector::ZERO);
        (start..start + length, &mut self.0[start..])
    }

    pub(super) fn vectors(&self, range: Range<usize>) -> &[Vector] {
        &self.0[range]
    }
}

/// The shape of a matrix product. Inputs and outputs are both stored block by block, `stride`
/// vectors apart.
#[derive(Clone, Copy)]
pub(super) struct GemmShape {
    pub rows: usize,
    pub stride: usize,
    /// The number of input channel blocks.
    pub depth: usize,
}

/// Sets `output` to `input` times `matrix`.
pub(super) fn multiply(
    Instructions(level): Instructions,
    shape: GemmShape,
    input: &[Vector],
    matrix: &[Vector],
    output: &mut [Vector],
) {
    let kernel = FloatKernel { shape, input };
    dispatch!(level, simd => run_tiles(simd, kernel, shape, matrix, output));
}

/// The product in `f32`.
#[derive(Clone, Copy)]
struct FloatKernel<'a> {
    shape: GemmShape,
    input: &'a [Vector],
}

impl MicroKernel for FloatKernel<'_> {
    #[inline(always)]
    fn panel_length(self) -> usize {
        self.shape.depth * LANES
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "iterators would put the sums in memory")]
    fn run<S: Simd, const PANELS: usize, const ROWS: usize>(self, simd: S, tile: RegisterTile) {
        let GemmShape { stride, depth, .. } = self.shape;
        let RegisterTile { first_row, panels, output, prefetcher } = tile;
        let (squares, _) = panels.as_chunks::<LANES>();
        let mut sums = [[f32x16::splat(simd, 0.0); ROWS]; PANELS];
        for block in 0..depth {
            // With these lengths known, the loop below has neither bounds checks nor index
            // arithmetic.
            let inputs = &self.input[block * stride + first_row..][..ROWS];
            let mut weights = [&squares[block]; PANELS];
            for panel in 0..PANELS {
                weights[panel] = &squares[panel * depth + block];
            }
            for lane in 0..LANES {
                let mut vectors = [f32x16::splat(simd, 0.0); PANELS];
                for panel in 0..PANELS {
                    vectors[panel] = weights[panel][lane].load(simd);
                    prefetcher.advance();
                }
                for row in 0..ROWS {
                    let factor = f32x16::splat(simd, inputs[row].0[lane]);
                    for panel in 0..PANELS {
                        sums[panel][row] = vectors[panel].mul_add(factor, sums[panel][row]);
                    }
                }
            }
        }
        for panel in 0..PANELS {
            let outputs = &mut output[panel * stride..][..ROWS];
            for row in 0..ROWS {
                outputs[row].store(sums[panel][row]);
            }
        }
    }
}
