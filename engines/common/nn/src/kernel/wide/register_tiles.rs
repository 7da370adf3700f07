//! Cutting a matrix product into register tiles, whatever arithmetic computes them.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase, dispatch};
use plyboard_core::memory::prefetch;

use super::Vector;
use crate::kernel::Instructions;

/// The inputs of a product, and the arithmetic that multiplies them by panels of weights.
pub(super) trait MicroKernel: Copy {
    /// A limit of its own on the rows of a tile.
    const MAX_ROWS: usize = usize::MAX;

    fn rows(self) -> usize;

    /// The vectors in one panel.
    fn panel_length(self) -> usize;

    /// The vectors of a panel that the innermost loop goes through.
    fn steps(self) -> usize;

    /// Computes a column of tiles, and advances its prefetcher once for each step of each.
    fn run<S: Simd, const PANELS: usize, const ROWS: usize>(self, simd: S, tiles: TileColumn);
}

/// The weights of a product: `count` panels that start `stride` vectors apart.
#[derive(Clone, Copy)]
pub(super) struct Panels<'a> {
    pub vectors: &'a [Vector],
    pub count: usize,
    pub stride: usize,
}

impl<'a> Panels<'a> {
    /// The panels that fill `vectors`, each `length` long.
    pub fn contiguous(vectors: &'a [Vector], length: usize) -> Self {
        Self { vectors, count: vectors.len() / length, stride: length }
    }
}

/// The result of a product: a block of rows for each panel, `stride` vectors apart.
pub(super) struct Output<'a> {
    pub vectors: &'a mut [Vector],
    pub stride: usize,
}

/// Consecutive register tiles of one height on the same panels. A tile's sums fit in the registers.
pub(super) struct TileColumn<'a> {
    pub rows: Range<usize>,
    pub panels: Panels<'a>,
    /// The outputs, from the first row in the first panel's block.
    pub output: Output<'a>,
    pub prefetcher: Prefetcher,
}

/// Prefetches the next panels once over, in the time that the current ones take.
#[derive(Clone, Copy)]
pub(super) struct Prefetcher {
    next: *const u8,
    /// The bytes between two panels.
    stride: usize,
    /// The bytes to advance at each step.
    step: usize,
}

impl Prefetcher {
    #[inline(always)]
    pub fn advance<const PANELS: usize>(&mut self) {
        for panel in 0..PANELS {
            prefetch(self.next.wrapping_add(panel * self.stride));
        }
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

impl Instructions {
    /// How many of a layer's `blocks` of outputs are best computed together.
    pub(crate) fn group_size(self, blocks: usize) -> usize {
        fn max_panels<S: Simd>(_: S) -> usize {
            max_tile::<S>().0
        }
        group_size(blocks, dispatch!(self.0, simd => max_panels(simd)))
    }
}

/// Sets `output` to the kernel's inputs times `panels`.
#[inline(always)]
pub(super) fn run_tiles<S: Simd, K: MicroKernel>(
    simd: S,
    kernel: K,
    panels: Panels,
    output: Output,
) {
    let (max_panels, max_rows) = max_tile::<S>();
    let (rows, length) = (kernel.rows(), kernel.panel_length());
    // Tiles are as equal as can be, since a short one has too few sums to keep the multipliers busy.
    let tiles = rows.div_ceil(max_rows.min(K::MAX_ROWS));
    let (height, taller) = (rows / tiles, rows % tiles);
    let split = taller * (height + 1);
    let step = (length * size_of::<Vector>()).div_ceil(tiles * kernel.steps());
    let group_size = group_size(panels.count, max_panels);
    for first in (0..panels.count).step_by(group_size) {
        let count = group_size.min(panels.count - first);
        let vectors = &panels.vectors[first * panels.stride..];
        // Panels with gaps between them are each followed by the next to be used with that gap.
        let ahead = if panels.stride == length { count * length } else { length };
        let next: *const u8 = vectors.as_ptr().wrapping_add(ahead).cast();
        for (rows, height, done) in [(0..split, height + 1, 0), (split..rows, height, taller)] {
            if rows.is_empty() {
                continue;
            }
            let next = next.wrapping_add(done * kernel.steps() * step);
            let tiles = TileColumn {
                panels: Panels { vectors, count, ..panels },
                output: Output {
                    vectors: &mut output.vectors[first * output.stride + rows.start..],
                    stride: output.stride,
                },
                prefetcher: Prefetcher { next, stride: panels.stride * size_of::<Vector>(), step },
                rows,
            };
            match count {
                3 if const { max_tile::<S>().0 >= 3 } => {
                    run_column::<S, K, 3>(simd, kernel, height, tiles)
                }
                2 if const { max_tile::<S>().0 >= 2 } => {
                    run_column::<S, K, 2>(simd, kernel, height, tiles)
                }
                _ => run_column::<S, K, 1>(simd, kernel, height, tiles),
            }
        }
    }
}

#[inline(always)]
fn run_column<S: Simd, K: MicroKernel, const PANELS: usize>(
    simd: S,
    kernel: K,
    height: usize,
    tiles: TileColumn,
) {
    macro_rules! with_rows {
        ($($rows:literal)*) => {
            match height {
                $($rows if const { $rows <= max_tile::<S>().1 && $rows <= K::MAX_ROWS } => {
                    kernel.run::<S, PANELS, $rows>(simd, tiles)
                })*
                _ => debug_assert_eq!(height, 0),
            }
        };
    }
    with_rows!(1 2 3 4 5 6 7 8 9);
}

/// The size of the fewest groups of at most `max` that hold `count`, as small as it can be.
#[inline(always)]
pub(super) fn group_size(count: usize, max: usize) -> usize {
    if max == 1 { 1 } else { count.div_ceil(count.div_ceil(max)) }
}
