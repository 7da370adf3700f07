//! Reading lines in bounded memory, and the preprocessing that GTP asks for.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use thiserror::Error;

/// The longest line that is read whole, not counting its line ending.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// The byte-order marks of UTF-8 and UTF-16. Dropping NULs does the rest for ASCII saved as UTF-16.
const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];

/// A line is over [`MAX_LINE_BYTES`].
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("the line is longer than {} MiB", MAX_LINE_BYTES >> 20)]
pub struct LineTooLong;

/// One line as it arrived, without its line ending.
pub(crate) struct RawLine {
    pub bytes: Vec<u8>,
    /// The line was over the limit, and `bytes` is only its start.
    pub truncated: bool,
}

impl RawLine {
    /// Reads the next line, or `None` at the end of input.
    pub fn read(input: &mut impl BufRead) -> io::Result<Option<Self>> {
        let mut bytes = Vec::new();
        let room = MAX_LINE_BYTES + b"\r\n".len();
        if input.take(room as u64).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        if bytes.pop_if(|last| *last == b'\n').is_none() && bytes.len() == room {
            input.skip_until(b'\n')?;
        }
        bytes.pop_if(|last| *last == b'\r');
        if bytes.iter().skip_while(|&&byte| byte != b'\r').any(u8::is_ascii_alphabetic) {
            log::warn!("a CR alone does not end a line; save a script with LF or CRLF");
        }
        Ok(Some(Self { truncated: bytes.len() > MAX_LINE_BYTES, bytes }))
    }

    /// The line without a byte-order mark or control characters, and with tabs as spaces.
    pub fn cleaned(&self) -> Vec<u8> {
        let text = BYTE_ORDER_MARKS.iter().find_map(|mark| self.bytes.strip_prefix(*mark));
        text.unwrap_or(&self.bytes)
            .iter()
            .map(|&byte| if byte == b'\t' { b' ' } else { byte })
            .filter(|byte| !byte.is_ascii_control())
            .collect()
    }

    /// The cleaned line as text, with a replacement character for whatever is not UTF-8.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.cleaned()).trim().to_owned()
    }
}

/// Waits for the first line, which may name the protocol. Returns it, and all of the input with that
/// line still in it.
pub fn peek_line<R: Read>(input: R) -> (String, impl Read + use<R>) {
    let mut input = BufReader::new(input);
    let mut bytes = Vec::new();
    // A read that fails is tried again by the reader thread, which reports it.
    let read = input.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes);
    // A terminal gives the end of input only once, so it must not be read again.
    let has_ended = read.is_ok_and(|length| length < MAX_LINE_BYTES) && !bytes.ends_with(b"\n");
    let line = RawLine { bytes, truncated: false };
    (line.text(), Cursor::new(line.bytes).chain(input.take(if has_ended { 0 } else { u64::MAX })))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_does_not_count_the_line_ending() {
        for ending in ["\n", "\r\n"] {
            for excess in 0..4 {
                let text = "x".repeat(MAX_LINE_BYTES + excess) + ending + "next";
                let mut input = text.as_bytes();
                assert_eq!(RawLine::read(&mut input).unwrap().unwrap().truncated, excess > 0);
                assert_eq!(RawLine::read(&mut input).unwrap().unwrap().bytes, b"next");
                assert!(RawLine::read(&mut input).unwrap().is_none());
            }
        }
    }
}
