//! The transforms of Winograd's 3x3 convolution: F(4x4, 3x3) of Lavin and Gray, "Fast Algorithms
//! for Convolutional Neural Networks" (2016), mixed with F(3, 3) along short sides.
//!
//! Along one side, a filter is a polynomial, whose values at 0, ±2/3, 3/2, infinity and -3/2 are its
//! *terms*. The input transform (Bᵀ) turns a tile's inputs into as many terms, terms are multiplied
//! pairwise, and the output transform (Aᵀ) turns the products into sums. That takes 36 products for
//! 16 sites, in place of 144.
//!
//! The output transform magnifies the products' rounding errors: 4.8 times at these points, and 10.8
//! times at the usual ±1 and ±2, which would be too much for 8-bit integers.
//!
//! A short side needs only the first five points. Its input transform is scaled so that it can use
//! the same terms of the filter, and so one set of packed weights serves every tile on every board.

use fearless_simd::{Simd, SimdBase, SimdFloat, dispatch};

use super::tiling::{LONG, MATRICES, MATRIX_COUNT, TERMS, Tile};
use super::{LANES, Vector};
use crate::kernel::Instructions;

/// The two points whose negatives are points too. Their product is 1, which the transforms rely on.
pub(super) const NEAR: f32 = 2.0 / 3.0;
pub(super) const FAR: f32 = 1.5;
pub(super) const NEAR_SQUARED: f32 = NEAR * NEAR;
pub(super) const FAR_SQUARED: f32 = FAR * FAR;

/// The matrix G: each term's coefficients of a filter's three weights.
pub(super) const FILTER_TRANSFORM: [[f32; 3]; TERMS] = {
    /// The powers of a point, divided by the product of its distances from the other finite points.
    const fn at(point: f32, other: f32) -> [f32; 3] {
        let divisor = 2.0 * point * point * (point * point - other * other);
        [1.0 / divisor, point / divisor, point * point / divisor]
    }
    [[1.0, 0.0, 0.0], at(NEAR, FAR), at(-NEAR, FAR), at(FAR, NEAR), [0.0, 0.0, 1.0], at(-FAR, NEAR)]
};

/// The filter transform G g Gᵀ of 16 filters at once, indexed by matrix.
pub(super) fn transform_filter(filter: [[Vector; 3]; 3]) -> [Vector; MATRIX_COUNT] {
    let term = |[a, b, c]: [f32; 3], vectors: [Vector; 3]| {
        let [x, y, z] = vectors.map(|vector| vector.0);
        Vector(std::array::from_fn::<_, LANES, _>(|lane| a * x[lane] + b * y[lane] + c * z[lane]))
    };
    let mut terms = [Vector::ZERO; MATRIX_COUNT];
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
    let columns = &mut [[Vector::ZERO; TERMS]; TERMS];
    dispatch!(level, simd => for tile in tiles {
        let slot = |y: usize, x: usize, _| MATRICES[y][x] * pitch + tile.row(x);
        for_shape!(tile, transform_input_tile(simd, tile, block, columns, &mut *terms, slot));
    });
}

