//! GTP's commands and replies, to and from an external engine.

use std::collections::HashSet;

use plyboard_protocol::{ClientError, Reply, Status, quoted};

use crate::tool::arena::players::process::{Deadline, EngineProcess};
use crate::tool::arena::players::{ForfeitKind, PlayerError, forfeit};

const FIRST_COMMAND: &str = "list_commands";
pub(super) const PLYBOARD_SET: &str = "plyboard-set";

/// Whether a program that refuses a command forfeits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Required,
    Optional,
}

pub(super) struct GtpConnection<'a> {
    pub process: EngineProcess<'a>,
    commands: HashSet<String>,
    /// The names of the optional commands that it has refused.
    refused: HashSet<String>,
    /// Commands that have not been sent yet.
    queue: Vec<(Need, String)>,
}

impl<'a> GtpConnection<'a> {
    /// Learns the commands of a program that has just started.
    pub fn open(process: EngineProcess<'a>) -> Result<Self, PlayerError> {
        let (commands, refused, queue) = Default::default();
        let mut connection = Self { process, commands, refused, queue };
        let listing = connection.try_request(FIRST_COMMAND)?.unwrap_or_default();
        connection.commands = listing.split_whitespace().map(str::to_owned).collect();
        Ok(connection)
    }

    pub fn has_command(&self, command: &str) -> bool {
        self.commands.contains(command)
    }

    pub fn has_refused(&self, command: &str) -> bool {
        self.refused.contains(command)
    }

    pub fn is_ours(&self) -> bool {
        self.has_command(PLYBOARD_SET)
    }

    /// Sends a command whose reply has no text. For our own engines it is queued, and goes with the
    /// next request.
    ///
    /// GTP lets a controller pipeline commands, which saves a round trip. But other engines are
    /// tested only with controllers that wait, and one that polls its input as it ponders could
    /// miss a command.
    pub fn send(&mut self, need: Need, command: String) -> Result<(), PlayerError> {
        self.queue.push((need, command));
        if self.is_ours() { Ok(()) } else { self.flush() }
    }

    /// Waits until every command has been answered.
    pub fn flush(&mut self) -> Result<(), PlayerError> {
        self.exchange(self.process.stall_deadline()).map(drop)
    }

    /// Sends a command that the engine may refuse, and returns its reply unless it does.
    pub fn try_request(&mut self, command: &str) -> Result<Option<String>, PlayerError> {
        self.queue.push((Need::Optional, command.to_owned()));
        self.exchange(self.process.stall_deadline())
    }

    /// Sends a command and returns its reply. A refusal is a forfeit.
    pub fn request(&mut self, command: &str, deadline: Deadline) -> Result<String, PlayerError> {
        self.queue.push((Need::Required, command.to_owned()));
        self.exchange(deadline).map(Option::unwrap_or_default)
    }

    /// Sends the queue, and returns the last reply unless it is a refusal.
    fn exchange(&mut self, deadline: Deadline) -> Result<Option<String>, PlayerError> {
        let queue = std::mem::take(&mut self.queue);
        if !queue.is_empty() {
            self.process.send(queue.iter().map(|(_, command)| command.as_str()))?;
        }
        let mut last = None;
        for (need, command) in queue {
            let Reply { status, text, .. } = self.reply_to(&command, deadline)?;
            if (status, need) == (Status::Failure, Need::Required) {
                let detail = format!("refused {}: {}", quoted(&command), quoted(&text));
                return Err(forfeit(ForfeitKind::Illegal, detail));
            }
            if status == Status::Failure {
                self.refused.extend(command.split(' ').next().map(str::to_owned));
            }
            last = (status == Status::Success).then_some(text);
        }
        Ok(last)
    }

    fn reply_to(&mut self, command: &str, deadline: Deadline) -> Result<Reply, PlayerError> {
        self.process.reply_to(command, deadline, |client, wait| match client.receive_within(wait) {
            // Some programs print a banner as they start.
            Err(ClientError::Malformed(_)) if command == FIRST_COMMAND => Ok(None),
            reply => reply.map(Some),
        })
    }
}
