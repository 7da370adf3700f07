//! Iterative deepening: the root move list, MultiPV, and when to stop.

use std::cmp::Reverse;

use plyboard_core::{Bound, Candidate, Move, Report, Rng, Root, Value, WinEstimate};

use super::score::{Score, Window};
use super::worker::Worker;
use super::{Evaluation, Heuristic};
use crate::bounds::SearchScore;
use crate::node_counter::Stopped;

/// No iteration starts after this fraction of the soft time limit. An iteration takes about as long
/// as all before it, so the search then spends about the soft limit on average.
pub const LAST_ITERATION_START: f64 = 0.55;

/// How many root moves a search must value, and how freely it may choose among them.
#[derive(Clone, Copy)]
pub(super) struct MultiPv {
    /// How many moves are searched with a full window, and so get an exact score.
    pub exact_moves: usize,
    /// How many of the best moves must be solved for the search to end early.
    pub to_solve: usize,
    /// The evaluation that may be given up to vary the play.
    pub variety: u8,
}

/// A root move, with the result of its latest search.
struct RootMove {
    mv: Move,
    /// A random bonus that varies the play. It is added only when moves are ranked.
    bonus: i32,
    score: Score,
    bound: Bound,
    /// The depth that `score` is from.
    depth: u8,
    nodes: u64,
}

impl RootMove {
    fn rank(&self) -> Score {
        self.score.plus(self.bonus)
    }
}

/// One thread's search of the root, to one depth after another.
pub(super) struct IterativeDeepening<'a, P, E> {
    worker: Worker<'a, E>,
    position: &'a P,
    /// Never empty. The moves searched in the current iteration come first, best first.
    moves: Vec<RootMove>,
    multi_pv: MultiPv,
    /// The last depth that was finished.
    depth: u8,
    /// The best evaluations of the last two iterations, newest first. `None` for a win or a loss.
    recent: [Option<i32>; 2],
}

impl<'a, P: Heuristic, E: Evaluation<P>> IterativeDeepening<'a, P, E> {
    pub fn new(worker: Worker<'a, E>, root: &'a Root<P>, multi_pv: MultiPv, rng: &mut Rng) -> Self {
        let unsearched = |&mv| RootMove {
            mv,
            bonus: rng.below((usize::from(multi_pv.variety) + 1) * Score::UNIT as usize) as i32,
            score: Score(0),
            bound: Bound::Exact,
            depth: 0,
            nodes: 0,
        };
        let mut moves: Vec<_> = root.moves.iter().map(unsearched).collect();
        rng.shuffle(&mut moves);
        Self { worker, position: &root.position, moves, multi_pv, depth: 0, recent: [None; 2] }
    }

    /// Deepens until a limit or the end of the game, reporting after each iteration.
    pub fn run_main(mut self, progress: &mut dyn FnMut(&Report)) -> Report {
        while self.search_root(self.depth + 1).is_ok() {
            let report = self.report();
            progress(&report);
            if self.is_finished() || self.should_save_time() {
                return report;
            }
        }
        // A move that the last iteration did not reach is better than one that it has refuted.
        self.moves.sort_by_key(|searched| searched.score.is_hopeless());
        self.report()
    }

    /// Runs a Lazy SMP helper, which only fills the transposition table. Its own random bonuses and
    /// root order send it down other lines than the main thread's.
    pub fn run_helper(mut self) {
        while !self.is_finished() && self.search_root(self.depth + 1).is_ok() {}
        self.worker.publish_nodes();
    }

    /// Whether to stop and keep the rest of the time for later moves. If the soft and hard limits
    /// are equal, the time cannot be kept, so it is used.
    fn should_save_time(&self) -> bool {
        let limits = self.worker.limits();
        limits.time.is_some_and(|time| time.soft < time.hard)
            && limits.has_spent(LAST_ITERATION_START)
    }

    /// Whether the depth limit is reached, or the game ends by force within the depth searched and
    /// no longer line could change the margin.
    fn is_finished(&self) -> bool {
        let is_max_margin = |margin: i32| margin.abs() >= self.position.max_early_margin();
        let is_solved = |searched: &RootMove| {
            let is_final = searched.score.margin().is_some_and(is_max_margin);
            let final_empties = searched.score.final_empties().filter(|_| is_final).unwrap_or(0);
            u32::from(self.depth) + final_empties >= self.position.empties()
        };
        self.moves.iter().take(self.multi_pv.to_solve).all(is_solved)
            || self.worker.limits().depth.is_some_and(|limit| self.depth >= limit)
    }

    /// One iteration. The MultiPV moves get a full window, and the rest a null window first.
    fn search_root(&mut self, depth: u8) -> Result<(), Stopped> {
        let exact_moves = self.multi_pv.exact_moves;
        for index in 0..self.moves.len() {
            let RootMove { mv, bonus, .. } = self.moves[index];
            let try_null_window = index >= exact_moves;
            let to_beat =
                if try_null_window { self.moves[exact_moves - 1].rank() } else { -Score::INFINITE };
            let window = Window { alpha: to_beat.plus(-bonus), beta: Score::INFINITE };

            let nodes_before = self.worker.nodes();
            let result = self.worker.search_move(self.position, mv, depth, window, try_null_window);
            let searched = &mut self.moves[index];
            searched.nodes += self.worker.nodes() - nodes_before;
            searched.score = result?;
            (searched.bound, searched.depth) = (window.bound(searched.score), depth);
            // The sort is stable, so a move that only ties stays behind.
            self.moves[..=index].sort_by_key(|searched| Reverse(searched.rank()));
        }
        let best = self.moves[0].score;
        self.recent = [best.final_empties().is_none().then(|| best.evaluation()), self.recent[0]];
        self.depth = depth;
        Ok(())
    }

    /// A move's evaluation without the odd-even effect: each depth flatters the side that moves
    /// last.
    fn smoothed_evaluation(&self, searched: &RootMove) -> i32 {
        let [Some(last), Some(before)] = self.recent else { return searched.score.evaluation() };
        let swing = (last - before) / 2;
        searched.score.evaluation() - if searched.depth == self.depth { swing } else { -swing }
    }

    fn report(&mut self) -> Report {
        let candidate = |searched: &RootMove| {
            let solved = u32::from(searched.depth) >= self.position.empties();
            let value =
                searched.score.value(searched.bound, solved, self.position.max_early_margin());
            let estimate = match value {
                Value::Margin(margin, _) => WinEstimate::proven(margin as f32),
                _ => self
                    .worker
                    .evaluation()
                    .win_estimate(self.position, self.smoothed_evaluation(searched)),
            };
            Candidate {
                mv: searched.mv,
                visits: searched.nodes,
                value,
                estimate,
                prior: None,
                pv: self.worker.pv_from_table(self.position.after(searched.mv)),
            }
        };
        Report {
            best: self.moves[0].mv,
            candidates: self.moves.iter().map(candidate).collect(),
            nodes: self.worker.publish_nodes(),
            depth: self.depth,
            ownership: None,
            network: None,
        }
    }
}
