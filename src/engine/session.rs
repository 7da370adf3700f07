//! Everything that an engine remembers between commands.

use std::path::Path;
use std::time::Instant;

use plyboard_core::{Board, Color, IllegalMove, Size, Turn};
use plyboard_protocol::{Answer, Failure, Request, parse};
use thiserror::Error;

use super::player::{Decision, Occasion, Player};
use super::timekeeper::Timekeeper;
use crate::games::Dialect;

/// A game, its clocks, and the player that chooses the engine's moves.
pub struct Session<G: Dialect> {
    pub(crate) game: G,
    pub(crate) player: Player<G::Board>,
    pub(crate) time: Timekeeper,
    /// The last grid that was given with both sides, which `boardsize` with one can bring back.
    pub(crate) rectangle: Size,
    start: G::Board,
}

/// Whether a generated move is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Commit {
    Play,
    OnlySuggest,
}

#[derive(Debug, Error)]
#[error("{title} is not played on {size}; the sizes are {sizes}")]
pub(crate) struct BadSize {
    title: &'static str,
    size: Size,
    sizes: &'static str,
}

impl From<BadSize> for Failure {
    fn from(error: BadSize) -> Self {
        Self::UnacceptableSize(error.to_string())
    }
}

pub(crate) fn start_position<B: Board>(size: Size) -> Result<B, BadSize> {
    B::start(size).ok_or(BadSize { title: B::TITLE, size, sizes: B::SIZES })
}

impl<G: Dialect> Session<G> {
    pub(super) fn new(start: G::Board, player: Player<G::Board>) -> Self {
        let (game, rectangle) = (G::starting_at(start.clone()), start.grid());
        Self { game, player, time: Timekeeper::default(), rectangle, start }
    }

    /// Starts a new game on the same board.
    pub(crate) fn restart(&mut self) {
        self.game.restart(self.start.clone());
        self.time.restart();
    }

    /// Starts a new game on a board of `size`, in the game's own units.
    pub(crate) fn resize(&mut self, size: Size) -> Result<(), Failure> {
        let start = start_position(size)?;
        self.player.check_size(size).map_err(|it| Failure::UnacceptableSize(it.to_string()))?;
        self.start = start;
        self.restart();
        Ok(())
    }

    /// Changes the weights to those in a file, or else to the built-in ones.
    pub(crate) fn load_weights(&mut self, path: Option<&Path>) -> Result<(), Failure> {
        let loaded = self.player.load_weights(path, &self.start);
        loaded.map_err(|it| Failure::Other { kind: "unusable weights", cause: format!("{it:#}") })
    }

    /// Answers a `genmove` or one of its relatives, which differ in the `turn` that they allow.
    pub(crate) fn generate_move(
        &mut self,
        request: &Request,
        commit: Commit,
        turn: impl FnOnce(&G, Color) -> Result<Turn<G::Board>, IllegalMove>,
    ) -> Answer {
        let (started, interrupt) = (Instant::now(), request.interrupt());
        let [color] = request.arguments()?;
        let color = parse(color)?;
        self.game.check_room().map_err(refusal)?;
        let turn = turn(&self.game, color).map_err(refusal)?;
        let occasion = Occasion { started, clock: self.time.clock(color), interrupt };
        let decision = self.player.decide(&self.game, &turn, &occasion);
        if commit == Commit::Play {
            if let Decision::Play(action) = decision {
                self.game.play(color, action).map_err(refusal)?;
            }
            self.time.charge(color, started.elapsed() + self.player.lag());
        }
        Ok(match decision {
            Decision::Play(action) => action.to_string(),
            Decision::Resign => "resign".to_owned(),
        })
    }
}

/// The protocol's words for a refused move.
pub(crate) fn refusal(reason: IllegalMove) -> Failure {
    match reason {
        IllegalMove::TooLong => Failure::Other { kind: "game too long", cause: reason.to_string() },
        _ => Failure::IllegalMove(reason.to_string()),
    }
}
