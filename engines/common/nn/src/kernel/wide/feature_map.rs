//! The activations of a batch of positions, in the blocked layout.

use std::ops::Range;

use super::quantize::ROW_GROUP;
use super::{Vector, grow_to};

/// Vectors by channel block, position and site. After its sites, each position has a *padding site*
/// that is always zero, which convolutions read as what lies beyond the edge.
#[derive(Clone, Debug)]
pub(crate) struct FeatureMap {
    vectors: Vec<Vector>,
    sites: usize,
    positions: usize,
}

/// Some consecutive channel blocks of a [`FeatureMap`], which one thread writes.
pub(crate) struct BlocksMut<'a> {
    pub first: usize,
    pub count: usize,
    vectors: &'a mut [Vector],
    sites: usize,
    positions: usize,
}

impl FeatureMap {
    /// An empty map, which grows to the blocks that are written.
    pub fn new(sites: usize) -> Self {
        Self { vectors: Vec::new(), sites, positions: 1 }
    }

    /// Sets the batch size. The padding sites stay where they are, and so stay zero.
    pub fn set_positions(&mut self, positions: usize) {
        self.positions = positions;
    }

    pub fn positions(&self) -> usize {
        self.positions
    }

    pub fn sites(&self) -> usize {
        self.sites
    }

    /// The vectors from one block to the next.
    #[inline]
    pub(super) fn stride(&self) -> usize {
        self.positions * (self.sites + 1)
    }

    /// The sites of a position in a channel block.
    #[inline]
    pub fn block(&self, block: usize, position: usize) -> &[Vector] {
        &self.starting_at(block, position)[..self.sites]
    }

    /// Every vector from the first site of a position in a channel block on.
    #[inline]
    pub(super) fn starting_at(&self, block: usize, position: usize) -> &[Vector] {
        &self.vectors[block * self.stride() + position * (self.sites + 1)..]
    }

    /// The first `count` blocks, to write.
    pub fn blocks_mut(&mut self, count: usize) -> BlocksMut<'_> {
        let (sites, positions, length) = (self.sites, self.positions, count * self.stride());
        grow_to(&mut self.vectors, length + ROW_GROUP);
        BlocksMut { first: 0, count, vectors: &mut self.vectors[..length], sites, positions }
    }

    /// The first `count` blocks, in groups of at most `size`.
    pub fn groups_mut(&mut self, count: usize, size: usize) -> impl Iterator<Item = BlocksMut<'_>> {
        let stride = self.stride();
        let BlocksMut { vectors, sites, positions, .. } = self.blocks_mut(count);
        vectors.chunks_mut(size * stride).enumerate().map(move |(index, vectors)| BlocksMut {
            first: index * size,
            count: vectors.len() / stride,
            vectors,
            sites,
            positions,
        })
    }
}

impl BlocksMut<'_> {
    pub fn blocks(&self) -> Range<usize> {
        self.first..self.first + self.count
    }

    /// The sites of a position in a block, which is counted from the start of the whole map.
    #[inline]
    pub fn block(&mut self, block: usize, position: usize) -> &mut [Vector] {
        let sites = self.sites;
        &mut self.starting_at(block, position)[..sites]
    }

    /// Every vector from the first site of a position in a channel block on.
    #[inline]
    pub(super) fn starting_at(&mut self, block: usize, position: usize) -> &mut [Vector] {
        &mut self.vectors[((block - self.first) * self.positions + position) * (self.sites + 1)..]
    }
}
