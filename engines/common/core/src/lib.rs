//! What every game and strategy shares: the traits that join them, notation, limits and clocks.
//!
//! A game is described at three levels. [`Position`] is all that a search sees. [`Board`] adds what
//! people see: sizes, notation, diagrams and a table of strategies. [`Game`] is a game in progress,
//! with checked moves and undo.
//!
//! This crate is internal to Plyboard: its API may change in any release.

mod bits;
mod board;
mod color;
mod encode;
mod game;
mod limits;
pub mod memory;
mod network_report;
mod options;
mod outcome;
pub mod perft;
mod position;
mod random;
mod report;
mod search;
mod size;
mod solver;
mod strategy;
mod strict_game;
pub mod time;
mod vertex;
mod weights;
mod win_estimate;

pub use bits::{set_bits, transposed};
pub use board::{Board, Mark};
pub use color::Color;
pub use encode::{Encode, Symmetries, Symmetry};
pub use game::{Game, IllegalMove, MAX_STEPS, SetupError, Step, Turn};
pub use limits::{Limits, Mebibytes};
pub use network_report::{
    AuxiliaryMeans, MeanValue, MoveSummary, NetworkReport, NodeSummary, RawEvaluation,
    ShortTermErrors,
};
pub use options::{OptionError, OptionRange, OptionSpec, Options};
pub use outcome::Outcome;
pub use position::{Key, Move, Position};
pub use random::{Rng, mix};
pub use report::{Bound, Candidate, Ownership, Report, Value};
pub use search::{AnalysisOptions, AvoidedMove, Goal, Root, SearchContext};
pub use size::Size;
pub use solver::{Precision, Solution, Solver, SolverConfig};
pub use strategy::{SearchKind, Strategy, StrategyConfig, StrategyEntry, SupportedBoards};
pub use strict_game::StrictGame;
pub use vertex::{Action, Vertex};
pub use weights::{Importer, Loaded, Loader, Model, TrainedWeights, WeightsSource};
pub use win_estimate::WinEstimate;

/// Text that does not spell the expected kind of thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {0}")]
pub struct Expected(pub &'static str);

impl Expected {
    /// The one of `choices` that is displayed as `text`, in either letter case, or else this error.
    pub fn among<T: ToString>(
        self,
        choices: impl IntoIterator<Item = T>,
        text: &str,
    ) -> Result<T, Self> {
        choices.into_iter().find(|choice| choice.to_string().eq_ignore_ascii_case(text)).ok_or(self)
    }
}
