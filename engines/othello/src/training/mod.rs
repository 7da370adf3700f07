//! Learning from self-play: the two evaluations, ProbCut's error model and the square values.

mod calibration;
mod network_trainer;
mod pattern_trainer;
mod self_play;
mod square_values;

pub use self::calibration::ProbCutSamples;
pub use self::network_trainer::NetworkTrainer;
pub use self::pattern_trainer::PatternTrainer;
pub use self::self_play::SelfPlayer;
pub use self::square_values::fit_square_values;
pub use crate::search::SquareValues;

/// A position, and its target in discs.
type Sample = plyboard_search::td::Sample<crate::discs::Discs>;
