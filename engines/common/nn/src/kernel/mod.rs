//! SIMD kernels for inference, with the instruction set chosen at run time.
//!
//! A layer's outputs are computed [`LANES`] at a time, and its weights are padded with zeros to
//! match. A *site* is one spatial position of a feature map. The kernels for small networks store
//! feature maps channels-last (HWC), and those in [`wide`] use a blocked layout.

mod convolution;
mod dense;
pub(crate) mod wide;

use std::env;
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, Simd, SimdBase, dispatch, f32x16};

pub(crate) use self::convolution::Convolution;
pub(crate) use self::dense::Dense;

pub(crate) const LANES: usize = 16;

static IS_BASELINE_FORCED: LazyLock<bool> =
    LazyLock::new(|| env::var_os("PLYBOARD_SIMD").is_some_and(|name| name == "baseline"));

/// A SIMD instruction set for the kernels, which this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Instructions(pub(crate) Level);

impl Instructions {
    /// The best set that this processor has. With `PLYBOARD_SIMD=baseline` it is the set that every
    /// processor of this architecture has, so that a network's rounding is the same on all of them.
    pub fn best() -> Self {
        Self(if *IS_BASELINE_FORCED { Level::baseline() } else { Level::new() })
    }

    /// Every instruction set that this processor can run, from the best down to the baseline.
    pub fn all() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let between = [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let between = [None];
        let levels = [best].into_iter().chain(between.into_iter().flatten());
        levels.chain([Level::baseline()]).map(Self).collect()
    }

    /// The width of a vector register, in bits.
    pub fn bits(self) -> usize {
        fn lanes<S: Simd>(_: S) -> usize {
            S::f32s::LEN
        }
        dispatch!(self.0, simd => lanes(simd)) * u32::BITS as usize
    }
}

/// The operation that is fused onto the end of a layer's matrix product.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Epilogue {
    /// `output = sums`
    Linear,
    /// `output = max(sums, 0)`
    Relu,
    /// `output = max(output + sums, 0)`, which ends a residual block.
    AddRelu,
}

impl Epilogue {
    /// Applies the epilogue. `output` has [`LANES`] numbers, or fewer at the end of a site.
    #[inline(always)]
    fn write<S: Simd>(self, simd: S, sums: f32x16<S>, output: &mut [f32]) {
        match output.first_chunk_mut() {
            Some(whole) => self.write_whole(simd, sums, whole),
            None => {
                let mut padded = Vector::padded(output);
                self.write_whole(simd, sums, &mut padded.0);
                output.copy_from_slice(&padded.0[..output.len()]);
            }
        }
    }

    #[inline(always)]
    fn write_whole<S: Simd>(self, simd: S, sums: f32x16<S>, output: &mut [f32; LANES]) {
        let finished = match self {
            Self::Linear => sums,
            Self::Relu => sums.max(0.0),
            Self::AddRelu => (sums + f32x16::load_array_ref(simd, output)).max(0.0),
        };
        finished.store_array(output);
    }
}

/// One `f32` for each of [`LANES`] channels, aligned so that it fills a cache line.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Vector(pub [f32; LANES]);

impl Vector {
    pub const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    fn padded(values: &[f32]) -> Self {
        let mut vector = Self::ZERO;
        vector.0[..values.len()].copy_from_slice(values);
        vector
    }

    pub fn times(self, factor: f32) -> Self {
        Self(self.0.map(|value| value * factor))
    }

    pub fn split(values: &[f32]) -> impl Iterator<Item = Self> {
        values.chunks(LANES).map(Self::padded)
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, values: f32x16<S>) {
        values.store_array(&mut self.0);
    }

    /// The registers that one vector fills.
    #[inline(always)]
    fn parts<S: Simd>() -> usize {
        LANES / S::f32s::LEN
    }

    #[inline(always)]
    fn load_part<S: Simd>(&self, simd: S, part: usize) -> S::f32s {
        S::f32s::from_slice(simd, &self.0[part * S::f32s::LEN..][..S::f32s::LEN])
    }

    #[inline(always)]
    fn store_part<S: Simd>(&mut self, part: usize, values: S::f32s) {
        values.store_slice(&mut self.0[part * S::f32s::LEN..][..S::f32s::LEN]);
    }
}

/// Scratch buffers of the small kernels. They grow to fit, and after that nothing is allocated.
#[derive(Clone, Debug, Default)]
pub(crate) struct Workspace {
    /// A bit for each of a dense layer's inputs that is not zero.
    active: Vec<u64>,
    /// The im2col rows of a convolution's current tile.
    patches: Vec<f32>,
}
