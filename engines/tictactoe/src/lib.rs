//! Tic-tac-toe.
//!
//! This crate is internal to Plyboard: its API may change in any release.

mod position;
mod strategies;

pub use position::TicTacToe;
