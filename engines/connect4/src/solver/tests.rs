//! The solver against plain minimax, at every size.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use fearless_simd::Level;
use plyboard_core::{Board, Key, Mebibytes, Rng, Size, set_bits};
use plyboard_search::bounds::SearchScore;
use plyboard_search::threads::SearchThreads;

use super::search::Shared;
use super::*;

/// Plain memoised minimax, which tries every move and knows nothing but the rules.
#[derive(Default)]
pub(crate) struct Minimax(HashMap<Key, Score>);

impl Minimax {
    pub fn score(&mut self, position: &Connect4) -> Score {
        if let Some(outcome) = position.outcome() {
            return Score(outcome.winner().map_or(0, |_| -1 - position.empties() as i32 / 2));
        } else if let Some(&score) = self.0.get(&position.key()) {
            return score;
        }
        let score =
            position.legal_moves().map(|mv| -self.score(&position.after(mv))).max().unwrap();
        self.0.insert(position.key(), score);
        score
    }
}

/// Positions of every size with `empties` empty cells or one more, from games without blunders.
pub(crate) fn endgames(empties: u32) -> impl Iterator<Item = Connect4> {
    let sizes = Size::square(10).vertices().map(|corner| Size::new(corner.column, corner.row));
    let starts: Vec<_> =
        sizes.chain([Connect4::DEFAULT_SIZE; 8]).filter_map(Connect4::start).collect();
    let mut rng = Rng::new(empties.into());
    starts.into_iter().cycle().filter_map(move |mut position| {
        let wanted = empties + rng.below(2) as u32;
        while position.empties() > wanted {
            let moves: Vec<_> = set_bits(Node::from_position(&position).non_losing_moves).collect();
            position.play(plyboard_core::Move::new(rng.pick(&moves)?));
            position.outcome().is_none().then_some(())?;
        }
        Some(position)
    })
}

fn solver(threads: usize) -> ExactSolver {
    let threads = NonZeroUsize::new(threads).unwrap();
    ExactSolver::new(SolverConfig {
        memory: Mebibytes(4),
        threads,
        uses_book: false,
        has_related_positions: false,
    })
}

#[test]
fn static_bounds_hold_and_zugzwang_proves_draws_and_wins_for_either_side() {
    let mut claims = HashMap::<_, u32>::new();
    for position in endgames(12).take(3000) {
        let node = Node::from_position(&position);
        let score = Minimax::default().score(&position);
        let Bounds { lower, upper } = node.static_bounds(position.layout);
        assert!(lower <= score && score <= upper, "{position:?}");
        if lower < upper && upper <= Score::DRAW {
            *claims.entry((position.empties() % 2, upper.0.max(-2))).or_default() += 1;
        }
    }
    for kind in [(0, 0), (0, -1), (0, -2), (1, -1), (1, -2)] {
        assert!(claims.get(&kind).is_some_and(|&count| count >= 5), "{claims:?}");
    }
}

#[test]
fn scores_and_best_moves_are_those_of_minimax() {
    let mut solver = solver(1);
    let positions = [1, 3, 8, 15].into_iter().flat_map(|empties| endgames(empties).take(150));
    for position in positions {
        let mut minimax = Minimax::default();
        for precision in [Precision::Sign, Precision::Exact] {
            let found = solver.solve(&position, precision, Limits::none()).unwrap();
            let truth = minimax.score(&position).rounded(precision);
            let reached = -minimax.score(&position.after(found.best)).rounded(precision);
            assert_eq!([Score(found.score), reached], [truth; 2], "{position:?}");
        }
    }
}

/// As John Tromp has published them: only on 6x4 does the second player win, with the last disc.
#[test]
fn small_boards_have_their_known_values() {
    for (size, score) in [("4x4", 0), ("5x4", 0), ("4x6", 0), ("5x5", 0), ("6x4", -1), ("7x4", 0)] {
        let start = Connect4::start(size.parse().unwrap()).unwrap();
        let found = solver(1).solve(&start, Precision::Exact, Limits::none());
        assert_eq!(found.map(|it| it.score), Some(score), "{size}");
    }
}

#[test]
fn threads_find_what_one_does() {
    let (mut alone, mut together) = (solver(1), solver(3));
    for position in endgames(29).take(40) {
        let score = |it: &mut ExactSolver| {
            it.solve(&position, Precision::Exact, Limits::none()).unwrap().score
        };
        assert_eq!(score(&mut together), score(&mut alone), "{position:?}");
    }
}

#[test]
fn the_portable_path_searches_the_same_tree() {
    for position in endgames(22).take(40) {
        let node = Node::from_position(&position);
        let target = Score(1);
        if node.static_bounds(position.layout).cutoff(target).is_none() {
            let [best, portable] = [Level::new(), Level::baseline()].map(|level| {
                let mut table = TranspositionTable::new(Mebibytes(2));
                let threads = &SearchThreads::new(Limits::none());
                table.set_layout(position.layout);
                let shared = Shared { level, table: &table, book: None, threads, busy: None };
                let (found, nodes) = search::null_window_search(shared, &node, target);
                (found.unwrap(), nodes)
            });
            assert_eq!(best, portable);
        }
    }
}

#[test]
fn a_limit_on_nodes_gives_no_answer_and_spoils_no_later_one() {
    let mut solver = solver(1);
    let start = Connect4::start(Size::new(6, 4)).unwrap();
    let mut solve =
        |nodes| solver.solve(&start, Precision::Exact, Limits { nodes, ..Limits::none() });
    assert_eq!([solve(Some(1)), solve(Some(500))], [None; 2]);
    assert_eq!(solve(None).map(|it| it.score), Some(-1));
}
