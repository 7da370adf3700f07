//! The matrix product of quantized rows and quantized panels.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x16};

use super::dot_product::{DotProduct, Int8Dot, Int16Dot};
use super::quantize::{Integer, QuantizedMatrix, SEGMENT_HEADER};
use super::register_tiles::{MicroKernel, Output, Panels, TileColumn, run_tiles};
use crate::kernel::Instructions;

impl QuantizedMatrix {
    /// Sets `output` to these `rows` times `panels`, which are in the same format.
    pub fn multiply(
        &self,
        Instructions(level): Instructions,
        rows: Range<usize>,
        panels: Panels,
        output: Output,
    ) {
        let mut vectors = panels.vectors;
        for index in 0..self.format.segments {
            let (words, scales) = self.segment(index, rows.clone());
            let steps = self.format.blocks_of(index).len() * self.format.integer.words_per_block();
            let segment = Segment { words, scales, steps, accumulates: index > 0 };
            let panels = Panels { vectors, ..panels };
            let output = Output { vectors: output.vectors, ..output };
            match self.format.integer {
                Integer::I16 => dispatch!(level, simd => {
                    run_tiles(simd, IntegerKernel(Int16Dot, segment), panels, output)
                }),
                Integer::I8 => dispatch!(level, simd => Int8Dot::with_best(
                    #[inline(always)]
                    |dot| run_tiles(simd, IntegerKernel(dot, segment), panels, output)
                )),
            }
            vectors = &vectors[SEGMENT_HEADER + steps..];
        }
    }
}

/// One segment of the rows of a product.
#[derive(Clone, Copy)]
struct Segment<'a> {
    words: &'a [i32],
    scales: &'a [f32],
    /// The words that each row uses.
    steps: usize,
    /// Whether the output already has the sums of earlier segments.
    accumulates: bool,
}

#[derive(Clone, Copy)]
struct IntegerKernel<'a, D>(D, Segment<'a>);

