//! The programs, seen from outside.

mod arena;
mod bad_input;
mod clocks;
mod command_line;
mod dialect;
mod go;
mod matches;
mod play;
mod rave;
mod records;
mod studies;
mod support;
mod tool;
#[cfg(unix)]
mod training;
mod transcripts;
