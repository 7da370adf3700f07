//! Game records in SGF, for every game. The crate knows notation, but no rules. Othello's GGF,
//! which has the same grammar, and the Go servers' GIB, NGF and UGF are read as well.
//!
//! From the bottom up:
//!
//! - `record`, `note`, `error`: a game's main line, annotations on its moves, and faults.
//! - `encoding`: from bytes to text.
//! - `point`: SGF's coordinates.
//! - `syntax`, `lenient`: the grammar, and recovery from unescaped brackets.
//! - `ggf`, `read`: from SGF or GGF to a record.
//! - `servers`: from GIB, NGF or UGF to a record.
//! - `commentary`: the comments and variations that a record leaves out.
//! - `write`: from a record to SGF.
//!
//! Bytes are [decoded](decode) before they are parsed, because in Shift_JIS, GBK and Big5 the
//! second byte of a character can be `]` or `\`.
//!
//! This crate is internal to Plyboard: its API may change in any release.
//!
//! ```
//! use plyboard_core::{Color, Size};
//! use plyboard_sgf::{InfoField, Step, decode, records};
//!
//! let text = decode(b"(;SZ[9]PB[Ren\xE9];B[ee](;W[cc])(;W[gg]))");
//! let record = records(&text, Size::square(19)).next().unwrap()?;
//! assert_eq!(record.info[&InfoField::Black], "René");
//! assert_eq!(record.steps[1], Step::Move(Color::White, "C7".parse().unwrap()));
//! assert!(record.to_string().ends_with(";B[ee];W[cc])\n"));
//! # Ok::<(), plyboard_sgf::SgfError>(())
//! ```

mod commentary;
mod encoding;
mod error;
mod ggf;
mod lenient;
mod note;
mod point;
mod read;
mod record;
mod servers;
mod syntax;
mod write;

pub use commentary::{Commentary, Source};
pub use encoding::{decode, encoding_of};
pub use error::{Problem, SgfError};
pub use note::{MoveAnnotation, Note, Variation};
use plyboard_core::Size;
pub use plyboard_core::Step;
pub use record::{GameType, InfoField, SgfRecord};

/// The largest file of game records.
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// The deepest nesting of variations.
pub const MAX_DEPTH: usize = 10_000;

/// The games in `text`, each read or refused on its own. An SGF game that gives no size is on
/// `grid`.
pub fn records(
    text: &str,
    grid: Size,
) -> Box<dyn Iterator<Item = Result<SgfRecord, SgfError>> + '_> {
    match servers::Format::of(text) {
        Some(format) => Box::new(format.records(text)),
        None => Box::new(read::records(text, grid)),
    }
}

/// The names and the escaped values on the main line of the first game in SGF or GGF, up to any
/// fault. They include what a record leaves out, such as GGF's clocks.
pub fn properties(text: &str) -> Vec<(String, &str)> {
    let mut found = Vec::new();
    let game = syntax::next_game(text).unwrap_or_default();
    let _ = syntax::walk_tree(game, syntax::Strictness::Lenient, |branch, event| {
        if let (syntax::Branch::MainLine, syntax::Event::Value { name, raw }) = (branch, event) {
            found.push((name.to_owned(), raw));
        }
        Ok(())
    });
    found
}

/// Whether `text` looks like a format that [`records`] reads.
pub fn holds_a_game(text: &str) -> bool {
    syntax::next_game(text).is_some() || servers::Format::of(text).is_some()
}
