//! The matrix product in 16-bit integers, of which x86 multiplies twice as many at a time as `f32`s,
//! and whose weights take half the memory traffic.
//!
//! Each row of inputs and each column of weights is scaled to a fixed Euclidean length, and rounded.
//! By the Cauchy-Schwarz inequality their dot product then fits 32 bits, whatever the network, so
//! nothing has to be calibrated. With a hundred channels, rounding moves a row by about one part in
//! ten thousand.
//!
//! A 32-bit word holds a *pair* of channels of one block: `channel + 8 (16) | channel (16)`. A panel
//! has a vector of weights for each pair of inputs, and then one with the scales of its 16 columns.

use bytemuck::{cast, cast_ref};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i16x32, i32x16};

use super::convolution::grow_to;
use super::gemm::GemmShape;
use super::register_tiles::{MicroKernel, RegisterTile, run_tiles};
use super::{LANES, Vector};
use crate::kernel::Instructions;

const PAIRS: usize = LANES / 2;
/// The length of a row of inputs. Any one input fits 16 bits, even if it is the only one.
const ROW_LENGTH: f32 = 32_000.0;
/// The length of a column of weights, unless its largest would then be above [`ROW_LENGTH`]. The
/// product of the two lengths leaves room below 2³¹ for what rounding adds to them.
const COLUMN_LENGTH: f32 = 64_000.0;
/// A row or a column that is shorter than this is scaled as if it were this long.
const MIN_LENGTH: f32 = 1e-15;
/// Adding this to a small number rounds it, and leaves it in the low bits as an integer.
const ROUNDING_OFFSET: f32 = (3 << 22) as f32;

/// The rounded inputs of the last product.
#[derive(Clone, Debug, Default)]
pub(super) struct QuantizedRows {
    /// The pairs of each block, row by row.
    pairs: Vec<[i32; PAIRS]>,
    /// What one unit of each row stands for.
    scales: Vec<f32>,
}

/// The vectors of a quantized panel with `depth` blocks of inputs.
pub(super) fn panel_length(depth: usize) -> usize {
    depth * PAIRS + 1
}

/// Rounds a panel of `f32` weights.
pub(super) fn quantize_panel(panel: &[Vector], quantized: &mut [Vector]) {
    let (mut squares, mut largest) = ([0.0_f32; LANES], [0.0_f32; LANES]);
    for Vector(weights) in panel {
        squares = std::array::from_fn(|lane| squares[lane] + weights[lane] * weights[lane]);
        largest = std::array::from_fn(|lane| largest[lane].max(weights[lane].abs()));
    }
    let scales: [f32; LANES] = std::array::from_fn(|lane| {
        (squares[lane].sqrt().max(MIN_LENGTH) / COLUMN_LENGTH).max(largest[lane] / ROW_LENGTH)
    });
    let factors = scales.map(f32::recip);
    let rounded = |Vector(weights): &Vector, lane: usize| {
        (weights[lane] * factors[lane] + ROUNDING_OFFSET).to_bits()
    };
    let pairs = panel.chunks_exact(LANES).flat_map(|block| block.iter().zip(&block[PAIRS..]));
    let vectors = pairs.map(|(low, high)| {
        cast::<[u32; LANES], _>(std::array::from_fn(|lane| {
            rounded(high, lane) << 16 | rounded(low, lane) & 0xffff
        }))
    });
    quantized.iter_mut().zip(vectors.chain([Vector(scales)])).for_each(|(slot, it)| *slot = it);
}

/// Sets `output` to about `input` times `matrix`, which is a run of quantized panels.
pub(super) fn multiply(
    Instructions(level): Instructions,
    shape: GemmShape,
    input: &[Vector],
    matrix: &[Vector],
    output: &mut [Vector],
    rows: &mut QuantizedRows,
) {
    dispatch!(level, simd => rows.quantize(simd, shape, input));
    let kernel = QuantizedKernel { shape, pairs: rows.pairs.as_flattened(), scales: &rows.scales };
    dispatch!(level, simd => run_tiles(simd, kernel, shape, matrix, output));
}

impl QuantizedRows {
    #[inline(always)]
    fn quantize<S: Simd>(&mut self, simd: S, shape: GemmShape, input: &[Vector]) {
        let GemmShape { rows, stride, depth } = shape;
        let blocks_of = |row: usize| input[row..].iter().step_by(stride).take(depth);
        let scales = grow_to(&mut self.scales, rows);
        for (row, scale) in scales.iter_mut().enumerate() {
            let mut squares = f32x16::splat(simd, 0.0);
            for block in blocks_of(row) {
                squares = block.load(simd).mul_add(block.load(simd), squares);
            }
            let (low, high) = squares.split();
            *scale = (low + high).reduce_sum();
        }
        // A loop of its own takes several roots at a time.
        for scale in scales.iter_mut() {
            *scale = scale.sqrt().max(MIN_LENGTH) * ROW_LENGTH.recip();
        }
        let all_pairs = grow_to(&mut self.pairs, rows * depth).chunks_exact_mut(depth);
        for (row, (pairs, scale)) in all_pairs.zip(scales).enumerate() {
            let factor = f32x16::splat(simd, scale.recip());
            for (pairs, block) in pairs.iter_mut().zip(blocks_of(row)) {
                let rounded: i32x16<S> =
                    block.load(simd).mul_add(factor, ROUNDING_OFFSET).bitcast();
                let (low, high) = rounded.split();
                (high << 16 | low & 0xffff).store_array(pairs);
            }
        }
    }
}

