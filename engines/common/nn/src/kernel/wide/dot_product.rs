//! Multiplying words of integers and adding up their products, in each instruction set.
//!
//! Every version gives exactly the same sums, given the bounds that `quantize` keeps.

use fearless_simd::prelude::*;
use fearless_simd::{Level, i16x32, i32x16};

use super::quantize::{BYTE_OFFSET, Integer, Precision};
use crate::kernel::{IS_BASELINE_FORCED, Instructions};

impl Instructions {
    /// The precision in which this set multiplies fastest. That is 8 bits with AVX2, AVX-512 VNNI
    /// and NEON's dot product, which do two to four times the work of an `f32` instruction.
    pub fn fastest_precision(self) -> Precision {
        // An Arm baseline is the same set with or without the dot product, so the flag has to decide.
        let has_bytes = self.bits() >= 256 || has_neon_dot_product();
        if has_bytes && !*IS_BASELINE_FORCED { Precision::Int8 } else { Precision::Float32 }
    }

    /// Whether 16-bit products are faster than `f32`'s. NEON has no instruction for them.
    pub(super) fn has_fast_int16(self) -> bool {
        self.bits() >= 256
    }
}

/// The arithmetic of an integer product. Its sums are in a form of its own until they are finished.
pub(super) trait DotProduct: Copy {
    const INTEGER: Integer;

    /// The sums before any product, for columns whose halves of a word have these `column_sums`.
    #[inline(always)]
    fn start<S: Simd>(self, column_sums: i32x16<S>) -> i32x16<S> {
        i32x16::splat(column_sums.simd, 0)
    }

    /// Adds to each of the `sums` the dot product of its word of `inputs` and of `weights`.
    fn add<S: Simd>(self, sums: i32x16<S>, inputs: i32x16<S>, weights: i32x16<S>) -> i32x16<S>;

    #[inline(always)]
    fn finish<S: Simd>(self, sums: i32x16<S>) -> i32x16<S> {
        sums
    }
}

/// 16-bit products: `vpmaddwd` on x86.
#[derive(Clone, Copy)]
pub(super) struct Int16Dot;

impl DotProduct for Int16Dot {
    const INTEGER: Integer = Integer::I16;

    #[inline(always)]
    fn add<S: Simd>(self, sums: i32x16<S>, inputs: i32x16<S>, weights: i32x16<S>) -> i32x16<S> {
        sums + halves(weights).pairwise_dot_product(halves(inputs))
    }
}

/// 8-bit products.
#[derive(Clone, Copy)]
pub(super) struct Int8Dot {
    /// The proof that NEON's dot product may be used.
    #[cfg(target_arch = "aarch64")]
    has_sdot: bool,
}

impl Int8Dot {
    /// Calls `work` with the best version, which is a constant in each call.
    #[inline(always)]
    pub fn with_best<T>(work: impl FnOnce(Self) -> T) -> T {
        #[cfg(target_arch = "aarch64")]
        return match has_neon_dot_product() {
            true => work(Self { has_sdot: true }),
            false => work(Self { has_sdot: false }),
        };
        #[cfg(not(target_arch = "aarch64"))]
        work(Self {})
    }
}

impl DotProduct for Int8Dot {
    const INTEGER: Integer = Integer::I8;

    /// x86 starts from minus what [`BYTE_OFFSET`] will add.
    #[inline(always)]
    fn start<S: Simd>(self, column_sums: i32x16<S>) -> i32x16<S> {
        let simd = column_sums.simd;
        #[cfg(target_arch = "x86_64")]
        {
            let offset = i16x32::splat(simd, -i16::from(BYTE_OFFSET));
            match simd.level() {
                Level::Avx512(_) => return halves(column_sums).pairwise_dot_product(offset),
                Level::Avx2(_) => return (halves(column_sums) * offset).bitcast(),
                _ => {}
            }
        }
        i32x16::splat(simd, 0)
    }

