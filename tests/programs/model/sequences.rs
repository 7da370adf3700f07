//! Random commands, after each of which an engine must agree with the model.

use plyboard_core::{Action, Color, Size, Vertex};
use plyboard_protocol::{Client, ClientError};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{GO_RULES, GoRules, Kind, Model};
use crate::arena::Scratch;
use crate::support::{TIMEOUT, ask, command};

#[derive(Clone, Copy, Debug)]
enum Side {
    Mover,
    Other,
}

#[derive(Clone, Copy, Debug)]
enum Target {
    /// One of the legal moves, or a pass if there is none.
    Legal(Index),
    /// Any vertex of the board or just outside it.
    Anywhere(Index),
    Pass,
}

#[derive(Clone, Debug)]
enum Command {
    Play(Side, Target),
    Sequence(Vec<(Side, Target)>),
    Generate(Side),
    Suggest(Side),
    Analyse,
    Undo(usize),
    Clear,
    Square(u8),
    Rectangle(Size),
    Komi(i8),
    Rules(GoRules),
    Strategy(&'static str),
    SaveAndLoad,
}

fn commands(kind: Kind) -> impl Strategy<Value = Vec<Command>> {
    let side = || prop_oneof![7 => Just(Side::Mover), 1 => Just(Side::Other)];
    let target = || {
        prop_oneof![
            8 => any::<Index>().prop_map(Target::Legal),
            2 => any::<Index>().prop_map(Target::Anywhere),
            1 => Just(Target::Pass),
        ]
    };
    // Small boards, so that games end and positions repeat.
    let length = || 1..=if kind == Kind::Go { 4_u8 } else { 9 };
    let rectangle = || (length(), length()).prop_map(|(w, h)| Command::Rectangle(Size::new(w, h)));
    let command = prop_oneof![
        80 => (side(), target()).prop_map(|(side, target)| Command::Play(side, target)),
        8 => prop::collection::vec((side(), target()), 0..6).prop_map(Command::Sequence),
        16 => side().prop_map(Command::Generate),
        4 => side().prop_map(Command::Suggest),
        2 => Just(Command::Analyse),
        10 => (0..4_usize).prop_map(Command::Undo),
        1 => Just(Command::Clear),
        2 => length().prop_map(Command::Square),
        2 => rectangle(),
        2 => any::<i8>().prop_map(Command::Komi),
        2 => select(&GO_RULES).prop_map(Command::Rules),
        4 => select(&["auto", "random", "greedy", "mcts", "none"]).prop_map(Command::Strategy),
        3 => Just(Command::SaveAndLoad),
    ];
    let opening = prop::collection::vec(rectangle(), 4);
    (opening, prop::collection::vec(command, 0..200))
        .prop_map(|parts| <[_; 2]>::from(parts).concat())
}

/// An engine, and all that it should remember.
struct Pair {
    engine: Client,
    kind: Kind,
    game: Model,
    /// The last one that was set.
    rectangle: Size,
    komi: f64,
    strategy: &'static str,
}

impl Pair {
    fn new(kind: Kind, scratch: &Scratch) -> Self {
        let mut engine = command(&format!("plyboard-{} --seed 1 --nodes 30 --hash 2", kind.id()));
        let engine = Client::spawn(engine.current_dir(scratch.path("")), TIMEOUT).expect("a start");
        let game = Model::new(kind, kind.usual_grid(), GO_RULES[0]);
        Self { engine, kind, game, rectangle: kind.usual_grid(), komi: 7.5, strategy: "auto" }
    }

    /// Sends a command that must be refused unless it `is_valid`.
    #[track_caller]
    fn expect(&mut self, command: &str, is_valid: bool) -> Option<String> {
        match self.engine.ask(command) {
            Ok(reply) if is_valid => Some(reply),
            Err(ClientError::Refused(_)) if !is_valid => None,
            other => panic!("{command}: {other:?}"),
        }
    }

