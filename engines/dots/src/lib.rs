//! Dots-and-Boxes.
//!
//! This crate is internal to Plyboard: its API may change in any release.

mod board;
mod edges;
mod position;
mod strategies;

pub use position::Dots;
