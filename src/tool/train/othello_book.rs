//! Grows an Othello opening book as a training run, so that it has checkpoints.

use std::num::NonZeroUsize;
use std::ops::Range;

use plyboard_learn::{Learner, Schedule, TrainError, parallel_map};
use plyboard_nn::{FileError, Tensors};
use plyboard_othello::{BookBuilder, LeafSearcher};
use plyboard_stats::Estimate;

/// The most positions that are added at once. They are searched in parallel, but each is chosen
/// without the others' values. A small book adds fewer, since there those values matter more.
const MAX_BATCH: usize = 64;
const BATCH_DIVISOR: usize = 64;

pub(super) struct OthelloBookLearner {
    builder: BookBuilder,
    positions: u64,
    searchers: Vec<LeafSearcher>,
}

impl OthelloBookLearner {
    pub fn new(positions: u64, depth: u8, threads: NonZeroUsize) -> Self {
        let searchers = (0..threads.get()).map(|_| LeafSearcher::default()).collect();
        Self { builder: BookBuilder::new(depth), positions, searchers }
    }
}

impl Learner for OthelloBookLearner {
    fn schedule(&self) -> Schedule {
        Schedule { unit: "position", total: self.positions, interval: MAX_BATCH as u64 }
    }

    fn metric_names(&self) -> &'static [&'static str] {
        &["positions whose best move stays in the book"]
    }

    fn train(&mut self, span: Range<u64>) -> Result<Vec<Estimate<f64>>, TrainError> {
        while let missing @ 1.. = (span.end as usize).saturating_sub(self.builder.position_count())
        {
            let batch = (self.builder.position_count() / BATCH_DIVISOR).clamp(1, missing);
            let queries = self.builder.expand(batch);
            if queries.is_empty() {
                break;
            }
            let leaves =
                parallel_map(&mut self.searchers, 0..queries.len() as u64, |it, query| {
                    Ok::<_, TrainError>(it.answer(&queries[query as usize]))
                })?;
            self.builder.record(leaves);
        }
        let value = self.builder.playable_share();
        Ok(vec![Estimate { value, low: value, high: value }])
    }

    fn weights(&self) -> Tensors {
        self.builder.weights()
    }

    fn state(&self) -> Tensors {
        self.builder.state()
    }

    fn restore(&mut self, state: &Tensors) -> Result<(), FileError> {
        self.builder.restore(state)
    }
}
