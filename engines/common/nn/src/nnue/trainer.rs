//! Trains a network in floats, by backpropagation.
//!
//! Most rows of the feature transformer are rarely used, so each takes its step at once, by AdaGrad
//! with one sum of squares for the row. The other layers take a step of Adam after each batch.

use std::array;
use std::marker::PhantomData;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use plyboard_core::Rng;

use super::network::{
    ACCUMULATOR_ONE, FRACTION_BITS, HIDDEN_BIASES, HIDDEN_WEIGHTS, OUTPUT_BIASES, OUTPUT_WEIGHTS,
    ROW_OFFSET, ROWS,
};
use super::{HIDDEN, Input, MAX_DENSE_WEIGHT};
use crate::kernel::{LANES, Vector};
use crate::{FileError, Tensors};

const FIT_ROWS: &str = "fit.rows";
const FIT_SQUARES: &str = "fit.squares";
const FIT_DENSE: [&str; 3] = ["fit.dense", "fit.first", "fit.second"];

/// The samples between two steps of Adam.
const BATCH: usize = 1024;
/// Adam's step, and AdaGrad's, at a rate of 1.
const DENSE_STEP: f32 = 0.002;
const ROW_STEP: f32 = 0.075;
/// Where a row's sum of squares begins. It keeps the first steps short.
const FIRST_SQUARES: f32 = 0.01;
/// How much of each of Adam's two moments a batch replaces.
const MOMENT_UPDATES: [f32; 2] = [0.1, 0.001];
/// Where Adam's second moment begins, in place of a correction for its bias.
const FIRST_SECOND_MOMENT: f32 = 1.0;
/// The first value of an accumulator, which is inside the range where it has a gradient.
const FIRST_ACCUMULATOR: f32 = 0.4;
/// The standard deviation of a row's first weights.
const ROW_NOISE: f32 = 0.01;

const HALVES: usize = HIDDEN / LANES;

/// What training makes small.
#[derive(Clone, Copy, Debug)]
pub enum Loss {
    /// The square of the output's distance from the target.
    SquaredError,
    /// The cross-entropy of the target, a probability, with the output taken as log-odds.
    CrossEntropy,
}

impl Loss {
    /// The derivative with respect to the output.
    fn slope(self, output: f32, target: f32) -> f32 {
        match self {
            Self::SquaredError => output - target,
            Self::CrossEntropy => 1.0 / (1.0 + (-output).exp()) - target,
        }
    }
}

/// The firsts and the seconds of [`LANES`] pairs.
type Block = [Vector; 2];
type Accumulators<S, const GROUPS: usize, const BLOCKS: usize> = [[[f32x16<S>; 2]; BLOCKS]; GROUPS];

/// A network while it learns. Its shape is that of an [`Nnue`](super::Nnue).
pub struct NnueTrainer<I, const GROUPS: usize, const BLOCKS: usize> {
    rows: Vec<[Block; BLOCKS]>,
    /// AdaGrad's sum for each row.
    squares: Vec<f32>,
    /// The layer stacks, as rows of [`HIDDEN`] numbers. A bucket has one for each activation, and
    /// then the hidden biases, the output's weights, and a row that begins with the output's bias.
    dense: Vec<[Vector; HALVES]>,
    gradient: Vec<[Vector; HALVES]>,
    moments: [Vec<f32>; 2],
    /// The hidden weights by bucket and unit, for the backward pass.
    transposed: Vec<[[Vector; BLOCKS]; GROUPS]>,
    input: PhantomData<fn(I)>,
}

impl<I: Input, const GROUPS: usize, const BLOCKS: usize> NnueTrainer<I, GROUPS, BLOCKS> {
    const ACTIVATIONS: usize = GROUPS * BLOCKS * LANES;
    const HIDDEN_BIAS_ROW: usize = Self::ACTIVATIONS;
    const OUTPUT_ROW: usize = Self::ACTIVATIONS + 1;
    const OUTPUT_BIAS_ROW: usize = Self::ACTIVATIONS + 2;
    const STACK_ROWS: usize = Self::ACTIVATIONS + 3;

