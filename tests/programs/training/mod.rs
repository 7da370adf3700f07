//! `plyboard train`, and playing with what it writes.

mod book;
mod experts;
mod learning;
mod nnue;
mod othello_patterns;
mod patterns;
mod resuming;
#[cfg(feature = "train")]
mod self_play;
mod weights;

use std::fs;

use plyboard_nn::{FileMetadata, TrainedFile};

use crate::arena::Scratch;
use crate::support::output_of;

/// A short run of every kind of trainer that learns by chance.
fn short_runs() -> Vec<&'static str> {
    let batches = [
        "neural tictactoe --games 600 --batch 8",
        "alphazero connect4 --size 4 --games 20 --round 5 --width 16 --trials 2",
        "exact-win dots --size 2 --games 10 --network conv --width 4 --batch 32 --trials 2",
        "muzero othello --size 4 --games 20 --round 10 --width 16 --unroll 2 --trials 2",
    ];
    let runs = [
        "q-learning tictactoe --games 3000",
        "q-learning connect4 --size 5x4 --games 500 --symmetry --max-states 300 --keep 100",
        "neural tictactoe --type B --layers 1 --games 600 --epsilon 0.1 --both-sides",
        "genetic othello --size 6 --generations 3 --population 4 --trials 4 --depth 1",
        "patterns othello --games 10,4,2 --samples 0",
        "nnue othello --games 3,1 --samples 0",
        "nnue dots --games 6,2,1",
    ];
    runs.into_iter().chain(batches.into_iter().filter(|_| cfg!(feature = "train"))).collect()
}

impl Scratch {
    /// Trains into `out`, and returns what was printed.
    #[track_caller]
    fn train(&self, out: &str, arguments: &str) -> String {
        output_of(&mut self.tool(&format!("train {arguments} --out {out}")))
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).expect(name)
    }

    fn trained(&self, name: &str) -> TrainedFile {
        TrainedFile::parse(&self.bytes(name)).expect("a trained file")
    }

    fn label(&self, name: &str) -> FileMetadata {
        self.trained(name).metadata
    }
}
