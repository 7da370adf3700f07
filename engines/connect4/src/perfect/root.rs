//! The root search of `perfect`, which interleaves the heuristic search with the solver.
//!
//! The two take turns, each twice as long as its last, until the position is weakly solved: win,
//! draw or loss is proven. Whatever time is left then goes to the exact score, to other moves that
//! have it, and to the traps that they set.

use plyboard_core::{
    AnalysisOptions, Goal, Limits, Move, Position, Precision, Report, Root, SearchContext, Strategy,
};
use plyboard_search::node_counter::Stopped;

use super::report::{self, HeuristicEstimates};
use super::traps;
use crate::Connect4;
use crate::solver::{Prover, RootMoves, Score};

/// The node budget of the first turn.
const FIRST_TURN_NODES: u64 = 1 << 13;
/// In each turn, the search that is less likely to pay off gets the budget divided by this, and the
/// other gets all of it.
const MINOR_TURN_DIVISOR: u64 = 8;
/// The solver stops at this share of the limits, so that a move it has refuted can be replaced.
const PROOF_SHARE: f64 = 0.9;
/// The share of the soft time limit at which breaking ties stops, once the result is proven.
const TIE_BREAK_SHARE: f64 = 0.8;

/// The strategy's options.
#[derive(Clone, Copy)]
pub(super) struct RootOptions {
    /// MultiPV: how many of the best moves need a value.
    pub multi_pv: usize,
    /// Whether to choose at random among equal moves.
    pub randomize: bool,
}

/// The state of one search from the root.
pub(super) struct RootSearch<'a, 's> {
    root: &'a Root<Connect4>,
    prover: Prover<'a>,
    heuristic: &'a mut dyn Strategy<Connect4>,
    search: SearchContext<'s>,
    options: RootOptions,
    root_moves: RootMoves,
    estimates: HeuristicEstimates,
}

impl<'a, 's> RootSearch<'a, 's> {
    pub fn new(
        root: &'a Root<Connect4>,
        prover: Prover<'a>,
        heuristic: &'a mut dyn Strategy<Connect4>,
        search: SearchContext<'s>,
        options: RootOptions,
    ) -> Self {
        let root_moves = RootMoves::new(&root.position, root.moves.iter().copied(), &prover);
        let multi_pv = match search.goal {
            Goal::Ponder => root.moves.len(),
            _ => search.analysis.map_or(1, |analysis| analysis.multi_pv).max(options.multi_pv),
        };
        let options =
            RootOptions { multi_pv: multi_pv.clamp(1, root.moves.len().max(1)), ..options };
        Self {
            root,
            prover,
            heuristic,
            search,
            options,
            root_moves,
            estimates: HeuristicEstimates::default(),
        }
    }

    pub fn run(mut self) -> Report {
        let mut chosen = None;
        if self.search.goal == Goal::Move {
            chosen = self.book_move();
            if chosen.is_none() && self.solve_weakly(1).is_ok() {
                chosen = self.break_ties();
            }
        } else if self.solve_weakly(self.options.multi_pv).is_ok() {
            _ = self.solve_top_moves(self.options.multi_pv, Precision::Exact);
        }
        self.report(chosen)
    }

    fn report(&self, chosen: Option<Move>) -> Report {
        report::build_report(
            &self.root.position,
            &self.root_moves,
            &self.estimates,
            &self.prover,
            chosen,
        )
    }

    fn report_progress(&mut self) {
        let report = self.report(None);
        (self.search.progress)(&report);
    }

    fn book_move(&mut self) -> Option<Move> {
        let cells = self.prover.book()?.get(self.root.position.code())?.cells;
        let moves = self.root_moves.moves.iter().map(|root_move| root_move.mv);
        self.pick_among(moves.filter(|mv| cells >> mv.index() & 1 != 0).collect())
    }

    fn pick_among(&mut self, moves: Vec<Move>) -> Option<Move> {
        if self.options.randomize { self.search.rng.pick(&moves) } else { moves.first().copied() }
    }

