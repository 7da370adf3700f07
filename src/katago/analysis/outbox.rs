//! The queue of lines on their way to the client.
//!
//! A search waits until its line is written, so a slow client slows the searches and costs no memory.
//! The reader seldom waits, or a client that sends all its queries before it reads would deadlock.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};

use serde::Serialize;

/// The reader waits only once this many of its own lines are unwritten.
const MAX_QUEUED_LINES: usize = 1 << 16;

/// The reader waits for any line that is longer than this, which bounds the memory of the rest.
const MAX_QUEUED_LINE_BYTES: usize = 4096;

/// A line, and perhaps a sender whose dropping tells that it has been written.
type Message = (String, Option<Sender<()>>);

/// The end that any thread sends lines to.
pub(super) struct Outbox(SyncSender<Message>);

/// The end that writes them.
pub(super) struct Lines(Receiver<Message>);

impl Outbox {
    pub fn new() -> (Self, Lines) {
        let (sender, receiver) = mpsc::sync_channel(MAX_QUEUED_LINES);
        (Self(sender), Lines(receiver))
    }

    /// Queues a line.
    pub fn post(&self, reply: &impl Serialize) {
        self.push(reply, MAX_QUEUED_LINE_BYTES);
    }

    /// Queues a line, and waits until it has been written.
    pub fn send(&self, reply: &impl Serialize) {
        self.push(reply, 0);
    }

    fn push(&self, reply: &impl Serialize, max_unawaited_bytes: usize) {
        let line = serde_json::to_string(reply).expect("a reply's keys are strings");
        let (sender, written) = mpsc::channel();
        let sender = (line.len() > max_unawaited_bytes).then_some(sender);
        // If the output has failed, the program is about to end.
        let _ = self.0.send((line + "\n", sender));
        // This returns when the sender is dropped, so at once for a line that does not carry it.
        let _ = written.recv();
    }
}

impl Lines {
    /// Writes every line, until the outbox is dropped.
    pub fn write_to(self, mut output: impl Write) -> io::Result<()> {
        for (line, _written) in self.0 {
            log::debug!(">> {}", line.trim_end());
            output.write_all(line.as_bytes())?;
            output.flush()?;
        }
        Ok(())
    }
}
