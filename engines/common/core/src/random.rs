//! The one random number generator.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{Rng as _, SeedableRng};
use rand_distr::{Distribution, Gamma, Open01, StandardNormal};

/// A fast generator (xoshiro256++) whose stream depends only on its seed, on every platform.
#[derive(Clone, Debug)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// The stream for `seed`.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// One of the many streams that `seed` stands for, such as that of a run's hundredth game.
    pub fn numbered(seed: u64, number: u64) -> Self {
        Self::new(mix(seed) ^ number)
    }

    /// An independent stream, for another thread.
    pub fn fork(&mut self) -> Self {
        Self::new(self.seed())
    }

    /// A number in `0..bound`, or 0 if that is empty. This is a multiply and shift: playouts cannot
    /// afford rejection sampling, and the bias is `bound` parts in four billion.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        (((self.0.next_u64() >> 32) * bound as u64) >> 32) as usize
    }

    /// A random word, to seed another stream with.
    pub fn seed(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from 0 up to but not including 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        const STEPS: usize = 1 << f32::MANTISSA_DIGITS;
        self.below(STEPS) as f32 / STEPS as f32
    }

    /// A draw from the gamma distribution of scale 1, or 0 if `shape` is not above 0.
    pub fn gamma(&mut self, shape: f32) -> f32 {
        Gamma::new(shape, 1.0).map_or(0.0, |gamma| gamma.sample(&mut self.0))
    }

    /// A draw from the standard normal distribution.
    pub fn normal(&mut self) -> f32 {
        StandardNormal.sample(&mut self.0)
    }

    /// A draw from the standard Gumbel distribution, which is always finite.
    pub fn gumbel(&mut self) -> f32 {
        let uniform: f32 = Open01.sample(&mut self.0);
        -(-uniform.ln()).ln()
    }

    /// One of `items`, or `None` if there are none.
    #[inline]
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    /// Puts `items` in random order.
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }
}

/// Scrambles a word one to one, so that every input bit reaches every output bit. This is the
/// output function of SplitMix64.
#[inline]
pub const fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ (word >> 31)
}
