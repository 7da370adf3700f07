//! Everything that an engine remembers between commands, whatever protocol they come in.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use plyboard_core::{Board, Color, IllegalMove, Model, Position, Size, Turn};
use thiserror::Error;

use super::analysis::{AnalysisRequest, Reporting};
use super::clocks::Clocks;
use super::weights::UnsupportedSize;
use super::{BadValue, Decision, MoveContext, Playable, Player};
use crate::rules::boards::{BadSize, start_position};

/// A game, its clocks, and the player that chooses moves in it. A front end drives one of these.
pub struct Engine<G: Playable> {
    pub(crate) game: G,
    pub(crate) player: Player<G>,
    pub(crate) clocks: Clocks,
    pub(crate) reporting: Reporting,
    /// The colour that the engine last played, while that game goes on. It ponders for this side.
    pub(crate) side: Option<Color>,
    /// Boxed, since a Go board is too large to be moved about on the stack.
    start: Box<G::Board>,
}

/// What is to be done with a generated move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MoveKind {
    /// Play it, and charge the clock.
    Play,
    /// Play it, but pass only once the opponent's dead stones have been captured.
    Cleanup,
    /// Only name it.
    Suggest,
}

/// A request for a move that has passed every check, so that a front end can begin its reply.
pub(crate) struct MoveRequest<'a, B> {
    pub turn: Turn<B>,
    pub context: MoveContext<'a>,
    color: Color,
    kind: MoveKind,
}

/// Why the board cannot change to another size.
#[derive(Debug, Error)]
pub(crate) enum ResizeError {
    #[error(transparent)]
    Game(#[from] BadSize),
    #[error(transparent)]
    Strategy(#[from] UnsupportedSize),
}

impl<G: Playable> Engine<G> {
    pub(super) fn new(start: G::Board, player: Player<G>) -> Self {
        let game = G::starting_at(start.clone());
        let (clocks, reporting) = Default::default();
        Self { game, player, clocks, reporting, side: None, start: Box::new(start) }
    }

    /// An engine for another thread, with the same settings and weights, at the start of a game.
    pub(crate) fn fork(&mut self) -> Self {
        let start = G::Board::clone(&self.start);
        Self { reporting: self.reporting, ..Self::new(start, self.player.fork()) }
    }

    /// Starts a new game on the same board.
    pub(crate) fn restart(&mut self) {
        self.game.restart(G::Board::clone(&self.start));
        self.clocks.restart();
        self.player.losing_turns = [0; 2];
        self.side = None;
    }

    /// Starts a new game on a board of `size`, in the game's own units.
    pub(crate) fn resize(&mut self, size: Size) -> Result<(), ResizeError> {
        let start = start_position(size)?;
        self.player.strategy.check_size(size)?;
        *self.start = start;
        self.restart();
        Ok(())
    }

    /// Changes one of the player's flags or the game's own. `None` if neither has that name.
    pub(crate) fn set_flag(&mut self, name: &str, value: &str) -> Option<Result<(), BadValue>> {
        self.player.set_flag(name, value).or_else(|| G::set_flag(self, name, value))
    }

    /// Changes the weights to those in a file, or with `None` to the built-in ones.
    pub(crate) fn load_weights(&mut self, path: Option<&Path>) -> anyhow::Result<()> {
        self.player.strategy.load_weights(path, &self.start)
    }

    /// The weights that score the current board.
    pub(crate) fn model(&self) -> Option<Arc<dyn Model<G::Board>>> {
        self.player.strategy.model(self.game.board().size())
    }

    /// Checks that `color` can be asked to move. Its time runs from this call.
    pub(crate) fn request_move<'a>(
        &self,
        color: Color,
        kind: MoveKind,
        interrupt: &'a AtomicBool,
    ) -> Result<MoveRequest<'a, G::Board>, IllegalMove> {
        let started = Instant::now();
        self.game.check_room()?;
        let turn = match kind {
            MoveKind::Play | MoveKind::Suggest => self.game.turn(color)?,
            MoveKind::Cleanup => self.game.cleanup_turn(color)?,
        };
        let context = MoveContext { started, clock: self.clocks.get(color), interrupt };
        Ok(MoveRequest { turn, context, color, kind })
    }

    /// Chooses a move and, unless it is only a suggestion, plays it and charges the clock.
    pub(crate) fn genmove(
        &mut self,
        request: &MoveRequest<G::Board>,
        analysis: Option<AnalysisRequest>,
    ) -> Result<Decision, IllegalMove> {
        let MoveRequest { ref turn, ref context, color, kind } = *request;
        let decision = self.player.choose_move(&self.game, turn, context, analysis);
        if kind != MoveKind::Suggest {
            if let Decision::Play(action) = decision {
                self.game.play(color, action)?;
            }
            self.clocks.charge(color, context.started.elapsed() + self.player.settings().lag.0);
            self.side = (decision != Decision::Resign).then_some(color);
        }
        Ok(decision)
    }

    /// Thinks until `stop`, if the engine is in a game and its opponent is to move.
    pub(crate) fn ponder(&mut self, stop: &AtomicBool) {
        let board = self.game.board();
        if self.side == Some(!board.to_move()) && board.outcome().is_none() {
            self.player.ponder(&self.game, stop);
        }
    }
}
