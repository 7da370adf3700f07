//! Reading a choice out of the tree.

use std::cmp::Ordering;

use plyboard_core::{Candidate, Move, Report, Value};

use super::node::Node;
use super::tree::Tree;

/// The most visited move is the best, and the win rate breaks ties.
fn by_merit(a: &&Node, b: &&Node) -> Ordering {
    a.visits().cmp(&b.visits()).then(a.win_rate().total_cmp(&b.win_rate()))
}

fn best_child<'t>(tree: &'t Tree, node: &Node) -> Option<&'t Node> {
    tree.children(node).iter().filter(|child| child.visits() > 0).max_by(by_merit)
}

/// Whether no well-visited move scores better than the best one, and so is about to overtake it.
pub(super) fn is_stable(tree: &Tree) -> bool {
    best_child(tree, tree.root()).is_some_and(|best| {
        let (visits, win_rate) = (best.visits(), best.win_rate());
        let overtaking = |rival: &Node| rival.visits() > visits / 2 && rival.win_rate() > win_rate;
        !tree.children(tree.root()).iter().any(overtaking)
    })
}

/// The state of a search whose root began with `inherited` visits.
pub(super) fn report(tree: &Tree, inherited: u32) -> Report {
    let moves = tree.children(tree.root());
    let candidate = |node: &Node| Candidate {
        mv: node.mv(),
        visits: node.visits().into(),
        value: Value::WinRate(node.win_rate()),
        continuation: std::iter::successors(best_child(tree, node), |node| best_child(tree, node))
            .map(Node::mv)
            .collect(),
    };
    // Other threads are still counting, so the sort must be on copies.
    let mut ranked: Vec<_> = moves
        .iter()
        .filter(|node| node.visits() > 0)
        .map(|node| (node.win_rate(), candidate(node)))
        .collect();
    ranked
        .sort_by(|(a_rate, a), (b_rate, b)| b.visits.cmp(&a.visits).then(b_rate.total_cmp(a_rate)));
    let candidates: Vec<_> = ranked.into_iter().map(|(_, candidate)| candidate).collect();

    let unsearched = || moves.iter().map(Node::mv).find(|&mv| mv != Move::PASS);
    let best = candidates.first();
    Report {
        best: best.map(|best| best.mv).or_else(unsearched).unwrap_or(Move::PASS),
        depth: best.map_or(0, |best| u8::try_from(best.continuation.len() + 1).unwrap_or(u8::MAX)),
        nodes: (tree.root().visits() - inherited).into(),
        candidates,
    }
}
