//! What joins the engines to their users: the player, its front ends and the `plyboard` tool.
//!
//! The modules are layers, listed here from the bottom up. Each imports only those before it, and
//! `tests/library/layers.rs` fails if one does not.
//!
//! | Layer | Job |
//! |---|---|
//! | `util` | Files, text, numbers in flags, exit statuses and logging |
//! | [`rules`] | What a referee needs of a game, and its records and diagrams |
//! | `player` | Chooses moves and analyses: settings, levels, weights and clocks. It knows no protocol |
//! | `gtp` | The GTP front end |
//! | `nboard` | The front end for NBoard's protocol, and that protocol's grammar |
//! | [`games`] | Everything that is particular to one game, in one place for each |
//! | `katago` | KataGo's command line, config files and JSON analysis engine, for Go |
//! | [`tool`] | The `plyboard` tool, with a module for each subcommand |
//! | [`programs`], [`fuzz`] | The engines' `main`, and the fuzzer's targets |
//!
//! This crate is internal to Plyboard: use its programs, since its API may change in any release.

pub mod fuzz;
pub mod games;
mod gtp;
mod katago;
mod nboard;
mod player;
pub mod programs;
pub mod rules;
pub mod tool;
mod util;
