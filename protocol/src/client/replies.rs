//! Cutting an engine's output into replies, however it arrives.

use std::collections::VecDeque;
use std::mem;

use super::ClientError;
use crate::{MAX_LINE_BYTES, Reply};

#[derive(Default)]
pub(super) struct ReplyParser {
    unread: VecDeque<u8>,
    /// The lines of a reply that has not ended.
    block: String,
}

impl ReplyParser {
    pub fn feed(&mut self, bytes: Vec<u8>) {
        self.unread.extend(bytes);
    }

    /// The next reply, or one line that does not begin one. `None` if more output is needed.
    pub fn take(&mut self) -> Option<Result<Reply, ClientError>> {
        while let Some(line) = self.take_line() {
            if self.block.is_empty() {
                match line {
                    _ if line.trim().is_empty() => {}
                    _ if begins_reply(&line) => self.block = line,
                    _ => return Some(Err(ClientError::Malformed(line))),
                }
            } else if line.is_empty() {
                let block = mem::take(&mut self.block);
                return Some(Reply::parse(&block).ok_or(ClientError::Malformed(block)));
            } else {
                self.block.extend(["\n", &line]);
            }
        }
        self.take_overflow().map(Err)
    }

    /// The next line, whatever it holds. `None` if more output is needed.
    pub fn take_plain_line(&mut self) -> Option<Result<String, ClientError>> {
        self.take_line().map(Ok).or_else(|| self.take_overflow().map(Err))
    }

    /// Discards unfinished output that has grown past the limit.
    fn take_overflow(&mut self) -> Option<ClientError> {
        (self.block.len() + self.unread.len() > MAX_LINE_BYTES).then(|| {
            let Self { unread, block } = mem::take(self);
            ClientError::Malformed(block + &String::from_utf8_lossy(&Vec::from(unread)))
        })
    }

    fn take_line(&mut self) -> Option<String> {
        let end = self.unread.iter().position(|&byte| byte == b'\n')?;
        let line: Vec<_> = self.unread.drain(..=end).collect();
        Some(String::from_utf8_lossy(&line).trim_end_matches(['\n', '\r']).to_owned())
    }
}

/// Whether a line starts a reply. A row of `=` signs in an engine's banner does not.
fn begins_reply(line: &str) -> bool {
    let rest = line.strip_prefix(['=', '?']);
    rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_punctuation()))
}
