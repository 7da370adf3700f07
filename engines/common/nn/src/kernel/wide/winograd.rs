//! The transforms of Winograd's 3x3 convolution: F(4x4, 3x3) of Lavin and Gray, "Fast Algorithms
//! for Convolutional Neural Networks" (2016), mixed with F(3, 3) along short sides.
//!
//! Along one side, a filter is a polynomial, whose values at 0, 1, -1, 2, infinity and -2 are its
//! *terms*. The input transform (Bᵀ) turns a tile's inputs into as many terms, terms are multiplied
//! pairwise, and the output transform (Aᵀ) turns the products into sums. That takes 36 products for
//! 16 sites, in place of 144.
//!
//! A short side needs only the first five points. Its input transform is scaled so that it can use
//! the same terms of the filter, and so one set of packed weights serves every tile on every board.

use fearless_simd::{Simd, SimdBase, SimdFloat, dispatch, f32x16};

use super::tiling::{LONG, MATRICES, TERMS, Tile};
use super::{LANES, Vector};
use crate::kernel::Instructions;

/// Lavin and Gray's matrix G for F(4, 3), with its last two rows exchanged: each term's
/// coefficients of a filter's three weights.
pub(super) const FILTER_TRANSFORM: [[f32; 3]; TERMS] = [
    [1.0 / 4.0, 0.0, 0.0],
    [-1.0 / 6.0, -1.0 / 6.0, -1.0 / 6.0],
    [-1.0 / 6.0, 1.0 / 6.0, -1.0 / 6.0],
    [1.0 / 24.0, 1.0 / 12.0, 1.0 / 6.0],
    [0.0, 0.0, 1.0],
    [1.0 / 24.0, -1.0 / 12.0, 1.0 / 6.0],
];

/// The filter transform G g Gᵀ of 16 filters at once, indexed by matrix.
pub(super) fn transform_filter(filter: [[Vector; 3]; 3]) -> [Vector; TERMS * TERMS] {
    let term = |[a, b, c]: [f32; 3], vectors: [Vector; 3]| {
        let [x, y, z] = vectors.map(|vector| vector.0);
        Vector(std::array::from_fn::<_, LANES, _>(|lane| a * x[lane] + b * y[lane] + c * z[lane]))
    };
    let mut terms = [Vector::ZERO; TERMS * TERMS];
    for (across, coefficients) in FILTER_TRANSFORM.into_iter().enumerate() {
        let column = filter.map(|row| term(coefficients, row));
        for (down, coefficients) in FILTER_TRANSFORM.into_iter().enumerate() {
            terms[MATRICES[down][across]] = term(coefficients, column);
        }
    }
    terms
}

/// Calls a function of a tile with its two sides' numbers of terms as constants.
macro_rules! for_shape {
    ($tile:expr, $function:ident $arguments:tt) => {
        match $tile.is_long {
            [true, true] => $function::<_, TERMS, TERMS> $arguments,
            [true, false] => $function::<_, TERMS, { TERMS - 1 }> $arguments,
            [false, true] => $function::<_, { TERMS - 1 }, TERMS> $arguments,
            [false, false] => $function::<_, { TERMS - 1 }, { TERMS - 1 }> $arguments,
        }
    };
}
pub(super) use for_shape;

/// The input transform of a channel block, which must end in a zero site. Each matrix's terms are
/// `pitch` vectors apart.
pub(super) fn transform_input(
    Instructions(level): Instructions,
    tiles: &[Tile],
    block: &[Vector],
    terms: &mut [Vector],
    pitch: usize,
) {
    dispatch!(level, simd => {
        let columns = &mut [[f32x16::splat(simd, 0.0); TERMS]; TERMS];
        for tile in tiles {
            for_shape!(tile, transform_input_tile(simd, tile, block, columns, &mut *terms, pitch));
        }
    });
}

/// The output transform into a channel block, which must end in a spare site for the outputs that
/// overhang the board.
pub(super) fn transform_output(
    Instructions(level): Instructions,
    tiles: &[Tile],
    products: &[Vector],
    pitch: usize,
    block: &mut [Vector],
) {
    dispatch!(level, simd => {
        let rows = &mut [[f32x16::splat(simd, 0.0); TERMS]; LONG];
        for tile in tiles {
            for_shape!(tile, transform_output_tile(simd, tile, products, pitch, rows, &mut *block));
        }
    });
}

