//! Dots-and-Boxes.
//!
//! The modules, from the bottom up:
//!
//! - `edges`: sets of edges, as two bitboards.
//! - `position`: the rules.
//! - `runs`: a position's chains, loops and safe edges, for display.
//! - `strategies`: the evaluation and move ordering that the general strategies use.
//! - `learned`: the encoding for networks, and the built-in networks.
//! - `retrograde`: the complete table of a small board, by retrograde analysis.
//! - `perfect`: the strategy that plays from that table.
//! - `theory`: Strings-and-Coins, loony moves, and the closed form of an endgame.
//! - `network`: the learned evaluation of a graph, and its trainer.
//! - `chains`: the default strategy and the solver, which search on that theory, and the self-play
//!   that the network learns from.
//! - `board`: sizes, notation and the table of strategies.
//!
//! This crate is internal to Plyboard: its API may change in any release.

mod board;
mod chains;
mod edges;
mod learned;
mod network;
mod perfect;
mod position;
mod retrograde;
mod runs;
mod strategies;
mod theory;

pub use chains::chains_without_network;
pub use learned::{TRAINED_SIZE, built_in_zero_net};
pub use network::NetworkTrainer;
pub use perfect::PERFECT;
pub use position::Dots;
pub use runs::{Run, RunKind};
