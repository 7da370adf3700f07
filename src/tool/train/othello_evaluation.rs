//! Learns either of Othello's evaluations from self-play, and then fits ProbCut to it.

use std::num::NonZeroUsize;

use plyboard_core::Model;
use plyboard_learn::td::{TdConfig, TdLearner, TestMatch};
use plyboard_nn::Tensors;
use plyboard_othello::training::{ProbCutSamples, SelfPlayer};
use plyboard_othello::{Genome, Othello};
use plyboard_search::td::EvaluationTrainer;

const TEST: TestMatch<Othello> = TestMatch {
    metric: &["score at depth 2 against genetic at depth 4"],
    opponent: |config| Genome::built_in().strategy(config),
    depths: [2, 4],
};

/// The first random stream of the positions that ProbCut is fitted on.
const CALIBRATION_STREAMS: u64 = 1 << 63;

/// A run that fits ProbCut on this many `samples` at its end, since ProbCut has to suit the finished
/// evaluation.
pub(super) fn othello_learner<T: EvaluationTrainer<Board = Othello, Player = SelfPlayer>>(
    start: Othello,
    trainer: T,
    config: TdConfig,
    samples: u64,
    threads: NonZeroUsize,
) -> TdLearner<T> {
    let fit_probcut = move |run: &TdLearner<T>, weights: &mut Tensors| {
        let streams = CALIBRATION_STREAMS..CALIBRATION_STREAMS + samples;
        let style = run.config.self_play_at_depth(2);
        let measured =
            run.map_parallel(streams, |player, _, rng| ProbCutSamples::measure(player, style, rng));
        ProbCutSamples::apply(measured, weights);
    };
    TdLearner {
        start,
        trainer,
        config,
        test: TEST,
        threads,
        calibrate: Some(Box::new(fit_probcut)),
    }
}
