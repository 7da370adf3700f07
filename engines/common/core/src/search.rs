//! The inputs of a search: its root, its limits and its callback.

use std::num::NonZeroUsize;
use std::time::Duration;

use crate::{Action, Color, Limits, Move, Position, Report, Rng};

/// The time between two progress reports, unless an analysis asks for a shorter one.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// The position that a move is wanted for.
#[derive(Clone, Debug)]
pub struct Root<P> {
    /// The position, in which the game is not over.
    pub position: P,
    /// The moves to choose from: at least one. History may rule out some legal ones.
    pub moves: Vec<Move>,
    /// The moves that led here, oldest first, and none for a position that was set up. In Go they
    /// alternate, with a pass wherever one colour moved twice.
    pub history: Vec<Move>,
    /// Moves that are forbidden below the root. Only a search on a Go network obeys them.
    pub avoided: Vec<AvoidedMove>,
}

/// A move that one side may not make in the first plies of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AvoidedMove {
    /// The side that may not make the move.
    pub color: Color,
    /// The move.
    pub action: Action,
    /// The first ply at which the move is allowed, where the root's moves are ply 0.
    pub until_depth: usize,
}

impl<P: Position> Root<P> {
    /// A root with every sensible move, and no history.
    pub fn new(position: P) -> Self {
        let moves = position.sensible_moves().collect();
        Self { position, moves, history: Vec::new(), avoided: Vec::new() }
    }

    /// Plays a legal move. If that ends the game, no moves are left.
    pub fn advance(&mut self, mv: Move) {
        self.position.play(mv);
        self.history.push(mv);
        self.moves.clear();
        self.moves.extend(self.position.sensible_moves());
    }
}

/// Why a position is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// To play the best move.
    Move,
    /// To analyse the position, so no value is given up to vary the play.
    Analysis,
    /// To fill the tables or the tree for the next search, on the opponent's time.
    Ponder,
}

/// What is wanted of a report besides the best move. A search that is asked for it values at least
/// one move, whatever its limits, and lists the moves that it has not visited too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AnalysisOptions {
    /// MultiPV: how many moves need an exact value, and not only a bound.
    pub multi_pv: usize,
    /// The longest time between two reports.
    pub interval: Duration,
    /// Whether to say who is likely to own each point.
    pub ownership: bool,
    /// Whether to run a human-imitation network on the root, if the strategy has one.
    pub human_policy: bool,
}

impl AnalysisOptions {
    /// Asks for exact values of `multi_pv` moves, and for no ownership.
    pub const fn with_multi_pv(multi_pv: usize) -> Self {
        Self { multi_pv, interval: REPORT_INTERVAL, ownership: false, human_policy: false }
    }
}

/// Everything that one search is given besides its root.
pub struct SearchContext<'a> {
    /// When to stop.
    pub limits: Limits<'a>,
    /// What the search is for.
    pub goal: Goal,
    /// What is wanted of the report. `None` if only the best move matters.
    pub analysis: Option<AnalysisOptions>,
    /// The threads to use, the caller's included.
    pub threads: NonZeroUsize,
    /// Whether the result should be the same on every processor, even at a cost in speed.
    pub is_portable: bool,
    /// Whether the strategy may use an opening book.
    pub uses_book: bool,
    /// The only source of randomness, so that a seed reproduces the search.
    pub rng: &'a mut Rng,
    /// Called now and then, on the caller's thread, with the state of the search.
    pub progress: &'a mut dyn FnMut(&Report),
}

impl<'a> SearchContext<'a> {
    /// A search for a move, on the caller's thread alone.
    pub fn new(limits: Limits<'a>, rng: &'a mut Rng, progress: &'a mut dyn FnMut(&Report)) -> Self {
        let (goal, threads) = (Goal::Move, NonZeroUsize::MIN);
        Self {
            limits,
            goal,
            analysis: None,
            threads,
            is_portable: false,
            uses_book: true,
            rng,
            progress,
        }
    }

    /// The time between two calls of `progress`, for a search that can choose.
    pub fn report_interval(&self) -> Duration {
        self.analysis.map_or(REPORT_INTERVAL, |options| options.interval.min(REPORT_INTERVAL))
    }
}