/// The input transform of one tile in each channel block, into its terms row by row. The blocks are
/// `stride` vectors apart, and `columns` is scratch.
pub(super) fn transform_tile(
    Instructions(level): Instructions,
    tile: &Tile,
    blocks: &[Vector],
    stride: usize,
    columns: &mut [[Vector; TERMS]; TERMS],
    terms: &mut [[Vector; MATRIX_COUNT]],
) {
    dispatch!(level, simd => for (block, terms) in terms.iter_mut().enumerate() {
        let slot = |y: usize, x: usize, across: usize| y * across + x;
        for_shape!(tile, transform_input_tile(simd, tile, &blocks[block * stride..], columns, terms, slot));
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
    let rows = &mut [[Vector::ZERO; TERMS]; LONG];
    dispatch!(level, simd => for tile in tiles {
        for_shape!(tile, transform_output_tile(simd, tile, products, pitch, rows, &mut *block));
    });
}

/// `slot` gives a term's index from its row, its column and the tile's number of columns.
///
/// The transforms go one register's lanes at a time, so that a line of terms stays in registers.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "constant bounds are what unrolls these")]
fn transform_input_tile<S: Simd, const DOWN: usize, const ACROSS: usize>(
    simd: S,
    tile: &Tile,
    block: &[Vector],
    columns: &mut [[Vector; TERMS]; TERMS],
    terms: &mut [Vector],
    slot: impl Fn(usize, usize, usize) -> usize,
) {
    let zeros = [S::f32s::splat(simd, 0.0); TERMS];
    for y in 0..DOWN {
        let mut sites = [&Vector::ZERO; TERMS];
        for x in 0..ACROSS {
            sites[x] = &block[usize::from(tile.sites[y][x])];
        }
        for part in 0..Vector::parts::<S>() {
            let mut row = zeros;
            for x in 0..ACROSS {
                row[x] = sites[x].load_part(simd, part);
            }
            let row = transform_input_1d::<S, ACROSS>(row);
            for x in 0..ACROSS {
                columns[x][y].store_part::<S>(part, row[x]);
            }
        }
    }
    for x in 0..ACROSS {
        for part in 0..Vector::parts::<S>() {
            let mut column = zeros;
            for y in 0..DOWN {
                column[y] = columns[x][y].load_part(simd, part);
            }
            let column = transform_input_1d::<S, DOWN>(column);
            for y in 0..DOWN {
                terms[slot(y, x, ACROSS)].store_part::<S>(part, column[y]);
            }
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
    rows: &mut [[Vector; TERMS]; LONG],
    block: &mut [Vector],
) {
    let zeros = [S::f32s::splat(simd, 0.0); TERMS];
    for x in 0..ACROSS {
        let mut terms = [&Vector::ZERO; TERMS];
        for y in 0..DOWN {
            terms[y] = &products[MATRICES[y][x] * pitch + tile.row(x)];
        }
        for part in 0..Vector::parts::<S>() {
            let mut column = zeros;
            for y in 0..DOWN {
                column[y] = terms[y].load_part(simd, part);
            }
            let column = transform_output_1d::<S, DOWN>(column);
            for y in 0..DOWN - 2 {
                rows[y][x].store_part::<S>(part, column[y]);
            }
        }
    }
    for y in 0..DOWN - 2 {
        for part in 0..Vector::parts::<S>() {
            let mut row = zeros;
            for x in 0..ACROSS {
                row[x] = rows[y][x].load_part(simd, part);
            }
            let row = transform_output_1d::<S, ACROSS>(row);
            for x in 0..ACROSS - 2 {
                block[usize::from(tile.sites[y + 1][x + 1])].store_part::<S>(part, row[x]);
            }
        }
    }
}

/// The input transform Bᵀ, along one side of a tile. A short side ignores the last site, and its
/// last term is unused.
#[inline(always)]
fn transform_input_1d<S: Simd, const COUNT: usize>(sites: [S::f32s; TERMS]) -> [S::f32s; TERMS] {
    let [a, b, c, d, e, f] = sites;
    let (far_even, far_odd) = (c.mul_add(-NEAR_SQUARED, e), b.mul_add(-NEAR_SQUARED, d));
    if COUNT == TERMS {
        let (even, odd) = (c.mul_add(-FAR_SQUARED, e), b.mul_add(-FAR_SQUARED, d));
        [
            c.mul_add(-FAR_SQUARED, a) + far_even,
            odd.mul_add(NEAR, even),
            odd.mul_add(-NEAR, even),
            far_odd.mul_add(FAR, far_even),
            far_odd.mul_add(-FAR_SQUARED, d.mul_add(-NEAR_SQUARED, f)),
            far_odd.mul_add(-FAR, far_even),
        ]
    } else {
        let (even, odd) = (c.mul_add(-FAR, d), b.mul_add(-FAR, c));
        [
            far_odd.mul_add(FAR, c.mul_add(-FAR_SQUARED, a)),
            odd.mul_add(NEAR, even) * (FAR + NEAR),
            odd.mul_add(-NEAR, even) * (FAR - NEAR),
            far_odd * (2.0 * FAR),
            far_odd.mul_add(-FAR, far_even),
            f,
        ]
    }
}

/// The output transform Aᵀ, along one side of a tile. A short side ignores the last product, and
/// its last sum is unused.
#[inline(always)]
fn transform_output_1d<S: Simd, const COUNT: usize>(products: [S::f32s; TERMS]) -> [S::f32s; LONG] {
    let [zero, near, minus_near, far, infinity, minus_far] = products;
    let (even, odd) = (near + minus_near, (near - minus_near) * NEAR);
    if COUNT == TERMS {
        let (far_even, far_odd) = (far + minus_far, far - minus_far);
        [
            zero + even + far_even,
            far_odd.mul_add(FAR, odd),
            far_even.mul_add(FAR_SQUARED, even * NEAR_SQUARED),
            far_odd.mul_add(FAR * FAR_SQUARED, odd.mul_add(NEAR_SQUARED, infinity)),
        ]
    } else {
        let third = far.mul_add(FAR_SQUARED, even.mul_add(NEAR_SQUARED, infinity));
        [zero + even + far, far.mul_add(FAR, odd), third, minus_far]
    }
}
