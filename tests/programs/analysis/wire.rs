//! An engine that is read a line at a time, as a GUI reads an analysis.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use super::info::Info;
use crate::support::{TIMEOUT, command};

pub struct Wire {
    pub child: Child,
    lines: Receiver<String>,
}

impl Wire {
    /// An engine that has obeyed `setup`, whose commands are separated by semicolons.
    #[track_caller]
    pub fn to(line: &str, setup: &str) -> Self {
        let mut wire = Self::spawn(&mut command(line));
        setup.split_terminator(';').for_each(|command| _ = wire.ask(command));
        wire
    }

    #[track_caller]
    pub fn spawn(command: &mut Command) -> Self {
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = spawned.expect("the engine starts");
        let output = BufReader::new(child.stdout.take().expect("a pipe"));
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self { child, lines }
    }

    pub fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().expect("a pipe"), "{line}").expect("the engine reads");
    }

    #[track_caller]
    pub fn line(&mut self) -> String {
        self.lines.recv_timeout(TIMEOUT).expect("a line")
    }

    /// The lines up to the next empty one.
    #[track_caller]
    pub fn rest(&mut self) -> Vec<String> {
        std::iter::repeat_with(|| self.line()).take_while(|line| !line.is_empty()).collect()
    }

    /// The text of a reply that must be a success.
    #[track_caller]
    pub fn ask(&mut self, command: &str) -> String {
        self.send(command);
        let reply = self.rest().join("\n");
        reply.strip_prefix('=').unwrap_or_else(|| panic!("{command}: {reply}")).trim().to_owned()
    }

    /// Runs an analysis until a line is `enough`, and returns that line.
    #[track_caller]
    pub fn analyze(&mut self, command: &str, enough: impl Fn(&Info) -> bool) -> Info {
        self.send(command);
        assert_eq!(self.line(), "=", "{command}");
        let started = std::time::Instant::now();
        let info = loop {
            let info = Info::parse(&self.line());
            if enough(&info) {
                break info;
            }
            assert!(started.elapsed() < TIMEOUT, "{command}: {info:?}");
        };
        self.send("");
        self.rest().iter().for_each(|line| _ = Info::parse(line));
        info
    }

    /// The last line of a `genmove_analyze`, and the move.
    #[track_caller]
    pub fn genmove(&mut self, command: &str) -> (Info, String) {
        let reply = self.ask(command);
        let [.., info, play] = reply.lines().collect::<Vec<_>>()[..] else { panic!("{reply}") };
        (Info::parse(info), play.strip_prefix("play ").expect("a move").to_owned())
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
