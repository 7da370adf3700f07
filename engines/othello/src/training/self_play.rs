//! Self-play games, with a TD(λ) target for each position.
//!
//! A tie goes to the move that comes first at the root. So unless searches prune by ProbCut, the
//! games depend on the weights and the seed alone, and not on how a search orders moves below it.

use std::num::NonZeroUsize;

use plyboard_core::{Limits, Mebibytes, Move, Position, Rng};
use plyboard_search::td::{SelfPlayParams, Turn, lambda_returns};

use super::Sample;
use crate::Othello;
use crate::cells::{Cell, ROW};
use crate::discs::Discs;
use crate::evaluation::Weights;
use crate::score::Score;
use crate::search::{Dispatcher, Level, RootMoves, SearchTables, Selectivity};

const MEMORY: Mebibytes = Mebibytes(4);
/// The most random moves that a game opens with.
const MAX_OPENING_MOVES: usize = 12;

/// One thread's player of both sides.
pub struct SelfPlayer {
    tables: SearchTables,
    /// The selectivity of searches that stop short of the end.
    selectivity: Selectivity,
}

impl SelfPlayer {
    pub(super) fn new(weights: Weights, selectivity: Selectivity) -> Self {
        Self { tables: SearchTables::new(weights, MEMORY), selectivity }
    }

    /// Plays a game, and returns its positions from the first to the last.
    pub(super) fn play(&mut self, params: SelfPlayParams, rng: &mut Rng) -> Vec<Sample> {
        let selectivity = self.selectivity;
        // Solving this many empties costs about as much as a search.
        let max_solved_empties = 6 + 3 * params.depth / 2;
        self.with_dispatcher(|dispatcher| {
            let mut position = Othello::new(ROW);
            let mut turns = Vec::new();
            let opening = rng.below(MAX_OPENING_MOVES + 1);
            let mut expected = Score(0);
            while position.moves != 0 {
                let empties = position.empties();
                let level = match empties <= max_solved_empties {
                    true => Level::full_width(empties),
                    false => Level { depth: params.depth, selectivity },
                };
                let (best, score) = best_move(dispatcher, &position, level, expected);
                let mut mv = best;
                if turns.len() < opening || rng.unit() < params.epsilon {
                    let choice = rng.below(position.legal_moves().count());
                    mv = position.legal_moves().nth(choice).unwrap_or(best);
                }
                let discs = Discs::from_position(&position);
                let mover = position.to_move();
                position.play(mv);
                let moves_again = position.to_move() == mover;
                expected = if moves_again { score } else { -score };
                let lambda = if mv == best && level.depth < empties { params.lambda } else { 0.0 };
                let searched = Sample { position: discs, target: score.discs() };
                turns.push(Turn { searched, lambda, moves_again });
            }
            let margin = Discs::from_position(&position).final_margin(position.empties());
            lambda_returns(turns, margin as f32)
        })
    }

    /// Calls `work` on one thread with an empty table, so that nothing depends on earlier searches.
    pub(super) fn with_dispatcher<T>(&mut self, work: impl FnOnce(&mut Dispatcher<'_>) -> T) -> T {
        self.tables.table.clear();
        Dispatcher::scope(&self.tables, u64::MAX, Limits::none(), NonZeroUsize::MIN, work).0
    }
}

/// The first of the best moves of a search, and its score. The aspiration window starts
/// around `expected`.
pub(super) fn best_move(
    dispatcher: &mut Dispatcher,
    position: &Othello,
    level: Level,
    expected: Score,
) -> (Move, Score) {
    let mut root = RootMoves::new(position, Cell::iter(position.moves));
    if level.depth > 2 {
        root.search(dispatcher, Level::full_width(1), usize::MAX).ok();
        root.moves[0].score = expected;
    }
    root.search(dispatcher, level, 1).ok();
    (root.best().cell.into(), root.best().score)
}
