//! Scaled dot-product attention of every site to every other, with grouped queries.
//!
//! A head's keys and values are packed as the weights of two matrix products. Queries then go through
//! both a few at a time, so that their scores stay in the cache.

use std::f32::consts::LOG2_E;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x4, f32x16};

use super::activation::{Accuracy, EXPONENT_BIAS};
use super::gemm::{FloatRows, GemmShape};
use super::quantize::{Integer, QuantizedMatrix, RowFormat};
use super::register_tiles::{Output, Panels, group_size};
use super::{BlocksMut, FeatureMap, LANES, Precision, Vector, Workers, channel_blocks, grow_to};
use crate::kernel::Instructions;

/// The most queries that go through a head together.
const MAX_CHUNK: usize = 36;
/// In 16 bits, the attention weight of a score that equals the best one rounded up.
const MAX_WEIGHT: f32 = 16_384.0;
/// A score further below the best than this, in powers of two, counts as this far below. Its weight
/// then adds nothing, and is not denormal.
const MAX_SCORE_GAP: f32 = 60.0;

/// The heads of an attention layer. Each of a head's queries, keys and values starts a channel block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AttentionShape {
    pub heads: usize,
    /// The heads of keys and values, each of which serves as many consecutive heads of queries.
    pub kv_heads: usize,
    /// The channels of one query or key.
    pub key_channels: usize,
    pub value_channels: usize,
}

impl AttentionShape {
    pub fn key_blocks(self) -> usize {
        channel_blocks(self.key_channels)
    }

    pub fn value_blocks(self) -> usize {
        channel_blocks(self.value_channels)
    }

    /// The head of keys and values that serves a head of queries.
    pub fn kv_head(self, head: usize) -> usize {
        head * self.kv_heads / self.heads
    }

    /// What queries are to be multiplied by beforehand, for a softmax in powers of two.
    pub fn query_factor(self) -> f32 {
        LOG2_E / (self.key_channels as f32).sqrt()
    }

    /// The multiplications for one position.
    pub fn multiplications(self, sites: usize) -> u64 {
        let channels = self.heads * (self.key_blocks() + self.value_blocks()) * LANES;
        (sites * sites) as u64 * channels as u64
    }

    /// The first blocks of a head's queries, keys and values, in a map that has all the queries, then
    /// all the keys, and then all the values.
    fn first_blocks(self, head: usize) -> [usize; 3] {
        let kv_head = self.kv_head(head);
        let keys = self.key_blocks();
        let values = (self.heads + self.kv_heads) * keys + kv_head * self.value_blocks();
        [head * keys, (self.heads + kv_head) * keys, values]
    }
}

/// One thread's buffers for one head.
#[derive(Debug, Default)]
pub(super) struct AttentionScratch {
    keys: Matrix,
    values: Matrix,
    queries: QuantizedMatrix,
    /// A chunk's scores, by block of keys and then by query. In `f32` they become the weights.
    scores: Vec<Vector>,
    weights: QuantizedMatrix,
}

/// Keys or values as panels.
#[derive(Debug, Default)]
struct Matrix {
    floats: Vec<Vector>,
    quantized: Vec<Vector>,
}

impl Matrix {
    /// The first `count` panels, rounded if there is a `format`.
    fn panels(
        &mut self,
        instructions: Instructions,
        count: usize,
        depth: usize,
        format: Option<RowFormat>,
    ) -> Panels<'_> {
        let floats = &self.floats[..count * depth * LANES];
        let Some(format) = format else { return Panels::contiguous(floats, depth * LANES) };
        let quantized = grow_to(&mut self.quantized, count * format.panel_length());
        format.quantize_panels(instructions, floats, quantized);
        Panels::contiguous(quantized, format.panel_length())
    }
}

/// Sets `output` to each head's attention in turn, from a map of queries, keys and values.
pub(crate) fn attend(
    instructions: Instructions,
    precision: Precision,
    shape: AttentionShape,
    input: &FeatureMap,
    output: &mut FeatureMap,
    workers: &mut Workers,
) {
    let heads = output.groups_mut(shape.heads * shape.value_blocks(), shape.value_blocks());
    workers.for_each(heads.enumerate(), |(index, mut output), scratch| {
        for position in 0..input.positions() {
            let head = Head { instructions, precision, shape, input, index, position };
            head.run(&mut output, &mut scratch.attention);
        }
    });
}

/// One head on one position.
struct Head<'a> {
    instructions: Instructions,
    precision: Precision,
    shape: AttentionShape,
    input: &'a FeatureMap,
    index: usize,
    position: usize,
}

