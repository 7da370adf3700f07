//! The policy head and the value head, which also gives the score and the ownership.

use super::desc::{Linear, PolicyHeadDesc, ValueHeadDesc};
use super::prediction::Prediction;
use super::stage::{Scratch, Stage, write_pooled};
use crate::kernel::wide::{
    Convolution, FeatureMap, WeightArena, Weights, channel_blocks, mean_and_max,
};

#[derive(Debug)]
pub(super) struct PolicyHead {
    pub hidden: Stage,
    points: Convolution,
    pass: Vec<Linear>,
    /// The channel with the optimistic policy, or with the ordinary one if there is no other.
    optimistic: usize,
}

impl PolicyHead {
    pub fn pack(
        PolicyHeadDesc { hidden, points, pass }: PolicyHeadDesc,
        arena: &mut WeightArena,
    ) -> Self {
        let hidden = Stage::pack(hidden, arena);
        let optimistic = usize::from(points.outputs > 1);
        Self { hidden, points: Convolution::pack(&[&points], arena), pass, optimistic }
    }

    pub fn run(
        &self,
        weights: Weights,
        buffers: HeadBuffers,
        scratch: &mut Scratch,
        into: &mut Prediction,
    ) {
        self.hidden.convolution.multiply(weights, buffers.trunk, &mut scratch.conv);
        self.hidden.finish(scratch, buffers.hidden);
        self.points.multiply(weights, buffers.hidden, &mut scratch.conv);
        let points = self.points.sums(0, &mut scratch.conv).iter().map(|vector| &vector.0[..]);
        let pass = scratch.dense.run(&self.pass, &scratch.pooled);
        into.set_logits(points.chain([pass]).map(|it| [it[0], it[self.optimistic]]));
    }
}

/// A head's input, and the buffer for its hidden layer.
pub(super) struct HeadBuffers<'a> {
    pub trunk: &'a FeatureMap,
    pub hidden: &'a mut FeatureMap,
}

#[derive(Debug)]
pub(super) struct ValueHead {
    pub hidden: Stage,
    channels: usize,
    hidden_dense: Linear,
    outcome: Linear,
    scores: Linear,
    ownership: Convolution,
}

impl ValueHead {
    pub fn pack(desc: ValueHeadDesc, arena: &mut WeightArena) -> Self {
        let ValueHeadDesc { hidden, hidden_dense, outcome, scores, ownership } = desc;
        let channels = hidden.filters.outputs;
        let hidden = Stage::pack(hidden, arena);
        let ownership = Convolution::pack(&[&ownership], arena);
        Self { hidden, channels, hidden_dense, outcome, scores, ownership }
    }

    pub fn run(
        &self,
        weights: Weights,
        buffers: HeadBuffers,
        scratch: &mut Scratch,
        into: &mut Prediction,
    ) {
        self.hidden.convolution.multiply(weights, buffers.trunk, &mut scratch.conv);
        self.hidden.finish(scratch, buffers.hidden);
        let Scratch { conv, dense, pooled, size_factor, .. } = scratch;
        // KataGo pools the value head as the mean, scaled by three functions of the board's size.
        pooled.resize(3 * self.channels, 0.0);
        for block in 0..channel_blocks(self.channels) {
            let [mean, _] = mean_and_max(conv.instructions, buffers.hidden.block_mut(block));
            write_pooled(
                pooled,
                block,
                [1.0, *size_factor, size_factor.powi(2) - 0.1].map(|it| mean.times(it)),
            );
        }
        into.set_outcome(dense.run([&self.hidden_dense, &self.outcome], pooled));
        into.set_scores(dense.run([&self.hidden_dense, &self.scores], pooled));
        self.ownership.multiply(weights, buffers.hidden, conv);
        into.set_ownership(self.ownership.sums(0, conv).iter().map(|vector| vector.0[0]));
    }
}
