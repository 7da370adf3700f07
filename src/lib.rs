//! What joins the protocol to the games: command handlers, flags, and the `plyboard` tool.
//!
//! This crate is internal to Plyboard: use its programs, since its API may change in any release.

mod commands;
mod diagram;
pub mod engine;
pub mod games;
pub mod tool;
mod values;
