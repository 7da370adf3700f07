//! A zero-padded ("same") convolution: by Winograd's algorithm for 3x3 kernels, as a plain matrix
//! product for 1x1, and by im2col for the rest.
//!
//! The input is transformed once, into an [`Operand`]. Each block of outputs is then computed whole,
//! through all of Winograd's terms, so that its products are still cached for the output transform.

use std::ops::Range;

use plyboard_core::Size;

use super::arena::LayerId;
use super::gemm::{FloatRows, GemmShape};
use super::quantize::{Integer, QuantizedMatrix, ROW_GROUP, RowFormat};
use super::register_tiles::{Output, Panels};
use super::tiling::{MATRIX_COUNT, TERMS, Tiling};
use super::workers::ThreadScratch;
use super::{
    FeatureMap, Filters, LANES, Vector, WeightArena, Workers, channel_blocks, grow_to, winograd,
};
use crate::kernel::Instructions;

const WINOGRAD_SIDE: usize = 3;
/// With fewer blocks of inputs or outputs than this, rounding costs more time than it saves.
const MIN_QUANTIZED_BLOCKS: usize = 2;

/// The input of a convolution on one board size, as the rows of its matrix products. Its buffers
/// grow to fit, and after that nothing is allocated.
#[derive(Clone, Debug)]
pub(crate) struct Operand {
    pub instructions: Instructions,
    grid: Size,
    positions: usize,
    tiling: Tiling,
    /// The rows in `f32`: Winograd's terms by block and matrix, or else the im2col matrix.
    floats: Vec<Vector>,
    quantized: QuantizedMatrix,
}

impl Operand {
    pub fn new(instructions: Instructions, grid: Size) -> Self {
        let (floats, quantized) = Default::default();
        Self {
            instructions,
            grid,
            positions: 1,
            tiling: Tiling::for_batch(grid, 1),
            floats,
            quantized,
        }
    }

    fn set_positions(&mut self, positions: usize) {
        if positions != self.positions {
            (self.positions, self.tiling) = (positions, Tiling::for_batch(self.grid, positions));
        }
    }

    /// The rows from one Winograd matrix's to the next. It is odd, to spread them over the cache's
    /// sets.
    fn pitch(&self) -> usize {
        self.tiling.tiles.len() | 1
    }

    /// The rows of a plain product: every site of the batch, and the padding sites between.
    fn rows(&self) -> usize {
        self.positions * (self.grid.area() + 1) - 1
    }
}

#[derive(Clone, Copy, Debug)]
struct Shape {
    /// The kernel size, which is odd.
    side: usize,
    /// The number of input channel blocks.
    depth: usize,
    /// The number of output channel blocks.
    blocks: usize,
}

impl Shape {
    fn of(parts: &[&Filters]) -> Self {
        Self {
            side: parts.iter().map(|part| part.side()).max().unwrap_or(1),
            depth: parts.first().map_or(0, |part| channel_blocks(part.inputs)),
            blocks: parts.iter().map(|part| part.blocks()).sum(),
        }
    }

    fn is_winograd(self) -> bool {
        self.side == WINOGRAD_SIDE
    }

    /// The number of matrix products.
    fn matrices(self) -> usize {
        if self.is_winograd() { MATRIX_COUNT } else { 1 }
    }

    /// The input channel blocks of each matrix product.
    fn matrix_depth(self) -> usize {
        if self.is_winograd() { self.depth } else { self.side * self.side * self.depth }
    }

