//! The controller's side: an engine as a child process.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use thiserror::Error;

use crate::line::{MAX_LINE_BYTES, RawLine};
use crate::tether::Tether;
use crate::{Reply, Status, quoted};

const EXIT_POLL: Duration = Duration::from_millis(1);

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
    Stalled(Duration),
    /// The engine wrote something that is not a reply.
    #[error("malformed reply {}", quoted(.0))]
    Malformed(String),
    /// The engine answered `?`.
    #[error("refused: {0}")]
    Refused(String),
}

/// A running engine. Dropping it kills the process.
///
/// Each pipe has its own thread, so an engine that stops reading or floods its standard error
/// cannot block the caller past the timeout.
pub struct Client {
    child: Child,
    commands: Sender<String>,
    replies: Receiver<Result<Reply, ClientError>>,
    drain: Option<JoinHandle<io::Result<u64>>>,
    tether: Option<Tether>,
    timeout: Duration,
}

impl Client {
    /// Starts a well-behaved engine, and discards its standard error. Each reply may take `timeout`.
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
        Tether::tie(command)
            .and_then(|tether| Self::start(command, timeout, log, Some(tether)))
            .map_err(|cause| not_started(command, cause))
    }

    fn start(
        command: &mut Command,
        timeout: Duration,
        mut log: impl Write + Send + 'static,
        tether: Option<Tether>,
    ) -> io::Result<Self> {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (commands, outgoing) = mpsc::channel::<String>();
        let (incoming, replies) = mpsc::sync_channel(1);
        // From here on, an early return drops the client and so ends the child.
        let mut client = Self { child, commands, replies, drain: None, tether, timeout };
        let (Some(mut stdin), Some(stdout), Some(mut stderr)) = pipes else {
            return Err(io::Error::other("the child has no pipes"));
        };
        thread::Builder::new()
            .spawn(move || outgoing.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;
        thread::Builder::new().spawn(move || {
            let mut stdout = BufReader::new(stdout);
            std::iter::from_fn(|| read_reply(&mut stdout)).try_for_each(|it| incoming.send(it))
        })?;
        client.drain = Some(thread::Builder::new().spawn(move || io::copy(&mut stderr, &mut log))?);
        Ok(client)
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
        if command.trim().is_empty() || command.contains(['\n', '\r', '#']) {
            return Err(ClientError::NotOneCommand(command.to_owned()));
        }
        self.write_line(command)
    }

    /// Asks the engine to end the running command with its best answer so far.
    pub fn interrupt(&mut self) -> Result<(), ClientError> {
        self.write_line("# interrupt")
    }

    /// Waits for the next reply.
    pub fn receive(&mut self) -> Result<Reply, ClientError> {
        self.receive_within(self.timeout)
    }

    /// Waits for the next reply, for another time than the client's own.
    pub fn receive_within(&mut self, timeout: Duration) -> Result<Reply, ClientError> {
        self.replies.recv_timeout(timeout).map_err(|error| match error {
            // A process that the engine has started may keep its output open.
            RecvTimeoutError::Timeout if matches!(self.child.try_wait(), Ok(None)) => {
                ClientError::Stalled(timeout)
            }
            _ => ClientError::Exited,
        })?
    }

    /// Closes the engine's input, and gives it `grace` to exit and to finish its standard error.
    /// `None` if it had to be killed.
    pub fn finish(mut self, grace: Duration) -> Option<ExitStatus> {
        self.commands = mpsc::channel().0;
        let started = Instant::now();
        let wait = |done: &mut dyn FnMut() -> bool| {
            while !done() && started.elapsed() < grace {
                thread::sleep(EXIT_POLL);
            }
        };
        wait(&mut || !matches!(self.child.try_wait(), Ok(None)));
        let status = self.child.try_wait().ok().flatten();
        self.tether = None;
        wait(&mut || self.drain.as_ref().is_none_or(JoinHandle::is_finished));
        status
    }

    fn write_line(&mut self, line: &str) -> Result<(), ClientError> {
        self.commands.send(format!("{line}\n")).map_err(|_| ClientError::Exited)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // Either can fail only if the child is already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn not_started(command: &Command, cause: io::Error) -> ClientError {
    ClientError::Start { program: command.get_program().to_string_lossy().into_owned(), cause }
}

/// A banner may have a rule of `=` signs.
fn begins_reply(line: &str) -> bool {
    line.strip_prefix(['=', '?'])
        .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_punctuation()))
}

/// Reads a reply, or one line that does not begin one. `None` if the output ends first.
fn read_reply(output: &mut impl BufRead) -> Option<Result<Reply, ClientError>> {
    let mut next_line =
        || Some(String::from_utf8_lossy(&RawLine::read(output).ok()??.bytes).into_owned());
    let mut block = std::iter::from_fn(&mut next_line).find(|line| !line.trim().is_empty())?;
    while begins_reply(&block) && block.len() <= MAX_LINE_BYTES {
        let line = next_line()?;
        if line.is_empty() {
            return Some(Reply::parse(&block).ok_or(ClientError::Malformed(block)));
        }
        block.extend(["\n", &line]);
    }
    Some(Err(ClientError::Malformed(block)))
}
