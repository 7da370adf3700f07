//! The controller's side: an engine as a child process.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use thiserror::Error;

use crate::line::{MAX_LINE_BYTES, RawLine};
use crate::{Reply, Status, quoted};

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
    /// The engine closed its output.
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
    timeout: Duration,
}

impl Client {
    /// Starts `command`, with its standard error drained to the log. Each reply may take `timeout`.
    pub fn spawn(command: &mut Command, timeout: Duration) -> Result<Self, ClientError> {
        let program = command.get_program().to_string_lossy().into_owned();
        Self::start(command, timeout).map_err(|cause| ClientError::Start { program, cause })
    }

    fn start(command: &mut Command, timeout: Duration) -> io::Result<Self> {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (commands, outgoing) = mpsc::channel::<String>();
        let (incoming, replies) = mpsc::sync_channel(1);
        // From here on, an early return drops the client and so ends the child.
        let client = Self { child, commands, replies, timeout };
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(io::Error::other("the child has no pipes"));
        };
        let id = client.process_id();
        thread::Builder::new()
            .spawn(move || outgoing.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;
        thread::Builder::new().spawn(move || {
            let mut stdout = BufReader::new(stdout);
            std::iter::from_fn(|| read_reply(&mut stdout)).try_for_each(|it| incoming.send(it))
        })?;
        thread::Builder::new().spawn(move || drain_to_log(id, stderr))?;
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
        self.replies.recv_timeout(self.timeout).map_err(|error| match error {
            RecvTimeoutError::Timeout => ClientError::Stalled(self.timeout),
            RecvTimeoutError::Disconnected => ClientError::Exited,
        })?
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

/// Reads up to the next empty line. `None` if the output ends first.
fn read_reply(output: &mut impl BufRead) -> Option<Result<Reply, ClientError>> {
    let mut block = String::new();
    loop {
        let line = RawLine::read(output).ok()??;
        if line.bytes.is_empty() && !block.is_empty() {
            return Some(Reply::parse(&block).ok_or(ClientError::Malformed(block)));
        }
        if !block.is_empty() {
            block.push('\n');
        }
        block.push_str(&String::from_utf8_lossy(&line.bytes));
        if block.len() > MAX_LINE_BYTES {
            return Some(Err(ClientError::Malformed(block)));
        }
    }
}

fn drain_to_log(process_id: u32, stderr: impl Read) {
    let mut stderr = BufReader::new(stderr);
    while let Ok(Some(line)) = RawLine::read(&mut stderr) {
        log::info!("engine {process_id}: {}", String::from_utf8_lossy(&line.bytes));
    }
}
