//! The static evaluation of a graph, at the leaves of the depth-limited search.
//!
//! That is the network's, on a board that it fits. On larger ones, one greedy playout shows what
//! control of the long runs will be worth. Nimstring says who will have control, and in a graph
//! that is too large for that the playout's own margin gives a faint hint.
//!
//! The shares below are simple curves near least-squares fits to the exact values of positions from
//! random games on 5x5 and 7x7.

use plyboard_search::node_counter::Stopped;

use super::nimstring::max_region_branches;
use super::worker::{Node, Worker};
use crate::strategies::BOX;
use crate::theory::{Cut, Graph};

/// With more safe strings than this, one playout says nothing of who will have control.
const MAX_SAFE_FOR_PLAYOUT: i32 = 8;

/// The share of the value of control that the winner at Nimstring gets. It has to pay for control
/// with sacrifices, and the more `safe` strings there are, the more the loser can do to keep the
/// runs short.
fn share_of_control(value: i32, safe: i32) -> i32 {
    value * 8 / (11 + safe)
}

/// The share of a playout's margin that is to be believed, in a graph with `safe` safe strings.
fn share_of_playout(margin: i32, safe: i32) -> i32 {
    margin / (3 + safe)
}

/// How a game goes if each side draws the first safe edge, and failing that gives the least.
struct GreedyPlayout {
    /// The final margin on the graph's coins, for the side to move.
    margin: i32,
    /// The margin on the long runs, for the side that does not open the first.
    value_of_control: i32,
}

impl GreedyPlayout {
    fn run(graph: &Graph) -> Self {
        let mut graph = *graph;
        let mut side = 1;
        let mut given = 0;
        while let Some(cut) = cheapest_quiet_cut(&graph) {
            given += side * cut.offer.taken();
            (graph, side) = (cut.rest, -side);
        }
        let opening = value_of_opening(&graph);
        Self { margin: side * opening - given, value_of_control: -opening }
    }
}

/// A safe cut, or else the smallest sacrifice. `None` if every cut is loony.
fn cheapest_quiet_cut(graph: &Graph) -> Option<Cut> {
    graph.safe_strings().moves().next().map(|edge| graph.safe_cut(edge)).or_else(|| {
        let mut cheapest = None;
        graph.sacrifices(|cut| keep_cheaper(&mut cheapest, cut));
        cheapest
    })
}

/// The value of a graph in which every cut is loony, if the runs are opened cheapest first.
fn value_of_opening(graph: &Graph) -> i32 {
    graph.closed_form_value().unwrap_or_else(|| {
        let mut cheapest = None;
        graph.loony_cuts(-graph.stake(), |cut| keep_cheaper(&mut cheapest, cut));
        cheapest.map_or(0, |cut| -cut.offer.value(value_of_opening(&cut.rest)))
    })
}

fn keep_cheaper(cheapest: &mut Option<Cut>, cut: Cut) {
    let price = |cut: &Cut| cut.offer.declined().unwrap_or(cut.offer.taken());
    if cheapest.is_none_or(|other| price(&cut) < price(&other)) {
        *cheapest = Some(cut);
    }
}

impl Worker<'_> {
    /// The static evaluation of a node for a side to move that is `lead` boxes ahead, where a box
    /// is worth [`BOX`]. The lead is not part of it.
    pub fn evaluate(&mut self, node: &Node, lead: i32) -> Result<i32, Stopped> {
        if let Some(network) = self.shared.network {
            return Ok(network.evaluate(&node.graph, lead) - BOX * lead);
        }
        let safe = node.graph.safe_strings().count() as i32;
        Ok(if max_region_branches(&node.graph) <= self.max_nimstring_branches.into() {
            let side = if self.has_control(node)? { 1 } else { -1 };
            side * share_of_control(BOX * GreedyPlayout::run(&node.graph).value_of_control, safe)
        } else if safe <= MAX_SAFE_FOR_PLAYOUT {
            share_of_playout(BOX * GreedyPlayout::run(&node.graph).margin, safe)
        } else {
            0
        })
    }
}