    /// The `f32` vectors of one block of outputs: a panel for each matrix.
    fn block_length(self) -> usize {
        self.matrices() * self.matrix_depth() * LANES
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Convolution {
    shape: Shape,
    weights: LayerId,
}

impl Convolution {
    /// Packs several sets of filters on the same input as one convolution. Each set starts a new
    /// output block.
    pub fn pack(parts: &[&Filters], arena: &mut WeightArena) -> Self {
        let shape @ Shape { side, depth, blocks } = Shape::of(parts);
        let is_quantizable = depth.min(blocks) >= MIN_QUANTIZED_BLOCKS;
        let length = shape.block_length();
        let (weights, vectors) = arena.push(blocks * length, shape.matrix_depth(), is_quantizable);
        let sources =
            parts.iter().flat_map(|part| (0..part.blocks()).map(move |block| (part, block)));
        let inputs = depth * LANES;
        for ((part, block), panels) in sources.zip(vectors.chunks_exact_mut(length)) {
            for input in 0..part.inputs {
                let vector = |place| part.vector(side, place, input, block);
                let slots = panels[input..].iter_mut().step_by(inputs);
                if shape.is_winograd() {
                    let filter =
                        [0, 1, 2].map(|row| [0, 1, 2].map(|column| vector(row * side + column)));
                    slots.zip(winograd::transform_filter(filter)).for_each(|it| *it.0 = it.1);
                } else {
                    slots.enumerate().for_each(|(place, slot)| *slot = vector(place));
                }
            }
        }
        Self { shape, weights }
    }

    /// The number of weights that [`pack`](Self::pack) adds to the arena. Only the shapes are read.
    pub fn packed_weights(parts: &[&Filters]) -> u64 {
        let shape = Shape::of(parts);
        shape.blocks as u64 * shape.block_length() as u64 * LANES as u64
    }

    pub fn blocks(&self) -> usize {
        self.shape.blocks
    }

    /// The multiplications in the matrix products for one position, not counting Winograd's
    /// transforms.
    pub fn multiplications(&self, grid: Size) -> u64 {
        let shape = self.shape;
        let rows = if shape.is_winograd() { Tiling::terms(grid) } else { grid.area() };
        rows as u64 * (shape.matrix_depth() * shape.blocks * LANES * LANES) as u64
    }

    /// Transforms and rounds the input, which may then be overwritten.
    pub fn prepare<'a>(
        &self,
        arena: &'a WeightArena,
        input: &FeatureMap,
        operand: &'a mut Operand,
        workers: &mut Workers,
    ) -> Product<'a> {
        let (weights, integer) = arena.layer(self.weights);
        operand.set_positions(input.positions());
        match (self.shape.is_winograd(), integer) {
            (true, None) => self.transform(input, operand, workers),
            (true, Some(integer)) => self.transform_and_round(integer, input, operand),
            (false, None) => self.im2col(input, operand, workers),
            (false, Some(integer)) => self.round(integer, input, operand, workers),
        }
        Product { shape: self.shape, weights, is_quantized: integer.is_some(), operand }
    }

    fn transform(&self, input: &FeatureMap, operand: &mut Operand, workers: &mut Workers) {
        let pitch = operand.pitch();
        let Operand { instructions, tiling, floats, .. } = operand;
        let floats = grow_to(floats, self.shape.depth * MATRIX_COUNT * pitch);
        workers.for_each(
            floats.chunks_mut(MATRIX_COUNT * pitch).enumerate(),
            |(block, terms), _| {
                for (position, tiles) in tiling.by_position().enumerate() {
                    let sites = input.starting_at(block, position);
                    winograd::transform_input(*instructions, tiles, sites, terms, pitch);
                }
            },
        );
    }

    /// A row's scale depends on all its channels, so this goes tile by tile, and not block by block.
    fn transform_and_round(&self, integer: Integer, input: &FeatureMap, operand: &mut Operand) {
        let pitch = operand.pitch();
        let Operand { instructions, tiling, floats, quantized, .. } = operand;
        quantized.reshape(RowFormat::new(integer, self.shape.depth), MATRIX_COUNT * pitch);
        let terms = grow_to(floats, self.shape.depth * MATRIX_COUNT).as_chunks_mut().0;
        let (columns, rows) = (&mut [[Vector::ZERO; TERMS]; TERMS], &mut [0; MATRIX_COUNT]);
        for (position, tiles) in tiling.by_position().enumerate() {
            let sites = input.starting_at(0, position);
            for tile in tiles {
                winograd::transform_tile(
                    *instructions,
                    tile,
                    sites,
                    input.stride(),
                    columns,
                    terms,
                );
                let rows = tile.term_rows(pitch, rows);
                quantized.set_rows(*instructions, terms.as_flattened(), MATRIX_COUNT, rows);
            }
        }
    }

