//! Fits the network to the targets of self-play.

use plyboard_core::Rng;
use plyboard_nn::nnue::{Loss, NnueTrainer};
use plyboard_nn::{FileError, Tensors};
use plyboard_search::td::{EvaluationTrainer, SelfPlayParams};

use super::{Sample, SelfPlayer};
use crate::discs::Discs;
use crate::evaluation::network::{BLOCKS, CORNERS, Features, OUTPUT_DISCS};
use crate::evaluation::{Evaluator, Indexes, SigmaModel};
use crate::kernel::{Job, Kernel, dispatch};
use crate::search::Selectivity;
use crate::symmetry::Symmetry;
use crate::{Othello, Weights};

/// The samples that are encoded at a time, few enough to stay in the cache.
const SAMPLES_PER_CHUNK: usize = 2048;

/// The network while it is learned.
pub struct NetworkTrainer(NnueTrainer<Features, CORNERS, BLOCKS>);

impl NetworkTrainer {
    /// A random network.
    pub fn new(rng: &mut Rng) -> Self {
        Self(NnueTrainer::new(Features::BIASES, rng))
    }
}

impl EvaluationTrainer for NetworkTrainer {
    type Board = Othello;
    type Weights = Weights;
    type Player = SelfPlayer;
    type Position = Discs;

    fn player(weights: Weights) -> SelfPlayer {
        SelfPlayer::new(weights, Selectivity::Percent73)
    }

    fn play(player: &mut SelfPlayer, params: SelfPlayParams, rng: &mut Rng) -> Vec<Sample> {
        player.play(params, rng)
    }

    /// Takes each position twice, in random order. All rotations of a position use the same rows
    /// of weights, and all its reflections use others.
    fn learn(&mut self, games: &[Vec<Sample>], rate: &dyn Fn(usize) -> f32, rng: &mut Rng) {
        let mut images = Vec::new();
        for &Sample { position: discs, target } in games.iter().flatten() {
            for symmetries in [Symmetry::ROTATIONS, Symmetry::REFLECTIONS] {
                let discs = discs.image(symmetries[rng.below(symmetries.len())]);
                images.push(Sample { position: discs, target });
            }
        }
        rng.shuffle(&mut images);
        for chunk in images.chunks(SAMPLES_PER_CHUNK) {
            self.0.learn(dispatch(Encode(chunk)), Loss::SquaredError, rate(0));
        }
    }

    fn weights(&self) -> Tensors {
        let mut tensors = self.0.quantized();
        SigmaModel::default().write_tensors(&mut tensors);
        tensors
    }

    fn state(&self) -> Tensors {
        self.0.state()
    }

    fn restore(&mut self, state: &Tensors) -> Result<(), FileError> {
        self.0.restore(state)
    }
}

/// Turns samples into the network's inputs and outputs.
struct Encode<'a>(&'a [Sample]);

impl Job for Encode<'_> {
    type Output = Vec<(Features, f32)>;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) -> Self::Output {
        let mut encoded = Vec::with_capacity(self.0.len());
        for &Sample { position: discs, target } in self.0 {
            let indexes = Indexes::from_discs(Evaluator::Network, discs);
            let moves = [discs.moves(kernel), discs.after_pass().moves(kernel)];
            let features = Features::new(indexes, discs.empty().count_ones(), moves);
            encoded.push((features, target / OUTPUT_DISCS as f32));
        }
        encoded
    }
}
