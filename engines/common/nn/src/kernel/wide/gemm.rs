//! The matrix product (GEMM) of a few rows of channels and packed weights, in `f32`.

use fearless_simd::{Simd, SimdBase, SimdFloat, dispatch, f32x16};

use super::register_tiles::{MicroKernel, Output, Panels, TileColumn, run_tiles};
use super::{LANES, Vector};
use crate::kernel::Instructions;

/// The shape of a product's inputs, which are stored block by block, `stride` vectors apart.
#[derive(Clone, Copy)]
pub(super) struct GemmShape {
    pub rows: usize,
    pub stride: usize,
    /// The number of input channel blocks.
    pub depth: usize,
}

/// Sets `output` to `input` times `matrix`. The output has the input's stride.
pub(super) fn multiply(
    instructions: Instructions,
    shape: GemmShape,
    input: &[Vector],
    matrix: &[Vector],
    output: &mut [Vector],
) {
    let panels = Panels::contiguous(matrix, shape.depth * LANES);
    let output = Output { vectors: output, stride: shape.stride };
    FloatRows { shape, input }.multiply(instructions, panels, output);
}

/// The inputs of a product in `f32`.
#[derive(Clone, Copy)]
pub(super) struct FloatRows<'a> {
    pub shape: GemmShape,
    pub input: &'a [Vector],
}

impl FloatRows<'_> {
    /// Sets `output` to these rows times `panels`.
    pub fn multiply(self, Instructions(level): Instructions, panels: Panels, output: Output) {
        dispatch!(level, simd => run_tiles(simd, self, panels, output));
    }
}

impl MicroKernel for FloatRows<'_> {
    #[inline(always)]
    fn rows(self) -> usize {
        self.shape.rows
    }

    #[inline(always)]
    fn panel_length(self) -> usize {
        self.shape.depth * LANES
    }

    #[inline(always)]
    fn steps(self) -> usize {
        self.panel_length()
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "iterators would put the sums in memory")]
    fn run<S: Simd, const PANELS: usize, const ROWS: usize>(self, simd: S, tiles: TileColumn) {
        let GemmShape { stride, depth, .. } = self.shape;
        let TileColumn { rows, panels, output, mut prefetcher } = tiles;
        let mut squares = [&[][..]; PANELS];
        for panel in 0..PANELS {
            squares[panel] = &panels.vectors[panel * panels.stride..].as_chunks().0[..depth];
        }
        for tile in 0..rows.len() / ROWS {
            let first_row = rows.start + tile * ROWS;
            let mut sums = [[f32x16::splat(simd, 0.0); ROWS]; PANELS];
            for block in 0..depth {
                // With these lengths known, the loop below has neither bounds checks nor index
                // arithmetic.
                let inputs = &self.input[block * stride + first_row..][..ROWS];
                let mut weights: [&[Vector; LANES]; PANELS] = [&squares[0][block]; PANELS];
                for panel in 0..PANELS {
                    weights[panel] = &squares[panel][block];
                }
                for lane in 0..LANES {
                    prefetcher.advance::<PANELS>();
                    let mut vectors = [f32x16::splat(simd, 0.0); PANELS];
                    for panel in 0..PANELS {
                        vectors[panel] = weights[panel][lane].load(simd);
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
                let outputs = &mut output.vectors[panel * output.stride + tile * ROWS..][..ROWS];
                for row in 0..ROWS {
                    outputs[row].store(sums[panel][row]);
                }
            }
        }
    }
}
