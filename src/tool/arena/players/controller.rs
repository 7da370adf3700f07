//! The referee's side of an external engine's protocol.

use std::time::Duration;

use plyboard_core::time::Clock;

use super::process::Deadline;
use super::{GameState, PlayerError};
use crate::player::Decision;
use crate::rules::DeadStones;
use crate::util::numbers::Seconds;

/// Talks to one running program. The defaults suit a protocol that is not for Go.
pub(super) trait Controller<G>: Send {
    /// Gives the program the match's settings, and checks that it still answers. `move_time` is the
    /// time a move to ask for.
    fn prepare_game(&mut self, move_time: Option<Duration>) -> Result<(), PlayerError>;

    /// Brings the program to the position of its first turn in a game.
    fn send_opening(&mut self, state: &GameState<G>) -> Result<(), PlayerError>;

    /// Sends the moves since then that the program has not seen, and its clock. Any wait for a reply
    /// here is limited by `--stall`, and not by the clock.
    fn prepare_move(
        &mut self,
        state: &GameState<G>,
        clock: Option<Clock>,
    ) -> Result<(), PlayerError>;

    /// Asks for the program's move.
    fn request_move(
        &mut self,
        state: &GameState<G>,
        deadline: Deadline,
    ) -> Result<Decision, PlayerError>;

    /// How the time that the program was told differs from the match's, if it does.
    fn time_control_warning(&self, move_time: Option<Duration>) -> Option<String>;

    /// Ends the program without asking.
    fn kill(&mut self);

    fn dead_stones(&mut self, _state: &GameState<G>) -> Result<Option<DeadStones>, PlayerError> {
        Ok(None)
    }

    fn can_clean_up(&self) -> bool {
        false
    }

    fn knows_rules(&self) -> bool {
        true
    }
}

/// A time rounded down to whole seconds, but not to zero.
pub(super) fn whole_seconds(time: Duration) -> Duration {
    if time.is_zero() { time } else { Duration::from_secs(time.as_secs().max(1)) }
}

/// The warning for a program that is `told` another time than the `real` one.
pub(super) fn rounding_warning(told: Duration, real: Duration) -> Option<String> {
    let [told, real] = [told, real].map(Seconds);
    (told != real).then(|| format!("takes only whole seconds, so it is told {told} for {real}"))
}
