//! The process of an external engine, which may crash, stall or write nonsense at any moment.

use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use plyboard_protocol::{Client, ClientError, quoted};

use super::stderr_log::StderrLog;
use super::{ForfeitKind, MatchContext, PlayerError, forfeit};
use crate::util::numbers::Seconds;

/// How often a wait for a reply checks whether the match has been stopped.
const STOP_POLL: Duration = Duration::from_millis(50);
/// The time that a program gets to exit by itself.
const EXIT_GRACE: Duration = Duration::from_secs(1);
/// A job scheduler or a shutdown signals every process in turn. Waiting this long before a death is
/// held against the program lets the signal reach us too.
const SIGNAL_GRACE: Duration = Duration::from_millis(100);

/// How long a wait for replies may go on.
#[derive(Clone, Copy)]
pub(super) struct Deadline {
    pub started: Instant,
    pub timeout: Duration,
}

impl Deadline {
    pub fn after(timeout: Duration) -> Self {
        Self { started: Instant::now(), timeout }
    }
}

pub(super) struct EngineProcess<'a> {
    /// `None` once the program has gone.
    client: Option<Client>,
    log: StderrLog,
    context: MatchContext<'a>,
}

impl<'a> EngineProcess<'a> {
    pub fn start(
        words: &[String],
        context: MatchContext<'a>,
        log: &StderrLog,
    ) -> Result<Self, PlayerError> {
        let (program, arguments) = words.split_first().map_or(("", words), |(it, rest)| (it, rest));
        let client = Client::supervise(
            Command::new(program).args(arguments),
            context.config.stall_timeout,
            log.clone(),
        )
        .map_err(|error| forfeit(ForfeitKind::Crash, error.to_string()))?;
        Ok(Self { client: Some(client), log: log.clone(), context })
    }

    /// The deadline of a reply that is asked for now, and that no clock covers.
    pub fn stall_deadline(&self) -> Deadline {
        Deadline::after(self.context.config.stall_timeout)
    }

    /// Sends commands without waiting. If the program has gone, that shows in the next reply.
    pub fn send<'b>(
        &mut self,
        commands: impl IntoIterator<Item = &'b str>,
    ) -> Result<(), PlayerError> {
        let sent = self.client.as_mut().map_or(Ok(()), |client| client.send_all(commands));
        sent.map_err(|error| PlayerError::Abort(error.into()))
    }

    /// Waits for the reply to `command`. `receive` waits for the time that it is given, and returns
    /// `None` for output that is to be passed over.
    pub fn reply_to<T>(
        &mut self,
        command: &str,
        Deadline { started, timeout }: Deadline,
        mut receive: impl FnMut(&mut Client, Duration) -> Result<Option<T>, ClientError>,
    ) -> Result<T, PlayerError> {
        while let Some(client) = &mut self.client {
            self.context.check_stop()?;
            let left = timeout.saturating_sub(started.elapsed());
            match receive(client, left.min(STOP_POLL)) {
                Ok(Some(reply)) => return Ok(reply),
                Err(ClientError::Malformed(text)) => {
                    let detail = format!("wrote {} in reply to {}", quoted(&text), quoted(command));
                    return Err(forfeit(ForfeitKind::Illegal, detail));
                }
                Ok(None) | Err(ClientError::Timeout(_)) if !left.is_zero() => {}
                Ok(None) | Err(ClientError::Timeout(_)) => {
                    let detail =
                        format!("did not answer {} within {} s", quoted(command), Seconds(timeout));
                    return Err(self.forfeit_with_stderr(ForfeitKind::Stall, detail));
                }
                Err(_) => break,
            }
        }
        Err(self.crash(command))
    }

    /// Ends the program without asking.
    pub fn kill(&mut self) {
        self.client = None;
    }

    fn crash(&mut self, command: &str) -> PlayerError {
        let status = self.client.take().and_then(|client| client.finish(EXIT_GRACE));
        thread::sleep(SIGNAL_GRACE);
        let how =
            status.map_or("closed its output".to_owned(), |status| format!("ended ({status})"));
        let detail = format!("{how} before it answered {}", quoted(command));
        self.context
            .check_stop()
            .err()
            .unwrap_or_else(|| self.forfeit_with_stderr(ForfeitKind::Crash, detail))
    }

    fn forfeit_with_stderr(&self, kind: ForfeitKind, detail: String) -> PlayerError {
        let words = self.log.take_tail().map(|words| format!(", and last wrote: {words}"));
        forfeit(kind, detail + &words.unwrap_or_default())
    }
}

impl Drop for EngineProcess<'_> {
    fn drop(&mut self) {
        if let Some(mut client) = self.client.take()
            && client.send("quit").is_ok()
        {
            client.finish(EXIT_GRACE);
        }
    }
}