    fn round(
        &self,
        integer: Integer,
        input: &FeatureMap,
        operand: &mut Operand,
        workers: &mut Workers,
    ) {
        let columns = if self.shape.side == 1 {
            input.starting_at(0, 0)
        } else {
            self.im2col(input, operand, workers);
            &operand.floats
        };
        let format = RowFormat::new(integer, self.shape.matrix_depth());
        let rows = operand.rows();
        operand.quantized.quantize(operand.instructions, format, columns, input.stride(), rows);
    }

    /// For each offset in the kernel, copies the input's blocks shifted by that offset.
    fn im2col(&self, input: &FeatureMap, operand: &mut Operand, workers: &mut Workers) {
        let Shape { side, depth, .. } = self.shape;
        let (width, height) = (usize::from(operand.grid.width), usize::from(operand.grid.height));
        let shifted = |at: usize, by: usize, length| {
            (at + by).checked_sub(side / 2).filter(|&it| it < length)
        };
        let length = self.shape.matrix_depth() * input.stride();
        let patches = &mut grow_to(&mut operand.floats, length + ROW_GROUP)[..length];
        workers.for_each(patches.chunks_mut(input.stride()).enumerate(), |(index, patch), _| {
            if side == 1 {
                return patch.copy_from_slice(&input.starting_at(index, 0)[..patch.len()]);
            }
            let place = index / depth;
            for (position, patch) in patch.chunks_mut(width * height + 1).enumerate() {
                let block = input.block(index % depth, position);
                for (site, vector) in patch.iter_mut().enumerate() {
                    let row = shifted(site / width, place / side, height);
                    let column = shifted(site % width, place % side, width);
                    *vector = row.zip(column).map_or(Vector::ZERO, |(y, x)| block[y * width + x]);
                }
            }
        });
    }
}

/// A convolution whose input is prepared. Any thread can compute any of its output blocks.
pub(crate) struct Product<'a> {
    shape: Shape,
    weights: &'a [Vector],
    is_quantized: bool,
    operand: &'a Operand,
}

impl Product<'_> {
    /// Computes these output `blocks`, and calls `finish` with each block, position and sums.
    pub fn compute(
        &self,
        blocks: Range<usize>,
        scratch: &mut ThreadScratch,
        mut finish: impl FnMut(usize, usize, &[Vector]),
    ) {
        let Operand { instructions, grid, tiling, .. } = self.operand;
        let (sites, pitch) = (grid.area(), self.operand.pitch());
        let stride =
            if self.shape.is_winograd() { MATRIX_COUNT * pitch } else { self.operand.rows() + 1 };
        let products = grow_to(&mut scratch.products, blocks.len() * stride);
        self.multiply(blocks.clone(), products, stride);
        for (block, products) in blocks.zip(products.chunks_exact(stride)) {
            for (position, tiles) in tiling.by_position().enumerate() {
                let sums = if self.shape.is_winograd() {
                    let sums = grow_to(&mut scratch.sums, sites + 1);
                    winograd::transform_output(*instructions, tiles, products, pitch, sums);
                    sums
                } else {
                    &products[position * (sites + 1)..]
                };
                finish(block, position, &sums[..sites]);
            }
        }
    }

    /// Runs every matrix product. In `f32`, inputs have the same `stride` as the `products`.
    fn multiply(&self, blocks: Range<usize>, products: &mut [Vector], stride: usize) {
        let operand = self.operand;
        let block_length = self.weights.len() / self.shape.blocks;
        let panel_length = block_length / self.shape.matrices();
        let all_rows = [operand.rows()];
        let rows = if self.shape.is_winograd() { &operand.tiling.rows[..] } else { &all_rows };
        for (matrix, &rows) in rows.iter().enumerate().filter(|it| *it.1 > 0) {
            let first = matrix * operand.pitch();
            let vectors = &self.weights[blocks.start * block_length + matrix * panel_length..];
            let panels = Panels { vectors, count: blocks.len(), stride: block_length };
            let output = Output { vectors: &mut products[first..], stride };
            if self.is_quantized {
                operand.quantized.multiply(
                    operand.instructions,
                    first..first + rows,
                    panels,
                    output,
                );
            } else {
                let shape = GemmShape { rows, stride, depth: self.shape.matrix_depth() };
                let input = &operand.floats[first..];
                FloatRows { shape, input }.multiply(operand.instructions, panels, output);
            }
        }
    }
}
