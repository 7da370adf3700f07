//! Cutting a matrix product into register tiles, whatever arithmetic computes them.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase};
use plyboard_core::memory::prefetch;

use super::Vector;
use super::gemm::GemmShape;

/// The inputs of a product, and the arithmetic that multiplies them by panels of weights.
pub(super) trait MicroKernel: Copy {
    /// The vectors in one panel.
    fn panel_length(self) -> usize;

    /// Computes a tile, and advances its prefetcher once for each vector of weights.
    fn run<S: Simd, const PANELS: usize, const ROWS: usize>(self, simd: S, tile: RegisterTile);
}

/// The part of a product whose sums fit in the registers.
pub(super) struct RegisterTile<'a> {
    pub first_row: usize,
    pub panels: &'a [Vector],
    /// The outputs, from the tile's first row in its first block.
    pub output: &'a mut [Vector],
    pub prefetcher: &'a mut Prefetcher,
}

/// Prefetches the next panels once over, in the time that the current ones take.
pub(super) struct Prefetcher {
    next: *const u8,
    /// The bytes to advance for each vector of weights that is used.
    step: usize,
}

impl Prefetcher {
    #[inline(always)]
    pub fn advance(&mut self) {
        prefetch(self.next);
        self.next = self.next.wrapping_add(self.step);
    }
}

/// The largest tile, as (panels, rows): the most accumulators that leave registers for the operands.
const fn max_tile<S: Simd>() -> (usize, usize) {
    match S::f32s::LEN {
        16.. => (3, 9),
        8.. => (1, 6),
        _ if cfg!(target_arch = "aarch64") => (1, 5),
        _ => (1, 2),
    }
}

/// Sets `output` to the kernel's inputs times `matrix`.
#[inline(always)]
pub(super) fn run_tiles<S: Simd>(
    simd: S,
    kernel: impl MicroKernel,
    shape: GemmShape,
    matrix: &[Vector],
    output: &mut [Vector],
) {
    let (max_panels, max_rows) = max_tile::<S>();
    let panel_length = kernel.panel_length();
    let passes = shape.rows.div_ceil(max_rows);
    for blocks in even_parts(matrix.len() / panel_length, max_panels) {
        let panels = &matrix[blocks.start * panel_length..blocks.end * panel_length];
        let step = size_of::<Vector>().div_ceil(passes);
        let prefetcher = &mut Prefetcher { next: panels.as_ptr_range().end.cast(), step };
        for rows in even_parts(shape.rows, max_rows) {
            let output = &mut output[blocks.start * shape.stride + rows.start..];
            let tile = RegisterTile { first_row: rows.start, panels, output, prefetcher };
            match blocks.len() {
                3 if const { max_tile::<S>().0 >= 3 } => {
                    run_tile::<S, 3>(simd, kernel, rows.len(), tile)
                }
                2 if const { max_tile::<S>().0 >= 2 } => {
                    run_tile::<S, 2>(simd, kernel, rows.len(), tile)
                }
                _ => run_tile::<S, 1>(simd, kernel, rows.len(), tile),
            }
        }
    }
}

#[inline(always)]
fn run_tile<S: Simd, const PANELS: usize>(
    simd: S,
    kernel: impl MicroKernel,
    rows: usize,
    tile: RegisterTile,
) {
    macro_rules! with_rows {
        ($($rows:literal)*) => {
            match rows {
                $($rows if const { $rows <= max_tile::<S>().1 } => {
                    kernel.run::<S, PANELS, $rows>(simd, tile)
                })*
                _ => debug_assert_eq!(rows, 0),
            }
        };
    }
    with_rows!(1 2 3 4 5 6 7 8 9);
}

/// Cuts `0..length` into the fewest parts of at most `max_length`, as equal as can be, since a
/// short part has too few sums to keep the multipliers busy.
#[inline(always)]
fn even_parts(length: usize, max_length: usize) -> impl Iterator<Item = Range<usize>> {
    let parts = length.div_ceil(max_length).max(1);
    let min_length = length / parts;
    let longer = length % parts;
    let start = move |part: usize| part * min_length + part.min(longer);
    (0..parts).map(move |part| start(part)..start(part + 1))
}
