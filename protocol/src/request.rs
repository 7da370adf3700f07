//! A command as its handler sees it.

use std::cell::Cell;
use std::fmt::Display;
use std::str::FromStr;
use std::sync::atomic::AtomicBool;

use crate::command::words_before_comment;
use crate::{Failure, Stream};

/// The running command: its arguments, the flag that interrupts it, and the stream for its reply.
pub struct Request<'a> {
    text: &'a str,
    comment: &'a [u8],
    words: &'a [&'a str],
    interrupt: &'a AtomicBool,
    watched: Cell<bool>,
    stream: &'a Stream<'a>,
}

impl<'a> Request<'a> {
    pub(crate) fn new(
        text: &'a str,
        comment: &'a [u8],
        words: &'a [&'a str],
        interrupt: &'a AtomicBool,
        stream: &'a Stream<'a>,
    ) -> Self {
        Self { text, comment, words, interrupt, watched: Cell::new(false), stream }
    }

    /// The arguments of a command that takes exactly `N`.
    pub fn arguments<const N: usize>(&self) -> Result<[&'a str; N], Failure> {
        self.words.try_into().map_err(|_| {
            let plural = if N == 1 { "" } else { "s" };
            Failure::Syntax(format!("expected {N} argument{plural}, got {}", self.words.len()))
        })
    }

    /// The arguments of a command that takes any number.
    pub fn words(&self) -> &'a [&'a str] {
        self.words
    }

    /// The arguments with the spaces between them as they came.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// Like [`text`](Self::text), for arguments that hold a path. A `#` inside a word or inside
    /// quotes starts no comment, since the path that it cut short would name another file.
    pub fn path_text(&self) -> Result<String, Failure> {
        let line = [self.text.as_bytes(), self.comment].concat();
        let (comment, kept) = words_before_comment(&line).unwrap_or_default();
        let text = str::from_utf8(kept.trim_ascii())
            .map_err(|_| Failure::Syntax("the path is not valid UTF-8".to_owned()))?;
        // As in `game #3.sgf`, where the extension shows that the comment is meant as part of the
        // path.
        let has_extension = |text: &[u8]| {
            text.windows(2).any(|pair| pair[0] == b'.' && pair[1].is_ascii_alphabetic())
        };
        let name = text.rsplit(['/', '\\']).next().unwrap_or_default();
        if has_extension(comment) && !has_extension(name.as_bytes()) && !name.ends_with(['"', '\''])
        {
            return Err(Failure::Syntax(
                "put quotes round a path that has a # after a space".to_owned(),
            ));
        }
        Ok(text.to_owned())
    }

    /// The flag that `# interrupt` raises. Asking for it makes this the command that a pending
    /// interrupt is spent on.
    pub fn interrupt(&self) -> &'a AtomicBool {
        self.watched.set(true);
        self.interrupt
    }

    /// The flag that any further line of input raises, even an empty one, and the end of input too.
    pub fn any_input(&self) -> &'a AtomicBool {
        self.stream.any_input()
    }

    /// Begins a successful reply now, so the command can no longer be refused.
    pub fn stream(&self) -> &'a Stream<'a> {
        self.stream.begin();
        self.stream
    }

    pub(crate) fn watched_interrupt(&self) -> bool {
        self.watched.get()
    }
}

/// Reads one argument. The syntax error quotes it, and adds the reason that `T` gives.
pub fn parse<T: FromStr<Err: Display>>(word: &str) -> Result<T, Failure> {
    word.parse().map_err(|reason| Failure::bad_word(word, reason))
}
