//! The arena that holds the tree.
//!
//! The root is node 0, and the slots up to [`RESERVED`] are kept for its children. Every block lies
//! after its parent, which is what lets [`compaction`](super::compaction) work in place.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};

use bytemuck::Zeroable;
use plyboard_core::Move;
use plyboard_core::memory::zeroed_table;

use super::evaluator::MovePrior;
use super::node::{Block, Node, NodeSnapshot};

/// The slots of the root and of its children.
pub(super) const RESERVED: usize = 1 + Move::LIMIT;
/// One part in this many of the memory is left for the queue that compaction needs.
const QUEUE_SHARE: usize = 16;
/// The nodes that a thread takes at a time, so that threads seldom touch the shared cursor.
const CHUNK_NODES: usize = 512;
/// A tree with fewer free slots is full: no chunk is larger.
const MIN_FREE_NODES: usize = Move::LIMIT;
const MIN_NODES: usize = RESERVED + 6 * MIN_FREE_NODES;

/// Extra data that a search keeps for each node, in an array parallel to the nodes.
pub(super) trait NodeData: Zeroable {
    /// A plain copy of the data. The default is that of a new node.
    type Value: Copy + Default;

    fn get(&self) -> Self::Value;
    fn set(&self, value: Self::Value);
}

impl NodeData for () {
    type Value = ();

    fn get(&self) {}
    fn set(&self, (): ()) {}
}

/// The nodes, with a `D` for each, in a fixed arena that threads allocate from without locks.
pub(super) struct Tree<D = ()> {
    nodes: Box<[Node]>,
    data: Box<[D]>,
    /// The first free slot. It is written far more often than `nodes`, so it has its own cache
    /// line.
    cursor: OwnCacheLine<AtomicUsize>,
    pruned_below: AtomicU32,
}

#[repr(align(128))]
struct OwnCacheLine<T>(T);

/// Free slots that belong to one thread.
#[derive(Default)]
pub(super) struct Chunk(Range<usize>);

impl<D: NodeData> Tree<D> {
    pub fn new(bytes: usize) -> Self {
        let each = size_of::<Node>() + size_of::<D>();
        let wanted = ((bytes - bytes / QUEUE_SHARE) / each).min(u32::MAX as usize);
        let data = zeroed_table(wanted, MIN_NODES);
        let nodes = zeroed_table(data.len(), MIN_NODES);
        let cursor = OwnCacheLine(AtomicUsize::new(RESERVED));
        Self { nodes, data, cursor, pruned_below: AtomicU32::new(0) }
    }

    #[inline]
    pub fn root(&self) -> &Node {
        self.node(0)
    }

    #[inline]
    pub fn node(&self, index: usize) -> &Node {
        &self.nodes[index]
    }

    #[inline]
    pub fn block(&self, block: Block) -> &[Node] {
        &self.nodes[block.range()]
    }

    #[inline]
    pub fn children(&self, node: &Node) -> &[Node] {
        self.block(node.children())
    }

    #[inline]
    pub fn data(&self, index: usize) -> &D {
        &self.data[index]
    }

    #[inline]
    pub fn block_data(&self, block: Block) -> &[D] {
        &self.data[block.range()]
    }

    fn capacity(&self) -> usize {
        self.nodes.len()
    }

    fn used(&self) -> usize {
        self.cursor.0.load(Relaxed)
    }

    /// The factor on a leaf's expansion threshold. It grows fourfold with each quarter of the arena
    /// that fills, so that what is left goes to the nodes that matter most.
    #[inline]
    pub fn expansion_factor(&self) -> u32 {
        4_u32.pow((self.used() / self.capacity().div_ceil(4)) as u32)
    }

    /// The visits that a node needed to keep its children when the tree was last pruned. A search
    /// that can gain from a leaf should not expand one with fewer, or it would soon be pruned again.
    #[inline]
    pub fn pruned_below(&self) -> u32 {
        self.pruned_below.load(Relaxed)
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.used() + MIN_FREE_NODES > self.capacity()
    }

    /// The slots that compaction may leave in use.
    pub fn max_kept(&self) -> usize {
        self.capacity() / 2
    }

    /// The bytes that compaction may use besides the arena.
    pub fn spare_bytes(&self) -> usize {
        size_of_val::<[Node]>(&self.nodes) / QUEUE_SHARE
    }

    /// Frees every slot from `used` on. No thread may be searching.
    pub fn truncate(&self, used: usize, pruned_below: u32) {
        self.cursor.0.store(used, Relaxed);
        self.pruned_below.store(pruned_below, Relaxed);
    }

    /// Makes `priors` the children of the leaf `parent`, if there are any and there is room.
    #[inline]
    pub fn expand(&self, chunk: &mut Chunk, parent: usize, priors: &[MovePrior]) {
        if !priors.is_empty()
            && let Some(children) = self.allocate(chunk, parent, priors.len())
        {
            self.init_children(parent, children, priors);
        }
    }

    /// Makes new nodes for `priors` in a block that was allocated for `parent`.
    #[inline]
    pub fn init_children(&self, parent: usize, children: Block, priors: &[MovePrior]) {
        for (child, &rated) in self.block(children).iter().zip(priors) {
            child.reset(NodeSnapshot::unvisited(rated));
        }
        self.block_data(children).iter().for_each(|data| data.set(D::Value::default()));
        self.node(parent).link_children(children);
    }

    /// Finds room for `length` children of node `parent`, unless the arena is full.
    #[inline]
    pub fn allocate(&self, chunk: &mut Chunk, parent: usize, length: usize) -> Option<Block> {
        if chunk.0.len() < length {
            // A whole number of such blocks, so that little is left over.
            let wanted = CHUNK_NODES.next_multiple_of(length);
            let first = self.take(wanted)?;
            chunk.0 = first..first + wanted;
        }
        let first = if chunk.0.start > parent {
            chunk.0.start += length;
            chunk.0.start - length
        } else {
            self.take(length)?
        };
        Some(Block::new(first, length))
    }

    fn take(&self, length: usize) -> Option<usize> {
        let advance = |used| Some(used + length).filter(|&end| end <= self.capacity());
        self.cursor.0.fetch_update(Relaxed, Relaxed, advance).ok()
    }
}
