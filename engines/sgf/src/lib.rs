//! Game records in SGF, for every game. It knows notation, but no rules. Othello's GGF has
//! the same grammar, and is read as well.
//!
//! Bytes are [decoded](decode) before they are parsed, because in Shift_JIS, GBK and Big5 the second
//! byte of a character can be `]` or `\`.
//!
//! This crate is internal to Plyboard: its API may change in any release.
//!
//! ```
//! use plyboard_core::{Color, Size};
//! use plyboard_sgf::{Field, Step, decode, records};
//!
//! let text = decode(b"(;SZ[9]PB[Ren\xE9];B[ee](;W[cc])(;W[gg]))");
//! let record = records(&text, Size::square(19)).next().unwrap()?;
//! assert_eq!(record.info[&Field::Black], "René");
//! assert_eq!(record.steps[1], Step::Move(Color::White, "C7".parse().unwrap()));
//! assert!(record.to_string().ends_with(";B[ee];W[cc])\n"));
//! # Ok::<(), plyboard_sgf::SgfError>(())
//! ```

mod encoding;
mod error;
mod ggf;
mod note;
mod point;
mod read;
mod record;
mod syntax;
mod write;

pub use encoding::decode;
pub use error::{Problem, SgfError};
pub use note::{Note, Variation, Verdict};
pub use plyboard_core::Step;
pub use read::records;
pub use record::{Field, Kind, Record};
pub use syntax::holds_a_game;

/// The largest file of game records.
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// The deepest nesting of variations.
pub const MAX_DEPTH: usize = 10_000;