#[derive(Clone, Copy)]
struct QuantizedKernel<'a> {
    shape: GemmShape,
    pairs: &'a [i32],
    scales: &'a [f32],
}

impl MicroKernel for QuantizedKernel<'_> {
    #[inline(always)]
    fn panel_length(self) -> usize {
        panel_length(self.shape.depth)
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "iterators would put the sums in memory")]
    fn run<S: Simd, const PANELS: usize, const ROWS: usize>(self, simd: S, tile: RegisterTile) {
        let GemmShape { stride, depth, .. } = self.shape;
        let RegisterTile { first_row, panels, output, prefetcher } = tile;
        let length = self.panel_length();
        let pairs = depth * PAIRS;
        let mut inputs = [&[][..]; ROWS];
        for row in 0..ROWS {
            inputs[row] = &self.pairs[(first_row + row) * pairs..][..pairs];
        }
        let mut weights = [&[][..]; PANELS];
        for panel in 0..PANELS {
            weights[panel] = &panels[panel * length..][..pairs];
        }
        let mut sums = [[i32x16::splat(simd, 0); ROWS]; PANELS];
        // One loop of unknown length: unrolled, its additions would be reordered, and spill.
        for pair in 0..pairs {
            let mut vectors = [i16x32::splat(simd, 0); PANELS];
            for panel in 0..PANELS {
                vectors[panel] = i16x32::load_array_ref(simd, cast_ref(&weights[panel][pair]));
                prefetcher.advance();
            }
            for row in 0..ROWS {
                let factors: i16x32<S> = i32x16::splat(simd, inputs[row][pair]).bitcast();
                for panel in 0..PANELS {
                    sums[panel][row] += vectors[panel].pairwise_dot_product(factors);
                }
            }
        }
        let row_scales = &self.scales[first_row..][..ROWS];
        for panel in 0..PANELS {
            let column_scales = panels[panel * length + length - 1].load(simd);
            let outputs = &mut output[panel * stride..][..ROWS];
            for row in 0..ROWS {
                let sum: f32x16<S> = sums[panel][row].to_float();
                outputs[row].store(sum * column_scales * row_scales[row]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::gemm;
    use super::*;

    /// Checks the product of 11 rows and 4 panels whose numbers come from their channel and their row
    /// or column. Errors are relative to the lengths of the row and the column.
    fn check(input: impl Fn(usize, usize) -> f32, weight: impl Fn(usize, usize) -> f32) {
        let shape @ GemmShape { rows, stride, depth } =
            GemmShape { rows: 11, stride: 12, depth: 5 };
        let channels = depth * LANES;
        let vector = |number: &dyn Fn(usize) -> f32| Vector(std::array::from_fn(number));
        let inputs: Vec<_> = (0..depth * stride)
            .map(|at| vector(&|lane| input(at / stride * LANES + lane, at % stride)))
            .collect();
        let float: Vec<_> = (0..4 * channels)
            .map(|at| vector(&|lane| weight(at % channels, at / channels * LANES + lane)))
            .collect();
        let mut matrix = vec![Vector::ZERO; 4 * panel_length(depth)];
        for (panel, into) in float.chunks(channels).zip(matrix.chunks_mut(panel_length(depth))) {
            quantize_panel(panel, into);
        }
        let length = |number: &dyn Fn(usize) -> f32| {
            (0..channels).map(|it| number(it).powi(2)).sum::<f32>().sqrt()
        };
        for instructions in Instructions::all() {
            let [mut expected, mut found] = [(); 2].map(|()| vec![Vector::ZERO; 4 * stride]);
            gemm::multiply(instructions, shape, &inputs, &float, &mut expected);
            multiply(
                instructions,
                shape,
                &inputs,
                &matrix,
                &mut found,
                &mut QuantizedRows::default(),
            );
            for (row, column) in (0..rows).flat_map(|row| (0..4 * LANES).map(move |it| (row, it))) {
                let at =
                    |output: &[Vector]| output[column / LANES * stride + row].0[column % LANES];
                let bound = length(&|it| input(it, row)) * length(&|it| weight(it, column));
                assert!(
                    (at(&found) - at(&expected)).abs() <= 2e-4 * bound,
                    "{row} {column} {instructions:?}"
                );
            }
        }
    }

    #[test]
    fn rows_and_columns_of_any_scale_are_as_accurate() {
        let number = |channel: usize, line: usize| {
            ((channel * 7 + line * 13) as f32).sin() * 10_f32.powi(line as i32 % 13 - 6)
        };
        check(number, number);
    }

    #[test]
    fn the_largest_products_do_not_overflow() {
        let parallel = |_, line: usize| [1.0, -1.0, 0.0][line % 3];
        let lone = |channel, line| if channel == line { -3.0 } else { 0.0 };
        check(parallel, parallel);
        check(lone, lone);
    }
}
