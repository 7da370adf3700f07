//! The quantised network, and its tensors.

use std::array;
use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x16, i16x32, i32x16, u16x16};

use super::{HIDDEN, Input};
use crate::kernel::LANES;
use crate::{FileError, Tensors};

pub(super) const ROWS: &str = "nnue.rows";
pub(super) const HIDDEN_WEIGHTS: &str = "nnue.hidden.weight";
pub(super) const HIDDEN_BIASES: &str = "nnue.hidden.bias";
pub(super) const OUTPUT_WEIGHTS: &str = "nnue.output.weight";
pub(super) const OUTPUT_BIASES: &str = "nnue.output.bias";

/// The number 1 in an accumulator.
pub(super) const ACCUMULATOR_ONE: i16 = 128;
/// Added to a weight of the feature transformer, to make it an unsigned byte.
pub(super) const ROW_OFFSET: i16 = 128;
/// The number 1 is two to this power in activations, and in the weights and biases after them.
pub(super) const FRACTION_BITS: u32 = 10;
/// How many blocks of an accumulator are summed at once. Their sums fill half of AVX2's registers.
const BLOCKS_PER_PASS: usize = 4;

/// The weights of [`LANES`] pairs in a row. The first of a pair is the low byte of a word, and each
/// has [`ROW_OFFSET`] added.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
struct Block([u16; LANES]);

/// The weights from two neighbouring activations to [`LANES`] hidden units, unit by unit.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct PairWeights([i16; 2 * LANES]);

/// One bucket's layers after the feature transformer.
struct LayerStack<const GROUPS: usize, const BLOCKS: usize> {
    hidden_weights: [[[[PairWeights; HIDDEN / LANES]; LANES / 2]; BLOCKS]; GROUPS],
    hidden_biases: [[i32; LANES]; HIDDEN / LANES],
    output_weights: [[i32; LANES]; HIDDEN / LANES],
    output_bias: i32,
}

/// A network whose inputs come in `GROUPS` groups. Each accumulator has `BLOCKS` blocks of 16 pairs.
pub struct Nnue<I, const GROUPS: usize, const BLOCKS: usize> {
    rows: Box<[[Block; BLOCKS]]>,
    stacks: Box<[LayerStack<GROUPS, BLOCKS>]>,
    level: Level,
    input: PhantomData<fn(I)>,
}

impl<I: Input, const GROUPS: usize, const BLOCKS: usize> Nnue<I, GROUPS, BLOCKS> {
    /// The number 1 in the result of [`evaluate`](Self::evaluate).
    pub const ONE: i32 = 1 << FRACTION_BITS;
    const ACTIVATIONS: usize = GROUPS * BLOCKS * LANES;

    /// Whether a file holds a network.
    pub fn is_in(tensors: &Tensors) -> bool {
        tensors.rows(ROWS).is_some()
    }

    /// Reads the tensors that [`NnueTrainer::quantized`](super::NnueTrainer::quantized) made.
    pub fn from_tensors(tensors: &Tensors) -> Result<Self, FileError> {
        let bytes: Vec<u8> = tensors.get(ROWS, &[I::FEATURES, 2 * LANES * BLOCKS])?;
        let mut rows: Box<[[Block; BLOCKS]]> = bytemuck::zeroed_slice_box(I::FEATURES);
        let words: &mut [u16] = bytemuck::cast_slice_mut(&mut rows);
        for (word, &pair) in words.iter_mut().zip(bytes.as_chunks().0) {
            *word = u16::from_le_bytes(pair);
        }

        let by_unit = [I::BUCKETS, HIDDEN];
        let weights: Vec<i16> =
            tensors.get(HIDDEN_WEIGHTS, &[I::BUCKETS * Self::ACTIVATIONS, HIDDEN])?;
        let hidden_biases: Vec<i16> = tensors.get(HIDDEN_BIASES, &by_unit)?;
        let output_weights: Vec<i16> = tensors.get(OUTPUT_WEIGHTS, &by_unit)?;
        let output_biases: Vec<i16> = tensors.get(OUTPUT_BIASES, &[I::BUCKETS])?;
        let stack = |bucket: usize| {
            let pair_weights = |pair: usize, half: usize| {
                let first = (bucket * Self::ACTIVATIONS + 2 * pair) * HIDDEN + half * LANES;
                PairWeights(array::from_fn(|at| weights[first + at % 2 * HIDDEN + at / 2]))
            };
            let block_weights = |block: usize| {
                let first = block * LANES / 2;
                array::from_fn(|pair| array::from_fn(|half| pair_weights(first + pair, half)))
            };
            let units = |values: &[i16], shift: u32| {
                let unit = |at: usize| i32::from(values[bucket * HIDDEN + at]) << shift;
                array::from_fn(|half| array::from_fn(|lane| unit(half * LANES + lane)))
            };
            LayerStack {
                hidden_weights: array::from_fn(|group| {
                    array::from_fn(|block| block_weights(group * BLOCKS + block))
                }),
                hidden_biases: units(&hidden_biases, FRACTION_BITS),
                output_weights: units(&output_weights, 0),
                output_bias: output_biases[bucket].into(),
            }
        };
        let stacks = (0..I::BUCKETS).map(stack).collect();
        Ok(Self { rows, stacks, level: Level::new(), input: PhantomData })
    }