impl Head<'_> {
    fn run(&self, output: &mut BlocksMut, scratch: &mut AttentionScratch) {
        let Self { instructions, precision, shape, input, position, .. } = *self;
        let AttentionScratch { keys, values, queries, scores, weights } = scratch;
        let (sites, stride) = (input.sites(), input.stride());
        let site_blocks = channel_blocks(sites);
        let [first_query, first_key, first_value] = shape.first_blocks(self.index);

        // Weights are mostly tiny, so they need 16 bits even where scores can do with 8.
        let query_format = precision.integer().map(|it| RowFormat::new(it, shape.key_blocks()));
        let weight_format = query_format
            .filter(|_| instructions.has_fast_int16())
            .map(|_| RowFormat::for_inputs_up_to(MAX_WEIGHT, site_blocks));
        self.transpose_keys(first_key, &mut keys.floats);
        let keys = keys.panels(instructions, site_blocks, shape.key_blocks(), query_format);
        self.copy_values(first_value, &mut values.floats);
        let values = values.panels(instructions, shape.value_blocks(), site_blocks, weight_format);
        let float_queries = input.starting_at(first_query, position);
        if let Some(format) = query_format {
            queries.quantize(instructions, format, float_queries, stride, sites);
        }

        let chunk_size = group_size(sites, MAX_CHUNK);
        for chunk in
            (0..sites).step_by(chunk_size).map(|first| first..sites.min(first + chunk_size))
        {
            let rows = chunk.len();
            let scores = grow_to(scores, site_blocks * rows);
            let into = Output { vectors: scores, stride: rows };
            if query_format.is_some() {
                queries.multiply(instructions, chunk.clone(), keys, into);
            } else {
                let shape = GemmShape { rows, stride, depth: shape.key_blocks() };
                let input = &float_queries[chunk.start..];
                FloatRows { shape, input }.multiply(instructions, keys, into);
            }
            let mut scores = Scores { vectors: scores, rows, sites };
            let vectors = &mut output.starting_at(output.first, position)[chunk.start..];
            if let Some(format) = weight_format {
                weights.reshape(format, rows);
                dispatch!(instructions.0, simd => match Accuracy::of(precision) {
                    Accuracy::Exact => scores.softmax_rounded(simd, Accuracy::Exact, weights),
                    Accuracy::Rough => scores.softmax_rounded(simd, Accuracy::Rough, weights),
                });
                weights.multiply(instructions, 0..rows, values, Output { vectors, stride });
            } else {
                dispatch!(instructions.0, simd => scores.softmax(simd));
                let shape = GemmShape { rows, stride: rows, depth: site_blocks };
                let weights = FloatRows { shape, input: scores.vectors };
                weights.multiply(instructions, values, Output { vectors, stride });
            }
        }
    }

    /// Makes a panel of each 16 keys. The mean key is taken from them all, which changes no softmax
    /// and leaves less to round (Zhang et al., "SageAttention", 2024).
    fn transpose_keys(&self, first: usize, into: &mut Vec<Vector>) {
        let (sites, depth) = (self.input.sites(), self.shape.key_blocks());
        let squares = grow_to(into, sites.next_multiple_of(LANES) * depth).as_chunks_mut().0;
        for block in 0..depth {
            let keys = self.input.block(first + block, self.position);
            let squares = squares[block..].iter_mut().step_by(depth);
            dispatch!(self.instructions.0, simd => {
                let mut mean = f32x16::splat(simd, 0.0);
                for key in keys {
                    mean += key.load(simd);
                }
                mean *= (sites as f32).recip();
                for (keys, square) in keys.chunks(LANES).zip(squares) {
                    transpose(simd, keys, Vector(mean.to_array()), square);
                }
            });
        }
    }

    /// Makes a panel of each block of values, with zeros for the sites that fill its last block.
    fn copy_values(&self, first: usize, into: &mut Vec<Vector>) {
        let sites = self.input.sites();
        let length = sites.next_multiple_of(LANES);
        let panels = grow_to(into, self.shape.value_blocks() * length).chunks_exact_mut(length);
        for (block, panel) in (first..).zip(panels) {
            panel[..sites].copy_from_slice(self.input.block(block, self.position));
            panel[sites..].fill(Vector::ZERO);
        }
    }
}

