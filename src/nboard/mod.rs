//! The front end for the protocol of NBoard, the Othello GUI. The referee, which is a controller,
//! shares its grammar.
//!
//! From the bottom up:
//!
//! - `grammar`: the words, arguments and numbers that the rest are made of.
//! - `timed_move`, `clock`: GGF's notation for a move and for a clock.
//! - `command`, `reply`: the lines in each direction.
//! - `game`: the game as the controller sees it.
//! - `depth`: what `set depth` means for one search.
//! - `reporter`, `search`: `go`, `hint` and `analyze`.
//! - `server`: the engine's loop.
//! - `edax`: Edax's command line.

mod clock;
mod command;
mod depth;
mod edax;
mod game;
mod grammar;
mod reply;
mod reporter;
mod search;
mod server;
mod timed_move;

pub(crate) use self::clock::GgfClock;
pub(crate) use self::command::is_greeting;
pub(crate) use self::depth::Depth;
pub(crate) use self::edax::{EdaxCommandLine, HELP};
pub(crate) use self::reply::Reply;
pub(crate) use self::server::serve;
pub(crate) use self::timed_move::TimedMove;