    /// A random network. Every group of every position must have exactly one of the `biases`, which
    /// are features.
    pub fn new(biases: impl IntoIterator<Item = usize>, rng: &mut Rng) -> Self {
        let mut rows = vec![[[Vector::ZERO; 2]; BLOCKS]; I::FEATURES];
        floats_mut(&mut rows).fill_with(|| ROW_NOISE * rng.normal());
        for bias in biases {
            floats_mut(&mut rows[bias]).iter_mut().for_each(|it| *it += FIRST_ACCUMULATOR);
        }
        let mut stack = vec![[Vector::ZERO; HALVES]; Self::STACK_ROWS];
        let deviation = (Self::ACTIVATIONS as f32).sqrt().recip();
        floats_mut(&mut stack[..Self::ACTIVATIONS]).fill_with(|| deviation * rng.normal());
        stack[Self::OUTPUT_ROW] = [0.1, -0.1].map(|weight| Vector([weight; LANES]));
        let dense = stack.repeat(I::BUCKETS);
        Self {
            rows,
            squares: vec![FIRST_SQUARES; I::FEATURES],
            gradient: vec![[Vector::ZERO; HALVES]; dense.len()],
            moments: [0.0, FIRST_SECOND_MOMENT].map(|it| vec![it; dense.len() * HIDDEN]),
            dense,
            transposed: vec![[[Vector::ZERO; BLOCKS]; GROUPS]; I::BUCKETS * HIDDEN],
            input: PhantomData,
        }
    }

    /// Learns from positions and their targets, which should come in random order. `rate` is from 0
    /// to 1.
    pub fn learn(&mut self, samples: impl IntoIterator<Item = (I, f32)>, loss: Loss, rate: f32) {
        let mut samples = samples.into_iter().peekable();
        while samples.peek().is_some() {
            let batch: Vec<_> = samples.by_ref().take(BATCH).collect();
            dispatch!(Level::new(), simd => {
                self.transpose();
                for (input, target) in &batch {
                    self.backpropagate(simd, input, |output| loss.slope(output, *target), rate);
                }
                self.adam_step(rate * DENSE_STEP);
            });
        }
    }

    /// Adds a sample's gradient to the batch's, and steps its rows. `slope` gives the derivative of
    /// the loss at an output.
    #[inline(always)]
    fn backpropagate<S: Simd>(
        &mut self,
        simd: S,
        input: &I,
        slope: impl FnOnce(f32) -> f32,
        rate: f32,
    ) {
        let features: [_; GROUPS] = array::from_fn(|group| input.features(group));
        let zero = f32x16::splat(simd, 0.0);
        let mut accumulators: Accumulators<S, GROUPS, BLOCKS> = [[[zero; 2]; BLOCKS]; GROUPS];
        for (sums, features) in accumulators.iter_mut().zip(&features) {
            for &feature in features.as_ref() {
                let row = self.rows[feature as usize].as_flattened();
                for (sum, weights) in sums.as_flattened_mut().iter_mut().zip(row) {
                    *sum += weights.load(simd);
                }
            }
        }
        let mut activations = [[Vector::ZERO; BLOCKS]; GROUPS];
        let pairs = accumulators.as_flattened();
        for (activation, &[first, second]) in activations.as_flattened_mut().iter_mut().zip(pairs) {
            activation.store(clipped(first) * clipped(second));
        }

        let mut slopes = self.through_stack(simd, input.bucket(), floats(&activations), slope);
        for ((pairs, slopes), features) in accumulators.iter_mut().zip(&mut slopes).zip(&features) {
            let mut squares = zero;
            for (pair, &mut slope) in pairs.iter_mut().zip(slopes) {
                let [first, second] = *pair;
                *pair = [
                    where_unclipped(first, slope * clipped(second)),
                    where_unclipped(second, slope * clipped(first)),
                ];
                squares += pair[0] * pair[0] + pair[1] * pair[1];
            }
            let mean_square = squares.reduce_sum() / (2 * LANES * BLOCKS) as f32;
            for &feature in features.as_ref() {
                let squares = &mut self.squares[feature as usize];
                *squares += mean_square;
                let step = -rate * ROW_STEP / squares.sqrt();
                let row = self.rows[feature as usize].as_flattened_mut();
                for (weights, slopes) in row.iter_mut().zip(pairs.as_flattened()) {
                    weights.store(slopes.mul_add(step, weights.load(simd)).max(-1.0).min(1.0));
                }
            }
        }
    }

