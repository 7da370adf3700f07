//! Drives an external engine by NBoard's protocol.
//!
//! A game starts, for the engine, at its first turn: an increment would otherwise be added for each
//! move of the opening. Nothing is sent during a search, since any input stops NTest's.

use std::time::Duration;

use anyhow::{Context, bail};
use plyboard_core::time::{Clock, Overtime, TimeControl};
use plyboard_core::{Action, Color};
use plyboard_protocol::ClientError;

use super::controller::{Controller, rounding_warning, whole_seconds};
use super::process::{Deadline, EngineProcess};
use super::{GameState, MatchConfig, PlayerError};
use crate::games::SupportedGame;
use crate::nboard::{Depth, GgfClock, Reply, TimedMove};
use crate::player::Decision;
use crate::rules::records::{ExportFormat, ggf_move, ggf_start};
use crate::util::numbers::BoundedInt;

pub(super) struct NboardController<'a> {
    process: EngineProcess<'a>,
    start_clock: Option<GgfClock>,
    /// The engine's clock, by its own account.
    clock: Option<GgfClock>,
    /// The number of the game's moves that the engine knows.
    known_moves: usize,
    pings: u64,
}

/// The clock that each game starts with. It fails for a match that the protocol cannot describe.
pub(super) fn start_clock<G: SupportedGame>(
    config: &MatchConfig,
) -> anyhow::Result<Option<GgfClock>> {
    ExportFormat::Ggf.check_supports::<G>().context("NBoard's protocol sends games as GGF")?;
    let Some(TimeControl { main, overtime }) = config.time_control else { return Ok(None) };
    let increment = match overtime {
        Overtime::None => Duration::ZERO,
        Overtime::Fischer { increment, .. } => increment,
        Overtime::Canadian { .. } | Overtime::ByoYomi { .. } => {
            bail!("NBoard's protocol has no overtime periods; use a --time such as 60 or 60+1")
        }
    };
    Ok(Some(GgfClock { left: main, increment, extension: Duration::ZERO }))
}

impl<'a> NboardController<'a> {
    pub fn open(
        mut process: EngineProcess<'a>,
        BoundedInt(depth): Depth,
        start_clock: Option<GgfClock>,
    ) -> Result<Self, PlayerError> {
        process.send(["nboard 2", &format!("set depth {depth}")])?;
        Ok(Self { process, start_clock, clock: None, known_moves: 0, pings: 0 })
    }

    /// Waits until the engine has dealt with all that it has been sent.
    fn synchronize(&mut self) -> Result<(), PlayerError> {
        self.pings += 1;
        let (pong, deadline) = (Reply::Pong(self.pings), self.process.stall_deadline());
        self.request(&format!("ping {}", self.pings), deadline, |reply| {
            (reply == pong).then_some(())
        })
    }

    /// Sends a command, and passes over every line until one that `answer` accepts.
    fn request<T>(
        &mut self,
        command: &str,
        deadline: Deadline,
        answer: impl Fn(Reply) -> Option<T>,
    ) -> Result<T, PlayerError> {
        self.process.send([command])?;
        self.process.reply_to(command, deadline, |client, wait| {
            let line = client.receive_line_within(wait)?;
            let reply = Reply::parse(&line).map_err(|_| ClientError::Malformed(line))?;
            Ok(reply.and_then(&answer))
        })
    }

    /// The line for one turn. The engine's own turns are given the times that bring its clock to
    /// the referee's, which gains no increment for a pass and may have fractions of a second.
    fn move_line(&mut self, action: Action, own_clock: Option<Clock>) -> String {
        let Some((clock, real)) = self.clock.as_mut().zip(own_clock) else {
            return format!("move {}", ggf_move(action));
        };
        let time = (clock.left + clock.increment).saturating_sub(real.allowance());
        clock.charge(time);
        format!("move {}", TimedMove { action, lead: None, time })
    }
}

impl<G: SupportedGame> Controller<G> for NboardController<'_> {
    fn prepare_game(&mut self, _move_time: Option<Duration>) -> Result<(), PlayerError> {
        self.synchronize()
    }

    fn send_opening(&mut self, state: &GameState<G>) -> Result<(), PlayerError> {
        (self.clock, self.known_moves) = (self.start_clock.map(rounded), state.moves().len());
        let clock = self.clock.map(|clock| format!("TI[{clock}]")).unwrap_or_default();
        let start = ggf_start(state.board());
        self.process.send([format!("set game (;GM[Othello]{clock}{start};)").as_str()])?;
        self.synchronize()
    }

    fn prepare_move(
        &mut self,
        state: &GameState<G>,
        clock: Option<Clock>,
    ) -> Result<(), PlayerError> {
        let own = state.to_move();
        let unseen = state.moves().get(self.known_moves..).unwrap_or_default();
        let lines: Vec<_> = with_passes(unseen, own)
            .into_iter()
            .map(|(color, action)| self.move_line(action, clock.filter(|_| color == own)))
            .collect();
        self.known_moves = state.moves().len();
        self.process.send(lines.iter().map(String::as_str))
    }

    fn request_move(
        &mut self,
        _state: &GameState<G>,
        deadline: Deadline,
    ) -> Result<Decision, PlayerError> {
        self.request("go", deadline, |reply| match reply {
            Reply::Move(action) => Some(Decision::Play(action)),
            Reply::Pong(_) => None,
        })
    }

    fn time_control_warning(&self, move_time: Option<Duration>) -> Option<String> {
        if move_time.is_some() {
            return Some("cannot be given a time for a move, only a depth and a clock".to_owned());
        }
        let (real, told) = self.start_clock.map(|real| (real, rounded(real)))?;
        rounding_warning(told.left, real.left).or(rounding_warning(told.increment, real.increment))
    }

    fn kill(&mut self) {
        self.process.kill();
    }
}

/// The clock in whole seconds.
fn rounded(clock: GgfClock) -> GgfClock {
    let increment = Duration::from_secs(clock.increment.as_secs());
    GgfClock { left: whole_seconds(clock.left), increment, ..clock }
}

/// The moves from one turn of `own` to its next, with a pass for each skipped turn.
fn with_passes(moves: &[(Color, Action)], own: Color) -> Vec<(Color, Action)> {
    let next_movers = moves.iter().skip(1).map(|&(color, _)| color).chain([own]);
    let turns = moves.iter().zip(next_movers).flat_map(|(&(color, action), next)| {
        [Some((color, action)), (next == color).then_some((!color, Action::Pass))]
    });
    turns.flatten().collect()
}
