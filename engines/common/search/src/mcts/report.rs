//! Choosing the move by its visits, deciding when to stop early, and reporting.

use std::cmp::Ordering;
use std::time::Instant;

use plyboard_core::{AnalysisOptions, Candidate, Limits, Move, Report, Value, WinEstimate};

use super::node::Node;
use super::proof::Proof;
use super::tree::{NodeData, Tree};

/// A search does not stop early before this part of its soft time limit, however many visits a
/// reused tree gave it.
const MIN_TIME_SHARE: f64 = 0.2;

/// A copy of a move's statistics. Other threads are still counting, so moves are compared by
/// copies.
#[derive(Clone, Copy)]
pub(super) struct MoveStats<'t> {
    pub node: &'t Node,
    pub proof: Option<Proof>,
    pub visits: u32,
    /// The mean reward, or the exact result if the move is proven.
    pub win_rate: f32,
}

impl<'t> MoveStats<'t> {
    pub fn new(node: &'t Node) -> Self {
        let proof = node.proof();
        let win_rate = proof.map_or_else(|| node.win_rate(), Proof::reward);
        Self { node, proof, visits: node.visits(), win_rate }
    }

    /// Short of a proof, the most visited move is the best. With no visits, a pass is the worst.
    fn compare(&self, other: &Self) -> Ordering {
        let is_placed = |it: &Self| it.node.mv() != Move::PASS;
        Proof::compare(self.proof, other.proof)
            .then(self.visits.cmp(&other.visits))
            .then(self.win_rate.total_cmp(&other.win_rate))
            .then(self.node.prior().total_cmp(&other.node.prior()))
            .then(is_placed(self).cmp(&is_placed(other)))
    }
}

/// A node's children, best first.
pub(super) fn ranking<'t>(tree: &'t Tree<impl NodeData>, node: &Node) -> Vec<MoveStats<'t>> {
    let mut ranked: Vec<_> = tree.children(node).iter().map(MoveStats::new).collect();
    ranked.sort_by(|a, b| b.compare(a));
    // A proven draw gets no more visits, but it is better than a move that promises less.
    if let Some(draw) = ranked.iter().position(|it| it.proof == Some(Proof::Draw))
        && ranked[0].win_rate <= Proof::Draw.reward()
    {
        ranked[..=draw].rotate_right(1);
    }
    ranked
}

fn best_child<'t>(tree: &'t Tree<impl NodeData>, node: &Node) -> Option<MoveStats<'t>> {
    let visited = tree.children(node).iter().filter(|child| child.visits() > 0);
    visited.map(MoveStats::new).max_by(MoveStats::compare)
}

/// Whether no well-visited move scores better than the best one, and so is about to overtake it.
pub(super) fn is_stable(tree: &Tree<impl NodeData>) -> bool {
    best_child(tree, tree.root()).is_some_and(|best| {
        let overtaking = |it: MoveStats| it.visits > best.visits / 2 && it.win_rate > best.win_rate;
        !tree.children(tree.root()).iter().map(MoveStats::new).any(overtaking)
    })
}

/// Whether the time is up, or too little is left for another move to get the most visits, at the
/// rate of `simulations` since the search `started`. This is the early stop that Leela Chess Zero
/// calls smart pruning.
pub(super) fn is_out_of_time(
    tree: &Tree<impl NodeData>,
    limits: &Limits,
    started: Instant,
    simulations: u32,
) -> bool {
    let Some(time) = limits.time.filter(|_| limits.has_spent(MIN_TIME_SHARE)) else {
        return false;
    };
    let left = time.soft.saturating_sub(limits.started.elapsed());
    let to_come = f64::from(simulations) * left.div_duration_f64(started.elapsed());
    f64::from(lead_in_visits(tree)) >= to_come
}

/// How many more visits the most visited move has than any other.
fn lead_in_visits(tree: &Tree<impl NodeData>) -> u32 {
    let visits = tree.children(tree.root()).iter().map(Node::visits);
    let (first, second) = visits.fold((0, 0), |(a, b), it| (a.max(it), b.max(a.min(it))));
    first - second
}

/// A root move's value, for the side that plays it.
#[derive(Clone, Copy)]
pub(super) struct MoveValue {
    /// The mean reward, by which values are compared.
    pub reward: f32,
    /// The value as it is reported.
    pub value: Value,
    pub estimate: WinEstimate,
}

/// A root move in a search's ranking.
pub(super) struct RankedMove<'t> {
    pub node: &'t Node,
    pub visits: u32,
    pub prior: Option<f32>,
    /// The move's value, or `None` if it has not been visited.
    pub value: Option<MoveValue>,
}

/// The report of any tree search, from the root's moves `ranked` best first. The principal
/// variations follow `best_child`.
pub(super) fn build<'t>(
    ranked: &[RankedMove<'t>],
    simulations: u32,
    lists_unvisited: bool,
    best_child: impl Fn(&'t Node) -> Option<&'t Node>,
) -> Report {
    // An unvisited move must not look better than one that the search has preferred.
    let worst =
        ranked.iter().filter_map(|it| it.value).min_by(|a, b| a.reward.total_cmp(&b.reward));
    let unvisited_value = worst.filter(|_| lists_unvisited);
    let candidate = |it: &RankedMove<'t>| {
        let MoveValue { value, estimate, .. } = it.value.or(unvisited_value)?;
        let pv = std::iter::successors(best_child(it.node), |node| best_child(node));
        Some(Candidate {
            mv: it.node.mv(),
            visits: it.visits.into(),
            value,
            estimate,
            prior: it.prior,
            pv: pv.map(Node::mv).collect(),
        })
    };
    let candidates: Vec<_> = ranked.iter().filter_map(candidate).collect();
    let plies = candidates.first().map_or(0, |best| best.pv.len() + 1);
    Report {
        best: ranked.first().map_or(Move::PASS, |best| best.node.mv()),
        depth: u8::try_from(plies).unwrap_or(u8::MAX),
        nodes: simulations.into(),
        candidates,
        ownership: None,
        network: None,
    }
}

/// Makes the reports of one search whose moves are ranked by their proofs and visits.
pub(super) struct Reporter<'t, D = ()> {
    tree: &'t Tree<D>,
    /// The visits that the root began with, from tree reuse.
    inherited: u32,
    has_priors: bool,
    lists_unvisited: bool,
}

impl<'t, D: NodeData> Reporter<'t, D> {
    /// A reporter for a search that is about to begin.
    pub fn new(tree: &'t Tree<D>, has_priors: bool, analysis: Option<AnalysisOptions>) -> Self {
        Self {
            tree,
            inherited: tree.root().visits(),
            has_priors,
            lists_unvisited: analysis.is_some(),
        }
    }

    /// The simulations of this search.
    pub fn simulations(&self) -> u32 {
        self.tree.root().visits() - self.inherited
    }

    pub fn report(&self) -> Report {
        let tree = self.tree;
        let to_ranked = |MoveStats { node, visits, win_rate, .. }| RankedMove {
            node,
            visits,
            prior: self.has_priors.then(|| node.prior()),
            value: (visits > 0).then(|| MoveValue {
                reward: win_rate,
                value: Value::WinRate(win_rate),
                estimate: WinEstimate::from_win_rate(win_rate),
            }),
        };
        let ranked: Vec<_> = ranking(tree, tree.root()).into_iter().map(to_ranked).collect();
        let best_child = |node| best_child(tree, node).map(|it| it.node);
        build(&ranked, self.simulations(), self.lists_unvisited, best_child)
    }
}
