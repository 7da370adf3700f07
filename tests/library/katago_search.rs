//! KataGo's search, on tic-tac-toe and with an evaluator whose outputs are known.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use plyboard_core::{Key, Limits, Move, Position, Report, Rng, Root, SearchContext};
use plyboard_search::mcts::MovePrior;
use plyboard_search::mcts::katago::{
    KataGoParams, KataGoSearch, LeafEvaluator, LeafOutput, NodeValue, RootEvaluation,
};
use plyboard_tictactoe::TicTacToe;

use crate::support::{after, legal_move, nodes, random_game};

/// An evaluator that scores finished games, and calls every other position a draw.
struct UniformEvaluator<'a> {
    root: TicTacToe,
    position: TicTacToe,
    batch: Vec<TicTacToe>,
    /// The evaluations so far, over all threads. At `max_evaluations`, the evaluator gives up.
    evaluations: &'a AtomicU64,
    max_evaluations: u64,
}

fn uniform_priors(position: &TicTacToe) -> impl Iterator<Item = MovePrior> {
    position.legal_moves().map(|mv| MovePrior { mv, prior: (position.empties() as f32).recip() })
}

impl LeafEvaluator for UniformEvaluator<'_> {
    fn go_to(&mut self, line: &[Move]) -> Key {
        self.position = line.iter().fold(self.root.clone(), |position, &mv| position.after(mv));
        self.position.key()
    }

    fn enqueue(&mut self, _: &mut Rng) {
        self.batch.push(self.position.clone());
    }

    fn evaluate(&mut self, outputs: &mut [LeafOutput], _: &dyn Fn() -> bool) -> Option<()> {
        let count = outputs.len() as u64;
        assert_eq!(self.batch.len(), outputs.len());
        for (position, output) in self.batch.drain(..).zip(outputs) {
            output.priors.extend(uniform_priors(&position));
            let margin = position.outcome().map_or(0.0, |it| it.margin(position.to_move()));
            output.value = NodeValue::from_margin(margin as f32, 1.0);
        }
        (self.evaluations.fetch_add(count, Relaxed) < self.max_evaluations).then_some(())
    }

    fn bias_key(&self) -> Option<Key> {
        None
    }
}

const PARAMS: KataGoParams = KataGoParams {
    cpuct: 1.0,
    score_utility_factor: 0.4,
    root_fpu_reduction: 0.1,
    wide_root_noise: 0.0,
    max_batch_size: NonZeroUsize::MIN,
};

struct Trial {
    search: KataGoSearch<TicTacToe>,
    threads: usize,
    batch_size: usize,
    penalised: Option<Move>,
    max_evaluations: u64,
    evaluations: AtomicU64,
}

impl Trial {
    fn new() -> Self {
        Self {
            search: KataGoSearch::new(32 << 20),
            threads: 1,
            batch_size: 1,
            penalised: None,
            max_evaluations: u64::MAX,
            evaluations: 0.into(),
        }
    }

    fn search(&mut self, root: &Root<TicTacToe>, limits: Limits) -> Report {
        let with_penalty = |rated: MovePrior| (rated, f32::from(self.penalised == Some(rated.mv)));
        let moves = uniform_priors(&root.position).map(with_penalty).collect();
        let value = NodeValue::from_margin(0.0, 1.0);
        let root_eval = RootEvaluation { value, moves, score_scale: 3.0, raw: Default::default() };
        let (rng, progress) = (&mut Rng::new(1), &mut |_: &Report| {});
        let threads = self.threads.try_into().expect("some threads");
        let search = SearchContext { threads, ..SearchContext::new(limits, rng, progress) };
        let evaluations = &self.evaluations;
        let max_evaluations = self.max_evaluations;
        let start = || root.position.clone();
        let evaluator = || UniformEvaluator {
            root: start(),
            position: start(),
            batch: Vec::new(),
            evaluations,
            max_evaluations,
        };
        let max_batch_size = self.batch_size.try_into().expect("some leaves");
        let params = KataGoParams { max_batch_size, ..PARAMS };
        self.search.search(root, &root_eval, params, search, &mut evaluator(), evaluator)
    }
}

