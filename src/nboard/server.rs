//! The engine's loop, and the commands that change what it knows.

use std::io::{self, Read, Write};
use std::sync::atomic::AtomicBool;

use anyhow::{Context, anyhow};
use plyboard_core::Board;
use plyboard_protocol::Connection;

use super::command::{Command, is_interrupt};
use super::depth::{Depth, plies};
use super::game::AlternatingGame;
use super::search::Searcher;
use crate::player::{Engine, Playable};
use crate::rules::records::Recordable;
use crate::util::text::sanitized;

/// NBoard shows only the first word of a name.
const NAME: &str = "Plyboard";

/// Answers commands until `quit`, the end of `input`, or a failure to write to `output`.
/// `default_depth` holds until `set depth`.
pub(crate) fn serve<G: Playable + Recordable>(
    engine: Engine<G>,
    default_depth: Option<Depth>,
    input: impl Read + Send + 'static,
    output: impl Write,
) -> io::Result<()> {
    let connection = Connection::open(input, output, is_interrupt)?;
    let mut session = Session::new(engine, default_depth, &connection);
    while let Some(line) = connection.receive(|stop| session.ponder(stop)) {
        let result = match line.as_deref().map(Command::parse) {
            Ok(Command::Quit) => break,
            Ok(command) => session.run(command),
            // The line may have been a game.
            Err(&too_long) => Err(session.forget_position(too_long.into())),
        };
        if let Err(error) = result {
            connection.send(format_args!("status Error: {}", sanitized(&format!("{error:#}"))));
        }
    }
    connection.close()
}

struct Session<'a, 'output, G: Playable> {
    engine: Engine<G>,
    connection: &'a Connection<'output>,
    /// The game, or why the controller's is not known. The protocol has no refusals, so after a
    /// game or a move that cannot be used the controller goes on in another position than ours.
    game: Result<AlternatingGame<G>, String>,
    depth: Option<Depth>,
    /// Whether `--depth` was given, which overrules `set depth`.
    has_own_depth: bool,
}

impl<'a, 'output, G: Playable + Recordable> Session<'a, 'output, G> {
    fn new(
        engine: Engine<G>,
        default_depth: Option<Depth>,
        connection: &'a Connection<'output>,
    ) -> Self {
        let game = Ok(AlternatingGame::new(engine.game.clone()));
        let own_depth = engine.player.settings().search.depth;
        let depth = own_depth.or(default_depth);
        Self { engine, connection, game, depth, has_own_depth: own_depth.is_some() }
    }

    fn run(&mut self, command: Command) -> anyhow::Result<()> {
        let connection = self.connection;
        let mut searcher = Searcher { engine: &mut self.engine, connection, depth: self.depth };
        let game = self.game.as_ref().map_err(|why| no_position(why));
        match command {
            Command::Greeting => {
                connection.send(format_args!("set myname {NAME}"));
                // NBoard says that the engine is loading until it has a status.
                connection.send("status");
            }
            Command::SetDepth(_) if self.has_own_depth => {}
            Command::SetDepth(depth) => self.set_depth(depth?),
            Command::SetGame(text) => self.set_game(text)?,
            Command::Move(mv) => self.play(mv)?,
            Command::Go => searcher.go(game?)?,
            Command::Hint(count) => searcher.hint(game?, count?.count())?,
            Command::Analyze => searcher.analyze(game?.clone())?,
            // The book does not learn from games.
            Command::Learn => connection.send("learned"),
            Command::Ping(number) => connection.send(format_args!("pong {}", number?)),
            Command::Quit | Command::Ignored => {}
        }
        Ok(())
    }

    fn set_depth(&mut self, depth: Depth) {
        // NBoard has one process give hints and play. What deep hints leave in the tables would make
        // a shallow opponent strong.
        if self.depth.replace(depth).is_some_and(|before| depth.0 < before.0) {
            self.engine.player.new_game(None);
        }
    }

    fn set_game(&mut self, ggf: &str) -> anyhow::Result<()> {
        let read = AlternatingGame::from_ggf(ggf, &self.engine.game).and_then(|game| {
            self.engine.resize(game.game().board().size())?;
            Ok(game)
        });
        let mut game =
            read.context("cannot use the game").map_err(|it| self.forget_position(it))?;
        let clocks = game.set_clocks(ggf);
        self.game = Ok(game);
        clocks
    }

    fn play(&mut self, mv: &str) -> anyhow::Result<()> {
        let game = self.game.as_mut().map_err(|why| no_position(why))?;
        match game.play(mv) {
            Ok(color) => game.charge(color, mv),
            Err(error) => Err(self.forget_position(error)),
        }
    }

    /// Ponders within the depth, since the next move would use whatever a deeper search had found.
    fn ponder(&mut self, stop: &AtomicBool) {
        let Engine { game, player, .. } = &mut self.engine;
        player.max_ponder_depth = self.depth.map(|depth| plies(depth, game.board()));
        self.engine.ponder(stop);
    }

    fn forget_position(&mut self, error: anyhow::Error) -> anyhow::Error {
        self.game = Err(format!("{error:#}"));
        error
    }
}

fn no_position(why: &str) -> anyhow::Error {
    anyhow!("there is no position, because of this: {why}")
}
