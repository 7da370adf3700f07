//! Exact solvers.

use std::num::NonZeroUsize;

use crate::{Limits, Mebibytes, Move};

/// How much of a score is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// The exact score.
    Exact,
    /// Only win, draw or loss, as 1, 0 or -1, which a narrow window finds sooner.
    Sign,
}

/// What a solver is built with.
#[derive(Clone, Copy, Debug)]
pub struct SolverConfig {
    /// All the memory that the solver's tables may use.
    pub memory: Mebibytes,
    /// The threads to use, the caller's included.
    pub threads: NonZeroUsize,
    /// Whether the solver may look positions up in a built-in opening book.
    pub uses_book: bool,
    /// Whether the positions are from one game, so that what is proven of one helps with the next.
    pub has_related_positions: bool,
}

/// A position's exact score and a best move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The score for the side to move, on the game's own scale.
    pub score: i32,
    /// A move that reaches the score, as far as the [`Precision`] tells scores apart.
    pub best: Move,
    /// The positions searched, over all threads.
    pub nodes: u64,
}

/// Solves positions of one game. It may keep tables between calls, but may be given any position
/// next, on a board of any size.
pub trait Solver<P>: Send {
    /// Solves an unfinished position. `None` if the limits come first; depth is not one of them.
    fn solve(&mut self, position: &P, precision: Precision, limits: Limits<'_>)
    -> Option<Solution>;
}