    fn obey(&mut self, command: &Command) {
        match *command {
            Command::Play(side, target) => self.play("play", &[(side, target)]),
            Command::Sequence(ref moves) => self.play("gogui-play_sequence", moves),
            Command::Generate(side) => self.game = self.generate("genmove", side),
            Command::Suggest(side) => _ = self.generate("reg_genmove", side),
            Command::Analyse => {
                self.engine.send_all(["kata-analyze 1", "name"]).expect("commands");
                (0..2).for_each(|_| _ = self.engine.receive().expect("a reply"));
            }
            Command::Undo(steps) => {
                let is_valid = self.game.undo(steps);
                self.expect(&format!("gg-undo {steps}").replace("gg-undo 1", "undo"), is_valid);
            }
            Command::Clear => _ = self.resize("clear_board", self.game.board.grid),
            Command::Square(side) => {
                let is_padded = self.kind != Kind::Go && side == self.rectangle.longer_side();
                let grid = if is_padded { self.rectangle } else { Size::square(side) };
                self.resize(&format!("boardsize {side}"), grid);
            }
            Command::Rectangle(grid) => {
                if self.resize(&format!("boardsize {} {}", grid.width, grid.height), grid) {
                    self.rectangle = grid;
                }
            }
            Command::Komi(halves) => {
                self.komi = f64::from(halves) / 2.0;
                self.expect(&format!("komi {}", self.komi), true);
            }
            Command::Rules(rules) => {
                let command = format!("kata-set-rules {}", rules.name);
                if self.expect(&command, self.kind == Kind::Go).is_some() {
                    self.game.rules = rules;
                }
            }
            Command::Strategy(name) => {
                if self.expect(&format!("plyboard-strategy {name}"), name != "none").is_some() {
                    self.strategy = name;
                }
            }
            Command::SaveAndLoad if !self.game.can_be_replayed() => {}
            Command::SaveAndLoad => {
                self.game.reload();
                ask(&mut self.engine, "printsgf game.sgf;clear_board;komi 0;loadsgf game.sgf");
                self.rectangle = self.game.board.grid;
            }
        }
    }

    fn resize(&mut self, command: &str, grid: Size) -> bool {
        let is_valid = self.kind.is_played_on(grid);
        if self.expect(command, is_valid).is_some() {
            self.game = Model::new(self.kind, grid, self.game.rules);
        }
        is_valid
    }

    /// The moves are played whole or not at all.
    fn play(&mut self, name: &str, moves: &[(Side, Target)]) {
        let (mut game, mut command, mut is_valid) = (self.game.clone(), name.to_owned(), true);
        for &(side, target) in moves {
            let color = side.color(&game);
            let action = target.action(&game, color);
            is_valid &= game.play(color, action);
            command += &format!(" {color} {action}");
        }
        if self.expect(&command, is_valid).is_some() {
            self.game = game;
        }
    }

    /// The game with the move that the engine chooses.
    fn generate(&mut self, name: &str, side: Side) -> Model {
        let (mut game, color) = (self.game.clone(), side.color(&self.game));
        let reply = self.expect(&format!("{name} {color}"), game.may_move(color));
        if let Some(reply) = reply.filter(|reply| self.kind != Kind::Go || reply != "resign") {
            assert!(game.play_generated(color, reply.parse().expect("a move")), "{color} {reply}");
        }
        game
    }

    fn compare(&mut self) {
        let Self { engine, game, .. } = self;
        game.assert_shown(&ask(engine, "showboard"));
        assert_eq!(ask(engine, "plyboard-strategy"), self.strategy);
        for color in Color::BOTH {
            let legal: Vec<_> = game.legal(color).iter().map(Vertex::to_string).collect();
            assert_eq!(ask(engine, &format!("all_legal {color}")), legal.join(" "), "{color}");
        }
        if self.kind == Kind::Go {
            assert_eq!(ask(engine, "get_komi").parse(), Ok(self.komi));
            let captures = Color::BOTH.map(|color| ask(engine, &format!("captures {color}")));
            assert_eq!(captures, Color::BOTH.map(|color| game.prisoners(color).to_string()));
        } else {
            assert_eq!(engine.ask("final_score").ok(), game.score());
        }
    }
}

impl Side {
    fn color(self, game: &Model) -> Color {
        match self {
            Self::Mover => game.to_move,
            Self::Other => !game.to_move,
        }
    }
}

impl Target {
    fn action(self, game: &Model, color: Color) -> Action {
        let Size { width, height } = game.board.grid;
        let (index, vertices) = match self {
            Self::Legal(index) => (index, game.legal(color)),
            Self::Anywhere(index) => (index, Size::new(width + 1, height + 1).vertices().collect()),
            Self::Pass => return Action::Pass,
        };
        if vertices.is_empty() { Action::Pass } else { Action::Place(*index.get(&vertices)) }
    }
}

/// `PROPTEST_CASES` asks for more sequences.
#[test]
fn every_engine_agrees_with_the_model_after_any_commands() {
    let cases =
        if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { 24 };
    for kind in Kind::ALL {
        let rng_seed = RngSeed::Fixed(1);
        let config = Config { cases, rng_seed, failure_persistence: None, ..Config::default() };
        let outcome = TestRunner::new(config).run(&commands(kind), |commands| {
            let scratch = Scratch::new();
            let mut pair = Pair::new(kind, &scratch);
            for command in &commands {
                pair.obey(command);
                pair.compare();
            }
            Ok(())
        });
        outcome.unwrap_or_else(|error| panic!("{kind:?}: {error}"));
    }
}
