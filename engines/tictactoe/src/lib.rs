//! Tic-tac-toe.
//!
//! This crate is internal to Plyboard: its API may change in any release.

mod board;
mod learned;
mod perfect;
mod position;
mod strategies;

pub use learned::{built_in_network, built_in_table};
pub use perfect::Perfect;
pub use position::TicTacToe;
