//! What joins the protocol to the games: command handlers, flags, matches, and the `plyboard` tool.
//!
//! This crate is internal to Plyboard: use its programs, since its API may change in any release.

mod analysis;
mod arena;
mod commands;
mod diagram;
pub mod engine;
mod exit;
mod files;
pub mod games;
mod plot;
mod progress;
pub mod records;
mod results;
mod review;
mod sheet;
mod study;
mod terminal;
mod text;
pub mod tool;
mod train;
mod values;
