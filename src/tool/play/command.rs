//! What a person can type.

use std::path::PathBuf;

use crate::player::Step;

pub(super) const HELP: &str = "\
MOVE          play it: D3, a column such as 4 in Connect 4, or an edge such as a1-b1
flips MOVE    show what a move would flip or capture, without playing it
hint          ask for a good move
undo          take back your last move
redo          play again what undo took back
new           start again
harder        start again, with the opponent one level or rank stronger
easier        the same, one weaker
pass          in Go
dead VERTEX   at the end in Go, mark a chain as dead, or as alive again
resign        give the game up
save FILE     write the game as SGF
load FILE     go on with the game in a record
review [NAME] find the game's mistakes, and write NAME-review.html
quit          leave";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Command<'a> {
    Move(&'a str),
    Preview(&'a str),
    Dead(&'a str),
    Save(PathBuf),
    Load(PathBuf),
    Review(Option<PathBuf>),
    Hint,
    Undo,
    Redo,
    New,
    NewAt(Step),
    Resign,
    Help,
    Show,
    Quit,
}

impl<'a> Command<'a> {
    /// Parses a line. Anything that is not a command is taken for a move. No command is one letter,
    /// since that is a column.
    pub fn parse(line: &'a str) -> Self {
        let line = line.trim_start_matches('\u{feff}').trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match (word.to_ascii_lowercase().as_str(), rest.trim()) {
            ("flips" | "flip" | "preview" | "dead" | "save" | "load", "") | ("help" | "?", _) => {
                Self::Help
            }
            ("flips" | "flip" | "preview", rest) => Self::Preview(rest),
            ("dead", rest) => Self::Dead(rest),
            ("save", path) => Self::Save(typed_path(path)),
            ("load", path) => Self::Load(typed_path(path)),
            ("review", name) => Self::Review((!name.is_empty()).then(|| typed_path(name))),
            ("hint", "") => Self::Hint,
            ("undo", "") => Self::Undo,
            ("redo", "") => Self::Redo,
            ("new", rest) if rest.is_empty() || rest.eq_ignore_ascii_case("game") => Self::New,
            ("harder", "") => Self::NewAt(Step::Harder),
            ("easier", "") => Self::NewAt(Step::Easier),
            ("resign", "") => Self::Resign,
            ("" | "board", "") => Self::Show,
            ("quit" | "exit", "") => Self::Quit,
            _ => Self::Move(line),
        }
    }
}

/// A path without its quotes and with `~/` expanded. No shell has read the line, but people type as
/// if one would.
fn typed_path(text: &str) -> PathBuf {
    let text = text.trim_matches(['"', '\'']);
    let under_home =
        text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    under_home.unwrap_or_else(|| text.into())
}
