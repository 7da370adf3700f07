//! The report of KataGo's search.

use std::sync::atomic::Ordering::Relaxed;

use plyboard_core::{
    AnalysisOptions, Candidate, MoveSummary, NetworkReport, NodeSummary, RawEvaluation, Report,
    Value, WinEstimate,
};

use super::super::node::Node;
use super::super::report::{self, MoveValue, RankedMove};
use super::super::tree::NodeData;
use super::Shared;
use super::auxiliary::AuxiliarySums;
use super::lcb::{ranking, reported_lcbs};
use super::stats::{ChildStats, NodeValue};

/// The state of the search. With no visits at all, the likeliest move gets the root's raw value.
pub(super) fn report(
    shared: &Shared,
    raw: &RawEvaluation,
    analysis: Option<AnalysisOptions>,
) -> Report {
    let tree = shared.tree;
    let moves = tree.children(tree.root());
    let visited = ranking(shared);
    let unvisited = (0..moves.len()).filter(|&index| visited.iter().all(|it| it.index != index));
    let to_ranked = |index: usize, value: Option<NodeValue>| {
        let node = &moves[index];
        let prior = Some(node.prior());
        RankedMove { node, visits: node.visits(), prior, value: value.map(move_value) }
    };
    let mut ranked: Vec<_> = visited.iter().map(|it| to_ranked(it.index, Some(it.mean))).collect();
    ranked.extend(unvisited.map(|index| to_ranked(index, None)));
    if let Some(best) = ranked.first_mut() {
        best.visits = best.visits.max(1);
        best.value.get_or_insert_with(|| move_value(tree.data(0).get().raw));
    }
    let most_visited = |node: &Node| {
        tree.children(node).iter().rev().filter(|it| it.visits() > 0).max_by_key(|it| it.visits())
    };
    let simulations = shared.simulations.load(Relaxed);
    let report = report::build(&ranked, simulations, analysis.is_some(), most_visited);
    let Some(analysis) = analysis else { return report };
    let network = network_report(shared, raw, &visited, &report.candidates, analysis.ownership);
    let ownership = network.root.auxiliary.as_ref().map(|means| means.ownership.clone());
    Report { ownership, network: Some(Box::new(network)), ..report }
}

fn move_value(NodeValue { reward, lead, .. }: NodeValue) -> MoveValue {
    let mut estimate = WinEstimate::from_win_rate(reward);
    estimate.lead = Some(lead);
    MoveValue { reward, value: Value::WinRate(estimate.win_rate()), estimate }
}

/// The summaries of the root and of its `visited` moves, which are the first of the `candidates`.
fn network_report(
    shared: &Shared,
    raw: &RawEvaluation,
    visited: &[ChildStats],
    candidates: &[Candidate],
    wants_ownership: bool,
) -> NetworkReport {
    let tree = shared.tree;
    let root = tree.data(0).get();
    let first_move = tree.root().children().range().start;
    let summary = |visits, value: &NodeValue, sums: Option<&AuxiliarySums>| NodeSummary {
        visits,
        weight: value.weight,
        value: value.reported(),
        utility: shared.utility.exact(value),
        auxiliary: sums.map(AuxiliarySums::means),
    };
    let own_sums = wants_ownership.then(|| AuxiliarySums::of_root(raw, root.raw.weight));
    let mut root_sums = own_sums.clone();
    let mut moves = Vec::new();
    for (child, candidate) in visited.iter().zip(candidates) {
        let index = first_move + child.index;
        let sums = root_sums.as_mut().and_then(|root_sums| {
            let sums = AuxiliarySums::of_move(shared, index, raw.ownership.0.len())?;
            root_sums.merge(&sums, child.mean.weight);
            Some(sums)
        });
        let node = summary(candidate.visits, &child.mean, sums.as_ref().or(own_sums.as_ref()));
        let [win_rate_lcb, utility_lcb] = reported_lcbs(shared, child, &visited[0]);
        let below = candidate.pv.iter().scan(tree.node(index), |node, &mv| {
            *node = tree.children(node).iter().find(|child| child.mv() == mv)?;
            Some(node.visits().into())
        });
        let pv_visits = [candidate.visits].into_iter().chain(below).collect();
        moves.push((candidate.mv, MoveSummary { node, win_rate_lcb, utility_lcb, pv_visits }));
    }
    let visits = 1 + moves.iter().map(|(_, it)| it.node.visits).sum::<u64>();
    NetworkReport { root: summary(visits, &root.mean, root_sums.as_ref()), raw: raw.clone(), moves }
}