#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "constant bounds are what unrolls these")]
fn transform_input_tile<S: Simd, const DOWN: usize, const ACROSS: usize>(
    simd: S,
    tile: &Tile,
    block: &[Vector],
    columns: &mut [[f32x16<S>; TERMS]; TERMS],
    terms: &mut [Vector],
    pitch: usize,
) {
    for y in 0..DOWN {
        let mut row = [f32x16::splat(simd, 0.0); TERMS];
        for x in 0..ACROSS {
            row[x] = block[usize::from(tile.sites[y][x])].load(simd);
        }
        let row = transform_input_1d::<S, ACROSS>(row);
        for x in 0..ACROSS {
            columns[x][y] = row[x];
        }
    }
    for x in 0..ACROSS {
        let column = transform_input_1d::<S, DOWN>(columns[x]);
        for y in 0..DOWN {
            terms[MATRICES[y][x] * pitch + tile.row(x)].store(column[y]);
        }
    }
}

#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "constant bounds are what unrolls these")]
fn transform_output_tile<S: Simd, const DOWN: usize, const ACROSS: usize>(
    simd: S,
    tile: &Tile,
    products: &[Vector],
    pitch: usize,
    rows: &mut [[f32x16<S>; TERMS]; LONG],
    block: &mut [Vector],
) {
    for x in 0..ACROSS {
        let mut column = [f32x16::splat(simd, 0.0); TERMS];
        for y in 0..DOWN {
            column[y] = products[MATRICES[y][x] * pitch + tile.row(x)].load(simd);
        }
        let column = transform_output_1d::<S, DOWN>(column);
        for y in 0..DOWN - 2 {
            rows[y][x] = column[y];
        }
    }
    for y in 0..DOWN - 2 {
        let row = transform_output_1d::<S, ACROSS>(rows[y]);
        for x in 0..ACROSS - 2 {
            block[usize::from(tile.sites[y + 1][x + 1])].store(row[x]);
        }
    }
}

/// The input transform Bᵀ, along one side of a tile. A short side ignores the last site, and its
/// last term is unused.
#[inline(always)]
fn transform_input_1d<S: Simd, const COUNT: usize>(
    sites: [f32x16<S>; TERMS],
) -> [f32x16<S>; TERMS] {
    let [a, b, c, d, e, f] = sites;
    let (rise, late_rise) = (d - b, e - c);
    if COUNT == TERMS {
        let (even, odd) = (c.mul_add(-4.0, e), b.mul_add(-4.0, d));
        [
            a.mul_add(4.0, c.mul_add(-5.0, e)),
            even + odd,
            even - odd,
            rise.mul_add(2.0, late_rise),
            b.mul_add(4.0, d.mul_add(-5.0, f)),
            rise.mul_add(-2.0, late_rise),
        ]
    } else {
        [
            (a - c).mul_add(4.0, rise + rise),
            (rise - (b + c)) * 3.0,
            (b - c).mul_add(3.0, rise),
            rise * 4.0,
            rise.mul_add(-2.0, late_rise),
            f,
        ]
    }
}

/// The output transform Aᵀ, along one side of a tile. A short side ignores the last product, and
/// its last sum is unused.
#[inline(always)]
fn transform_output_1d<S: Simd, const COUNT: usize>(
    products: [f32x16<S>; TERMS],
) -> [f32x16<S>; LONG] {
    let [zero, one, minus_one, two, infinity, minus_two] = products;
    let (even, odd) = (one + minus_one, one - minus_one);
    if COUNT == TERMS {
        let (far_even, far_odd) = (two + minus_two, two - minus_two);
        [
            zero + even + far_even,
            far_odd.mul_add(2.0, odd),
            far_even.mul_add(4.0, even),
            far_odd.mul_add(8.0, odd + infinity),
        ]
    } else {
        [zero + even + two, two.mul_add(2.0, odd), two.mul_add(4.0, even + infinity), minus_two]
    }
}
