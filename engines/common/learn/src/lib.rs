//! The trainers: tabular Q-learning, small networks, a genetic algorithm and self-play.
//!
//! A [`Learner`] does the learning, and a [`TrainingRun`] drives it one interval at a time, with a
//! point of the learning curve after each. Every game has its own numbered random stream, so a
//! checkpoint needs no generator state, and a resumed run ends exactly as an uninterrupted one
//! does.
//!
//! From the bottom up:
//!
//! - `parallel`: numbered jobs on several threads.
//! - `agent`, `play`: opponents, and games between them.
//! - `training_run`: the [`Learner`] trait, learning curves and checkpoints.
//! - `adam`: the Adam optimiser, with the `train` feature.
//! - [`q_learning`]: tabular Q-learning.
//! - [`neural`]: Q-learning with a small multi-layer perceptron.
//! - [`genetic`]: a genetic algorithm over the weights of an evaluation.
//! - [`td`]: TD(λ), for the evaluation of an alpha-beta search.
//! - [`zero`]: AlphaZero, Exact-win and MuZero.
//!
//! This crate is internal to Plyboard: its API may change in any release.

#[cfg(feature = "train")]
mod adam;
mod agent;
pub mod genetic;
pub mod neural;
mod parallel;
mod play;
pub mod q_learning;
pub mod td;
mod training_run;
pub mod zero;

pub use agent::{Agent, EpsilonRandom, OpponentPool, StrategyAgent};
pub use parallel::parallel_map;
pub use play::{agents_by_color, color_for_game, play_game, play_refereed_game};
pub use training_run::{CurvePoint, Learner, Schedule, TrainingRun};

/// Why training cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    /// Something outside the trainer has failed, such as an opponent that is another program.
    #[error(transparent)]
    Outside(Box<dyn std::error::Error + Send + Sync>),
    /// A network's weights have become infinite or NaN.
    #[error("the weights have grown without bound; use a lower rate")]
    Diverged,
    /// Gradients of batches are needed, in a build without them.
    #[error(
        "training by self-play or in batches needs the train feature, which this build was made without; \
         install with --features train"
    )]
    NoBatches,
}