    /// Forwards and backwards through a bucket's layers. Returns the derivative of the loss with
    /// respect to each activation.
    #[inline(always)]
    fn through_stack<S: Simd>(
        &mut self,
        simd: S,
        bucket: usize,
        activations: &[f32],
        slope: impl FnOnce(f32) -> f32,
    ) -> [[f32x16<S>; BLOCKS]; GROUPS] {
        /// Independent sums, which hide the latency of a multiplication.
        const CHAINS: usize = 4;
        let zero = f32x16::splat(simd, 0.0);
        let stack = &self.dense[bucket * Self::STACK_ROWS..][..Self::STACK_ROWS];
        let gradient = &mut self.gradient[bucket * Self::STACK_ROWS..][..Self::STACK_ROWS];
        let mut sums = [[zero; HALVES]; CHAINS];
        let rows = stack.as_chunks::<CHAINS>().0;
        for (activations, rows) in activations.as_chunks::<CHAINS>().0.iter().zip(rows) {
            for chain in 0..CHAINS {
                for (sum, weights) in sums[chain].iter_mut().zip(&rows[chain]) {
                    *sum = weights.load(simd).mul_add(activations[chain], *sum);
                }
            }
        }
        let mut hidden = [zero; HALVES];
        let mut output = zero;
        for half in 0..HALVES {
            let mut sum = stack[Self::HIDDEN_BIAS_ROW][half].load(simd);
            for chain in &sums {
                sum += chain[half];
            }
            hidden[half] = sum.max(0.0);
            output += hidden[half] * stack[Self::OUTPUT_ROW][half].load(simd);
        }

        let slope = slope(output.reduce_sum() + stack[Self::OUTPUT_BIAS_ROW][0].0[0]);
        gradient[Self::OUTPUT_BIAS_ROW][0].0[0] += slope;
        let mut unit_slopes = [Vector::ZERO; HALVES];
        for half in 0..HALVES {
            let through = stack[Self::OUTPUT_ROW][half].load(simd) * slope;
            let through = hidden[half].simd_gt(0.0).select(through, zero);
            unit_slopes[half].store(through);
            add_scaled(&mut gradient[Self::OUTPUT_ROW][half], hidden[half], slope);
            add_scaled(&mut gradient[Self::HIDDEN_BIAS_ROW][half], through, 1.0);
        }
        for (&activation, row) in activations.iter().zip(gradient) {
            for (gradient, slopes) in row.iter_mut().zip(&unit_slopes) {
                add_scaled(gradient, slopes.load(simd), activation);
            }
        }
        let mut slopes = [[zero; BLOCKS]; GROUPS];
        let units = &self.transposed[bucket * HIDDEN..][..HIDDEN];
        for (&unit_slope, weights) in floats(&unit_slopes).iter().zip(units) {
            for (slope, weights) in slopes.as_flattened_mut().iter_mut().zip(weights.as_flattened())
            {
                *slope = weights.load(simd).mul_add(unit_slope, *slope);
            }
        }
        slopes
    }

    #[inline(always)]
    fn transpose(&mut self) {
        let stacks = self.dense.chunks(Self::STACK_ROWS);
        for (stack, units) in stacks.zip(self.transposed.chunks_mut(HIDDEN)) {
            let units = floats_mut(units);
            for (activation, row) in stack[..Self::ACTIVATIONS].iter().enumerate() {
                for (unit, &weight) in floats(row).iter().enumerate() {
                    units[unit * Self::ACTIVATIONS + activation] = weight;
                }
            }
        }
    }

    #[inline(always)]
    fn adam_step(&mut self, step: f32) {
        /// Keeps the moments of an unused weight from becoming denormal, which is slow.
        const FLOOR: f32 = 1e-12;
        let [first, second] = &mut self.moments;
        let weights = floats_mut(&mut self.dense).iter_mut().zip(floats_mut(&mut self.gradient));
        for ((weight, gradient), (first, second)) in weights.zip(first.iter_mut().zip(second)) {
            let gradient = std::mem::take(gradient);
            *first += MOMENT_UPDATES[0] * (gradient + FLOOR - *first);
            *second += MOMENT_UPDATES[1] * (gradient * gradient + FLOOR - *second);
            let stepped = *weight - step * *first / second.sqrt();
            *weight = stepped.clamp(-MAX_DENSE_WEIGHT, MAX_DENSE_WEIGHT);
        }
    }

