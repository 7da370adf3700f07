//! The lines of a file or a pipe, each as soon as it has come.

use std::io::{self, BufRead, Cursor};

use plyboard_protocol::MAX_LINE_BYTES;
use thiserror::Error;

use crate::files::{bytes_from, text_in};

/// Stands for a line that has been skipped.
#[derive(Debug, Error)]
#[error("it is over the limit of {} MiB", MAX_LINE_BYTES >> 20)]
pub(crate) struct TooLong;

/// Lines that end in LF, CRLF or CR.
pub(crate) struct Lines {
    source: Box<dyn BufRead>,
    follows_cr: bool,
}

impl Lines {
    /// Waits for the first input, and refuses what is not text.
    pub fn of(source: Box<dyn BufRead>) -> anyhow::Result<Self> {
        Self::decoding_if(source, |start| start.contains(&0))
    }

    /// Like [`of`](Self::of), but a stray NUL spoils only its own line.
    pub fn typed(source: Box<dyn BufRead>) -> anyhow::Result<Self> {
        Self::decoding_if(source, |start| {
            matches!(start, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [_, 0, _, 0, ..] | [0, _, 0, ..])
        })
    }

    /// UTF-16 is decoded in one piece.
    fn decoding_if(
        mut source: Box<dyn BufRead>,
        is_wide: fn(&[u8]) -> bool,
    ) -> anyhow::Result<Self> {
        let start = source.fill_buf()?;
        if start.is_empty() {
            // A terminal would wait again.
            source = Box::new(io::empty());
        } else if is_wide(start) {
            source = Box::new(Cursor::new(text_in(&bytes_from(source)?)?));
        }
        Ok(Self { source, follows_cr: false })
    }
}

impl Iterator for Lines {
    type Item = io::Result<Result<String, TooLong>>;

    fn next(&mut self) -> Option<Self::Item> {
        let (mut line, mut is_ended) = (Vec::new(), false);
        for byte in io::Read::bytes(&mut self.source) {
            let byte = match byte {
                Ok(byte) => byte,
                Err(error) => return Some(Err(error)),
            };
            match (byte, std::mem::replace(&mut self.follows_cr, byte == b'\r')) {
                (b'\n', true) => {}
                (b'\n' | b'\r', _) => {
                    is_ended = true;
                    break;
                }
                _ => line.extend((line.len() <= MAX_LINE_BYTES).then_some(byte)),
            }
        }
        let text = || (line.len() <= MAX_LINE_BYTES).then(|| String::from_utf8_lossy(&line).into());
        (is_ended || !line.is_empty()).then(|| Ok(text().ok_or(TooLong)))
    }
}
