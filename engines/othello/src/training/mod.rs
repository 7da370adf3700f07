//! Learning the pattern evaluation from self-play.

mod calibration;
mod fit;
mod self_play;

pub use calibration::Calibration;
pub use fit::Fit;
pub use self_play::{Lesson, Player, Style};
