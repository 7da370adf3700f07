//! The Go Text Protocol (GTP, version 2) on the wire: framing, a server loop and a client. Other
//! protocols that are made of lines share its reader and its client. The crate knows no game.
//!
//! From the bottom up:
//!
//! - `line`, `command`: reading a line, and its grammar.
//! - `failure`, `reply`: GTP's error texts, and the framing of replies.
//! - `inbox`: the reader thread's queue, with GoGui's `# interrupt`.
//! - `stream`, `request`: what a command's handler is given.
//! - `server`: the engine's loop, [`serve`].
//! - `connection`: the engine's side of a protocol whose replies are plain lines.
//! - `hangup`: exiting when the controller has gone.
//! - `client`: the controller's side, for an engine in a child process.
//!
//! This crate is internal to Plyboard: its API may change in any release.
//!
//! ```
//! use plyboard_protocol::{CommandResult, Request, serve};
//!
//! fn add(total: &mut u32, request: &Request) -> CommandResult {
//!     let [amount] = request.arguments()?;
//!     *total += plyboard_protocol::parse::<u32>(amount)?;
//!     Ok(total.to_string())
//! }
//!
//! let mut output = Vec::new();
//! serve(&mut 0, &[("add", add)], |_, _| {}, &b"add 2\n7 add 3\n"[..], &mut output)?;
//! assert_eq!(output, b"= 2\n\n=7 5\n\n");
//! # Ok::<(), std::io::Error>(())
//! ```

mod client;
mod command;
mod connection;
mod failure;
mod hangup;
mod inbox;
mod line;
mod reply;
mod request;
mod server;
mod stream;

pub use client::{Client, ClientError};
pub use command::CommandId;
pub use connection::Connection;
pub use failure::{CommandResult, Failure, quoted};
pub use hangup::exit_when_output_closes;
pub use line::{LineTooLong, MAX_LINE_BYTES, peek_line};
pub use reply::{Reply, Status};
pub use request::{Request, parse};
pub use server::{Handler, IdleHook, serve};
pub use stream::Stream;

/// The log target under which every command and reply is recorded.
pub const EXCHANGE_LOG: &str = "gtp";
