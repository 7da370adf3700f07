//! Othello: the rules, a pattern-based engine with an endgame solver, and their training.
//!
//! A cell is bit `8 * row + column` on every size of board, and that is also its move's index. A
//! *margin* is the final disc difference for the side to move, with empty cells going to the
//! winner.
//!
//! The modules, from the bottom up:
//!
//! - `cells`, `symmetry`, `score`: bitboard helpers; rotations and reflections; scores and
//!   alpha-beta windows.
//! - `kernel`: move generation and flips, in AVX2 and in portable code.
//! - `discs`, `position`, `perft`, `stability`: the rules, and stable discs.
//! - `heuristic`: the hand-written evaluation of `alphabeta`.
//! - `features`, `genetic`: a linear evaluation with evolved weights.
//! - `evaluation`: the linear and the NNUE evaluation of patterns, and ProbCut's error model.
//! - `search`: PVS with Multi-ProbCut, and the endgame search.
//! - `book`: the opening book, which that search grows.
//! - `solver`, `patterns`: the exact solver and the playing strategy, both on that search.
//! - [`training`]: self-play, and the fitting of weights to it.
//! - `board`: sizes, notation and the table of strategies.
//!
//! This crate is internal to Plyboard: its API may change in any release.

mod board;
mod book;
mod cells;
mod discs;
mod evaluation;
mod features;
mod genetic;
mod heuristic;
mod kernel;
mod patterns;
mod perft;
mod position;
mod score;
mod search;
mod solver;
mod stability;
mod symmetry;
#[cfg(test)]
mod test_support;
pub mod training;

pub use book::{BookBuilder, LeafSearcher};
pub use evaluation::Weights;
pub use genetic::Genome;
pub use position::Othello;