    /// The tensors that an [`Nnue`](super::Nnue) is read from.
    pub fn quantized(&self) -> Tensors {
        let mut tensors = Tensors::default();
        let byte = |weight: f32| {
            (weight * f32::from(ACCUMULATOR_ONE) + (f32::from(ROW_OFFSET) + 0.5)) as u8
        };
        let interleaved = |[firsts, seconds]: &Block| -> [u8; 2 * LANES] {
            array::from_fn(|at| byte([firsts, seconds][at % 2].0[at / 2]))
        };
        let bytes: Vec<_> = self.rows.as_flattened().iter().map(interleaved).collect();
        tensors.put_matrix(ROWS, 2 * LANES * BLOCKS, bytes.into_flattened());

        let word = |weight: &f32| (weight * (1 << FRACTION_BITS) as f32).round() as i16;
        let stacks = || self.dense.chunks(Self::STACK_ROWS);
        for (name, rows) in [
            (HIDDEN_WEIGHTS, 0..Self::ACTIVATIONS),
            (HIDDEN_BIASES, Self::HIDDEN_BIAS_ROW..Self::OUTPUT_ROW),
            (OUTPUT_WEIGHTS, Self::OUTPUT_ROW..Self::OUTPUT_BIAS_ROW),
        ] {
            let weights = stacks().flat_map(|stack| floats(&stack[rows.clone()]));
            tensors.put_matrix(name, HIDDEN, weights.map(word));
        }
        let biases = stacks().map(|stack| word(&stack[Self::OUTPUT_BIAS_ROW][0].0[0]));
        tensors.put_vector(OUTPUT_BIASES, biases);
        tensors
    }

    /// A checkpoint, from which training can resume.
    pub fn state(&self) -> Tensors {
        let mut tensors = Tensors::default();
        tensors.put_vector(FIT_ROWS, floats(&self.rows).iter().copied());
        tensors.put_vector(FIT_SQUARES, self.squares.iter().copied());
        let [first, second] = &self.moments;
        for (name, values) in FIT_DENSE.into_iter().zip([floats(&self.dense), first, second]) {
            tensors.put_vector(name, values.iter().copied());
        }
        tensors
    }

    /// Resumes from a checkpoint that [`state`](Self::state) made.
    pub fn restore(&mut self, state: &Tensors) -> Result<(), FileError> {
        let [first, second] = &mut self.moments;
        let dense = FIT_DENSE.into_iter().zip([floats_mut(&mut self.dense), first, second]);
        let sparse = [(FIT_ROWS, floats_mut(&mut self.rows)), (FIT_SQUARES, &mut self.squares)];
        for (name, values) in dense.chain(sparse) {
            values.copy_from_slice(&state.get(name, &[values.len()])?);
        }
        Ok(())
    }
}

#[inline(always)]
fn floats<T: bytemuck::Pod>(vectors: &[T]) -> &[f32] {
    bytemuck::cast_slice(vectors)
}

#[inline(always)]
fn floats_mut<T: bytemuck::Pod>(vectors: &mut [T]) -> &mut [f32] {
    bytemuck::cast_slice_mut(vectors)
}

#[inline(always)]
fn clipped<S: Simd>(sums: f32x16<S>) -> f32x16<S> {
    sums.max(0.0).min(1.0)
}

/// `slopes` where `sums` are not clipped, and zero elsewhere.
#[inline(always)]
fn where_unclipped<S: Simd>(sums: f32x16<S>, slopes: f32x16<S>) -> f32x16<S> {
    (sums.simd_gt(0.0) & sums.simd_lt(1.0)).select(slopes, f32x16::splat(sums.simd, 0.0))
}

#[inline(always)]
fn add_scaled<S: Simd>(sum: &mut Vector, values: f32x16<S>, factor: f32) {
    sum.store(values.mul_add(factor, sum.load(values.simd)));
}
