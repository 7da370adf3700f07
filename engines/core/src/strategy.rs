//! Ways of choosing a move.

use std::num::NonZeroUsize;

use crate::{Limits, Mebibytes, Move, OptionSpec, Options, Position, Report, Rng};

/// The position that a move is wanted for.
#[derive(Clone, Debug)]
pub struct Root<P> {
    /// The position, in which the game is not over.
    pub position: P,
    /// The moves to choose from: at least one. History may rule out some legal ones.
    pub moves: Vec<Move>,
    /// The moves that led here, oldest first. It is a hint for reusing work, and may be partial.
    pub history: Vec<Move>,
}

impl<P: Position> Root<P> {
    /// A root with every sensible move, and no history.
    pub fn new(position: P) -> Self {
        Self { moves: position.sensible_moves().collect(), position, history: Vec::new() }
    }
}

/// What a strategy is lent for one move.
pub struct Search<'a> {
    /// When to stop.
    pub limits: Limits<'a>,
    /// The threads to use, the caller's included.
    pub threads: NonZeroUsize,
    /// The only source of chance, so that a seed reproduces the search.
    pub rng: &'a mut Rng,
    /// Called now and then, on the caller's thread, with the state of the search.
    pub progress: &'a mut dyn FnMut(&Report),
}

/// Chooses moves. It may keep tables between calls, but may be given any position next.
pub trait Strategy<P>: Send {
    /// Chooses one of the root's moves, however tight the limits are.
    fn choose(&mut self, root: &Root<P>, search: Search<'_>) -> Report;
}

/// What a strategy is built with.
#[derive(Clone, Debug)]
pub struct Setup {
    /// All that its tables and trees may use.
    pub memory: Mebibytes,
    /// Its own settings.
    pub options: Options,
}

/// A row of a game's table of strategies.
#[derive(Clone)]
pub struct StrategyEntry<P> {
    /// The name that users select.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// Its own settings.
    pub options: &'static [OptionSpec],
    /// Whether a depth limit alone is enough to end its search.
    pub stops_at_depth: bool,
    /// Builds it, tables included.
    pub build: fn(&Setup) -> Box<dyn Strategy<P>>,
}