/// Transposes up to 16 vectors less their `mean`, in squares of four.
#[inline(always)]
fn transpose<S: Simd>(simd: S, vectors: &[Vector], mean: Vector, into: &mut [Vector; LANES]) {
    for column in (0..LANES).step_by(4) {
        let rows: [_; 4] = std::array::from_fn(|row| vectors.get(column + row).unwrap_or(&mean));
        for (quarter, into) in into.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let load = |vector: &Vector| f32x4::from_slice(simd, &vector.0[4 * quarter..][..4]);
            let (a, b) = (load(rows[0]) - load(&mean)).interleave(load(rows[2]) - load(&mean));
            let (c, d) = (load(rows[1]) - load(&mean)).interleave(load(rows[3]) - load(&mean));
            let ((first, second), (third, fourth)) = (a.interleave(c), b.interleave(d));
            for (slot, values) in into.iter_mut().zip([first, second, third, fourth]) {
                values.store_slice(&mut slot.0[column..][..4]);
            }
        }
    }
}

/// 2^(`score` - `max`), where `max` is whole and no smaller.
#[inline(always)]
fn exp2_below<S: Simd>(score: f32x16<S>, max: f32x16<S>, accuracy: Accuracy) -> f32x16<S> {
    let score = score.max(max - MAX_SCORE_GAP);
    if accuracy == Accuracy::Rough {
        // Schraudolph (1999): a fixed-point number, shifted into an `f32`'s exponent, is 2 to its
        // power within 3% either way of a constant factor. Scores in 8 bits are less exact than that.
        const FRACTION_BITS: u32 = 14;
        const OFFSET: f32 = (1 << (f32::MANTISSA_DIGITS - 1 - FRACTION_BITS)) as f32 + 127.0;
        let fixed = (score + (-max + OFFSET)).to_bits();
        return f32x16::from_bits(fixed << (f32::MANTISSA_DIGITS - 1 - FRACTION_BITS));
    }
    let bias = -max + EXPONENT_BIAS;
    let biased = score + bias;
    accuracy.exp2(score - (biased - bias), biased)
}

/// The scores of a few queries in powers of two, by block of keys and then by query.
struct Scores<'a> {
    vectors: &'a mut [Vector],
    rows: usize,
    sites: usize,
}

impl Scores<'_> {
    fn blocks(&self) -> Range<usize> {
        0..channel_blocks(self.sites)
    }

    /// A query's best score, rounded up. The keys that only fill the last block are first given the worst.
    #[inline(always)]
    fn max<S: Simd>(&mut self, simd: S, row: usize) -> f32x16<S> {
        let last = self.blocks().end - 1;
        let keys = f32x16::from_fn(simd, |lane| lane as f32);
        let is_site = keys.simd_lt((self.sites - last * LANES) as f32);
        let tail = &mut self.vectors[last * self.rows + row];
        let mut max = is_site.select(tail.load(simd), f32x16::splat(simd, f32::MIN));
        tail.store(max);
        for block in 0..last {
            max = max.max(self.vectors[block * self.rows + row].load(simd));
        }
        let (low, high) = max.split();
        f32x16::splat(simd, low.max(high).reduce_max()).ceil()
    }

    /// Turns the scores into weights.
    #[inline(always)]
    fn softmax<S: Simd>(&mut self, simd: S) {
        for row in 0..self.rows {
            let max = self.max(simd, row);
            let mut sum = f32x16::splat(simd, 0.0);
            for block in self.blocks() {
                let score = &mut self.vectors[block * self.rows + row];
                let weight = exp2_below(score.load(simd), max, Accuracy::Exact);
                score.store(weight);
                sum += weight;
            }
            let factor = sum.reduce_sum().recip();
            for block in self.blocks() {
                let weight = &mut self.vectors[block * self.rows + row];
                weight.store(weight.load(simd) * factor);
            }
        }
    }

    /// Sets `weights` from the scores. Dividing by their sum is left to each row's scale.
    #[inline(always)]
    fn softmax_rounded<S: Simd>(
        &mut self,
        simd: S,
        accuracy: Accuracy,
        weights: &mut QuantizedMatrix,
    ) {
        let (format, max_weight) = (weights.format, f32x16::splat(simd, MAX_WEIGHT));
        for row in 0..self.rows {
            let max = self.max(simd, row);
            let mut sum = f32x16::splat(simd, 0.0);
            for segment in 0..format.segments {
                let (words, _) = weights.row_mut(Integer::I16, segment, row);
                let words = words.chunks_exact_mut(Integer::I16.words_per_block());
                for (block, words) in format.blocks_of(segment).zip(words) {
                    let score = self.vectors[block * self.rows + row].load(simd);
                    let weight = exp2_below(score, max, accuracy);
                    Integer::I16.round(weight, max_weight, words);
                    sum += weight;
                }
            }
            let (low, high) = sum.split();
            let scale = (MAX_WEIGHT * (low + high).reduce_sum()).recip();
            for segment in 0..format.segments {
                *weights.row_mut(Integer::I16, segment, row).1 = scale;
            }
        }
    }
}
