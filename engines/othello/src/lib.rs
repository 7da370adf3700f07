//! Othello.
//!
//! A cell is bit `8 * row + column` on every size of board, and that is also its move's index.
//!
//! This crate is internal to Plyboard: its API may change in any release.

mod board;
mod cells;
mod features;
mod genetic;
mod kernel;
mod perft;
mod position;
mod strategies;

pub use genetic::Genome;
pub use position::Othello;
