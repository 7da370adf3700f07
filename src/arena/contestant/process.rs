//! A conversation with a program that may fail at any moment.

use std::collections::HashSet;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use plyboard_protocol::{Client, ClientError, Reply, Status, quoted};

use super::log::Log;
use super::{Trouble, Venue, forfeit};
use crate::arena::ending::Fault;
use crate::values::Seconds;

/// How often a wait looks whether the match has been stopped.
const STOP_POLL: Duration = Duration::from_millis(50);
/// The time that a program gets to exit by itself.
const EXIT_GRACE: Duration = Duration::from_secs(1);
/// A job scheduler or a shutdown signals every process in turn. Waiting this long before a death is
/// held against the program lets the signal reach us too.
const SIGNAL_SPREAD: Duration = Duration::from_millis(100);

pub(super) struct Process<'a> {
    /// `None` once the program has gone.
    client: Option<Client>,
    commands: HashSet<String>,
    log: Log,
    venue: Venue<'a>,
}

impl<'a> Process<'a> {
    /// Starts a program and learns its commands.
    pub fn start(words: &[String], venue: Venue<'a>, log: &Log) -> Result<Self, Trouble> {
        let (program, arguments) = words.split_first().map_or(("", words), |(it, rest)| (it, rest));
        let client = Client::supervise(
            Command::new(program).args(arguments),
            venue.terms.stall,
            log.clone(),
        )
        .map_err(|error| forfeit(Fault::Crash, error.to_string()))?;
        let mut process =
            Self { client: Some(client), commands: HashSet::new(), log: log.clone(), venue };
        let listing = process.exchange("list_commands", venue.terms.stall, Noise::Skipped)?;
        if listing.status == Status::Success {
            process.commands = listing.text.split_whitespace().map(str::to_owned).collect();
        }
        Ok(process)
    }

    pub fn lists(&self, command: &str) -> bool {
        self.commands.contains(command)
    }

    /// The reply to a command that the program is free to refuse.
    pub fn offer(&mut self, command: &str) -> Result<Option<String>, Trouble> {
        let reply = self.exchange(command, self.venue.terms.stall, Noise::Forfeits)?;
        Ok((reply.status == Status::Success).then_some(reply.text))
    }

    /// The reply to a command that the program must carry out.
    pub fn demand(&mut self, command: &str) -> Result<String, Trouble> {
        self.demand_within(command, self.venue.terms.stall)
    }

    pub fn demand_within(&mut self, command: &str, patience: Duration) -> Result<String, Trouble> {
        let Reply { status, text, .. } = self.exchange(command, patience, Noise::Forfeits)?;
        match status {
            Status::Success => Ok(text),
            Status::Failure => Err(forfeit(
                Fault::Illegal,
                format!("refused {}: {}", quoted(command), quoted(&text)),
            )),
        }
    }

    /// Ends the program without asking.
    pub fn kill(&mut self) {
        self.client = None;
    }

    fn exchange(
        &mut self,
        command: &str,
        patience: Duration,
        noise: Noise,
    ) -> Result<Reply, Trouble> {
        let (started, name) = (Instant::now(), || quoted(command));
        let Some(client) = &mut self.client else { return Err(self.crash(command)) };
        if client.send(command).is_err() {
            return Err(self.crash(command));
        }
        loop {
            self.venue.check_stop()?;
            let left = patience.saturating_sub(started.elapsed());
            match client.receive_within(left.min(STOP_POLL)) {
                Ok(reply) => return Ok(reply),
                Err(ClientError::Malformed(text)) if noise == Noise::Forfeits => {
                    let detail = format!("wrote {} in reply to {}", quoted(&text), name());
                    return Err(forfeit(Fault::Illegal, detail));
                }
                Err(ClientError::Malformed(_) | ClientError::Stalled(_)) if !left.is_zero() => {}
                Err(ClientError::Malformed(_) | ClientError::Stalled(_)) => {
                    let detail =
                        format!("did not answer {} within {} s", name(), Seconds(patience));
                    return Err(self.forfeit_with_last_words(Fault::Stall, detail));
                }
                Err(_) => return Err(self.crash(command)),
            }
        }
    }

    fn crash(&mut self, command: &str) -> Trouble {
        let status = self.client.take().and_then(|client| client.finish(EXIT_GRACE));
        thread::sleep(SIGNAL_SPREAD);
        let how =
            status.map_or("closed its output".to_owned(), |status| format!("ended ({status})"));
        let detail = format!("{how} before it answered {}", quoted(command));
        self.venue
            .check_stop()
            .err()
            .unwrap_or_else(|| self.forfeit_with_last_words(Fault::Crash, detail))
    }

    fn forfeit_with_last_words(&self, fault: Fault, detail: String) -> Trouble {
        let words = self.log.take_last_words().map(|words| format!(", and last wrote: {words}"));
        forfeit(fault, detail + &words.unwrap_or_default())
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        if let Some(mut client) = self.client.take()
            && client.send("quit").is_ok()
        {
            client.finish(EXIT_GRACE);
        }
    }
}

/// What becomes of output that is not a reply. Some programs print a banner as they start.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Noise {
    Skipped,
    Forfeits,
}
