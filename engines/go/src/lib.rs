//! Go.
//!
//! [`Go`] is the copyable position that searches use. It knows simple ko and counts by area.
//! [`GoGame`] adds what needs history: superko, undo, handicaps, prisoners and the final score.
//!
//! The modules, from the bottom up:
//!
//! | Module | What it holds |
//! |---|---|
//! | `rank` | Kyu and dan ranks |
//! | `board` | Points, the light and tactical boards, the position, rule sets and scoring |
//! | `policy` | Heavy playouts, pattern priors for the tree, and the training of their weights |
//! | `endgame` | Ownership, life and death, filling the dame, and when to pass or resign |
//! | `game` | A game in progress, and its score estimator |
//! | `naive` | Strategies that do not search |
//! | `rave` | Monte Carlo tree search with RAVE, heavy playouts and dynamic komi |
//! | `katago` | Search with a KataGo network, and the sampler of positions for training one |
//! | `generic_search` | The tree searches that serve every game, under Go's pass policy |
//! | `board_impl` | The `Board` implementation, whose table lists the strategies |
//!
//! Two imports go upwards: the pattern trainer replays its records in a [`GoGame`], and the score
//! estimator may ask a [`KataGo`] network for ownership.
//!
//! This crate is internal to Plyboard: its API may change in any release.

mod board;
mod board_impl;
mod endgame;
mod game;
mod generic_search;
mod katago;
mod naive;
mod policy;
mod rank;
mod rave;

pub use board::handicap::{MIN_HANDICAP, fixed_handicap, free_handicap};
pub use board::position::Go;
pub use board::rules::{HandicapBonus, KoRule, Komi, Rules, Scoring};
pub use endgame::life::Status;
pub use endgame::pass_resign::NETWORK_RESIGN_WIN_RATE;
pub use game::{GoGame, ScoreEstimate, ScoreEstimator, SetupError};
pub use katago::{
    BoardClass, HumanProfile, KataGo, NnSymmetry, RawOutput, Sampler, SamplerConfig,
    SamplerEvaluation, options as network_options,
};
pub use policy::fit::{ExpertGame, PatternSample, PatternTrainer, UnusableRecord};
pub use rank::Rank;
