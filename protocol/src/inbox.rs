//! The queue between the reader thread and the thread that runs commands.
//!
//! An interrupt keeps its place in the queue, so it works the same whether a GUI sends it during a
//! search or a script sends it before the search has begun. How far it reaches is up to the protocol:
//!
//! - In GTP it is spent on the first command ahead of it that watches for one. Once no command is
//!   ahead of it, it is stale and is dropped.
//! - A [`Connection`](crate::Connection) never spends one. It stops the search of every command
//!   ahead of it, and is then received as a command itself.
//!
//! A blank line keeps its place too, since it ends an analysis that is ahead of it.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use crate::line::RawLine;

/// The reader thread waits while more than this is queued. It is ample, since a script that writes
/// all its commands before it reads any reply would otherwise deadlock.
const MAX_QUEUED_BYTES: usize = 32 << 20;

/// What a protocol makes of a line.
pub(crate) trait Message: Send + 'static {
    /// Whether it stops the searches that are ahead of it.
    fn is_interrupt(&self) -> bool;

    /// Whether it asks for nothing, so that several in a row need only one place in the queue.
    fn is_blank(&self) -> bool;
}

pub(crate) struct Inbox<M> {
    queue: Mutex<Queue<M>>,
    changed: Condvar,
    interrupt: AtomicBool,
    /// Mirrors [`Queue::is_ready`], for a search to read without the lock.
    input_ready: AtomicBool,
}

struct Queue<M> {
    /// Each input with the memory that it is counted as.
    inputs: VecDeque<(M, usize)>,
    bytes: usize,
    interrupts: usize,
    ended: bool,
}

impl<M: Message> Queue<M> {
    /// Whether there is a line to attend to, or there never will be.
    fn is_ready(&self) -> bool {
        !self.inputs.is_empty() || self.ended
    }

    fn remove(&mut self, index: usize) -> Option<M> {
        let (input, bytes) = self.inputs.remove(index)?;
        self.bytes -= bytes;
        self.interrupts -= usize::from(input.is_interrupt());
        Some(input)
    }
}

impl<M: Message> Inbox<M> {
    /// Starts the reader thread. It is never joined, since it may be blocked in a read at `quit`.
    pub fn open(
        input: impl Read + Send + 'static,
        parse: impl Fn(&RawLine) -> M + Send + 'static,
    ) -> io::Result<Arc<Self>> {
        let queue = Queue { inputs: VecDeque::new(), bytes: 0, interrupts: 0, ended: false };
        let (changed, interrupt, input_ready) = Default::default();
        let inbox = Arc::new(Self { queue: Mutex::new(queue), changed, interrupt, input_ready });
        let shared = Arc::clone(&inbox);
        thread::Builder::new().name("reader".into()).spawn(move || {
            if let Err(error) = shared.fill(input, parse) {
                log::warn!("cannot read input: {error}");
            }
            shared.end();
        })?;
        Ok(inbox)
    }

    fn fill(&self, input: impl Read, parse: impl Fn(&RawLine) -> M) -> io::Result<()> {
        let mut input = BufReader::new(input);
        while let Some(line) = RawLine::read(&mut input)? {
            self.push(parse(&line), line.bytes.len());
        }
        Ok(())
    }

    fn push(&self, input: M, text_bytes: usize) {
        let mut queue = self.queue.lock();
        if input.is_blank() && queue.inputs.back().is_some_and(|(last, _)| last.is_blank()) {
            return;
        }
        if input.is_interrupt() {
            queue.interrupts += 1;
            self.interrupt.store(true, Ordering::Relaxed);
        }
        let bytes = text_bytes + size_of::<M>();
        queue.bytes += bytes;
        queue.inputs.push_back((input, bytes));
        self.input_ready.store(true, Ordering::Relaxed);
        self.changed.notify_all();
        self.changed.wait_while(&mut queue, |queue| queue.bytes > MAX_QUEUED_BYTES);
    }

    fn end(&self) {
        let mut queue = self.queue.lock();
        queue.ended = true;
        self.input_ready.store(true, Ordering::Relaxed);
        self.changed.notify_all();
    }

    /// Ends the running command, because nobody is reading its reply.
    pub fn abandon(&self) {
        self.interrupt.store(true, Ordering::Relaxed);
        self.end();
    }

    /// Waits for the next line. `None` once input has ended and the queue is empty.
    pub fn next(&self) -> Option<M> {
        let mut queue = self.queue.lock();
        self.changed.wait_while(&mut queue, |queue| !queue.is_ready());
        let input = queue.remove(0)?;
        self.interrupt.store(queue.interrupts > 0, Ordering::Relaxed);
        self.input_ready.store(queue.is_ready(), Ordering::Relaxed);
        self.changed.notify_all();
        Some(input)
    }

    /// The flag that is raised while any line is waiting, and once input has ended.
    pub fn input_ready(&self) -> &AtomicBool {
        &self.input_ready
    }

    /// Waits until [`input_ready`](Self::input_ready) is raised or the time is up, and says whether
    /// it is raised.
    pub fn wait_for_input(&self, timeout: Duration) -> bool {
        let mut queue = self.queue.lock();
        self.changed.wait_while_for(&mut queue, |queue| !queue.is_ready(), timeout);
        queue.is_ready()
    }

    /// The flag that is raised while an interrupt is pending for the running command.
    pub fn interrupt(&self) -> &AtomicBool {
        &self.interrupt
    }

    /// Discards the oldest pending interrupt, if there is one.
    pub fn consume_interrupt(&self) {
        let mut queue = self.queue.lock();
        if queue.interrupts > 0
            && let Some(index) = queue.inputs.iter().position(|(input, _)| input.is_interrupt())
        {
            queue.remove(index);
            self.input_ready.store(queue.is_ready(), Ordering::Relaxed);
        }
    }
}
