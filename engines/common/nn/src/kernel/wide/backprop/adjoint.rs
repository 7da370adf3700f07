//! The adjoints (transposes) of Winograd's three transforms, for backpropagation. Each function is
//! the backward pass of the one with the same name in `winograd`.
//!
//! With these, the gradients of a 3x3 convolution's input and of its filters each take as few
//! multiplications as the convolution itself, and share one transform of the output's gradient.

use fearless_simd::{Simd, SimdBase, SimdFloat, dispatch, f32x16};

use super::Vector;
use crate::kernel::Instructions;
use crate::kernel::wide::tiling::{LONG, MATRICES, TERMS, Tile};
use crate::kernel::wide::winograd::{
    FAR, FAR_SQUARED, FILTER_TRANSFORM, NEAR, NEAR_SQUARED, for_shape,
};

/// The adjoint of the filter transform: from the gradients of 16 filters' terms, indexed by matrix,
/// to those of the filters.
#[inline(always)]
pub(super) fn transform_filter<S: Simd>(
    simd: S,
    term: impl Fn(usize) -> Vector,
) -> [[Vector; 3]; 3] {
    let zeros = [f32x16::splat(simd, 0.0); 3];
    let mut filter = [zeros; 3];
    for (down, row_coefficients) in FILTER_TRANSFORM.into_iter().enumerate() {
        let mut row = zeros;
        for (across, coefficients) in FILTER_TRANSFORM.into_iter().enumerate() {
            let term = term(MATRICES[down][across]).load(simd);
            for x in 0..3 {
                row[x] = term.mul_add(coefficients[x], row[x]);
            }
        }
        for place in 0..9 {
            let (y, x) = (place / 3, place % 3);
            filter[y][x] = row[x].mul_add(row_coefficients[y], filter[y][x]);
        }
    }
    filter.map(|row| row.map(|sum| Vector(sum.to_array())))
}

/// The adjoint of the output transform: from the gradient of a block's sums to that of its
/// products.
pub(super) fn transform_output(
    Instructions(level): Instructions,
    tiles: &[Tile],
    block: &[Vector],
    products: &mut [Vector],
    pitch: usize,
) {
    dispatch!(level, simd => for tile in tiles {
        for_shape!(tile, transform_output_tile(simd, tile, block, &mut *products, pitch));
    });
}

/// The adjoint of the input transform: from the gradient of a block's terms to that of its sites,
/// including the padding site.
pub(super) fn transform_input(
    Instructions(level): Instructions,
    tiles: &[Tile],
    terms: &[Vector],
    pitch: usize,
    block: &mut [Vector],
) {
    block.fill(Vector::ZERO);
    dispatch!(level, simd => {
        let rows = &mut [[f32x16::splat(simd, 0.0); TERMS]; TERMS];
        for tile in tiles {
            for_shape!(tile, transform_input_tile(simd, tile, terms, pitch, rows, &mut *block));
        }
    });
}

#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "constant bounds are what unrolls these")]
fn transform_output_tile<S: Simd, const DOWN: usize, const ACROSS: usize>(
    simd: S,
    tile: &Tile,
    block: &[Vector],
    products: &mut [Vector],
    pitch: usize,
) {
    let zeros = [f32x16::splat(simd, 0.0); LONG];
    let mut columns = [zeros; TERMS];
    for y in 0..DOWN - 2 {
        let mut row = zeros;
        for x in 0..ACROSS - 2 {
            row[x] = block
                .get(usize::from(tile.sites[y + 1][x + 1]))
                .unwrap_or(&Vector::ZERO)
                .load(simd);
        }
        let row = transform_output_1d::<S, ACROSS>(row);
        for x in 0..ACROSS {
            columns[x][y] = row[x];
        }
    }
    for x in 0..ACROSS {
        let column = transform_output_1d::<S, DOWN>(columns[x]);
        for y in 0..DOWN {
            products[MATRICES[y][x] * pitch + tile.row(x)].store(column[y]);
        }
    }
}

#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "constant bounds are what unrolls these")]
fn transform_input_tile<S: Simd, const DOWN: usize, const ACROSS: usize>(
    simd: S,
    tile: &Tile,
    terms: &[Vector],
    pitch: usize,
    rows: &mut [[f32x16<S>; TERMS]; TERMS],
    block: &mut [Vector],
) {
    for x in 0..ACROSS {
        let mut column = [f32x16::splat(simd, 0.0); TERMS];
        for y in 0..DOWN {
            column[y] = terms[MATRICES[y][x] * pitch + tile.row(x)].load(simd);
        }
        let column = transform_input_1d::<S, DOWN>(column);
        for y in 0..DOWN {
            rows[y][x] = column[y];
        }
    }
    for y in 0..DOWN {
        let row = transform_input_1d::<S, ACROSS>(rows[y]);
        for x in 0..ACROSS {
            let site = &mut block[usize::from(tile.sites[y][x])];
            site.store(site.load(simd) + row[x]);
        }
    }
}

/// Winograd's matrix A, the adjoint of the output transform Aᵀ, along one side of a tile. A short
/// side ignores the last sum, and its last product is unused.
#[inline(always)]
fn transform_output_1d<S: Simd, const COUNT: usize>(sums: [f32x16<S>; LONG]) -> [f32x16<S>; TERMS] {
    let [a, b, c, d] = sums;
    let (even, far_even) = (c.mul_add(NEAR_SQUARED, a), c.mul_add(FAR_SQUARED, a));
    if COUNT == TERMS {
        let (odd, far_odd) = (d.mul_add(NEAR_SQUARED, b), d.mul_add(FAR_SQUARED, b));
        let (far, minus_far) = (far_odd.mul_add(FAR, far_even), far_odd.mul_add(-FAR, far_even));
        [a, odd.mul_add(NEAR, even), odd.mul_add(-NEAR, even), far, d, minus_far]
    } else {
        [a, b.mul_add(NEAR, even), b.mul_add(-NEAR, even), b.mul_add(FAR, far_even), c, d]
    }
}

/// Winograd's matrix B, the adjoint of the input transform Bᵀ, along one side of a tile. A short
/// side ignores the last term, and its last site is unused.
#[inline(always)]
fn transform_input_1d<S: Simd, const COUNT: usize>(
    terms: [f32x16<S>; TERMS],
) -> [f32x16<S>; TERMS] {
    let [zero, near, minus_near, far, infinity, minus_far] = terms;
    if COUNT == TERMS {
        let (even, odd) = (near + minus_near, (near - minus_near) * NEAR);
        let far_even = zero + far + minus_far;
        let far_odd = infinity.mul_add(-FAR_SQUARED, (far - minus_far) * FAR);
        [
            zero,
            odd.mul_add(-FAR_SQUARED, far_odd * -NEAR_SQUARED),
            (zero + even).mul_add(-FAR_SQUARED, far_even * -NEAR_SQUARED),
            infinity.mul_add(-NEAR_SQUARED, odd + far_odd),
            even + far_even,
            infinity,
        ]
    } else {
        let (near, minus_near) = (near * (FAR + NEAR), minus_near * (FAR - NEAR));
        let (even, odd) = (near + minus_near, (near - minus_near) * NEAR);
        let far_odd = far.mul_add(2.0, zero - infinity) * FAR;
        [
            zero,
            odd.mul_add(-FAR, far_odd * -NEAR_SQUARED),
            zero.mul_add(-FAR_SQUARED, even.mul_add(-FAR, infinity.mul_add(-NEAR_SQUARED, odd))),
            even + far_odd,
            infinity,
            minus_far,
        ]
    }
}
