//! Whoever plays one side: a strategy in this process, or another program.

mod built_in;
mod controller;
mod digest;
mod external;
mod gtp;
mod named_files;
mod nboard;
mod process;
mod spec;
mod stderr_log;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::anyhow;
use plyboard_core::time::Clock;
use plyboard_core::{Game, Model};

pub(crate) use self::digest::PlayerDigest;
pub(crate) use self::spec::PlayerSpec;
use super::game_end::{Forfeit, ForfeitKind, time_forfeit};
use super::{GameState, MatchConfig};
use crate::player::{Decision, Step, Strength};
use crate::rules::DeadStones;
use crate::util::exit::Interrupted;
use crate::util::text::sanitized;

/// Why a player gave no answer.
pub(crate) enum PlayerError {
    /// The player loses this game, and the match goes on.
    Forfeit(Forfeit),
    /// The game cannot go on and has no result, as after Ctrl-C.
    Abort(anyhow::Error),
}

fn forfeit(kind: ForfeitKind, detail: String) -> PlayerError {
    PlayerError::Forfeit(Forfeit { kind, detail: sanitized(&detail) })
}

/// Outside a game there is nothing to forfeit.
impl From<PlayerError> for anyhow::Error {
    fn from(error: PlayerError) -> Self {
        match error {
            PlayerError::Forfeit(forfeit) => anyhow!(forfeit.detail),
            PlayerError::Abort(error) => error,
        }
    }
}

/// What all the players of a match share.
#[derive(Clone, Copy)]
pub(crate) struct MatchContext<'a> {
    pub config: &'a MatchConfig,
    /// Set to abort the games in progress.
    pub stop: &'a AtomicBool,
    /// The most threads that a built-in player takes unless it is told a number.
    pub max_default_threads: NonZeroUsize,
}

impl<'a> MatchContext<'a> {
    /// A context for games that may run side by side, where a built-in player keeps to one thread.
    pub fn new(config: &'a MatchConfig, stop: &'a AtomicBool) -> Self {
        Self { config, stop, max_default_threads: NonZeroUsize::MIN }
    }

    pub fn request_stop(self) {
        self.stop.store(true, Ordering::Relaxed);
    }

    fn check_stop(self) -> Result<(), PlayerError> {
        match self.stop.load(Ordering::Relaxed) {
            true => Err(PlayerError::Abort(Interrupted.into())),
            false => Ok(()),
        }
    }
}

/// One side of a refereed game. Between two calls of [`new_game`](Self::new_game), each state must
/// continue the one before.
pub(crate) trait MatchPlayer<G: Game>: Send {
    /// Gets ready for a new game. `seed` is for its random choices, if it can be given one.
    fn new_game(&mut self, seed: Option<u64>) -> Result<(), PlayerError>;

    /// Decides for the side to move, and says how long that took.
    fn choose_move(
        &mut self,
        state: &GameState<G>,
        clock: Option<Clock>,
    ) -> Result<(Decision, Duration), PlayerError>;

    /// The stones that the player calls dead in a finished game. `None` if it gives no usable list.
    fn dead_stones(&mut self, state: &GameState<G>) -> Result<Option<DeadStones>, PlayerError>;

    /// Whether the player can be told to capture the stones that it calls dead before it passes.
    fn can_clean_up(&self) -> bool {
        true
    }

    /// The weights that the player scores with, if it has any and is in this process.
    fn weights(&self) -> Option<Arc<dyn Model<G::Board>>> {
        None
    }

    /// The strength one step from the player's own, if it is in this process and has such a step.
    fn next_strength(&self, _step: Step) -> Option<Strength> {
        None
    }

    /// Drops whatever state may have led to a forfeit.
    fn reset(&mut self) {}

    /// Whether the player has been started, and so has read its files, since this was last asked.
    fn take_has_started(&mut self) -> bool;

    /// Whether the player has been told the rules, if the game has a choice of them.
    fn knows_rules(&self) -> bool {
        true
    }

    /// How the time that the player was told differs from the match's, if it does.
    fn time_control_warning(&self) -> Option<String> {
        None
    }
}
