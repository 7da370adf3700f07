//! Kernels for networks of a hundred channels and more, whose time goes on matrix products.
//!
//! A [`FeatureMap`] has a blocked layout (CHW16c). A *block* is 16 channels: it has one [`Vector`]
//! for each site, and fits the L1 cache. A [`Convolution`] gives out its sums a block at a time,
//! and the skip connection, normalisation and activation are applied while that block is still
//! cached. Blocks are also what the [`Workers`] of one evaluation share out.

mod activation;
mod arena;
mod attention;
pub mod backprop;
mod convolution;
mod dot_product;
mod feature_map;
mod filters;
mod gemm;
mod integer_gemm;
mod norm;
mod peak;
mod quantize;
mod register_tiles;
mod rms_norm;
mod rope;
mod sparse;
mod tiling;
mod winograd;
mod workers;

use bytemuck::Zeroable;

pub use self::activation::Activation;
pub(crate) use self::activation::{Accuracy, swiglu};
pub(crate) use self::arena::WeightArena;
pub(crate) use self::attention::{AttentionShape, attend};
pub(crate) use self::convolution::{Convolution, Operand, Product};
pub(crate) use self::feature_map::{BlocksMut, FeatureMap};
pub(crate) use self::filters::Filters;
pub(crate) use self::norm::{BatchNorm, Skip, add_to_stream, mean_and_max};
pub use self::quantize::Precision;
pub(crate) use self::rms_norm::{RmsNorm, RmsScope};
pub(crate) use self::rope::Rope;
pub(crate) use self::sparse::SparseConvolution;
pub(crate) use self::workers::Workers;
use super::{LANES, Vector};

/// The number of blocks that hold `channels`.
pub(crate) fn channel_blocks(channels: usize) -> usize {
    channels.div_ceil(LANES)
}

/// The first `length` items of a buffer, which grows to have them.
#[inline]
pub(crate) fn grow_to<T: Zeroable + Clone>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        buffer.resize(length, T::zeroed());
    }
    &mut buffer[..length]
}
