//! The searches against plain minimax.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use plyboard_core::{Limits, Mebibytes, Position, Precision, Solver, SolverConfig};
use plyboard_search::transposition::TranspositionTable;

use super::ChainSolver;
use super::negamax::{FULL_WINDOW, Window};
use super::nimstring::{MAX_BRANCHES, max_region_branches};
use super::worker::{Shared, Worker};
use crate::Dots;
use crate::strategies::BOX;
use crate::theory::EdgeEffect;
use crate::theory::tests::{Minimax, sample};

fn with_worker<T>(
    table: &TranspositionTable,
    position: &Dots,
    work: impl FnOnce(&mut Worker) -> T,
) -> T {
    work(&mut Worker::new(&Shared::new(table, position.size, NonZeroUsize::MIN, Limits::none())))
}

#[test]
fn the_solver_equals_minimax_on_one_board_after_another() {
    let mut solvers = [(0, 1), (1, 1), (1, 3)].map(|(memory, threads)| {
        let threads = NonZeroUsize::new(threads).unwrap();
        ChainSolver::new(SolverConfig {
            memory: Mebibytes(memory),
            threads,
            uses_book: false,
            has_related_positions: false,
        })
    });
    for seed in 0..200 {
        let position = sample(seed, 1 + seed as u32 % 16);
        let mut minimax = Minimax::default();
        let value = minimax.value(&position);
        for solver in &mut solvers {
            let sign = solver.solve(&position, Precision::Sign, Limits::none()).unwrap();
            let reached = minimax.after(&position, sign.best);
            assert_eq!([sign.score, reached.signum()], [value.signum(); 2], "{position:?}");
            let exact = solver.solve(&position, Precision::Exact, Limits::none()).unwrap();
            let reached = minimax.after(&position, exact.best);
            assert_eq!([exact.score, reached], [value; 2], "{position:?}");
        }
    }
}

#[test]
fn every_edge_is_bounded_rightly_by_a_proof_and_by_a_search_to_the_end() {
    let table = TranspositionTable::new(Mebibytes(1));
    for seed in 200..300 {
        let position = sample(seed, 14);
        let mut minimax = Minimax::default();
        with_worker(&table, &position, |worker| {
            for (edge, target) in position.legal_moves().zip((-3..=3).cycle()) {
                let effect = EdgeEffect::new(&position, edge);
                let value = minimax.after(&position, edge);
                let bounds = worker.prove_edge(&effect, target).ok().unwrap();
                assert!(bounds.decides(target) && (bounds.lower..=bounds.upper).contains(&value));

                let narrow = Window { alpha: BOX * target, beta: BOX * target + 1 };
                for window in [narrow, FULL_WINDOW] {
                    let score = worker.search_edge(&effect, 0, 60, window).ok().unwrap();
                    let within = |score: i32| score.clamp(window.alpha, window.beta);
                    assert_eq!(within(score), within(BOX * value), "{position:?}");
                    assert!((within(score) - score).abs() <= (within(score) - BOX * value).abs());
                }
            }
        });
    }
}

/// Nimstring by its own rules: a side that completes a box moves again, and loses if it cannot.
fn wins_nimstring(position: &Dots, known: &mut HashMap<[u64; 2], bool>) -> bool {
    let name = [position.undrawn.horizontal, position.undrawn.vertical];
    if let Some(&wins) = known.get(&name) {
        return wins;
    }
    let wins = position.legal_moves().any(|edge| {
        let next = position.after(edge);
        wins_nimstring(&next, known) == (next.to_move() == position.to_move())
    });
    *known.entry(name).or_insert(wins)
}

#[test]
fn control_goes_to_the_winner_of_nimstring() {
    let table = TranspositionTable::new(Mebibytes(1));
    let mut results = [0; 2];
    for seed in 0..400 {
        let position = sample(seed, 17);
        let (offer, graph) = position.decompose();
        if offer.handout.is_none() && max_region_branches(&graph) <= MAX_BRANCHES {
            let has_control = |worker: &mut Worker| worker.has_control(&worker.shared.node(graph));
            let wins = wins_nimstring(&position, &mut HashMap::new());
            assert_eq!(
                with_worker(&table, &position, has_control).ok(),
                Some(wins),
                "{position:?}"
            );
            results[usize::from(wins)] += 1;
        }
    }
    assert!(results.iter().all(|&count| count > 30), "{results:?}");
}
