//! The game as NBoard sees it. The sides alternate strictly, so a side with no move has a turn in
//! which it passes, where our games skip that turn.

use anyhow::{Context, bail, ensure};
use plyboard_core::{Action, Board, Color, IllegalMove, MAX_STEPS, Position, Step};

use super::command::argument;
use super::{GgfClock, TimedMove};
use crate::rules::records::{GameRecord, MoveNumber, Overrides, Recordable, RecordedMove};

#[derive(Clone)]
pub(super) struct AlternatingGame<G> {
    /// The game without its passes.
    game: G,
    mover: Color,
    /// Every turn so far.
    turns: Vec<(Color, Action)>,
    clocks: [Option<GgfClock>; 2],
}

impl<G: Recordable> AlternatingGame<G> {
    /// A game that starts where `game` stands, with no clocks.
    pub fn new(game: G) -> Self {
        Self { mover: game.board().to_move(), game, turns: Vec::new(), clocks: [None; 2] }
    }

    /// The game at the end of a record. `current` gives whatever that leaves out.
    pub fn from_ggf(text: &str, current: &G) -> anyhow::Result<Self> {
        // The reader would take a game that was cut short for a shorter one.
        ensure!(text.starts_with("(;") && text.ends_with(";)"), "expected GGF, from (; to ;)");
        let record = plyboard_sgf::records(text, current.board().grid()).next();
        let record = record.context("there is no game")?.map_err(|error| error.problem)?;
        let steps = record.steps.clone();
        let mut game =
            Self::new(GameRecord::new(record, current, Overrides::default())?.start().clone());
        game.clocks = clocks(text)?;
        for step in steps {
            match step {
                Step::Move(color, action) => {
                    let number = MoveNumber(game.turns.len() + 1);
                    let recorded = RecordedMove { number, color, action };
                    game.take_turn(color, action).with_context(|| recorded.illegal_message())?;
                }
                _ if !game.turns.is_empty() => bail!("discs are set up in mid-game"),
                Step::Turn(color) => game.mover = color,
                Step::Set(..) => {}
            }
        }
        Ok(game)
    }

    pub fn game(&self) -> &G {
        &self.game
    }

    pub fn mover(&self) -> Color {
        self.mover
    }

    /// The number of turns so far, with the passes.
    pub fn turn_count(&self) -> usize {
        self.turns.len()
    }

    /// The mover's clock, if the game is timed.
    pub fn clock(&self) -> Option<GgfClock> {
        self.clocks[self.mover]
    }

    pub fn must_pass(&self) -> bool {
        self.game.board().outcome().is_some() || self.game.board().to_move() != self.mover
    }

    /// Plays the next move, and charges its time. A pass may be left out.
    pub fn play(&mut self, TimedMove { action, time, .. }: TimedMove) -> Result<(), IllegalMove> {
        let color = if action == Action::Pass { self.mover } else { self.game.board().to_move() };
        self.take_turn(color, action)?;
        self.clocks[color].iter_mut().for_each(|clock| clock.charge(time));
        Ok(())
    }

    /// Takes back the last turn, and returns what was done in it. The clocks stay as they are.
    pub fn undo(&mut self) -> Option<Action> {
        let (color, action) = self.turns.pop()?;
        if action != Action::Pass {
            self.game.undo();
        }
        self.mover = color;
        Some(action)
    }

    fn take_turn(&mut self, color: Color, action: Action) -> Result<(), IllegalMove> {
        match action {
            _ if self.turns.len() >= MAX_STEPS => return Err(IllegalMove::TooLong),
            Action::Place(_) => self.game.play(color, action)?,
            Action::Pass if color != self.mover => return Err(IllegalMove::OutOfTurn),
            Action::Pass if !self.must_pass() => return Err(IllegalMove::MustMove),
            Action::Pass => {}
        }
        self.turns.push((color, action));
        self.mover = !color;
        Ok(())
    }
}

/// The clocks at the end of a record.
fn clocks(ggf: &str) -> anyhow::Result<[Option<GgfClock>; 2]> {
    let mut clocks = [None::<GgfClock>; 2];
    // NBoard gives no time at all to a game that has no clock.
    let clock =
        |text| argument("clock", text).map(|it: GgfClock| (!it.left.is_zero()).then_some(it));
    for (name, text) in plyboard_sgf::properties(ggf) {
        let color = if name.ends_with('B') { Color::Black } else { Color::White };
        match (name.as_str(), &mut clocks[color]) {
            ("TI", _) => clocks = [clock(text)?; 2],
            ("TB" | "TW", own) => *own = clock(text)?,
            ("B" | "W", Some(own)) => own.charge(argument::<TimedMove>("move", text)?.time),
            _ => {}
        }
    }
    Ok(clocks)
}
