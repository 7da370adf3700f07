//! Builds a Connect 4 opening book as a training run, so that it has checkpoints.

use std::ops::Range;

use plyboard_connect4::BookBuilder;
use plyboard_learn::{Learner, Schedule, TrainError};
use plyboard_nn::{FileError, Tensors};
use plyboard_stats::Estimate;

/// The positions done so far are divided by this to give the interval between checkpoints, and it
/// also caps that interval. The first positions take seconds each, and later ones milliseconds.
const INTERVAL_DIVISOR: u64 = 64;

pub(super) struct Connect4BookLearner(pub BookBuilder);

impl Learner for Connect4BookLearner {
    /// The total grows as lines are followed.
    fn schedule(&self) -> Schedule {
        let total = self.0.done() + self.0.pending();
        Schedule {
            unit: "position",
            total,
            interval: (self.0.done() / INTERVAL_DIVISOR).clamp(1, INTERVAL_DIVISOR),
        }
    }

    fn metric_names(&self) -> &'static [&'static str] {
        &["positions kept"]
    }

    fn train(&mut self, span: Range<u64>) -> Result<Vec<Estimate<f64>>, TrainError> {
        span.for_each(|_| self.0.step());
        let value = self.0.book().position_count() as f64 / self.0.done().max(1) as f64;
        Ok(vec![Estimate { value, low: value, high: value }])
    }

    fn weights(&self) -> Tensors {
        self.0.book().to_tensors()
    }

    fn state(&self) -> Tensors {
        self.0.state()
    }

    fn restore(&mut self, state: &Tensors) -> Result<(), FileError> {
        self.0.restore(state)
    }
}