    /// Proves win, draw or loss for the best `multi_pv` moves, by turns with the heuristic search.
    fn solve_weakly(&mut self, multi_pv: usize) -> Result<(), Stopped> {
        let limits = self.search.limits;
        let min_proof_nodes = self.min_proof_nodes();
        self.prover.limits.time = limits.time.map(|it| it.capped(it.hard.mul_f64(PROOF_SHARE)));
        let mut turn = FIRST_TURN_NODES;
        let outcome = loop {
            let (heuristic_nodes, solver_nodes) = match turn >= min_proof_nodes {
                true => (turn / MINOR_TURN_DIVISOR, turn),
                false => (turn, turn / MINOR_TURN_DIVISOR),
            };
            self.run_heuristic_search(heuristic_nodes);
            self.grant_solver_nodes(
                solver_nodes.min((self.nodes_left() as f64 * PROOF_SHARE) as u64),
            );
            if self.solve_top_moves(multi_pv, Precision::Sign).is_ok() {
                break Ok(());
            }
            // Under a clock, a proof that is not in sight does not deserve more than its share.
            let is_late = turn < min_proof_nodes && limits.has_spent(1.0);
            let is_deep_enough = limits.depth.is_some_and(|depth| self.estimates.depth >= depth);
            if is_late || is_deep_enough || limits.must_stop() || self.nodes_left() == 0 {
                break Err(Stopped);
            }
            turn = turn.saturating_mul(2);
        };
        // Depth means nothing to the solver, so it is held to what the heuristic search took.
        self.grant_solver_nodes(if limits.depth.is_some() { turn } else { u64::MAX });
        outcome
    }

    /// The fewest nodes that a proof is likely to take. A typical one takes some twenty times as
    /// many, and each empty cell multiplies that by about 1.7.
    fn min_proof_nodes(&self) -> u64 {
        1 << (3 * self.root.position.empties() / 4).saturating_sub(10)
    }

    fn nodes_left(&self) -> u64 {
        let spent = self.prover.nodes + self.estimates.nodes;
        self.search.limits.nodes.unwrap_or(u64::MAX).saturating_sub(spent)
    }

    /// Lets the solver search `nodes` more nodes, or as many as the node limit leaves.
    fn grant_solver_nodes(&mut self, nodes: u64) {
        let more = nodes.min(self.nodes_left());
        self.prover.limits.nodes = Some(self.prover.nodes.saturating_add(more));
    }

    /// Runs the heuristic search on the unproven moves, and has the solver try its best move first.
    fn run_heuristic_search(&mut self, nodes: u64) {
        let open = || self.root_moves.moves.iter().filter(|root_move| root_move.is_unproven());
        let root =
            Root { moves: open().map(|root_move| root_move.mv).collect(), ..self.root.clone() };
        if root.moves.is_empty() {
            return;
        }
        // A move that is proven not to win may lead the heuristic ranking but not the final one, so
        // one more move needs a value for each of those.
        let cannot_win = open().filter(|root_move| root_move.bounds.upper <= Score::DRAW).count();
        let SearchContext { limits, goal, analysis, threads, .. } = self.search;
        let multi_pv = analysis.map_or(1, |analysis| analysis.multi_pv) + cannot_win;
        let analysis = Some(AnalysisOptions {
            multi_pv,
            ..analysis.unwrap_or(AnalysisOptions::with_multi_pv(1))
        });
        let limits = Limits { nodes: Some(nodes.min(self.nodes_left())), ..limits };
        let progress = &mut |_: &Report| {};
        let search = SearchContext::new(limits, self.search.rng, progress);
        let report =
            self.heuristic.choose(&root, SearchContext { goal, analysis, threads, ..search });
        self.root_moves.try_first(report.best);
        self.estimates.update(report, &root.moves);
        self.report_progress();
    }

    /// Puts the best `multi_pv` moves first, in order, and proves their scores.
    fn solve_top_moves(&mut self, multi_pv: usize, precision: Precision) -> Result<(), Stopped> {
        for first in 0..multi_pv {
            let before = self.prover.nodes;
            self.root_moves.solve_best(
                first..self.root_moves.moves.len(),
                precision,
                &mut self.prover,
            )?;
            if self.prover.nodes > before {
                self.report_progress();
            }
        }
        Ok(())
    }

    /// Chooses among the moves with the best exact score, if there is time to find that.
    fn break_ties(&mut self) -> Option<Move> {
        self.prover.limits.time =
            self.search.limits.time.map(|time| time.capped(time.soft.mul_f64(TIE_BREAK_SHARE)));
        self.solve_top_moves(self.options.multi_pv, Precision::Sign).ok()?;
        self.solve_top_moves(self.options.multi_pv, Precision::Exact).ok()?;
        let score = self.root_moves.moves.first()?.bounds.lower;
        let mut equals = Vec::new();
        if self.options.randomize || score <= Score::DRAW {
            for root_move in &mut self.root_moves.moves {
                // Running out of time on one move must not hide later ones that are already known.
                if root_move.reaches(score, &mut self.prover).unwrap_or(false) {
                    equals.push(root_move.mv);
                }
            }
        }
        if score <= Score::DRAW && equals.len() > 1 {
            traps::keep_trickiest(&mut equals, &self.root.position, score, &mut self.prover);
        }
        self.pick_among(equals)
    }
}
