//! The AVX2 kernel: one line through a cell in each of four lanes.
#![allow(unsafe_code, reason = "a measured kernel; see docs/performance.md")]

use std::arch::x86_64::*;

use super::{INSIDE, Job, Kernel, STEPS};

/// Proof that the processor has AVX2, BMI1 and POPCNT: only [`detect`](Self::detect) makes one.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    #[inline]
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn moves(self, own: u64, other: u64) -> u64 {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { moves(own, other) }
    }

    #[inline(always)]
    fn flips(self, own: u64, other: u64, cell: u64) -> u64 {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { flips(own, other, cell) }
    }

    #[inline(always)]
    fn run<J: Job>(self, job: J) -> J::Output {
        #[target_feature(enable = "avx2,bmi1,popcnt")]
        fn enabled<J: Job>(kernel: Avx2, job: J) -> J::Output {
            job.run(kernel)
        }
        // SAFETY: `self` proves that the processor has all three features.
        unsafe { enabled(self, job) }
    }
}

/// The runs in four directions, and the cells one step beyond each of their discs.
struct Runs {
    discs: __m256i,
    beyond: __m256i,
}

#[inline]
#[target_feature(enable = "avx2")]
fn moves(own: u64, other: u64) -> u64 {
    let [up, down] = runs(own, other);
    union(_mm256_or_si256(up.beyond, down.beyond)) & !(own | other)
}

#[inline]
#[target_feature(enable = "avx2")]
fn flips(own: u64, other: u64, cell: u64) -> u64 {
    let closed = |runs: Runs| {
        let end = _mm256_and_si256(runs.beyond, lanes([own; 4]));
        _mm256_andnot_si256(_mm256_cmpeq_epi64(end, _mm256_setzero_si256()), runs.discs)
    };
    let [up, down] = runs(cell, other);
    union(_mm256_or_si256(closed(up), closed(down)))
}

#[inline]
#[target_feature(enable = "avx2")]
fn runs(seed: u64, other: u64) -> [Runs; 2] {
    let inside = _mm256_and_si256(lanes([other; 4]), lanes(INSIDE));
    [
        runs_along(lanes([seed; 4]), inside, |bits, by| _mm256_sllv_epi64(bits, by)),
        runs_along(lanes([seed; 4]), inside, |bits, by| _mm256_srlv_epi64(bits, by)),
    ]
}

#[inline]
#[target_feature(enable = "avx2")]
fn runs_along(seed: __m256i, inside: __m256i, shift: impl Fn(__m256i, __m256i) -> __m256i) -> Runs {
    let step = lanes(STEPS.map(u64::from));
    let two_steps = _mm256_add_epi64(step, step);
    let pairs = _mm256_and_si256(inside, shift(inside, step));
    let mut discs = _mm256_and_si256(inside, shift(seed, step));
    for (onto, by) in [(inside, step), (pairs, two_steps), (pairs, two_steps)] {
        discs = _mm256_or_si256(discs, _mm256_and_si256(onto, shift(discs, by)));
    }
    Runs { discs, beyond: shift(discs, step) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn lanes([a, b, c, d]: [u64; 4]) -> __m256i {
    _mm256_setr_epi64x(a as i64, b as i64, c as i64, d as i64)
}

#[inline]
#[target_feature(enable = "avx2")]
fn union(lanes: __m256i) -> u64 {
    let half = _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
    _mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half))) as u64
}
