//! The arena that holds the tree.
//!
//! The root is node 0, and the slots up to [`RESERVED`] are kept for its children. Every block lies
//! after its parent, which is what lets [`reuse`](super::reuse) compact the tree in place.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use plyboard_core::Move;

use super::amaf::{Amaf, SharedAmaf};
use super::node::{Block, Node};
use crate::memory::zeroed_table;

pub(super) const RESERVED: usize = 1 + Move::LIMIT;
/// The part of the memory that is left for the queue that compaction needs.
const QUEUE_SHARE: usize = 16;
/// The nodes that a thread takes at a time, so that threads seldom touch the shared cursor.
const CHUNK_NODES: usize = 512;
const LEAST_NODES: usize = 2 * RESERVED;

pub(super) struct Tree {
    nodes: Box<[Node]>,
    /// One for each node, or none at all. They lie apart because every simulation writes many.
    amafs: Box<[SharedAmaf]>,
    /// The first free slot. It is written far more often than `nodes`, so it has its own cache line.
    cursor: OwnCacheLine<AtomicUsize>,
}

#[repr(align(128))]
struct OwnCacheLine<T>(T);

/// Free slots that belong to one thread.
#[derive(Default)]
pub(super) struct Chunk(Range<usize>);

impl Tree {
    pub fn new(bytes: usize) -> Self {
        Self::of_tables(zeroed_table(slots(bytes, size_of::<Node>()), LEAST_NODES), Box::default())
    }

    pub fn with_amaf(bytes: usize) -> Self {
        let wanted = slots(bytes, size_of::<Node>() + size_of::<SharedAmaf>());
        let amafs = zeroed_table(wanted, LEAST_NODES);
        Self::of_tables(zeroed_table(amafs.len(), LEAST_NODES), amafs)
    }

    fn of_tables(nodes: Box<[Node]>, amafs: Box<[SharedAmaf]>) -> Self {
        Self { nodes, amafs, cursor: OwnCacheLine(AtomicUsize::new(RESERVED)) }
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
    pub fn amafs(&self, block: Block) -> &[SharedAmaf] {
        &self.amafs[block.range()]
    }

    /// Empty in a tree that keeps none.
    #[inline]
    pub fn amaf(&self, index: usize) -> Amaf {
        self.amafs.get(index).map(SharedAmaf::get).unwrap_or_default()
    }

    #[inline]
    pub fn set_amaf(&self, index: usize, amaf: Amaf) {
        self.amafs.get(index).inspect(|it| it.set(amaf));
    }

    pub fn capacity(&self) -> usize {
        self.nodes.len()
    }

    fn used(&self) -> usize {
        self.cursor.0.load(Relaxed)
    }

    /// What the visits that a leaf needs to be expanded are multiplied by. It grows as the arena
    /// fills, so that what is left goes to the nodes that matter most.
    #[inline]
    pub fn reluctance(&self) -> u32 {
        4_u32.pow((self.used() / self.capacity().div_ceil(4)) as u32)
    }

    /// Whether it is worth finding up to `length` children, since there is probably room for them.
    #[inline]
    pub fn has_room(&self, length: usize) -> bool {
        self.used() + CHUNK_NODES + length <= self.capacity()
    }

    /// The bytes that compaction may use besides the arena.
    pub fn spare_bytes(&self) -> usize {
        size_of_val::<[Node]>(&self.nodes) / QUEUE_SHARE
    }

    /// Frees every slot from `used` on.
    pub fn truncate(&mut self, used: usize) {
        *self.cursor.0.get_mut() = used;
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

/// The slots of so many bytes each that a tree may have.
fn slots(bytes: usize, each: usize) -> usize {
    ((bytes - bytes / QUEUE_SHARE) / each).min(u32::MAX as usize)
}
