//! The strategies that are written once for every game.
//!
//! This crate is internal to Plyboard: its API may change in any release.

pub mod alphabeta;
pub mod mcts;
mod memory;
pub mod one_ply;
mod team;
