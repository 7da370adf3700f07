//! Fits the move ordering's square values, by coordinate descent on the solver's node count.
//!
//! The positions are endgames from self-play, and the descent starts with all values equal. Neither
//! depends on the built-in values. Node counts on one thread are exact, so the result depends only
//! on the seed, the pattern weights and the rest of the search.

use std::num::NonZeroUsize;

use plyboard_core::{Color, Limits, Mebibytes, Precision, Rng};
use plyboard_search::td::SelfPlayParams;

use super::SelfPlayer;
use crate::Othello;
use crate::cells::ROW;
use crate::evaluation::Weights;
use crate::search::{Dispatcher, SearchTables, Selectivity, SquareValues};
use crate::solver::solve_root;

const SELF_PLAY: SelfPlayParams = SelfPlayParams { depth: 2, epsilon: 0.05, lambda: 0.0 };
/// The empties of the positions, in turn. Square values order the moves at 7 to 10 empties, so a
/// few more give the positions that a long solve meets there, at a small part of its cost.
const EMPTIES: [u32; 2] = [12, 13];
const MEMORY: Mebibytes = Mebibytes(1);
/// The descent starts in the middle of the values' range.
const START: SquareValues = SquareValues([128; _]);
/// The step sizes, from coarse to fine. The ordering counts 64 for a reply and 16 for parity.
const STEPS: [i8; 4] = [32, 16, 8, 4];

/// The values that solve `count` endgames from self-play in the fewest nodes that the descent
/// finds, shifted so that the lowest is 0. `progress` is told the nodes at the start and after
/// each improvement.
pub fn fit_square_values(count: usize, seed: u64, mut progress: impl FnMut(u64)) -> SquareValues {
    let positions = endgames(count, seed);
    let mut tables = SearchTables::new(Weights::built_in_patterns(), MEMORY);
    let cost = |values| {
        tables.square_values = values;
        positions.iter().map(|position| nodes_to_solve(&mut tables, position)).sum()
    };
    let SquareValues(values) = descend(cost, &mut progress);
    let lowest = values.into_iter().min().unwrap_or(0);
    SquareValues(values.map(|value| value - lowest))
}

/// One position from each of `count` games. A game that ends too early is replaced.
fn endgames(count: usize, seed: u64) -> Vec<Othello> {
    let mut player = SelfPlayer::new(Weights::built_in_patterns(), Selectivity::FullWidth);
    let endgame = |game: usize| {
        let samples = player.play(SELF_PLAY, &mut Rng::numbered(seed, game as u64));
        let empties = EMPTIES[game % EMPTIES.len()];
        let discs = samples.iter().find(|it| it.position.empty().count_ones() == empties)?.position;
        Some(Othello::new(ROW).with_discs([discs.own, discs.other], Color::Black))
    };
    (0..).filter_map(endgame).take(count).collect()
}

fn nodes_to_solve(tables: &mut SearchTables, position: &Othello) -> u64 {
    tables.table.clear();
    let solve = |dispatcher: &mut Dispatcher| solve_root(dispatcher, position, Precision::Exact);
    Dispatcher::scope(tables, position.cells, Limits::none(), NonZeroUsize::MIN, solve).1
}

/// At each step size, moves one value at a time while that lowers `cost`, until no move does.
fn descend(
    mut cost: impl FnMut(SquareValues) -> u64,
    mut progress: impl FnMut(u64),
) -> SquareValues {
    let mut best = START;
    let mut best_cost = cost(best);
    progress(best_cost);
    for step in STEPS {
        let moves: Vec<_> = (0..best.0.len()).flat_map(|at| [(at, step), (at, -step)]).collect();
        let mut failures = 0;
        for &(class, change) in moves.iter().cycle() {
            loop {
                let mut trial = best;
                trial.0[class] = trial.0[class].saturating_add_signed(change);
                let trial_cost = cost(trial);
                if trial_cost >= best_cost {
                    break;
                }
                (best, best_cost, failures) = (trial, trial_cost, 0);
                progress(best_cost);
            }
            failures += 1;
            if failures == moves.len() {
                break;
            }
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_descent_finds_the_bottom_of_a_bowl() {
        let bottom = [200, 128, 4, 132, 124, 160, 96, 232, 24, 60];
        let distance = |(value, target): (u8, u8)| u64::from(value.abs_diff(target)).pow(2);
        let cost = |values: SquareValues| values.0.into_iter().zip(bottom).map(distance).sum();
        assert_eq!(descend(cost, |_| ()), SquareValues(bottom));
    }

    #[test]
    fn a_fit_saves_nodes_and_repeats() {
        let mut nodes = Vec::new();
        let values = fit_square_values(2, 1, |count| nodes.push(count));
        assert!(nodes.last() < nodes.first(), "{nodes:?}");
        assert_eq!(fit_square_values(2, 1, |_| ()), values);
    }
}
