//! Self-play games on graphs, with a TD(λ) target for each: the mover's expected result, from -1
//! for a loss to 1 for a win.

use std::num::NonZeroUsize;

use plyboard_core::{Board, Limits, Mebibytes, Rng, Size};
use plyboard_search::node_counter::Stopped;
use plyboard_search::td::{Sample, SelfPlayParams, Turn, lambda_returns};
use plyboard_search::transposition::TranspositionTable;

use super::negamax::{FULL_WINDOW, Window};
use super::worker::{Node, Shared, Worker};
use crate::Dots;
use crate::network::{LOG_ODDS, Network};
use crate::strategies::BOX;
use crate::theory::{Cut, Graph, Offer};

const MEMORY: Mebibytes = Mebibytes(4);
/// The most random safe edges that a game opens with.
const MAX_OPENING_MOVES: usize = 20;
/// The boards other than 5x5 that are played, and the share of the games that are on them.
const SMALLER_BOARDS: [Size; 4] =
    [Size::new(3, 4), Size::new(3, 5), Size::new(4, 4), Size::new(4, 5)];
const SMALLER_SHARE: f32 = 0.15;

/// A graph, and how many boxes its side to move is ahead.
#[derive(Clone, Copy, Debug)]
pub struct ScoredGraph {
    pub(crate) graph: Graph,
    pub(crate) lead: i32,
}

/// One thread's player of both sides.
pub struct SelfPlayer {
    network: Network,
    table: TranspositionTable,
}

impl SelfPlayer {
    pub(crate) fn new(network: Network) -> Self {
        Self { network, table: TranspositionTable::new(MEMORY) }
    }

    /// Plays a game, and returns its graphs from the first to the last.
    pub(crate) fn play(
        &mut self,
        params: SelfPlayParams,
        rng: &mut Rng,
    ) -> Vec<Sample<ScoredGraph>> {
        let smaller = rng.pick(&SMALLER_BOARDS).filter(|_| rng.unit() < SMALLER_SHARE);
        let Some(start) = Dots::new(smaller.unwrap_or(Dots::DEFAULT_SIZE)) else { return vec![] };
        self.table.clear();
        let shared = Shared::new(&self.table, start.size, NonZeroUsize::MIN, Limits::none())
            .with_network(Some(&self.network));
        let game = Worker::new(&shared).play_out(shared.node(start.decompose().1), params, rng);
        game.unwrap_or_default()
    }
}

impl Worker<'_> {
    fn play_out(
        &mut self,
        mut node: Node,
        params: SelfPlayParams,
        rng: &mut Rng,
    ) -> Result<Vec<Sample<ScoredGraph>>, Stopped> {
        // Solving this many branches costs about as much as a search.
        let max_solved_branches = 10 + 2 * params.depth;
        let opening = rng.below(MAX_OPENING_MOVES + 1);
        let mut turns = Vec::new();
        let mut lead = 0;
        for ply in 0.. {
            if node.graph.junctions == 0 {
                break;
            }
            let mut cuts = Vec::new();
            node.graph.safe_cuts(|cut| cuts.push(cut));
            if let Some(cut) = rng.pick(&cuts).filter(|_| ply < opening) {
                node = self.shared.child(&node, &cut.rest);
                continue;
            }
            node.graph.sacrifices(|cut| cuts.push(cut));
            if cuts.is_empty() {
                node.graph.loony_cuts(-node.graph.stake(), |cut| cuts.push(cut));
            }
            rng.shuffle(&mut cuts);

            let is_solved = node.graph.branches() <= max_solved_branches;
            let depth = if is_solved { 1 } else { params.depth as i32 };
            let (best, score) = self.best_of(&node, &cuts, lead, depth)?;
            let target = match is_solved {
                true => self.result(&node, lead)?,
                false => expected_result(score + BOX * lead),
            };
            let is_random = rng.unit() < params.epsilon;
            let Cut { offer, rest, .. } = cuts[if is_random { 0 } else { best }];
            let searched = Sample { position: ScoredGraph { graph: node.graph, lead }, target };
            node = self.shared.child(&node, &rest);
            let declined = self.double_deal(offer, &node, -lead)?;
            lead = declined.map_or(offer.taken() - lead, |declined| lead - declined);
            let lambda = if is_random || is_solved { 0.0 } else { params.lambda };
            turns.push(Turn { searched, lambda, moves_again: declined.is_some() });
        }
        Ok(lambda_returns(turns, self.result(&node, lead)?))
    }

    /// The index of the first of the best `cuts`, and its score.
    fn best_of(
        &mut self,
        node: &Node,
        cuts: &[Cut],
        lead: i32,
        depth: i32,
    ) -> Result<(usize, i32), Stopped> {
        let mut ranked = Vec::with_capacity(cuts.len());
        for (index, cut) in cuts.iter().enumerate() {
            ranked.push((index, self.search_cut(node, cut, lead, 1, FULL_WINDOW)?));
        }
        ranked.sort_by_key(|&(_, score)| -score);
        if depth == 1 {
            return Ok(ranked[0]);
        }
        let mut best = (0, FULL_WINDOW.alpha);
        for (index, _) in ranked {
            let window = Window { alpha: best.1, ..FULL_WINDOW };
            let score = self.search_cut(node, &cuts[index], lead, depth, window)?;
            if score > best.1 {
                best = (index, score);
            }
        }
        Ok(best)
    }

    /// The margin on an offer's coins of a taker that is `lead` ahead, if it prefers to decline.
    fn double_deal(
        &mut self,
        offer: Offer,
        rest: &Node,
        lead: i32,
    ) -> Result<Option<i32>, Stopped> {
        let Some(declined) = offer.declined() else { return Ok(None) };
        let taking = self.search_offer(Offer::plain(offer.coins), rest, lead, 0, FULL_WINDOW)?;
        Ok((self.search_offer(offer, rest, lead, 0, FULL_WINDOW)? > taking).then_some(declined))
    }

    /// The result of best play for a side to move that is `lead` ahead.
    fn result(&mut self, node: &Node, lead: i32) -> Result<f32, Stopped> {
        let mut ends_above = |margin: i32| {
            let target = margin + 1 - lead;
            Ok(self.prove_offer(Offer::plain(0), node, target)?.lower >= target)
        };
        Ok(f32::from(ends_above(0)?) + f32::from(ends_above(-1)?) - 1.0)
    }
}

/// The expected result for a score that includes the lead.
fn expected_result(score: i32) -> f32 {
    (score as f32 / (2 * LOG_ODDS) as f32).tanh()
}