    #[inline(always)]
    fn add<S: Simd>(self, sums: i32x16<S>, inputs: i32x16<S>, weights: i32x16<S>) -> i32x16<S> {
        let simd = sums.simd;
        let arrays = [sums.to_array(), inputs.to_array(), weights.to_array()];
        let sums = match simd.level() {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(avx512) => x86::vpdpbusd(avx512, arrays),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(avx2) => x86::vpmaddubsw(avx2, arrays),
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) if self.has_sdot => {
                #[allow(unsafe_code, reason = "the instruction has no stable intrinsic")]
                // SAFETY: `has_sdot` is set only where the processor has been found to have it.
                unsafe {
                    arm::sdot(arrays)
                }
            }
            _ => return sums + portable_dot_product(inputs, weights),
        };
        i32x16::load_array_ref(simd, &sums)
    }

    #[inline(always)]
    fn finish<S: Simd>(self, sums: i32x16<S>) -> i32x16<S> {
        match sums.simd.level() {
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => halves(sums).pairwise_dot_product(i16x32::splat(sums.simd, 1)),
            _ => sums,
        }
    }
}

#[inline(always)]
fn halves<S: Simd>(words: i32x16<S>) -> i16x32<S> {
    words.bitcast()
}

/// Widens the even bytes and then the odd ones to 16 bits.
#[inline(always)]
fn portable_dot_product<S: Simd>(inputs: i32x16<S>, weights: i32x16<S>) -> i32x16<S> {
    let inputs = halves(inputs ^ i32::from_le_bytes([BYTE_OFFSET; 4]));
    let weights = halves(weights);
    (inputs << 8 >> 8).pairwise_dot_product(weights << 8 >> 8)
        + (inputs >> 8).pairwise_dot_product(weights >> 8)
}

fn has_neon_dot_product() -> bool {
    #[cfg(target_arch = "aarch64")]
    return std::arch::is_aarch64_feature_detected!("dotprod");
    #[cfg(not(target_arch = "aarch64"))]
    false
}

/// Each function takes the sums, the inputs and the weights.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{
        __m256i, __m512i, _mm256_add_epi16, _mm256_maddubs_epi16, _mm512_dpbusd_epi32,
    };

    use bytemuck::cast;
    use fearless_simd::kernel;

    kernel!(
        #[inline(always)]
        pub fn vpdpbusd(_avx512: Avx512, operands: [[i32; 16]; 3]) -> [i32; 16] {
            let [sums, inputs, weights]: [__m512i; 3] = cast(operands);
            cast(_mm512_dpbusd_epi32(sums, inputs, weights))
        }
    );

    kernel!(
        /// Each half of a word has a sum of its own, which may wrap until it is complete.
        #[inline(always)]
        pub fn vpmaddubsw(_avx2: Avx2, operands: [[i32; 16]; 3]) -> [i32; 16] {
            let [sums, inputs, weights]: [[__m256i; 2]; 3] = cast(operands);
            cast([
                _mm256_add_epi16(sums[0], _mm256_maddubs_epi16(inputs[0], weights[0])),
                _mm256_add_epi16(sums[1], _mm256_maddubs_epi16(inputs[1], weights[1])),
            ])
        }
    );
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::int32x4_t;
    use std::arch::asm;

    use bytemuck::cast;

    /// Takes the sums, the inputs and the weights.
    ///
    /// # Safety
    ///
    /// The processor must have the dot product extension.
    #[inline(always)]
    #[allow(unsafe_code, reason = "the instruction has no stable intrinsic")]
    pub unsafe fn sdot(operands: [[i32; 16]; 3]) -> [i32; 16] {
        let [mut sums, inputs, weights]: [[int32x4_t; 4]; 3] = cast(operands);
        for part in 0..4 {
            // SAFETY: the caller vouches for the instruction, which touches only these registers.
            unsafe {
                asm!(
                    ".arch_extension dotprod",
                    "sdot {0:v}.4s, {1:v}.16b, {2:v}.16b",
                    inout(vreg) sums[part],
                    in(vreg) inputs[part],
                    in(vreg) weights[part],
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
        }
        cast(sums)
    }
}
