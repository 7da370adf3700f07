//! The exact solver: null-window negamax with a transposition table.
//!
//! From the bottom up: a [`Node`] knows its threats and its non-losing moves, and `zugzwang` bounds
//! some scores without a search. `children` generates moves, and `ordering` scores them. `search`
//! tests a node against a target, and a [`Prover`] runs that on threads. [`RootMoves`] chooses the
//! targets that find a position's score and its best moves.

mod children;
mod node;
mod ordering;
mod prover;
mod root_moves;
mod score;
mod search;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod zugzwang;

use plyboard_core::{Limits, Position, Precision, Solution, Solver, SolverConfig};

pub(crate) use self::node::Node;
pub(crate) use self::prover::Prover;
pub(crate) use self::root_moves::{RootMove, RootMoves};
pub(crate) use self::score::{Bounds, Score, UNBOUNDED};
pub(crate) use self::table::TranspositionTable;
use crate::{Book, Connect4};

/// The solver behind `solve`. For unrelated positions, its table starts small each time.
pub(crate) struct ExactSolver {
    config: SolverConfig,
    table: TranspositionTable,
}

impl ExactSolver {
    pub fn new(config: SolverConfig) -> Self {
        Self { config, table: TranspositionTable::new(config.memory) }
    }
}

impl Solver<Connect4> for ExactSolver {
    fn solve(
        &mut self,
        position: &Connect4,
        precision: Precision,
        limits: Limits<'_>,
    ) -> Option<Solution> {
        self.table.set_layout(position.layout);
        if !self.config.has_related_positions {
            self.table.shrink();
        }
        let book = self.config.uses_book.then(Book::built_in);
        let mut prover = Prover::new(&self.table, book.as_deref(), self.config.threads, limits);
        let mut root_moves = RootMoves::new(position, position.legal_moves(), &prover);
        let Score(score) = root_moves.solve_best(root_moves.all(), precision, &mut prover).ok()?;
        Some(Solution { score, best: root_moves.moves.first()?.mv, nodes: prover.nodes })
    }
}
