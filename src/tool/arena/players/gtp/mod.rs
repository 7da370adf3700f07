//! Drives an external engine by the subset of GTP that every engine takes: lower case, no ids, and
//! no passes or komi outside Go.

mod connection;
mod game_setup;

use std::time::Duration;

use plyboard_core::time::Clock;
use plyboard_core::{Action, Board};
use plyboard_go::Scoring;
use plyboard_protocol::quoted;

use self::connection::{GtpConnection, Need};
use super::controller::Controller;
use super::process::{Deadline, EngineProcess};
use super::{ForfeitKind, GameState, MatchConfig, PlayerError, forfeit};
use crate::games::SupportedGame;
use crate::player::Decision;
use crate::rules::DeadStones;
use crate::rules::boards::start_position;

const CLEANUP: &str = "kgs-genmove_cleanup";
/// Turns off KataGo's friendly pass, so that under area scoring it captures dead stones before it
/// passes.
const KATA_RULE: &str = "kata-set-rule";

pub(super) struct GtpController<'a> {
    connection: GtpConnection<'a>,
    config: &'a MatchConfig,
    /// The moves of this game that the program knows. `None` until it has been given the setup.
    known_moves: Option<usize>,
}

impl<'a> GtpController<'a> {
    pub fn open(process: EngineProcess<'a>, config: &'a MatchConfig) -> Result<Self, PlayerError> {
        Ok(Self { connection: GtpConnection::open(process)?, config, known_moves: None })
    }

    /// Sends the engine the moves that it has not seen.
    fn sync_moves<G: SupportedGame>(&mut self, state: &GameState<G>) -> Result<(), PlayerError> {
        if let (None, Some(setup)) = (self.known_moves, state.setup()) {
            self.connection.set_up(setup)?;
        }
        for (color, action) in state.moves().iter().skip(self.known_moves.unwrap_or(0)) {
            self.connection
                .send(Need::Required, format!("play {color} {action}").to_lowercase())?;
        }
        self.known_moves = Some(state.moves().len());
        Ok(())
    }
}

impl<G: SupportedGame> Controller<G> for GtpController<'_> {
    fn prepare_game(&mut self, move_time: Option<Duration>) -> Result<(), PlayerError> {
        let Self { connection, config, known_moves } = self;
        *known_moves = None;
        let start = start_position::<G::Board>(config.size);
        connection
            .set_board::<G>(start.map_err(|error| PlayerError::Abort(error.into()))?.grid())?;
        if let Some(conditions) = config.conditions {
            connection.set_conditions(conditions)?;
        }
        if let Some(control) = config.time_control {
            connection.set_time_control(control)?;
        }
        if let Some(time) = move_time {
            connection.set_move_time(time, config.time_control.is_some())?;
        }
        connection.flush()
    }

    fn send_opening(&mut self, state: &GameState<G>) -> Result<(), PlayerError> {
        self.sync_moves(state)?;
        self.connection.flush()
    }

    fn prepare_move(
        &mut self,
        state: &GameState<G>,
        clock: Option<Clock>,
    ) -> Result<(), PlayerError> {
        self.sync_moves(state)?;
        let (connection, color) = (&mut self.connection, state.to_move());
        if let Some((clock, control)) = clock.zip(self.config.time_control) {
            connection.tell_time_left(color, &clock, control)?;
        }
        if state.is_disputed() && !connection.has_command(CLEANUP) {
            // The next game's rules undo this.
            connection.send(Need::Optional, format!("{KATA_RULE} friendlyPassOk false"))?;
        }
        Ok(())
    }

    fn request_move(
        &mut self,
        state: &GameState<G>,
        deadline: Deadline,
    ) -> Result<Decision, PlayerError> {
        let is_cleanup = state.is_disputed() && self.connection.has_command(CLEANUP);
        let name = if is_cleanup { CLEANUP } else { "genmove" };
        let command = format!("{name} {}", state.to_move());
        let text = self.connection.request(&command, deadline)?;
        if text.trim().eq_ignore_ascii_case("resign") {
            return Ok(Decision::Resign);
        }
        let action = state.board().parse_action(text.trim()).map_err(|_| {
            forfeit(
                ForfeitKind::Illegal,
                format!("answered {} with {}", quoted(&command), quoted(&text)),
            )
        })?;
        self.known_moves = Some(state.moves().len() + 1);
        Ok(Decision::Play(action))
    }

    fn dead_stones(&mut self, state: &GameState<G>) -> Result<Option<DeadStones>, PlayerError> {
        self.sync_moves(state)?;
        let list = self.connection.try_request("final_status_list dead")?;
        let chain = |word: &str| state.game().chain(word.parse::<Action>().ok()?.vertex()?);
        let chains =
            list.and_then(|list| list.split_whitespace().map(chain).collect::<Option<Vec<_>>>());
        Ok(chains.map(|chains| chains.into_iter().flatten().collect()))
    }

    fn can_clean_up(&self) -> bool {
        let by_area = self.config.conditions.is_some_and(|it| it.rules.scoring == Scoring::Area);
        self.connection.has_command(CLEANUP) || by_area && self.connection.has_command(KATA_RULE)
    }

    fn knows_rules(&self) -> bool {
        self.connection.has_accepted_rules()
    }

    fn time_control_warning(&self, move_time: Option<Duration>) -> Option<String> {
        self.connection.time_control_warning(self.config.time_control, move_time)
    }

    fn kill(&mut self) {
        self.connection.process.kill();
    }
}