impl<D: DotProduct> MicroKernel for IntegerKernel<'_, D> {
    /// With more, the sums of three panels do not stay in AVX-512's registers.
    const MAX_ROWS: usize = 7;

    #[inline(always)]
    fn rows(self) -> usize {
        self.1.scales.len()
    }

    #[inline(always)]
    fn panel_length(self) -> usize {
        SEGMENT_HEADER + self.1.steps
    }

    #[inline(always)]
    fn steps(self) -> usize {
        self.1.steps
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "iterators would put the sums in memory")]
    fn run<S: Simd, const PANELS: usize, const ROWS: usize>(self, simd: S, tiles: TileColumn) {
        let Self(dot, Segment { words, scales, steps, accumulates }) = self;
        let TileColumn { rows, panels, output, mut prefetcher } = tiles;
        let stride = D::INTEGER.row_stride();
        let (mut headers, mut weights) = ([&[][..]; PANELS], [&[][..]; PANELS]);
        for panel in 0..PANELS {
            let vectors = &panels.vectors[panel * panels.stride..];
            headers[panel] = &vectors[..SEGMENT_HEADER];
            weights[panel] = &vectors[SEGMENT_HEADER..][..steps];
        }
        let inputs = words[rows.start * stride..].chunks_exact(ROWS * stride);
        for (tile, (inputs, scales)) in inputs.zip(scales[rows].as_chunks::<ROWS>().0).enumerate() {
            // With these lengths known, the innermost loop has no bounds checks.
            let mut lines = [&[][..]; ROWS];
            for row in 0..ROWS {
                lines[row] = &inputs[row * stride..][..steps];
            }
            let mut sums = [[i32x16::splat(simd, 0); ROWS]; PANELS];
            for panel in 0..PANELS {
                sums[panel] = [dot.start(headers[panel][1].load(simd).bitcast()); ROWS];
            }
            // One loop of unknown length: unrolled, its additions would be reordered, and spill.
            for word in 0..steps {
                // Single panels make one stream, which the processor prefetches for less.
                if PANELS > 1 {
                    prefetcher.advance::<PANELS>();
                }
                let mut vectors = [i32x16::splat(simd, 0); PANELS];
                for panel in 0..PANELS {
                    vectors[panel] = weights[panel][word].load(simd).bitcast();
                }
                for row in 0..ROWS {
                    let factors = i32x16::splat(simd, lines[row][word]);
                    for panel in 0..PANELS {
                        sums[panel][row] = dot.add(sums[panel][row], factors, vectors[panel]);
                    }
                }
            }
            for panel in 0..PANELS {
                let column_scales = headers[panel][0].load(simd);
                let outputs = &mut output.vectors[panel * output.stride + tile * ROWS..][..ROWS];
                for row in 0..ROWS {
                    let sum: f32x16<S> = dot.finish(sums[panel][row]).to_float();
                    let (scaled, output) = (sum * scales[row], &mut outputs[row]);
                    output.store(match accumulates {
                        false => scaled * column_scales,
                        true => scaled.mul_add(column_scales, output.load(simd)),
                    });
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::gemm::{self, GemmShape};
    use super::super::quantize::RowFormat;
    use super::super::{LANES, Vector};
    use super::*;

    /// Checks the product of 11 rows and 4 panels whose numbers come from their channel and their row
    /// or column. Errors are relative to the lengths of the row and the column.
    fn check(input: impl Fn(usize, usize) -> f32, weight: impl Fn(usize, usize) -> f32) {
        let cases = [(Integer::I16, 5, 2e-4), (Integer::I8, 8, 0.05), (Integer::I8, 19, 0.05)];
        for (integer, depth, tolerance) in cases {
            let shape @ GemmShape { rows, stride, .. } = GemmShape { rows: 11, stride: 12, depth };
            let (format, channels) = (RowFormat::new(integer, depth), depth * LANES);
            let vector = |number: &dyn Fn(usize) -> f32| Vector(std::array::from_fn(number));
            let inputs: Vec<_> = (0..depth * stride)
                .map(|at| vector(&|lane| input(at / stride * LANES + lane, at % stride)))
                .collect();
            let float: Vec<_> = (0..4 * channels)
                .map(|at| vector(&|lane| weight(at % channels, at / channels * LANES + lane)))
                .collect();
            let mut expected = vec![Vector::ZERO; 4 * stride];
            gemm::multiply(Instructions::best(), shape, &inputs, &float, &mut expected);
            let mut matrix = vec![Vector::ZERO; 4 * format.panel_length()];
            format.quantize_panels(Instructions::best(), &float, &mut matrix);
            let mut quantized = QuantizedMatrix::default();
            quantized.quantize(Instructions::best(), format, &inputs, stride, rows);

            let product = |instructions| {
                let mut found = vec![Vector::ZERO; 4 * stride];
                let panels = Panels::contiguous(&matrix, format.panel_length());
                quantized.multiply(
                    instructions,
                    0..rows,
                    panels,
                    Output { vectors: &mut found, stride },
                );
                found
            };
            let length = |number: &dyn Fn(usize) -> f32| {
                (0..channels).map(|it| number(it).powi(2)).sum::<f32>().sqrt()
            };
            let products: Vec<_> = Instructions::all().into_iter().map(product).collect();
            for (row, column) in (0..rows).flat_map(|row| (0..4 * LANES).map(move |it| (row, it))) {
                let at = |all: &[Vector]| all[column / LANES * stride + row].0[column % LANES];
                let bound = length(&|it| input(it, row)) * length(&|it| weight(it, column));
                let place = format!("{integer:?} {depth} {row} {column}");
                assert!((at(&products[0]) - at(&expected)).abs() <= tolerance * bound, "{place}");
                // Only the last scaling may round differently from one set to another.
                let is_same = |it: &Vec<_>| (at(it) - at(&products[0])).abs() <= 1e-6 * bound;
                assert!(products.iter().all(is_same), "{place}");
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
        let one_half = |channel: usize, line: usize| f32::from(channel / 4 % 2 == line % 2);
        let one_pair =
            |channel: usize, line: usize| f32::from(channel < 16 && channel % 8 == line % 8);
        check(parallel, parallel);
        check(lone, lone);
        check(one_half, one_half);
        check(one_pair, one_pair);
        check(lone, one_pair);
    }
}
