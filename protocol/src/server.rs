//! The engine's side: run commands in order, and answer each.

use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::command::{Command, Input};
use crate::inbox::Inbox;
use crate::{CommandResult, EXCHANGE_LOG, Failure, Request, Stream};

/// The commands that concern only the protocol, which the server answers itself.
const BUILT_IN: [&str; 5] =
    ["protocol_version", "known_command", "list_commands", "quit", "gogui-interrupt"];

/// A command's name, and the function that carries it out on an engine's state `S`.
pub type Handler<S> = (&'static str, fn(&mut S, &Request) -> CommandResult);

/// A function that runs while no input is waiting, as for pondering. It must return as soon as the
/// flag is raised.
pub type IdleHook<S> = fn(&mut S, &AtomicBool);

/// Answers commands until `quit`, the end of `input`, or the controller's closing `output`.
pub fn serve<S>(
    state: &mut S,
    handlers: &[Handler<S>],
    idle_hook: IdleHook<S>,
    input: impl Read + Send + 'static,
    mut output: impl Write + Send,
) -> io::Result<()> {
    let inbox = Inbox::open(input, Input::parse)?;
    let mut server = Server { state, handlers, quitting: false };
    while !server.quitting {
        if !inbox.input_ready().load(Ordering::Relaxed) {
            idle_hook(server.state, inbox.input_ready());
        }
        match inbox.next() {
            Some(Input::Command(command)) => match server.answer(command, &inbox, &mut output) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
                written => written?,
            },
            Some(Input::Interrupt | Input::Nothing) => {}
            None => break,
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
    fn answer(
        &mut self,
        Command { id, text, comment }: Command,
        inbox: &Inbox<Input>,
        output: &mut (dyn Write + Send),
    ) -> io::Result<()> {
        let label = id.as_ref().map_or(String::new(), |id| format!("{id} "));
        log::info!(target: EXCHANGE_LOG, "<< {label}{}", text.as_deref().unwrap_or("?"));
        let stream = Stream::new(id, inbox, output);
        let line = text.as_deref().unwrap_or_default();
        let (name, rest) = line.split_once(' ').unwrap_or((line, ""));
        let words: Vec<&str> = rest.split_ascii_whitespace().collect();
        let request = Request::new(rest.trim_ascii(), &comment, &words, inbox.interrupt(), &stream);
        let answer =
            text.as_ref().map_err(Failure::clone).and_then(|_| self.dispatch(name, &request));
        if request.watched_interrupt() {
            inbox.consume_interrupt();
        }
        if let Some(detail) = answer.as_ref().err().and_then(Failure::detail) {
            log::info!("refused: {detail}");
        }
        stream.finish(answer)
    }

    fn dispatch(&mut self, name: &str, request: &Request) -> CommandResult {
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
