//! The engine's side: run commands in order, and answer each.

use std::io::{self, Read, Write};

use crate::inbox::Inbox;
use crate::{Answer, Failure, Reply, Request};

/// The log target under which every command and reply is recorded.
pub const EXCHANGE_LOG: &str = "gtp";

/// The commands that concern only the protocol, which the server answers itself.
const BUILT_IN: [&str; 5] =
    ["protocol_version", "known_command", "list_commands", "quit", "gogui-interrupt"];

/// A command's name, and the function that carries it out on an engine's state `S`.
pub type Handler<S> = (&'static str, fn(&mut S, &Request) -> Answer);

/// Answers commands until `quit`, the end of `input`, or the controller's closing `output`.
pub fn serve<S>(
    state: &mut S,
    handlers: &[Handler<S>],
    input: impl Read + Send + 'static,
    mut output: impl Write,
) -> io::Result<()> {
    let inbox = Inbox::open(input)?;
    let mut server = Server { state, handlers, quitting: false };
    while !server.quitting
        && let Some(command) = inbox.next_command()
    {
        let id = command.id.as_ref().map_or(String::new(), |id| format!("{id} "));
        log::info!(target: EXCHANGE_LOG, "<< {id}{}", command.text.as_deref().unwrap_or("?"));
        let answer = command.text.and_then(|text| server.run(&text, &inbox));
        if let Some(detail) = answer.as_ref().err().and_then(Failure::detail) {
            log::info!("refused: {detail}");
        }
        let reply = Reply::new(command.id, answer).to_string();
        log::info!(target: EXCHANGE_LOG, ">> {}", reply.trim_end());
        match output.write_all(reply.as_bytes()).and_then(|()| output.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
            written => written?,
        }
    }
    Ok(())
}

struct Server<'a, S> {
    state: &'a mut S,
    handlers: &'a [Handler<S>],
    quitting: bool,
}

impl<S> Server<'_, S> {
    fn run(&mut self, text: &str, inbox: &Inbox) -> Answer {
        let words: Vec<&str> = text.split_ascii_whitespace().collect();
        let (name, arguments) = words.split_first().ok_or(Failure::UnknownCommand)?;
        let request = Request::new(text[name.len()..].trim_ascii(), arguments, inbox.interrupt());
        let answer = self.dispatch(name, &request);
        if request.watched_interrupt() {
            inbox.spend_interrupt();
        }
        answer
    }

    fn dispatch(&mut self, name: &str, request: &Request) -> Answer {
        match name {
            "protocol_version" => request.arguments().map(|[]| "2".to_owned()),
            "known_command" => {
                let [asked] = request.arguments()?;
                Ok(self.names().any(|name| name == asked).to_string())
            }
            "list_commands" => {
                request.arguments().map(|[]| self.names().collect::<Vec<_>>().join("\n"))
            }
            "quit" => {
                self.quitting = true;
                Ok(String::new())
            }
            // Listing this command is how an engine says that it honours `# interrupt`.
            "gogui-interrupt" => Ok(String::new()),
            _ => {
                let found = self.handlers.iter().find(|(known, _)| *known == name);
                let (_, handler) = found.ok_or(Failure::UnknownCommand)?;
                handler(self.state, request)
            }
        }
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        BUILT_IN.into_iter().chain(self.handlers.iter().map(|(name, _)| *name))
    }
}
