//! The root search: iterative deepening with MultiPV, and then a proof.

use std::cmp::Reverse;

use plyboard_core::{Bound, Goal, Position, Precision, Report};
use plyboard_search::node_counter::Stopped;

use super::negamax::{INFINITE, Window};
use super::nimstring::MAX_BRANCHES;
use super::root_move::RootMove;
use super::worker::Worker;
use crate::Dots;

/// Without a network, each iteration solves Nimstring in regions of this many more branches.
const NIMSTRING_BRANCHES_PER_ITERATION: u32 = 3;
/// Without a network, the search grows by a ply only once in this many iterations, since solving
/// larger Nimstring regions tells more than a ply does.
const ITERATIONS_PER_PLY: u32 = 2;
/// Under a depth limit of N, a graph is proven only if it has fewer than N - 1 times this many
/// branches.
const BRANCHES_PER_DEPTH: u32 = 2;
/// A proof takes about two to the power of this many visits for each branch of its graph.
const DOUBLINGS_PER_BRANCH: f64 = 0.7;
/// Estimates are wanted only if the proof is not finished, so it begins once they have had this
/// share of the visits that it is expected to take.
const SHARE_FOR_ESTIMATES: f64 = 1.0 / 32.0;
/// No iteration begins after this share of the soft time limit: time that is saved on a clock is
/// worth far more to a later proof than to an estimate now.
const MAX_SHARE_TO_START_ITERATION: f64 = 0.3;

/// What is wanted of a search.
#[derive(Clone, Copy)]
pub(super) struct RootTask<'a> {
    pub position: &'a Dots,
    pub goal: Goal,
    /// MultiPV: how many edges need a value, and not only a bound. At least one.
    pub multi_pv: usize,
}

/// One thread's search from the root. Every thread runs one, and the main thread's is reported.
pub(super) struct RootSearch<'a> {
    worker: Worker<'a>,
    task: RootTask<'a>,
    /// The root moves, of which there is at least one. The best so far is first.
    root_moves: Vec<RootMove>,
    /// The last depth that was finished. Depth 1 is the static estimate of [`RootMove::new`].
    depth: u8,
}

impl<'a> RootSearch<'a> {
    pub fn new(worker: Worker<'a>, task: RootTask<'a>, mut root_moves: Vec<RootMove>) -> Self {
        root_moves.sort_by_key(|it| Reverse(it.estimate + it.noise));
        Self { worker, task, root_moves, depth: 1 }
    }

    /// Searches until a limit, or until all that is wanted is known.
    pub fn run(mut self) -> Report {
        // Whatever was found before a stop is in the root moves.
        let _ = self.search();
        self.report()
    }

    fn search(&mut self) -> Result<(), Stopped> {
        let limits = self.worker.shared.threads.limits;
        let position = self.task.position;
        let max_depth = self.max_depth();
        let branches = position.decompose().1.branches();
        let may_prove = u32::from(max_depth) == position.empties()
            || branches + BRANCHES_PER_DEPTH < BRANCHES_PER_DEPTH * u32::from(max_depth);
        let visits_before_proof =
            SHARE_FOR_ESTIMATES * (DOUBLINGS_PER_BRANCH * f64::from(branches)).exp2();
        let can_save_time = limits.time.is_some_and(|time| time.soft < time.hard);
        loop {
            self.report_progress();
            let is_last = self.depth >= max_depth;
            if may_prove && (is_last || self.worker.visits() as f64 >= visits_before_proof) {
                return self.prove();
            } else if is_last || can_save_time && limits.has_spent(MAX_SHARE_TO_START_ITERATION) {
                return Ok(());
            }
            self.deepen()?;
        }
    }

    /// The limit on depth, or the edges that are left if those are fewer.
    fn max_depth(&self) -> u8 {
        let limit = self.worker.shared.threads.limits.depth.unwrap_or(u8::MAX);
        limit.min(self.task.position.empties() as u8)
    }

