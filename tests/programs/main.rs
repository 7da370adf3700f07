//! The programs, seen from outside.

mod bad_input;
mod clocks;
mod command_line;
mod dialect;
mod go;
mod support;
mod tool;
mod transcripts;
