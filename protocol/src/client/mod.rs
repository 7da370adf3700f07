//! The controller's side: an engine as a child process.

#[cfg(unix)]
mod polled;
mod replies;
#[cfg(any(not(unix), test))]
mod threaded;
mod watchdog;

use std::io::{self, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use thiserror::Error;

#[cfg(unix)]
use self::polled::Pipes;
use self::replies::ReplyParser;
#[cfg(not(unix))]
use self::threaded::Pipes;
use self::watchdog::Watchdog;
use crate::{Reply, Status, quoted};

const EXIT_POLL: Duration = Duration::from_millis(1);

/// The result of waiting for a child's output.
enum ReadEvent {
    Bytes(Vec<u8>),
    Timeout,
    Eof,
}

/// Why a command got no useful answer.
#[derive(Debug, Error)]
pub enum ClientError {
    /// The program could not be started.
    #[error("cannot start {program}: {cause}")]
    Start {
        /// The program as it was named.
        program: String,
        /// The operating system's reason.
        cause: io::Error,
    },
    /// The text would have been read as several commands, or as none.
    #[error("{} is not one command", quoted(.0))]
    NotOneCommand(String),
    /// The engine has ended, or closed its output.
    #[error("the engine has exited")]
    Exited,
    /// No reply came in time. It may still come, and [`Client::receive`] will then return it.
    #[error("no reply within {0:?}")]
    Timeout(Duration),
    /// The engine wrote something that is not a reply.
    #[error("malformed reply {}", quoted(.0))]
    Malformed(String),
    /// The engine answered `?`.
    #[error("refused: {0}")]
    Refused(String),
}

/// A running engine. Dropping it kills the process.
///
/// An engine that stops reading, or floods either of its outputs, cannot block the caller past the
/// timeout.
pub struct Client {
    child: Child,
    pipes: Pipes,
    replies: ReplyParser,
    drain: JoinHandle<io::Result<u64>>,
    watchdog: Option<Watchdog>,
    timeout: Duration,
}

impl Client {
    /// Starts a well-behaved engine, and discards its standard error. Each reply may take
    /// `timeout`.
    pub fn spawn(command: &mut Command, timeout: Duration) -> Result<Self, ClientError> {
        Self::start(command, timeout, io::sink(), None).map_err(|cause| not_started(command, cause))
    }

    /// Starts any engine, and copies its standard error to `log`. On Unix, neither it nor what it
    /// starts outlives the client, even if this program is killed.
    pub fn supervise(
        command: &mut Command,
        timeout: Duration,
        log: impl Write + Send + 'static,
    ) -> Result<Self, ClientError> {
        Watchdog::attach(command)
            .and_then(|watchdog| Self::start(command, timeout, log, Some(watchdog)))
            .map_err(|cause| not_started(command, cause))
    }

    fn start(
        command: &mut Command,
        timeout: Duration,
        mut log: impl Write + Send + 'static,
        watchdog: Option<Watchdog>,
    ) -> io::Result<Self> {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let connect = || {
            let ends = (child.stdin.take(), child.stdout.take(), child.stderr.take());
            let (Some(stdin), Some(stdout), Some(mut stderr)) = ends else {
                return Err(io::Error::other("the child has no pipes"));
            };
            let drain = thread::Builder::new().spawn(move || io::copy(&mut stderr, &mut log))?;
            Ok((Pipes::new(stdin, stdout)?, drain))
        };
        let (pipes, drain) = connect().inspect_err(|_| kill_and_reap(&mut child))?;
        Ok(Self { child, pipes, replies: ReplyParser::default(), drain, watchdog, timeout })
    }

    /// The operating system's id for the engine.
    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    /// Sends a command and returns the text of its reply, if that is a success.
    pub fn ask(&mut self, command: &str) -> Result<String, ClientError> {
        self.send(command)?;
        let reply = self.receive()?;
        match reply.status {
            Status::Success => Ok(reply.text),
            Status::Failure => Err(ClientError::Refused(reply.text)),
        }
    }

    /// Sends a command without waiting for its reply.
    pub fn send(&mut self, command: &str) -> Result<(), ClientError> {
        self.send_all([command])
    }

    /// Sends several commands at once, which wakes the engine only once.
    pub fn send_all<'a>(
        &mut self,
        commands: impl IntoIterator<Item = &'a str>,
    ) -> Result<(), ClientError> {
        let mut text = String::new();
        for command in commands {
            if command.trim().is_empty() || command.contains(['\n', '\r', '#']) {
                return Err(ClientError::NotOneCommand(command.to_owned()));
            }
            text.extend([command, "\n"]);
        }
        self.pipes.write(text.as_bytes());
        Ok(())
    }

    /// Asks the engine to end the running command with its best answer so far.
    pub fn interrupt(&mut self) {
        self.pipes.write(b"# interrupt\n");
    }

    /// Waits for the next reply.
    pub fn receive(&mut self) -> Result<Reply, ClientError> {
        self.receive_within(self.timeout)
    }

    /// Waits for the next reply, with this `timeout` in place of the client's own.
    pub fn receive_within(&mut self, timeout: Duration) -> Result<Reply, ClientError> {
        self.wait_for(ReplyParser::take, timeout)
    }

    /// Waits for the next line, from an engine whose protocol does not frame its replies.
    pub fn receive_line_within(&mut self, timeout: Duration) -> Result<String, ClientError> {
        self.wait_for(ReplyParser::take_plain_line, timeout)
    }

    fn wait_for<T>(
        &mut self,
        take: fn(&mut ReplyParser) -> Option<Result<T, ClientError>>,
        timeout: Duration,
    ) -> Result<T, ClientError> {
        let started = Instant::now();
        let mut is_late = false;
        loop {
            if let Some(reply) = take(&mut self.replies) {
                return reply;
            } else if is_late {
                return Err(ClientError::Timeout(timeout));
            }
            // A process that the engine has started may keep its output open after it.
            match self.pipes.read_within(timeout.saturating_sub(started.elapsed())) {
                ReadEvent::Bytes(bytes) => self.replies.feed(bytes),
                ReadEvent::Timeout if self.is_running() => {}
                ReadEvent::Timeout | ReadEvent::Eof => return Err(ClientError::Exited),
            }
            is_late = started.elapsed() >= timeout;
        }
    }

    /// Closes the engine's input, and gives it `grace` to exit and to finish its standard error.
    /// Returns its exit status, or `None` if it had to be killed.
    pub fn finish(mut self, grace: Duration) -> Option<ExitStatus> {
        self.pipes.close_input();
        let started = Instant::now();
        let wait = |done: &mut dyn FnMut() -> bool| {
            while !done() && started.elapsed() < grace {
                thread::sleep(EXIT_POLL);
            }
        };
        wait(&mut || !self.is_running());
        let status = self.child.try_wait().ok().flatten();
        self.watchdog = None;
        wait(&mut || self.drain.is_finished());
        status
    }

    fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        kill_and_reap(&mut self.child);
    }
}

fn kill_and_reap(child: &mut Child) {
    // Either can fail only if the child is already gone.
    let _ = child.kill();
    let _ = child.wait();
}

fn not_started(command: &Command, cause: io::Error) -> ClientError {
    ClientError::Start { program: command.get_program().to_string_lossy().into_owned(), cause }
}
