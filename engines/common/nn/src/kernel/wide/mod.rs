//! Kernels for networks of a hundred channels and more, whose time goes on matrix products.
//!
//! A [`FeatureMap`] has a blocked layout (CHW16c). A *block* is 16 channels: it has one [`Vector`]
//! for each site, and fits the L1 cache. A [`Convolution`] gives out its sums a block at a time,
//! and the skip connection, normalisation and activation are applied while that block is still
//! cached.

pub mod backprop;
mod convolution;
mod filters;
mod gemm;
mod norm;
mod quantized;
mod register_tiles;
mod sparse;
mod tiling;
mod winograd;

pub(crate) use self::convolution::{ConvWorkspace, Convolution, Weights};
pub(crate) use self::filters::Filters;
pub(crate) use self::gemm::WeightArena;
pub use self::norm::Activation;
pub(crate) use self::norm::{Norm, Skip, mean_and_max};
pub(crate) use self::sparse::SparseConvolution;
use super::{LANES, Vector};

/// The number of blocks that hold `channels`.
pub(crate) fn channel_blocks(channels: usize) -> usize {
    channels.div_ceil(LANES)
}

/// The channel blocks of one position. After its sites, each block has one more that is always
/// zero, which convolutions read as the padding beyond the edge.
#[derive(Clone, Debug)]
pub(crate) struct FeatureMap {
    vectors: Vec<Vector>,
    sites: usize,
}

impl FeatureMap {
    pub fn new(blocks: usize, sites: usize) -> Self {
        Self { vectors: vec![Vector::ZERO; blocks * (sites + 1)], sites }
    }

    /// The sites of a channel block.
    #[inline]
    pub fn block_mut(&mut self, block: usize) -> &mut [Vector] {
        &mut self.vectors[block * (self.sites + 1)..][..self.sites]
    }

    /// The sites of a channel block, and the zero site after them.
    #[inline]
    fn padded_block(&self, block: usize) -> &[Vector] {
        &self.vectors[block * (self.sites + 1)..][..=self.sites]
    }
}
