//! The writer of one command's reply, which may be streamed a line at a time, as `lz-analyze` does.

use std::io::{self, Write};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use parking_lot::Mutex;

use crate::command::Input;
use crate::inbox::Inbox;
use crate::reply::{Body, Head};
use crate::{CommandId, CommandResult, EXCHANGE_LOG, Reply, Status};

/// A successful reply that has begun. Any thread may add to it, and the handler's answer ends it.
pub struct Stream<'a> {
    id: Option<CommandId>,
    inbox: &'a Inbox<Input>,
    wire: Mutex<Wire<'a>>,
}

struct Wire<'a> {
    output: &'a mut (dyn Write + Send),
    has_begun: bool,
    /// The first write error, after which nothing more is written.
    error: Option<io::Error>,
}

impl<'a> Stream<'a> {
    pub(crate) fn new(
        id: Option<CommandId>,
        inbox: &'a Inbox<Input>,
        output: &'a mut (dyn Write + Send),
    ) -> Self {
        Self { id, inbox, wire: Mutex::new(Wire { output, has_begun: false, error: None }) }
    }

    /// Writes `=` and the id alone on a line, unless that has been done.
    pub(crate) fn begin(&self) {
        if !std::mem::replace(&mut self.wire.lock().has_begun, true) {
            self.write(&format!("{}\n", Head(Status::Success, self.id.as_ref())));
        }
    }

    /// Sends a line at once. If it cannot be sent, the command is interrupted.
    pub fn send(&self, line: &str) {
        self.write(&Body(line).to_string());
    }

    /// The flag that any further line of input raises, even an empty one, and the end of input too.
    pub fn any_input(&self) -> &AtomicBool {
        self.inbox.input_ready()
    }

    /// Waits for [`any_input`](Self::any_input), and says whether it came in time.
    pub fn wait_for_input(&self, timeout: Duration) -> bool {
        self.inbox.wait_for_input(timeout)
    }

    /// Writes the whole reply, or the rest of one that has begun.
    pub(crate) fn finish(&self, answer: CommandResult) -> io::Result<()> {
        let reply = Reply::new(self.id.clone(), answer);
        let has_begun = self.wire.lock().has_begun;
        self.write(&if has_begun { format!("{}\n", Body(&reply.text)) } else { reply.to_string() });
        self.wire.lock().error.take().map_or(Ok(()), Err)
    }

    fn write(&self, text: &str) {
        let Wire { output, error: error @ None, .. } = &mut *self.wire.lock() else { return };
        log::info!(target: EXCHANGE_LOG, ">> {}", text.trim_end());
        *error = output.write_all(text.as_bytes()).and_then(|()| output.flush()).err();
        if error.is_some() {
            self.inbox.abandon();
        }
    }
}