    /// One iteration of iterative deepening. Estimates from different depths cannot be compared, so
    /// none is kept unless all are.
    fn deepen(&mut self) -> Result<(), Stopped> {
        let RootTask { position, multi_pv, .. } = self.task;
        let iteration = u32::from(self.depth) - 1;
        let plies = if self.worker.shared.network.is_some() {
            iteration
        } else {
            self.worker.max_nimstring_branches =
                (NIMSTRING_BRANCHES_PER_ITERATION * iteration).min(MAX_BRANCHES) as u8;
            iteration.div_ceil(ITERATIONS_PER_PLY)
        };
        let lead = position.lead(position.to_move());
        let on_offer = position.decompose().0.taken();
        let mut ranked: Vec<RootMove> = Vec::with_capacity(self.root_moves.len());
        for root_move in &mut self.root_moves {
            let to_beat = ranked.get(multi_pv - 1).map_or(-INFINITE, |it| it.estimate + it.noise);
            let window = Window { alpha: to_beat - root_move.noise, beta: INFINITE };
            // To take an offer and to decline it lead to one graph, which must have one depth.
            let given = root_move.effect.completed + root_move.effect.offer.taken() - on_offer;
            let depth = plies as i32 - given;
            let search =
                |worker: &mut Worker| worker.search_edge(&root_move.effect, lead, depth, window);
            let estimate = self.worker.on_edge(root_move.edge, &mut root_move.nodes, search)?;
            let index =
                ranked.partition_point(|it| it.estimate + it.noise >= estimate + root_move.noise);
            let bound = window.bound(estimate);
            let pv = Vec::new();
            ranked.insert(index, RootMove { estimate, bound, pv, ..*root_move });
        }
        self.root_moves = ranked;
        self.depth += 1;
        for root_move in
            self.root_moves.iter_mut().take(multi_pv).filter(|it| it.bound == Bound::Exact)
        {
            if self.worker.reporter.is_some() && root_move.effect.offer.coins == 0 {
                let shared = self.worker.shared;
                root_move.pv = shared.table_pv(shared.node(root_move.effect.rest), -lead);
            }
        }
        Ok(())
    }

    /// Finds the margins of the best edges, one after another. Whether the game is won comes first.
    fn prove(&mut self) -> Result<(), Stopped> {
        let RootTask { position, goal, multi_pv } = self.task;
        let even = -position.lead(position.to_move());
        let mut target = even + 1;
        // When pondering, the opponent may draw any edge.
        let multi_pv = if goal == Goal::Ponder { usize::MAX } else { multi_pv };
        for rank in 0..multi_pv.min(self.root_moves.len()) {
            target = loop {
                match self.worker.mtd_step(&mut self.root_moves[rank..], target)? {
                    Some(margin) => break margin,
                    None if rank == 0 => self.report_progress(),
                    None => {}
                }
            };
            self.depth = self.max_depth();
            if rank == 0
                && goal == Goal::Move
                && target <= even
                && self.root_moves[0].effect.completed == 0
            {
                self.worker.set_trap(&mut self.root_moves, target, even)?;
            }
            if self.worker.reporter.is_some() {
                let root_move = &mut self.root_moves[rank];
                root_move.pv = self.worker.shared.proven_pv(position, root_move.edge, target);
            }
            self.report_progress();
            // Lines that the table gives cost no nodes, so nothing else would notice a stop.
            if self.worker.shared.threads.limits.must_stop() {
                return Err(Stopped);
            }
        }
        Ok(())
    }

    fn report_progress(&mut self) {
        if let Some(mut reporter) = self.worker.reporter.take() {
            reporter.send(self.report(), self.worker.nodes());
            self.worker.reporter = Some(reporter);
        }
    }

    fn report(&mut self) -> Report {
        let position = self.task.position;
        let lead = position.lead(position.to_move());
        let mut ranked: Vec<_> = self.root_moves.iter().collect();
        ranked.sort_by_key(|it| Reverse(it.sort_key(lead)));
        let is_best = |margin| ranked.iter().all(|it| it.proven.upper <= margin);
        let is_solved = ranked[0].proven.known_score(Precision::Exact).is_some_and(is_best);
        self.worker.publish();
        Report {
            best: ranked[0].edge,
            candidates: ranked.iter().map(|it| it.candidate(position, is_solved)).collect(),
            nodes: self.worker.shared.nodes(),
            depth: self.depth,
            ownership: None,
            network: None,
        }
    }
}
