//! Everything that an engine remembers between commands.

use std::time::Instant;

use plyboard_core::{Action, Board, Color, IllegalMove, Size, Turn};
use plyboard_protocol::{Answer, Failure, Request, parse};
use thiserror::Error;

use super::player::{Occasion, Player};
use super::timekeeper::Timekeeper;
use crate::games::Dialect;

/// A game, its clocks, and the player that chooses the engine's moves.
pub struct Session<G: Dialect> {
    pub(crate) game: G,
    pub(crate) player: Player<G::Board>,
    pub(crate) time: Timekeeper,
    pub(crate) may_resign: bool,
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
        Self { game, player, time: Timekeeper::default(), may_resign: true, rectangle, start }
    }

    /// Starts a new game on the same board.
    pub(crate) fn restart(&mut self) {
        self.game.restart(self.start.clone());
        self.time.restart();
    }

    /// Starts a new game on a board of `size`, in the game's own units.
    pub(crate) fn resize(&mut self, size: Size) -> Result<(), BadSize> {
        self.start = start_position(size)?;
        self.restart();
        Ok(())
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
        // `None` is resignation.
        let action = match turn(&self.game, color).map_err(refusal)? {
            Turn::Pass => Some(Action::Pass),
            Turn::Choose(root) => {
                let budget = self.time.budget(color, root.position.horizon(), self.player.lag());
                let occasion = Occasion { started, budget, default_time: G::MOVE_TIME, interrupt };
                let report = self.player.choose(&root, &occasion);
                let resigns = self.may_resign && self.game.is_hopeless(&report);
                (!resigns).then(|| root.position.action(report.best))
            }
        };
        if commit == Commit::Play {
            action.map_or(Ok(()), |action| self.game.play(color, action)).map_err(refusal)?;
            self.time.charge(color, started.elapsed() + self.player.lag());
        }
        Ok(action.map_or("resign".to_owned(), |action| action.to_string()))
    }
}

/// The protocol's words for a refused move.
pub(crate) fn refusal(reason: IllegalMove) -> Failure {
    match reason {
        IllegalMove::TooLong => Failure::Other { kind: "game too long", cause: reason.to_string() },
        _ => Failure::IllegalMove(reason.to_string()),
    }
}
