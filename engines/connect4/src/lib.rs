//! Connect 4.
//!
//! This crate is internal to Plyboard: its API may change in any release.

mod board;
mod layout;
mod learned;
mod position;
mod strategies;

pub use learned::built_in_table;
pub use position::Connect4;
