//! The game as NBoard sees it. The sides alternate strictly, so a side with no move has a turn in
//! which it passes, where our games skip that turn.

use std::mem;

use anyhow::{Context, bail, ensure};
use plyboard_core::{Action, Board, Color, IllegalMove, MAX_STEPS, Position, Step};

use super::grammar::argument;
use super::{GgfClock, TimedMove};
use crate::rules::records::{
    GameRecord, MoveNumber, Overrides, Recordable, RecordedMove, ggf_move,
};

type Clocks = [Option<GgfClock>; 2];

#[derive(Clone)]
pub(super) struct AlternatingGame<G> {
    /// The game without its passes.
    game: G,
    mover: Color,
    /// Every turn so far.
    turns: Vec<(Color, Action)>,
    clocks: Clocks,
}

impl<G: Recordable> AlternatingGame<G> {
    /// A game that starts where `game` stands, with no clocks.
    pub fn new(game: G) -> Self {
        Self { mover: game.board().to_move(), game, turns: Vec::new(), clocks: [None; 2] }
    }

    /// The game at the end of a record, with no clocks. `current` gives whatever that leaves out.
    pub fn from_ggf(text: &str, current: &G) -> anyhow::Result<Self> {
        // The reader would take a game that was cut short for a shorter one.
        ensure!(text.starts_with("(;") && text.ends_with(";)"), "expected GGF, from (; to ;)");
        let record = plyboard_sgf::records(text, current.board().grid()).next();
        let record = record.context("there is no game")?.map_err(|error| error.problem)?;
        let steps = record.steps.clone();
        let mut game =
            Self::new(GameRecord::new(record, current, Overrides::default())?.start().clone());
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

    /// Sets the clocks to those at the end of a record. If it fails, the game has none.
    pub fn set_clocks(&mut self, ggf: &str) -> anyhow::Result<()> {
        self.update_clocks(|_| clocks(ggf))
    }

    /// Plays a [`TimedMove`] without reading its time, and returns who made it. A pass may be left
    /// out.
    pub fn play(&mut self, mv: &str) -> anyhow::Result<Color> {
        let untimed = mv.split_once('/').map_or(mv, |(action, _)| action);
        let TimedMove { action, .. } = argument("move", untimed)?;
        let color = if action == Action::Pass { self.mover } else { self.game.board().to_move() };
        self.take_turn(color, action)
            .with_context(|| format!("{} is illegal", ggf_move(action)))?;
        Ok(color)
    }

    /// Charges the time of a [`TimedMove`]. If it fails, the game has no clocks.
    pub fn charge(&mut self, color: Color, mv: &str) -> anyhow::Result<()> {
        self.update_clocks(|mut clocks| charge(&mut clocks[color], mv).map(|()| clocks))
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

    fn update_clocks(
        &mut self,
        update: impl FnOnce(Clocks) -> anyhow::Result<Clocks>,
    ) -> anyhow::Result<()> {
        self.clocks = update(mem::take(&mut self.clocks)).context("playing without a clock")?;
        Ok(())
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
fn clocks(ggf: &str) -> anyhow::Result<Clocks> {
    let mut clocks = Clocks::default();
    // NBoard gives no time at all to a game that has no clock.
    let clock =
        |text| argument("clock", text).map(|it: GgfClock| (!it.left.is_zero()).then_some(it));
    for (name, text) in plyboard_sgf::properties(ggf) {
        let color = if name.ends_with('B') { Color::Black } else { Color::White };
        match (name.as_str(), &mut clocks[color]) {
            ("TI", _) => clocks = [clock(text)?; 2],
            ("TB" | "TW", own) => *own = clock(text)?,
            ("B" | "W", own) => charge(own, text)?,
            _ => {}
        }
    }
    Ok(clocks)
}

fn charge(clock: &mut Option<GgfClock>, mv: &str) -> anyhow::Result<()> {
    if let Some(clock) = clock {
        clock.charge(argument::<TimedMove>("move", mv)?.time);
    }
    Ok(())
}
