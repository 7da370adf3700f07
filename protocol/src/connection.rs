//! The engine's side of a protocol in which commands and replies are plain lines, such as NBoard's.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::EXCHANGE_LOG;
use crate::inbox::{Inbox, Message};
use crate::line::{LineTooLong, RawLine};

struct Line {
    text: Result<String, LineTooLong>,
    is_interrupt: bool,
}

impl Message for Line {
    fn is_interrupt(&self) -> bool {
        self.is_interrupt
    }

    fn is_blank(&self) -> bool {
        self.text.as_ref().is_ok_and(String::is_empty)
    }
}

/// Lines from a controller, which a thread reads ahead, and lines to it.
pub struct Connection<'a> {
    inbox: Arc<Inbox<Line>>,
    /// The output, or the first error in writing to it.
    output: RefCell<io::Result<Box<dyn Write + 'a>>>,
}

impl<'a> Connection<'a> {
    /// Starts to read. A line that `is_interrupt` stops the searches of all the lines before it.
    pub fn open(
        input: impl Read + Send + 'static,
        output: impl Write + 'a,
        is_interrupt: fn(&str) -> bool,
    ) -> io::Result<Self> {
        let parse = move |line: &RawLine| {
            let text = if line.truncated { Err(LineTooLong) } else { Ok(line.text()) };
            Line { is_interrupt: text.as_deref().is_ok_and(is_interrupt), text }
        };
        Ok(Self { inbox: Inbox::open(input, parse)?, output: RefCell::new(Ok(Box::new(output))) })
    }

    /// Waits for the next line. `None` once the input has ended or the output has failed.
    ///
    /// `idle_hook` runs if no line is waiting, and must return as soon as its flag is raised.
    pub fn receive(
        &self,
        idle_hook: impl FnOnce(&AtomicBool),
    ) -> Option<Result<String, LineTooLong>> {
        if self.output.borrow().is_err() {
            return None;
        }
        if !self.inbox.input_ready().load(Ordering::Relaxed) {
            idle_hook(self.inbox.input_ready());
        }
        let text = self.inbox.next()?.text;
        log::info!(target: EXCHANGE_LOG, "<< {}", text.as_deref().unwrap_or("?"));
        Some(text)
    }

    /// The flag that is raised while an interrupting line is waiting, or once the output has failed.
    pub fn interrupt(&self) -> &AtomicBool {
        self.inbox.interrupt()
    }

    /// Sends a line at once.
    pub fn send(&self, line: impl Display) {
        let state = &mut *self.output.borrow_mut();
        let Ok(output) = state else { return };
        let line = format!("{line}\n");
        log::info!(target: EXCHANGE_LOG, ">> {}", line.trim_end());
        if let Err(error) = output.write_all(line.as_bytes()).and_then(|()| output.flush()) {
            *state = Err(error);
            self.inbox.abandon();
        }
    }

    /// Ends the connection, with the error of any line that could not be sent.
    pub fn close(self) -> io::Result<()> {
        self.output.into_inner().map(drop)
    }
}
