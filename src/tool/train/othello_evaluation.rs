//! Learns either of Othello's evaluations from self-play, and then fits ProbCut to it.

use std::num::NonZeroUsize;
use std::ops::Range;

use plyboard_core::Model;
use plyboard_learn::td::{TdConfig, TdLearner, TestMatch};
use plyboard_learn::{Learner, Schedule, TrainError};
use plyboard_nn::{FileError, Tensors};
use plyboard_othello::training::{ProbCutSamples, SelfPlayer};
use plyboard_othello::{Genome, Othello};
use plyboard_search::td::EvaluationTrainer;
use plyboard_stats::Estimate;

const TEST: TestMatch<Othello> = TestMatch {
    metric: &["score at depth 2 against genetic at depth 4"],
    opponent: |config| Genome::built_in().strategy(config),
    depths: [2, 4],
};

/// The first random stream of the positions that ProbCut is fitted on.
const CALIBRATION_STREAMS: u64 = 1 << 63;

pub(super) struct OthelloLearner<T: EvaluationTrainer> {
    td: TdLearner<T>,
    /// The positions that ProbCut is fitted on.
    samples: u64,
}

impl<T: EvaluationTrainer<Board = Othello>> OthelloLearner<T> {
    pub fn new(
        start: Othello,
        trainer: T,
        config: TdConfig,
        samples: u64,
        threads: NonZeroUsize,
    ) -> Self {
        Self { td: TdLearner { start, trainer, config, test: TEST, threads }, samples }
    }
}

impl<T: EvaluationTrainer<Player = SelfPlayer>> Learner for OthelloLearner<T> {
    fn schedule(&self) -> Schedule {
        self.td.schedule()
    }

    fn metric_names(&self) -> &'static [&'static str] {
        self.td.metric_names()
    }

    fn train(&mut self, span: Range<u64>) -> Result<Vec<Estimate<f64>>, TrainError> {
        self.td.train(span)
    }

    /// ProbCut is fitted here, since it has to suit the finished evaluation.
    fn weights(&self) -> Tensors {
        let streams = CALIBRATION_STREAMS..CALIBRATION_STREAMS + self.samples;
        let style = self.td.config.self_play_at_depth(2);
        let measured = self
            .td
            .map_parallel(streams, |player, _, rng| ProbCutSamples::measure(player, style, rng));
        let mut weights = self.td.weights();
        ProbCutSamples::apply(measured, &mut weights);
        weights
    }

    fn state(&self) -> Tensors {
        self.td.state()
    }

    fn restore(&mut self, state: &Tensors) -> Result<(), FileError> {
        self.td.restore(state)
    }
}
