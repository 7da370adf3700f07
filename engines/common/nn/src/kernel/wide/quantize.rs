//! Rounding the inputs and weights of a matrix product to integers, of which a processor multiplies
//! two or four times as many at a time as `f32`s, and which take that much less memory traffic.
//!
//! Each row of inputs and each column of weights is scaled to a bounded Euclidean length, and rounded.
//! By the Cauchy-Schwarz inequality their dot product then fits its accumulator, whatever the network,
//! so nothing has to be calibrated.
//!
//! A 32-bit *word* holds channels of one block. In 16 bits it is `c + 8 (16) | c (16)`, and in 8 bits
//! `c + 12 (8) | c + 4 (8) | c + 8 (8) | c (8)`. AVX2 sums the products of each half of an 8-bit word in
//! 16 bits of its own. So there the lengths are those of each half's channels. A deep product is cut into
//! *segments*, each with its own scales, since a long row of a bounded length would be coarse.
//!
//! For each segment, a quantized panel has a vector of its columns' scales, a vector of their sums by
//! halves of a word, and then a vector of weights for each word of a row.

use std::ops::{Add, Range};

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x4, f32x8, f32x16, i32x8, i32x16};

use super::{LANES, Vector, grow_to};
use crate::kernel::Instructions;

/// The vectors before a segment's weights.
pub(super) const SEGMENT_HEADER: usize = 2;
/// The most channel blocks in a segment.
const MAX_SEGMENT_BLOCKS: usize = 8;
/// The rows whose scales are found side by side. An input must have a whole group to read at its end.
pub(super) const ROW_GROUP: usize = 4;
/// The most rows that are quantized together.
const MAX_ROWS: usize = 48;
/// x86 multiplies signed bytes only by unsigned ones, so there this is added to each 8-bit input.
pub(super) const BYTE_OFFSET: u8 = if cfg!(target_arch = "aarch64") { 0 } else { 128 };
const HALF: usize = LANES / 2;
/// A row or a column that needs a smaller scale than this has this one.
const MIN_SCALE: f32 = 1e-18;
/// Adding this to a small number that is not negative rounds it, and leaves it in the low bits.
const ROUNDING_OFFSET: f32 = (1 << 23) as f32;

/// The numbers that a network's matrix products are computed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// Single-precision floating point, as the network was trained.
    Float32,
    /// 16-bit integers, which move a layer's outputs by about one part in ten thousand.
    Int16,
    /// 8-bit integers, which move them by a few parts in a hundred.
    Int8,
}

impl Precision {
    /// Every precision, from the most exact.
    pub const ALL: [Self; 3] = [Self::Float32, Self::Int16, Self::Int8];

