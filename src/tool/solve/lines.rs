//! The lines of a file or a pipe, each as soon as it has come.

use std::io::{self, BufRead, Cursor};

use crate::files::{bytes_from, text_in};

/// As for a command of the protocol.
pub(super) const MOST_BYTES: usize = 1 << 20;

/// Lines that end in LF, CRLF or CR. `None` stands for one of over [`MOST_BYTES`].
pub(super) struct Lines {
    source: Box<dyn BufRead>,
    follows_cr: bool,
}

impl Lines {
    pub fn of(mut source: Box<dyn BufRead>) -> anyhow::Result<Self> {
        // UTF-16 is decoded in one piece, which also refuses what is not text at all.
        if source.fill_buf()?.contains(&0) {
            source = Box::new(Cursor::new(text_in(&bytes_from(source)?)?));
        }
        Ok(Self { source, follows_cr: false })
    }
}

impl Iterator for Lines {
    type Item = io::Result<Option<String>>;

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
                _ => line.extend((line.len() <= MOST_BYTES).then_some(byte)),
            }
        }
        let text = || (line.len() <= MOST_BYTES).then(|| String::from_utf8_lossy(&line).into());
        (is_ended || !line.is_empty()).then(|| Ok(text()))
    }
}
