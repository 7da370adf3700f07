//! Tree reuse: keeping the new root's subtree for the next search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use plyboard_core::{Limits, Move, Position, Root};

use super::compaction::compact;
use super::evaluator::MovePrior;
use super::node::{Block, Node, NodeSnapshot};
use super::tree::{NodeData, Tree};

/// The most plies between two roots across which the tree is reused. A run of boxes can be this
/// long.
const MAX_GAP_PLIES: usize = 64;
/// The part of the soft time bound that may go on compaction.
const TIME_SHARE: f64 = 0.1;
/// A subtree with more visits is not reused, since it could not count a long search's on top.
const MAX_INHERITED_VISITS: u32 = 1 << 30;

/// Makes `root` the root of the tree, which was grown for `previous`, and keeps what is known
/// about it. Its children become exactly `moves`, in that order.
pub(super) fn reroot<P: Position, A: NodeData>(
    tree: &mut Tree<A>,
    previous: Option<&P>,
    root: &Root<P>,
    moves: impl ExactSizeIterator<Item = Move> + Clone,
    limits: &Limits,
) {
    let old_root = previous.and_then(|previous| find(tree, previous, root));
    let old_root = old_root.filter(|node| node.visits() <= MAX_INHERITED_VISITS);
    let mut is_same_root = old_root.is_some_and(|node| std::ptr::eq(node, tree.root()));
    let mut known = vec![None; Move::LIMIT];
    for index in old_root.map(Node::children).unwrap_or_default().range() {
        let child = tree.node(index);
        known[child.mv().index()] =
            Some((child.snapshot(), tree.data(index).get(), child.children()));
    }
    // Visits from a search of only some of these moves would put those first, however bad they are.
    if is_same_root && moves.clone().any(|mv| known[mv.index()].is_none()) {
        (known, is_same_root) = (vec![None; Move::LIMIT], false);
    }

    tree.root().reset(NodeSnapshot::unvisited(MovePrior::unrated(Move::PASS)));
    tree.root().link_children(Block::new(1, moves.len()));
    let mut pending = BinaryHeap::new();
    for (index, mv) in (1..).zip(moves) {
        let unknown = (
            NodeSnapshot::unvisited(MovePrior::unrated(mv)),
            A::Value::default(),
            Block::default(),
        );
        let (snapshot, data, children) = known[mv.index()].take().unwrap_or(unknown);
        tree.node(index as usize).reset(snapshot);
        tree.data(index as usize).set(data);
        tree.root().add_child_totals(snapshot);
        if !children.is_empty() {
            pending.push(Reverse((children, index)));
        }
    }
    // A search that is only resumed leaves no garbage, so nothing has to move, or can be lost.
    if is_same_root && known.iter().all(Option::is_none) {
        for Reverse((children, parent)) in pending {
            tree.node(parent as usize).link_children(children);
        }
        return;
    }
    compact(tree, pending, 0, || limits.must_stop() || limits.has_spent(TIME_SHARE));
}

/// The node for the root's position, if the last few moves lead to it from `previous`.
fn find<'t, P: Position>(
    tree: &'t Tree<impl NodeData>,
    previous: &P,
    root: &Root<P>,
) -> Option<&'t Node> {
    (0..=root.history.len().min(MAX_GAP_PLIES)).find_map(|gap| {
        let mut node = tree.root();
        let mut position = previous.clone();
        for &mv in &root.history[root.history.len() - gap..] {
            node = tree.children(node).iter().find(|child| child.mv() == mv)?;
            position.play(mv);
        }
        (position.key() == root.position.key()).then_some(node)
    })
}
