//! KataGo's search, on tic-tac-toe and with an evaluator whose outputs are known.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use plyboard_core::{Key, Limits, Move, Position, Report, Rng, Root, SearchContext};
use plyboard_search::mcts::MovePrior;
use plyboard_search::mcts::katago::{
    AuxiliaryOutputs, KataGoParams, KataGoSearch, LeafEvaluator, NodeValue, RootEvaluation,
};
use plyboard_tictactoe::TicTacToe;

use crate::support::{after, legal_move, nodes, random_game};

/// An evaluator that scores finished games, and calls every other position a draw.
struct UniformEvaluator<'a> {
    root: TicTacToe,
    position: TicTacToe,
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

    fn evaluate(
        &mut self,
        priors: &mut Vec<MovePrior>,
        _: &mut AuxiliaryOutputs,
        _: &mut Rng,
        _: &dyn Fn() -> bool,
    ) -> Option<NodeValue> {
        priors.extend(uniform_priors(&self.position));
        let margin = self.position.outcome().map_or(0.0, |it| it.margin(self.position.to_move()));
        (self.evaluations.fetch_add(1, Relaxed) < self.max_evaluations)
            .then(|| NodeValue::from_margin(margin as f32, 1.0))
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
};

struct Trial {
    search: KataGoSearch<TicTacToe>,
    threads: usize,
    penalised: Option<Move>,
    max_evaluations: u64,
    evaluations: AtomicU64,
}

impl Trial {
    fn new() -> Self {
        Self {
            search: KataGoSearch::new(32 << 20),
            threads: 1,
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
        let evaluator =
            || UniformEvaluator { root: start(), position: start(), evaluations, max_evaluations };
        self.search.search(root, &root_eval, PARAMS, search, &mut evaluator(), evaluator)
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
fn it_plays_perfectly_on_any_number_of_threads_and_counts_each_simulation_once() {
    for (seed, threads) in (0..12).zip([1, 2, 5].into_iter().cycle()) {
        for position in random_game::<TicTacToe>("3", seed).skip(1) {
            let report =
                Trial { threads, ..Trial::new() }.search(&Root::new(position.clone()), nodes(8000));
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
