//! The queue between the reader thread and the thread that runs commands.
//!
//! An interrupt keeps its place in the queue. It is spent on the first command ahead of it that
//! watches for one, so it works the same whether a GUI sends it during a search or a script sends
//! it before the search has begun. Once no command is ahead of it, it is stale and is dropped.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use parking_lot::{Condvar, Mutex};

use crate::EXCHANGE_LOG;
use crate::command::{Command, Input};
use crate::line::RawLine;

/// Past this the reader waits. It is ample, since a script that writes all its commands before it
/// reads any reply would otherwise deadlock.
const MAX_QUEUED_BYTES: usize = 32 << 20;

#[derive(Default)]
pub(crate) struct Inbox {
    queue: Mutex<Queue>,
    changed: Condvar,
    interrupt: AtomicBool,
}

#[derive(Default)]
struct Queue {
    /// Each input with the memory that it is counted as.
    inputs: VecDeque<(Input, usize)>,
    bytes: usize,
    interrupts: usize,
    ended: bool,
}

impl Queue {
    fn remove(&mut self, index: usize) -> Option<Input> {
        let (input, bytes) = self.inputs.remove(index)?;
        self.bytes -= bytes;
        self.interrupts -= usize::from(matches!(input, Input::Interrupt));
        Some(input)
    }
}

impl Inbox {
    /// Starts the reader thread. It is never joined, since it may be blocked in a read at `quit`.
    pub fn open(input: impl Read + Send + 'static) -> io::Result<Arc<Self>> {
        let inbox = Arc::new(Self::default());
        let shared = Arc::clone(&inbox);
        thread::Builder::new().name("reader".into()).spawn(move || {
            if let Err(error) = shared.fill(input) {
                log::warn!("cannot read input: {error}");
            }
            shared.queue.lock().ended = true;
            shared.changed.notify_all();
        })?;
        Ok(inbox)
    }

    fn fill(&self, input: impl Read) -> io::Result<()> {
        let mut input = BufReader::new(input);
        while let Some(line) = RawLine::read(&mut input)? {
            match Input::parse(&line) {
                Input::Nothing => {}
                parsed => self.push(parsed, line.bytes.len()),
            }
        }
        Ok(())
    }

    fn push(&self, input: Input, text_bytes: usize) {
        let mut queue = self.queue.lock();
        if matches!(input, Input::Interrupt) {
            log::info!(target: EXCHANGE_LOG, "<< # interrupt");
            queue.interrupts += 1;
            self.interrupt.store(true, Ordering::Relaxed);
        }
        let bytes = text_bytes + size_of::<Input>();
        queue.bytes += bytes;
        queue.inputs.push_back((input, bytes));
        self.changed.notify_all();
        self.changed.wait_while(&mut queue, |queue| queue.bytes > MAX_QUEUED_BYTES);
    }

    /// Waits for the next command. `None` once input has ended and the queue is empty.
    pub fn next_command(&self) -> Option<Command> {
        let mut queue = self.queue.lock();
        loop {
            self.changed.wait_while(&mut queue, |queue| queue.inputs.is_empty() && !queue.ended);
            let input = queue.remove(0)?;
            self.changed.notify_all();
            if let Input::Command(command) = input {
                self.interrupt.store(queue.interrupts > 0, Ordering::Relaxed);
                return Some(command);
            }
        }
    }

    /// Raised while an interrupt is pending for the running command.
    pub fn interrupt(&self) -> &AtomicBool {
        &self.interrupt
    }

    /// Discards the oldest pending interrupt, if there is one.
    pub fn spend_interrupt(&self) {
        let mut queue = self.queue.lock();
        if queue.interrupts > 0
            && let Some(index) =
                queue.inputs.iter().position(|(input, _)| matches!(input, Input::Interrupt))
        {
            queue.remove(index);
        }
    }
}
