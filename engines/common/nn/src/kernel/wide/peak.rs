//! A core's peak rate of multiply-adds, for benchmarks to compare the kernels with.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x16};

use super::dot_product::{DotProduct, Int8Dot, Int16Dot};
use super::{LANES, Precision};
use crate::kernel::Instructions;

/// The registers of sums: enough to hide the latency of two multipliers, and few enough for 16.
const REGISTERS: usize = 12;
const ROUNDS: usize = 100_000;

impl Instructions {
    /// Runs multiply-adds in registers alone for about a millisecond, and returns their number.
    pub fn multiply_at_peak(self, precision: Precision) -> u64 {
        dispatch!(self.0, simd => match precision {
            Precision::Float32 => repeat(
                f32x16::splat(simd, 0.5),
                #[inline(always)]
                |sum, factor| sum.mul_add(factor, factor),
            ),
            Precision::Int16 => multiply_integers(simd, Int16Dot),
            Precision::Int8 => Int8Dot::with_best(
                #[inline(always)]
                |bytes| multiply_integers(simd, bytes)
            ),
        })
    }
}

#[inline(always)]
fn multiply_integers<S: Simd, D: DotProduct>(simd: S, dot: D) -> u64 {
    let words = repeat(
        i32x16::splat(simd, 3),
        #[inline(always)]
        |sum, factor| dot.add(sum, sum, factor),
    );
    words * (LANES / D::INTEGER.words_per_block()) as u64
}

/// Applies `step` to independent sums, and returns the lanes that it has computed.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "iterators would put the sums in memory")]
fn repeat<S: Simd, V: SimdBase<S>>(factor: V, step: impl Fn(V, V) -> V) -> u64 {
    let count = REGISTERS * S::f32s::LEN / LANES;
    let (factor, mut sums) = black_box((factor, [factor; REGISTERS]));
    for _ in 0..ROUNDS {
        for sum in 0..count {
            sums[sum] = step(sums[sum], factor);
        }
    }
    black_box(sums);
    (ROUNDS * count * LANES) as u64
}
