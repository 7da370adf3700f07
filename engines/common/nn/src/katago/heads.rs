//! The policy head and the value head, which also gives the score and the ownership.

use plyboard_core::Size;

use super::desc::{Linear, PolicyHeadDesc, ValueHeadDesc};
use super::prediction::Prediction;
use super::stage::{Scratch, Stage};
use crate::kernel::Vector;
use crate::kernel::wide::{Convolution, FeatureMap, Operand, WeightArena};

/// What a head reads, and the buffers that it works in.
pub(super) struct HeadContext<'a> {
    pub weights: &'a WeightArena,
    pub trunk: &'a FeatureMap,
    pub hidden: &'a mut FeatureMap,
    pub operand: &'a mut Operand,
    pub scratch: &'a mut Scratch,
}

impl HeadContext<'_> {
    fn run_hidden(&mut self, stage: &Stage) {
        let Self { weights, trunk, hidden, operand, scratch } = self;
        let product = stage.convolution.prepare(weights, trunk, operand, &mut scratch.workers);
        stage.finish(&product, scratch, hidden);
    }

    /// Calls `read` with each position's one block of `output`, the convolution of the hidden layer.
    fn run_output(&mut self, output: &Convolution, mut read: impl FnMut(usize, &[Vector])) {
        let workers = &mut self.scratch.workers;
        let product = output.prepare(self.weights, self.hidden, self.operand, workers);
        product.compute(0..1, workers.main(), |_, position, sums| read(position, sums));
    }
}

#[derive(Debug)]
pub(super) struct Heads {
    policy: PolicyHead,
    value: ValueHead,
}

impl Heads {
    pub fn pack(policy: PolicyHeadDesc, value: ValueHeadDesc, arena: &mut WeightArena) -> Self {
        Self { policy: PolicyHead::pack(policy, arena), value: ValueHead::pack(value, arena) }
    }

    pub fn multiplications(&self, grid: Size) -> u64 {
        self.policy.hidden.multiplications(grid) + self.value.hidden.multiplications(grid)
    }

    pub fn run(&self, mut context: HeadContext, predictions: &mut [Prediction]) {
        self.policy.run(&mut context, predictions);
        self.value.run(&mut context, predictions);
    }
}

#[derive(Debug)]
struct PolicyHead {
    hidden: Stage,
    points: Convolution,
    pass: Vec<Linear>,
    optimistic: usize,
}

impl PolicyHead {
    fn pack(
        PolicyHeadDesc { hidden, points, optimistic, pass }: PolicyHeadDesc,
        arena: &mut WeightArena,
    ) -> Self {
        let hidden = Stage::pack(hidden, arena);
        Self { hidden, points: Convolution::pack(&[&points], arena), pass, optimistic }
    }

    fn run(&self, context: &mut HeadContext, predictions: &mut [Prediction]) {
        let both = |channels: &[f32]| [channels[0], channels[self.optimistic]];
        context.run_hidden(&self.hidden);
        context.run_output(&self.points, |position, sums| {
            predictions[position].set_point_logits(sums.iter().map(|vector| both(&vector.0)));
        });
        let Scratch { dense, pooled, .. } = context.scratch;
        for (pooled, prediction) in pooled.chunks(pooled.len() / predictions.len()).zip(predictions)
        {
            prediction.set_pass_logits(both(dense.run(&self.pass, pooled)));
        }
    }
}

#[derive(Debug)]
struct ValueHead {
    hidden: Stage,
    channels: usize,
    hidden_dense: Linear,
    outcome: Linear,
    scores: Linear,
    ownership: Convolution,
}

impl ValueHead {
    fn pack(desc: ValueHeadDesc, arena: &mut WeightArena) -> Self {
        let ValueHeadDesc { hidden, hidden_dense, outcome, scores, ownership } = desc;
        let channels = hidden.filters.outputs;
        let hidden = Stage::pack(hidden, arena);
        let ownership = Convolution::pack(&[&ownership], arena);
        Self { hidden, channels, hidden_dense, outcome, scores, ownership }
    }

    fn run(&self, context: &mut HeadContext, predictions: &mut [Prediction]) {
        context.run_hidden(&self.hidden);
        context.run_output(&self.ownership, |position, sums| {
            predictions[position].set_ownership(sums.iter().map(|vector| vector.0[0]));
        });
        // KataGo pools the value head as the mean, scaled by three functions of the board's size.
        context.scratch.pool(context.hidden, self.channels, |[mean, _], size| {
            [1.0, size, size.powi(2) - 0.1].map(|it| mean.times(it))
        });
        let Scratch { dense, pooled, .. } = context.scratch;
        for (pooled, prediction) in pooled.chunks(pooled.len() / predictions.len()).zip(predictions)
        {
            prediction.set_outcome(dense.run([&self.hidden_dense, &self.outcome], pooled));
            prediction.set_scores(dense.run([&self.hidden_dense, &self.scores], pooled));
        }
    }
}
