//! Fits the network to the targets of self-play.

use plyboard_core::Rng;
use plyboard_nn::nnue::{Loss, NnueTrainer};
use plyboard_nn::{FileError, Tensors};
use plyboard_search::td::{EvaluationTrainer, Sample, SelfPlayParams};

use super::Network;
use super::features::{BLOCKS, Features, ROTATIONS};
use crate::Dots;
use crate::chains::{ScoredGraph, SelfPlayer};

/// The network while it is learned.
pub struct NetworkTrainer(NnueTrainer<Features, ROTATIONS, BLOCKS>);

impl NetworkTrainer {
    /// A random network.
    pub fn new(rng: &mut Rng) -> Self {
        Self(NnueTrainer::new(Features::BIASES, rng))
    }
}

impl EvaluationTrainer for NetworkTrainer {
    type Board = Dots;
    type Weights = Network;
    type Player = SelfPlayer;
    type Position = ScoredGraph;

    fn player(network: Network) -> SelfPlayer {
        SelfPlayer::new(network)
    }

    fn play(
        player: &mut SelfPlayer,
        params: SelfPlayParams,
        rng: &mut Rng,
    ) -> Vec<Sample<ScoredGraph>> {
        player.play(params, rng)
    }

    /// Takes each position twice, in random order. All rotations of a position use the same rows
    /// of weights, and all its reflections use others.
    fn learn(
        &mut self,
        games: &[Vec<Sample<ScoredGraph>>],
        rate: &dyn Fn(usize) -> f32,
        rng: &mut Rng,
    ) {
        let samples = games.iter().flatten();
        let mut images: Vec<_> = samples.flat_map(|&it| [(it, false), (it, true)]).collect();
        rng.shuffle(&mut images);
        let encode = |(Sample { position, target }, is_mirrored): (Sample<ScoredGraph>, bool)| {
            let features = Features::new(&position.graph, position.lead);
            (features.image(rng.below(ROTATIONS), is_mirrored), f32::midpoint(target, 1.0))
        };
        self.0.learn(images.into_iter().map(encode), Loss::CrossEntropy, rate(0));
    }

    fn weights(&self) -> Tensors {
        self.0.quantized()
    }

    fn state(&self) -> Tensors {
        self.0.state()
    }

    fn restore(&mut self, state: &Tensors) -> Result<(), FileError> {
        self.0.restore(state)
    }
}