    /// The network's output for a position, where 1 is [`ONE`](Self::ONE).
    #[inline]
    pub fn evaluate(&self, input: &I) -> i32 {
        self.evaluate_on(self.level, input)
    }

    #[inline(never)]
    pub(super) fn evaluate_on(&self, level: Level, input: &I) -> i32 {
        dispatch!(level, simd => {
            let mut activations = [[[0; LANES / 2]; BLOCKS]; GROUPS];
            for (group, activations) in activations.iter_mut().enumerate() {
                self.transform(simd, input.features(group).as_ref(), activations);
            }
            self.stacks[input.bucket()].propagate(simd, &activations)
        })
    }

    /// The feature transformer for one group. Each number of `activations` holds two of them.
    #[inline(always)]
    fn transform<S: Simd>(
        &self,
        simd: S,
        features: &[u32],
        activations: &mut [[i32; LANES / 2]; BLOCKS],
    ) {
        let offsets = features.len() as i16 * ROW_OFFSET;
        // A constant length lets the compiler drop most bounds checks.
        let rows = &self.rows[..I::FEATURES];
        for first in (0..BLOCKS).step_by(BLOCKS_PER_PASS) {
            let blocks = BLOCKS_PER_PASS.min(BLOCKS - first);
            // Summing whole words and their high bytes is cheaper than taking each word apart.
            let mut words = [u16x16::splat(simd, 0); BLOCKS_PER_PASS];
            let mut highs = words;
            for &feature in features {
                let row = &rows[feature as usize];
                for block in 0..blocks {
                    let weights = u16x16::load_array_ref(simd, &row[first + block].0);
                    words[block] += weights;
                    highs[block] += weights >> 8;
                }
            }
            for block in 0..blocks {
                let lows = words[block] - (highs[block] << 8);
                let product = clipped(lows, offsets) * clipped(highs[block], offsets);
                let scaled = product >> (2 * ACCUMULATOR_ONE.ilog2() - FRACTION_BITS);
                activations[first + block] = bytemuck::cast(scaled.to_array());
            }
        }
    }
}

#[inline(always)]
fn clipped<S: Simd>(sums: u16x16<S>, offsets: i16) -> i16x16<S> {
    (sums.bitcast::<i16x16<S>>() - offsets).max(0).min(ACCUMULATOR_ONE)
}

impl<const GROUPS: usize, const BLOCKS: usize> LayerStack<GROUPS, BLOCKS> {
    #[inline(always)]
    fn propagate<S: Simd>(
        &self,
        simd: S,
        activations: &[[[i32; LANES / 2]; BLOCKS]; GROUPS],
    ) -> i32 {
        let mut sums = [i32x16::splat(simd, 0); HIDDEN / LANES];
        for (sum, biases) in sums.iter_mut().zip(&self.hidden_biases) {
            *sum = i32x16::load_array_ref(simd, biases);
        }
        let weights = self.hidden_weights.as_flattened().as_flattened();
        for (&pair, weights) in activations.as_flattened().as_flattened().iter().zip(weights) {
            let pair: i16x32<S> = i32x16::splat(simd, pair).bitcast();
            for (sum, weights) in sums.iter_mut().zip(weights) {
                *sum += i16x32::load_array_ref(simd, &weights.0).pairwise_dot_product(pair);
            }
        }
        let mut output = i32x16::splat(simd, 0);
        for (sum, weights) in sums.into_iter().zip(&self.output_weights) {
            output += (sum.max(0) >> FRACTION_BITS) * i32x16::load_array_ref(simd, weights);
        }
        self.output_bias + (output.reduce_sum() >> FRACTION_BITS)
    }
}