fn visits(report: &Report) -> u64 {
    report.candidates.iter().map(|candidate| candidate.visits).sum()
}

/// The minimax value for the side that has just moved.
fn minimax(position: &TicTacToe) -> i32 {
    let best = position.legal_moves().map(|mv| minimax(&position.after(mv))).max();
    -best.unwrap_or_else(|| position.outcome().expect("an end").margin(position.to_move()) as i32)
}

#[test]
fn it_plays_perfectly_with_any_threads_and_batches_and_counts_each_simulation_once() {
    for (seed, threads) in (0..12).zip([1, 2, 5].into_iter().cycle()) {
        for position in random_game::<TicTacToe>("3", seed).skip(1) {
            let report = Trial { threads, batch_size: [1, 7][seed as usize % 2], ..Trial::new() }
                .search(&Root::new(position.clone()), nodes(8000));
            assert_eq!(minimax(&position.after(report.best)), -minimax(&position), "{position:?}");
            assert_eq!((report.nodes, visits(&report)), (8000, 7999));
        }
    }
}

#[test]
fn a_transposition_is_evaluated_once_and_the_tree_is_kept_for_the_next_move() {
    let (mut trial, mut root) = (Trial::new(), Root::new(after::<TicTacToe>("3", "A1 B2")));
    let first = trial.search(&root, nodes(5000));
    assert!(trial.evaluations.load(Relaxed) < 1000);
    root.advance(first.best);
    let second = trial.search(&root, nodes(10));
    assert_eq!(visits(&second), first.candidates[0].visits - 1 + 9);
}

/// The tree has room for a few thousand nodes, of the half million in the game.
#[test]
fn a_full_tree_is_pruned_and_keeps_what_it_has_found() {
    for (threads, batch_size) in [(1, 1), (3, 4)] {
        let mut trial = Trial { search: KataGoSearch::new(0), threads, batch_size, ..Trial::new() };
        let position: TicTacToe = after("3", "A1");
        let root = Root::new(position.clone());
        let reports = [10_000, 50_000].map(|count| trial.search(&root, nodes(count)));
        assert_eq!(reports.each_ref().map(visits), [9_999, 59_998]);
        assert_eq!(reports[1].best, legal_move(&position, "B2"));
        assert!(reports[1].candidates[0].pv.len() >= 5, "{:?}", reports[1].candidates[0]);
    }
}

#[test]
fn reused_visits_can_count_towards_the_limit() {
    let (mut trial, root) = (Trial::new(), Root::new(after::<TicTacToe>("3", "A1 B2")));
    let limits = |visits| Limits { visits: Some(visits), ..nodes(60) };
    assert_eq!(
        [50, 80, 20, 999].map(|limit| visits(&trial.search(&root, limits(limit)))),
        [49, 79, 79, 138]
    );
}

#[test]
fn a_root_penalty_turns_it_from_a_move_that_has_an_equal_but_not_from_one_that_is_needed() {
    for (moves, penalised, is_played) in [("B2", "A1", false), ("A1 B2 A2", "A3", true)] {
        let position: TicTacToe = after("3", moves);
        let penalised = Some(legal_move(&position, penalised));
        let report = Trial { penalised, ..Trial::new() }.search(&Root::new(position), nodes(5000));
        assert_eq!(Some(report.best) == penalised, is_played, "{moves}");
    }
}

#[test]
fn an_evaluation_that_is_given_up_ends_the_search_and_leaves_the_tree_sound() {
    let root = Root::new(after::<TicTacToe>("3", "B2"));
    let mut trial = Trial { max_evaluations: 5, ..Trial::new() };
    assert_eq!(visits(&trial.search(&root, Limits::none())), 5);
    trial.max_evaluations = u64::MAX;
    assert_eq!(
        trial.search(&root, nodes(100)).candidates,
        Trial::new().search(&root, nodes(105)).candidates
    );
}
