//! The programs, seen from outside.
#![cfg_attr(not(unix), allow(unused, reason = "the tests that need a shell are left out"))]

mod analysis;
mod analyze;
mod arena;
mod bad_input;
mod books;
mod built_in_network;
mod clocks;
mod collections;
mod command_line;
mod dialect;
// Other platforms round logarithms and powers differently, which can change a move.
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod fingerprints;
mod fuzzing;
mod go;
mod go_counting;
mod go_endings;
mod go_handicaps;
mod go_players;
mod go_ranks;
mod katago;
mod katago_interface;
mod levels;
mod limits;
mod matches;
mod model;
mod nboard;
#[allow(dead_code, reason = "the network crate's tests use the rest")]
#[path = "../../engines/common/nn/tests/networks/mod.rs"]
mod networks;
mod overwriting;
mod play;
#[cfg(unix)]
mod processes;
mod records;
mod review;
mod saved_files;
#[cfg(unix)]
mod scripting;
mod soak;
mod solving;
mod studies;
mod support;
mod tool;
#[cfg(unix)]
mod training;
mod transcripts;
mod zero_time;
