//! Edax's command line, so that a user who has set NBoard up for Edax changes only the path.

use std::ffi::OsString;

use super::Depth;
use crate::util::numbers::{BoundedInt, Threads};

/// What the Othello engine's help says of this command line.
pub(crate) const HELP: &str = "In place of Edax, over NBoard's protocol:\n  \
    plyboard-othello -nboard [-n THREADS] [-l DEPTH] [-h HASH_BITS] [-book-usage off]\n  \
    Edax's other options are ignored.";

const NO_BOOK_FLAG: &str = "--no-book";
const NBOARD_FLAG: &str = "-nboard";
/// What Edax's tables take, together, for each entry of the main one.
const BYTES_PER_HASH_ENTRY: u64 = 30;

/// A command line that has `-nboard`.
#[derive(Default)]
pub(crate) struct EdaxCommandLine {
    /// The same command line in our own flags, from the program's name on.
    pub arguments: Vec<OsString>,
    /// Edax's level. It is not `--depth`, since in Edax `set depth` replaces it.
    pub depth: Option<Depth>,
    /// The options that have no effect, each with its value.
    ignored: Vec<String>,
}

impl EdaxCommandLine {
    /// `None` without `-nboard`. `arguments` starts with the program's name.
    pub fn parse(arguments: &[OsString]) -> Option<Self> {
        let (program, rest) = arguments.split_first()?;
        if !rest.iter().any(|argument| argument == NBOARD_FLAG) {
            return None;
        }
        let mut parsed = Self { arguments: vec![program.clone()], ..Self::default() };
        let mut own_flags = Vec::new();
        let mut rest = rest.iter().filter(|&argument| argument != NBOARD_FLAG).peekable();
        while let Some(argument) = rest.next() {
            match option_name(argument).filter(|name| !name.starts_with('-')) {
                Some(name) => {
                    // Neither program has positional arguments, so a plain word is this one's value.
                    let value = rest.next_if(|next| option_name(next).is_none());
                    parsed.add_option(name, value.map(|it| it.to_string_lossy()).as_deref());
                }
                None => own_flags.push(argument.clone()),
            }
        }
        // The last of a repeated flag wins, so ours overrule Edax's.
        parsed.arguments.extend(own_flags);
        Some(parsed)
    }

    pub fn warn_of_ignored_options(&self) {
        if !self.ignored.is_empty() {
            log::warn!("these options of Edax are ignored: {}", self.ignored.join(", "));
        }
    }

    /// Numbers are clamped to their ranges, as in Edax.
    fn add_option(&mut self, name: &str, value: Option<&str>) {
        let number = value.and_then(|it| it.parse::<i64>().ok()).map(|it| it.max(0) as u64);
        let mut add_flag = |flag: String| self.arguments.push(flag.into());
        match (name, number) {
            ("n" | "n-tasks", Some(threads)) => {
                let cores = Threads::every_core().0.get() as u64;
                add_flag(format!("--threads={}", threads.clamp(1, cores)));
            }
            ("h" | "hash-table-size", Some(bits)) => {
                let bytes = BYTES_PER_HASH_ENTRY << bits.min(32);
                add_flag(format!("--hash={}", bytes.div_ceil(1 << 20)));
            }
            ("l" | "level", Some(level)) => self.depth = Some(BoundedInt(level.clamp(1, 60))),
            ("book-usage", _) if matches!(value, Some("on" | "off")) => {
                self.arguments.retain(|argument| argument != NO_BOOK_FLAG);
                self.arguments.extend((value == Some("off")).then(|| NO_BOOK_FLAG.into()));
            }
            ("?" | "h" | "help", _) if value.is_none() => add_flag("--help".into()),
            _ => self.ignored.push(value.map_or(format!("-{name}"), |it| format!("-{name} {it}"))),
        }
    }
}

/// What follows the first dash of an option. A negative number is no option.
fn option_name(argument: &OsString) -> Option<&str> {
    let name = argument.to_str()?.strip_prefix('-')?;
    name.starts_with(|c: char| !c.is_ascii_digit()).then_some(name)
}
