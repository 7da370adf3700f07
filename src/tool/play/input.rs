//! Where commands come from: a line editor in a terminal, and otherwise plain lines.

use std::io::{self, IsTerminal};

use anyhow::Context;
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use super::Screen;
use crate::util::line_reader::{LineReader, LineTooLong};

pub(super) enum Input {
    Editor(Box<DefaultEditor>),
    /// The reader is made at the first prompt, since making it waits for input.
    Piped(Option<LineReader>),
}

impl Input {
    pub fn open() -> anyhow::Result<Self> {
        if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            return Ok(Self::Piped(None));
        }
        // Pasted lines are then commands, each by itself.
        let config = Config::builder().auto_add_history(true).bracketed_paste(false).build();
        Ok(Self::Editor(Box::new(DefaultEditor::with_config(config)?)))
    }

    /// Prompts for a line. `None` at the end of the input. Ctrl-C gives an empty line.
    pub fn read(
        &mut self,
        prompt: &str,
        screen: &mut Screen,
    ) -> anyhow::Result<Option<Result<String, LineTooLong>>> {
        let prompt = format!("{prompt}> ");
        let line = match self {
            Self::Editor(editor) => match editor.readline(&prompt) {
                Ok(line) => Ok(Some(Ok(line))),
                Err(ReadlineError::Eof) => return Ok(None),
                Err(ReadlineError::Interrupted) => {
                    screen.say("Type quit, or press Ctrl-D, to leave.")?;
                    Ok(Some(Ok(String::new())))
                }
                // A byte that is not UTF-8 costs the line, and not the game.
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    Ok(Some(Ok(char::REPLACEMENT_CHARACTER.into())))
                }
                Err(error) => Err(io::Error::other(error)),
            },
            Self::Piped(reader) => {
                screen.prompt(&prompt)?;
                read_piped(reader)
            }
        };
        line.context("cannot read standard input")
    }
}

fn read_piped(reader: &mut Option<LineReader>) -> io::Result<Option<Result<String, LineTooLong>>> {
    let reader = match reader {
        Some(reader) => reader,
        None => reader.insert(LineReader::new(Box::new(io::stdin().lock()))?),
    };
    reader.next().transpose()
}