    /// The name that users write.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Float32 => "float32",
            Self::Int16 => "int16",
            Self::Int8 => "int8",
        }
    }

    pub(crate) fn integer(self) -> Option<Integer> {
        match self {
            Self::Float32 => None,
            Self::Int16 => Some(Integer::I16),
            Self::Int8 => Some(Integer::I8),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Integer {
    #[default]
    I16,
    I8,
}

impl Integer {
    #[inline(always)]
    pub(super) const fn words_per_block(self) -> usize {
        match self {
            Self::I16 => LANES / 2,
            Self::I8 => LANES / 4,
        }
    }

    /// The largest magnitude of a number.
    #[inline(always)]
    const fn max(self) -> f32 {
        match self {
            Self::I16 => 32_000.0,
            Self::I8 => 127.0,
        }
    }

    /// The greatest lengths of a row and of a column. Their product leaves room below 2³¹, or 2¹⁵,
    /// for what rounding adds to them: half the root of the number of channels.
    #[inline(always)]
    const fn max_lengths(self) -> [f32; 2] {
        match self {
            Self::I16 => [32_000.0, 64_000.0],
            Self::I8 => [170.0, 183.0],
        }
    }

    /// The words from one row of a segment to the next. A constant spares the kernel its pointers.
    #[inline(always)]
    pub(super) const fn row_stride(self) -> usize {
        MAX_SEGMENT_BLOCKS * self.words_per_block()
    }

    /// Rounds a block of inputs times `factor` into its `words`.
    #[inline(always)]
    pub(super) fn round<S: Simd>(self, block: f32x16<S>, factor: f32x16<S>, words: &mut [i32]) {
        // Each number is made unsigned, so that it stays within its bits. The last XOR takes that
        // back, and clears the exponent of the number that has not been shifted.
        let exponent = ROUNDING_OFFSET.to_bits();
        let half_range = if self == Self::I16 { 32_768.0 } else { 128.0 };
        let rounded: i32x16<S> = block.mul_add(factor, ROUNDING_OFFSET + half_range).bitcast();
        let (low, high): (i32x8<S>, _) = rounded.split();
        match self {
            Self::I16 => {
                (high << 16 ^ low ^ (exponent ^ 0x8000_8000).cast_signed()).store_slice(words);
            }
            Self::I8 => {
                let signs = u32::from_le_bytes([0x80 ^ BYTE_OFFSET; 4]);
                let (low, high) = (high << 8 ^ low).split();
                (high << 16 ^ low ^ (exponent ^ signs).cast_signed()).store_slice(words);
            }
        }
    }
}

/// How the rows of a product are quantized, and with them its columns.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RowFormat {
    pub integer: Integer,
    /// The channel blocks of a row.
    pub depth: usize,
    pub segments: usize,
    segment_blocks: usize,
    max_column_length: f32,
}

impl RowFormat {
    pub fn new(integer: Integer, depth: usize) -> Self {
        let segments = depth.div_ceil(MAX_SEGMENT_BLOCKS);
        let segment_blocks = depth.div_ceil(segments);
        Self {
            integer,
            depth,
            segments,
            segment_blocks,
            max_column_length: integer.max_lengths()[1],
        }
    }

    /// The format for 16-bit rows that are not scaled to a length, and have no number above `max`.
    pub fn for_inputs_up_to(max: f32, depth: usize) -> Self {
        let [row, column] = Integer::I16.max_lengths();
        let max_column_length = row * column / (max * ((MAX_SEGMENT_BLOCKS * LANES) as f32).sqrt());
        Self { max_column_length, ..Self::new(Integer::I16, depth) }
    }

    /// The vectors of a quantized panel.
    #[inline(always)]
    pub fn panel_length(self) -> usize {
        self.depth * self.integer.words_per_block() + self.segments * SEGMENT_HEADER
    }

    /// The channel blocks of a segment.
    #[inline(always)]
    pub fn blocks_of(self, segment: usize) -> Range<usize> {
        segment * self.segment_blocks..self.depth.min((segment + 1) * self.segment_blocks)
    }

    /// Rounds a run of `f32` panels.
    pub fn quantize_panels(
        self,
        Instructions(level): Instructions,
        panels: &[Vector],
        into: &mut [Vector],
    ) {
        let panels = panels.as_chunks().0.chunks_exact(self.depth);
        let length = SEGMENT_HEADER + self.segment_blocks * self.integer.words_per_block();
        dispatch!(level, simd => for (panel, into) in panels.zip(into.chunks_mut(self.panel_length())) {
            for (blocks, segment) in panel.chunks(self.segment_blocks).zip(into.chunks_mut(length)) {
                match self.integer {
                    Integer::I16 => self.quantize_columns(simd, Integer::I16, blocks, segment),
                    Integer::I8 => self.quantize_columns(simd, Integer::I8, blocks, segment),
                }
            }
        });
    }

    #[inline(always)]
    fn quantize_columns<S: Simd>(
        self,
        simd: S,
        integer: Integer,
        blocks: &[[Vector; LANES]],
        segment: &mut [Vector],
    ) {
        let scales = self.column_scales(simd, integer, blocks);
        let factors = f32x16::splat(simd, 1.0) / scales;
        // Half as much again as the offset leaves a negative number in two's complement.
        let offset = f32x16::splat(simd, 1.5 * ROUNDING_OFFSET);
        let offset_bits: i32x16<S> = offset.bitcast();
        let mut sums = [i32x16::splat(simd, 0); 2];
        let (header, words) = segment.split_at_mut(SEGMENT_HEADER);
        for (block, words) in blocks.iter().zip(words.chunks_exact_mut(integer.words_per_block())) {
            for (channel, word) in words.iter_mut().enumerate() {
                let (offsets, bits): (&[usize], u32) = match integer {
                    Integer::I16 => (&[0, HALF], 16),
                    Integer::I8 => (&[0, HALF, HALF / 2, HALF + HALF / 2], 8),
                };
                let mut packed = i32x16::splat(simd, 0);
                for (place, at) in offsets.iter().enumerate() {
                    let rounded: i32x16<S> =
                        block[channel + at].load(simd).mul_add(factors, offset).bitcast();
                    packed |= (rounded & ((1 << bits) - 1)) << (place as u32 * bits);
                    sums[place / 2] += rounded - offset_bits;
                }
                word.store(packed.bitcast());
            }
        }
        header[0].store(scales);
        header[1].store((sums[1] << 16 | sums[0] & 0xffff).bitcast());
    }

    #[inline(always)]
    fn column_scales<S: Simd>(
        self,
        simd: S,
        integer: Integer,
        blocks: &[[Vector; LANES]],
    ) -> f32x16<S> {
        let mut squares = [f32x16::splat(simd, 0.0); 2];
        let mut largest = f32x16::splat(simd, 0.0);
        for block in blocks {
            for channel in 0..HALF {
                let (low, high) = (block[channel].load(simd), block[channel + HALF].load(simd));
                squares[channel / (HALF / 2)] += low.mul_add(low, high * high);
                let mut bound = low.abs().max(high.abs());
                if integer == Integer::I8 {
                    // AVX2 adds the products of this pair with saturation, which must not happen.
                    bound = bound.max((low + high).abs());
                }
                largest = largest.max(bound);
            }
        }
        let squares = match integer {
            Integer::I16 => squares[0] + squares[1],
            Integer::I8 => squares[0].max(squares[1]),
        };
        let by_length = squares.sqrt() * self.max_column_length.recip();
        by_length.max(largest * integer.max().recip()).max(MIN_SCALE)
    }
}

/// Rounded rows of inputs.
#[derive(Clone, Debug, Default)]
pub(super) struct QuantizedMatrix {
    pub format: RowFormat,
    rows: usize,
    /// The words, by segment and row.
    words: Vec<i32>,
    /// By segment and row, what one unit stands for.
    scales: Vec<f32>,
}

impl QuantizedMatrix {
    /// Makes room for this many `rows`.
    pub fn reshape(&mut self, format: RowFormat, rows: usize) {
        (self.format, self.rows) = (format, rows);
        grow_to(&mut self.words, format.segments * rows * format.integer.row_stride());
        grow_to(&mut self.scales, format.segments * rows);
    }

    /// The words and the scales of some `rows` of a segment.
    #[inline(always)]
    pub fn segment(&self, segment: usize, rows: Range<usize>) -> (&[i32], &[f32]) {
        let first = segment * self.rows + rows.start;
        (
            &self.words[first * self.format.integer.row_stride()..],
            &self.scales[first..][..rows.len()],
        )
    }

    /// The words and the scale of one row of a segment.
    #[inline(always)]
    pub fn row_mut(
        &mut self,
        integer: Integer,
        segment: usize,
        row: usize,
    ) -> (&mut [i32], &mut f32) {
        let (index, stride) = (segment * self.rows + row, integer.row_stride());
        (&mut self.words[index * stride..][..stride], &mut self.scales[index])
    }

    /// Becomes these `rows` of `input`, whose blocks are `stride` vectors apart.
    pub fn quantize(
        &mut self,
        instructions: Instructions,
        format: RowFormat,
        input: &[Vector],
        stride: usize,
        rows: usize,
    ) {
        self.reshape(format, rows);
        for first in (0..rows).step_by(MAX_ROWS) {
            let targets: [usize; MAX_ROWS] = std::array::from_fn(|row| first + row);
            let targets = &targets[..MAX_ROWS.min(rows - first)];
            self.set_rows(instructions, &input[first..], stride, targets);
        }
    }

    /// Rounds the first rows of `input` into the rows that `targets` names, at most [`MAX_ROWS`].
    pub fn set_rows(
        &mut self,
        Instructions(level): Instructions,
        input: &[Vector],
        stride: usize,
        targets: &[usize],
    ) {
        dispatch!(level, simd => match self.format.integer {
            Integer::I16 => self.round_rows(simd, Integer::I16, input, stride, targets),
            Integer::I8 => self.round_rows(simd, Integer::I8, input, stride, targets),
        });
    }

    #[inline(always)]
    fn round_rows<S: Simd>(
        &mut self,
        simd: S,
        integer: Integer,
        input: &[Vector],
        stride: usize,
        targets: &[usize],
    ) {
        let rows = targets.len();
        for segment in 0..self.format.segments {
            let blocks = self.format.blocks_of(segment);
            let groups = rows.div_ceil(ROW_GROUP);
            let input = &input[blocks.start * stride..];
            let mut scales = [Vector::ZERO; MAX_ROWS / LANES];
            let all_scales: &mut [[f32; ROW_GROUP]] = cast_slice_mut(&mut scales);
            for (group, into) in all_scales.iter_mut().enumerate().take(groups) {
                let lines = (0..blocks.len()).map(|block| line(input, block * stride, group));
                squared_scales(simd, integer, lines).store_array(into);
            }
            // A loop of its own takes many roots at a time.
            let mut factors = scales;
            for (scales, factors) in scales.iter_mut().zip(&mut factors) {
                scales.store(scales.load(simd).sqrt().max(MIN_SCALE));
                factors.store(f32x16::splat(simd, 1.0) / scales.load(simd));
            }
            let (scales, factors): (&[f32], &[f32]) = (cast_slice(&scales), cast_slice(&factors));
            for (row, (&target, (&scale, &factor))) in
                targets.iter().zip(scales.iter().zip(factors)).enumerate()
            {
                let (words, slot) = self.row_mut(integer, segment, target);
                *slot = scale;
                let words = words.chunks_exact_mut(integer.words_per_block());
                for (block, words) in words.enumerate().take(blocks.len()) {
                    integer.round(
                        input[block * stride + row].load(simd),
                        f32x16::splat(simd, factor),
                        words,
                    );
                }
            }
        }
    }
}

#[inline(always)]
fn line(input: &[Vector], start: usize, group: usize) -> &[Vector] {
    &input[start + group * ROW_GROUP..][..ROW_GROUP]
}

/// The squares of the least scales that keep a group of rows within their bounds. Each of the `lines`
/// has one block of every row.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "iterators would put the sums in memory")]
fn squared_scales<'a, S: Simd>(
    simd: S,
    integer: Integer,
    lines: impl Iterator<Item = &'a [Vector]>,
) -> f32x4<S> {
    let zeros = [f32x8::splat(simd, 0.0); ROW_GROUP];
    let (mut sums, mut largest) = (zeros, zeros);
    for line in lines {
        for row in 0..ROW_GROUP {
            let (low, high) = line[row].load(simd).split();
            // The sum of two squares is a close enough bound on the larger.
            let squares = low.mul_add(low, high * high);
            (sums[row], largest[row]) = (sums[row] + squares, largest[row].max(squares));
        }
    }
    // Lane `i` of each half of the result is from that half of row `i`.
    macro_rules! by_halves {
        ($rows:expr, $combine:ident) => {{
            let (a, b) = deinterleave_halves($rows[0], $rows[1]);
            let (c, d) = deinterleave_halves($rows[2], $rows[3]);
            let (even, odd) = deinterleave_halves(a.$combine(b), c.$combine(d));
            even.$combine(odd)
        }};
    }
    let by_length = by_halves!(sums, add) * integer.max_lengths()[0].powi(-2);
    if integer == Integer::I16 {
        let (low, high) = by_length.split();
        return low + high;
    }
    let (low, high) = by_length.max(by_halves!(largest, max) * integer.max().powi(-2)).split();
    low.max(high)
}

/// The even and the odd lanes of `a` and then `b`, in each half by itself, which is one shuffle each.
#[inline(always)]
fn deinterleave_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
    let ((even_low, odd_low), (even_high, odd_high)) =
        (a_low.deinterleave(b_low), a_high.deinterleave(b_high));
    (even_low.combine(even_high), odd_low.combine(odd_high))
}
