//! What joins the protocol to the games: command handlers, flags, matches, and the `plyboard` tool.
//!
//! This crate is internal to Plyboard: use its programs, since its API may change in any release.

mod analysis;
mod arena;
mod commands;
mod diagram;
mod engine;
mod exit;
mod files;
pub mod fuzz;
pub mod games;
mod lines;
mod plot;
mod problems;
pub mod programs;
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
mod words;
