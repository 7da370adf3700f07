//! What the player needs to know of a game.

use std::num::NonZeroUsize;
use std::time::Duration;

use plyboard_core::{
    Board, Encode, Limits, Model, Options, Ownership, Report, Root, SearchKind, Size, StrategyEntry,
};

use super::analysis::Calibration;
use super::{BadValue, Engine, RankedOpponent, Strength};
use crate::rules::Rulebook;

/// A game that the [`Player`](super::Player) can play. The defaults suit every game but Go.
pub trait Playable: Rulebook<Board: Encode> {
    /// The flags that only this game's engine has.
    type Flags: clap::Args;

    /// The time for a move when nothing else limits it.
    const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);
    /// The default cap on a move under a clock, for clocks as long as a correspondence game's.
    const DEFAULT_MAX_MOVE_TIME: Option<Duration> = None;
    /// Without `--threads`, a search uses the machine's cores up to this number.
    const MAX_DEFAULT_THREADS: NonZeroUsize = NonZeroUsize::MIN;

    /// The correction of the strongest strategy's win rates in a position, if it needs one.
    fn calibration(_position: &Self::Board) -> Option<Calibration> {
        None
    }

    /// Applies the game's own flags.
    fn apply_flags(_engine: &mut Engine<Self>, _flags: Self::Flags) {}

    /// Changes one of the game's own flags. `None` if it has no flag of that name.
    fn set_flag(
        _engine: &mut Engine<Self>,
        _name: &str,
        _value: &str,
    ) -> Option<Result<(), BadValue>> {
        None
    }

    /// The opponent that moves in place of `strategy` at this strength, if it stands for a rank.
    fn ranked_opponent(
        _strength: Strength,
        _strategy: &StrategyEntry<Self::Board>,
        _options: &Options,
    ) -> Option<RankedOpponent<Self::Board>> {
        None
    }

    /// The root as `strategy` needs it, if that differs from the one that `Game::turn` gives.
    fn root_for(
        &self,
        _root: &Root<Self::Board>,
        _strategy: &StrategyEntry<Self::Board>,
        _options: &Options,
    ) -> Option<Box<Root<Self::Board>>> {
        None
    }

    /// The strategy that evaluates a move which was chosen without a search. It may be given no
    /// time at all, and its root does not go through [`root_for`](Self::root_for).
    fn fallback_evaluator(size: Size) -> StrategyEntry<Self::Board> {
        Self::Board::strongest(size)
    }

    /// A quick estimate of who will own each point, for a strategy that makes none of its own.
    fn estimate_ownership(_position: &Self::Board, _limits: &Limits) -> Option<Ownership> {
        None
    }

    /// Whether only the dame and the passes are left at `root`, as far as there is time to tell.
    /// `weights` are quick enough to be asked at every move.
    fn is_ending(
        &self,
        _root: &Root<Self::Board>,
        _weights: Option<&dyn Model<Self::Board>>,
        _limits: &Limits,
    ) -> bool {
        false
    }

    /// Whether a player that may resign should. A `threshold` replaces the default win rate.
    fn should_resign(&self, _search: FinishedSearch<Self::Board>, _threshold: Option<f32>) -> bool {
        false
    }
}

/// A search that the player has just made for a move.
pub struct FinishedSearch<'a, B> {
    pub root: &'a Root<B>,
    pub report: &'a Report,
    pub kind: SearchKind,
    /// The weights that the player scores the game with.
    pub weights: Option<&'a dyn Model<B>>,
}

/// The [`Playable::Flags`] of an engine that has none of its own.
#[derive(clap::Args)]
pub struct NoFlags {}
