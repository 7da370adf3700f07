//! Connect 4.
//!
//! This crate is internal to Plyboard: its API may change in any release.

mod board;
mod layout;
mod position;
mod strategies;

pub use position::Connect4;
