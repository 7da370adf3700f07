//! Freeing the arena: sliding the nodes that are kept to its front, and pruning a full tree.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use plyboard_core::Limits;

use super::node::Block;
use super::tree::{NodeData, RESERVED, Tree};

const BLOCKS_PER_CLOCK_READING: usize = 64;
/// Visit counts are told apart by this many bits after their leading one.
const BUCKET_BITS: u32 = 3;

/// A block that is still in its old place, and the new index of its parent.
pub(super) type Pending = Reverse<(Block, u32)>;

/// Frees about half of the arena, by dropping the children of the least visited nodes. Those nodes keep
/// their statistics. No thread may be searching.
pub(super) fn prune(tree: &Tree<impl NodeData>, limits: &Limits) {
    let Some(min_visits) = min_visits_to_keep(tree, limits) else { return };
    let mut pending = BinaryHeap::new();
    for index in tree.root().children().range() {
        let (node, children) = (tree.node(index), tree.node(index).children());
        node.reset(node.snapshot());
        if !children.is_empty() && node.visits() >= min_visits {
            pending.push(Reverse((children, index as u32)));
        }
    }
    // Stopping now would lose most of the tree, which only a clock can make worthwhile.
    let limits = Limits { interrupt: Limits::none().interrupt, ..*limits };
    compact(tree, pending, min_visits, || limits.must_stop());
    log::debug!("pruned the tree below nodes with fewer than {min_visits} visits");
}

/// The fewest visits with which a node can keep its children. `None` if the search must stop.
fn min_visits_to_keep(tree: &Tree<impl NodeData>, limits: &Limits) -> Option<u32> {
    // The leading bits of a float are its logarithm, and then the bits after its leading one.
    const SHIFT: u32 = f32::MANTISSA_DIGITS - 1 - BUCKET_BITS;
    let bucket_of = |visits: u32| ((visits as f32).to_bits() >> SHIFT) as usize;
    let mut slots = vec![0; bucket_of(u32::MAX) + 1];
    let mut blocks = vec![tree.root().children()];
    for count in 0.. {
        let Some(block) = blocks.pop() else { break };
        if count % BLOCKS_PER_CLOCK_READING == 0 && limits.must_stop() {
            return None;
        }
        for node in tree.block(block).iter().filter(|node| !node.children().is_empty()) {
            slots[bucket_of(node.visits())] += node.children().range().len();
            blocks.push(node.children());
        }
    }
    let mut used = RESERVED;
    let too_many = slots.iter().rposition(|count| {
        used += count;
        used > tree.max_kept()
    });
    Some(too_many.map_or(0, |it| f32::from_bits((it as u32 + 1) << SHIFT).ceil() as u32))
}

/// Slides the pending blocks to the front, with the children of their descendants that have
/// `min_visits`, and frees the rest.
///
/// Blocks move in the order in which they lie, so none is overwritten before it has moved. That is
/// also roughly oldest first, so stopping early, for time or to leave half the arena free, loses
/// only the tips: a node stays a leaf, with its statistics, until its children have moved.
pub(super) fn compact(
    tree: &Tree<impl NodeData>,
    mut pending: BinaryHeap<Pending>,
    min_visits: u32,
    is_out_of_time: impl Fn() -> bool,
) {
    let max_pending = tree.spare_bytes() / size_of::<Pending>();
    let mut used = RESERVED;
    for moved in 0.. {
        let Some(Reverse((old, parent))) = pending.pop() else { break };
        if used > tree.max_kept() || (moved % BLOCKS_PER_CLOCK_READING == 0 && is_out_of_time()) {
            break;
        }
        debug_assert!(used <= old.range().start);
        let new = Block::new(used, old.length.into());
        for (index, source) in new.range().zip(old.range()) {
            let children = tree.node(source).children();
            let is_kept = !children.is_empty() && tree.node(source).visits() >= min_visits;
            tree.node(index).reset(tree.node(source).snapshot());
            tree.data(index).set(tree.data(source).get());
            if is_kept && pending.len() < max_pending {
                pending.push(Reverse((children, index as u32)));
            }
        }
        tree.node(parent as usize).link_children(new);
        used = new.range().end;
    }
    tree.truncate(used, min_visits);
}
