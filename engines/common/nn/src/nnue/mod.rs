//! Small integer networks on sparse inputs, fast enough for the leaves of an alpha-beta search.
//!
//! The design is that of NNUE (Yu Nasu, 2018), with the pairwise product and the layer stacks of
//! Stockfish's version:
//!
//! 1. The *feature transformer* has a row of weights for each feature. A position's features come
//!    in groups, and each group's rows are added up in an *accumulator* of its own.
//! 2. The sums are clipped to the range from 0 to 1, and multiplied in pairs.
//! 3. A hidden layer with ReLU and one output follow. Each *bucket* of positions has its own.
//!
//! Nothing is updated incrementally: a position has few features, and a move changes many of them.
//! [`Nnue`] computes in integers, so it gives the same result on every processor. [`NnueTrainer`]
//! learns in floats.

mod network;
#[cfg(test)]
mod tests;
mod trainer;

pub use self::network::Nnue;
pub use self::trainer::{Loss, NnueTrainer};
use crate::kernel::LANES;

/// The units of the hidden layer.
const HIDDEN: usize = 2 * LANES;
/// The largest weight of the layers after the feature transformer. With it, no hidden unit's sum
/// overflows. The output's would wrap at 2048, far beyond any target.
const MAX_DENSE_WEIGHT: f32 = 3.9;

/// A position, as a network sees it.
pub trait Input {
    /// The number of features.
    const FEATURES: usize;
    /// The number of buckets.
    const BUCKETS: usize;

    /// The position's bucket, below [`BUCKETS`](Self::BUCKETS).
    fn bucket(&self) -> usize;

    /// The features of a group that are present: at most 255, each below
    /// [`FEATURES`](Self::FEATURES).
    fn features(&self, group: usize) -> impl AsRef<[u32]>;
}
