//! The arena that holds the tree.
//!
//! The root is node 0, and the slots up to [`RESERVED`] are kept for its children. Every block lies
//! after its parent, which is what lets [`reuse`](super::reuse) compact the tree in place.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use plyboard_core::Move;

use super::node::{Block, Node};
use crate::memory::zeroed_table;

pub(super) const RESERVED: usize = 1 + Move::LIMIT;
/// The part of the memory that is left for the queue that compaction needs.
const QUEUE_SHARE: usize = 16;
/// The nodes that a thread takes at a time, so that threads seldom touch the shared cursor.
const CHUNK_NODES: usize = 512;

pub(super) struct Tree {
    nodes: Box<[Node]>,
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
        let bytes = bytes - bytes / QUEUE_SHARE;
        let wanted = (bytes / size_of::<Node>()).min(u32::MAX as usize);
        let cursor = OwnCacheLine(AtomicUsize::new(RESERVED));
        Self { nodes: zeroed_table(wanted, 2 * RESERVED), cursor }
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

    pub fn capacity(&self) -> usize {
        self.nodes.len()
    }

    pub fn used(&self) -> usize {
        self.cursor.0.load(Relaxed)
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
