//! A zero-padded ("same") convolution: by Winograd's algorithm for 3x3 kernels, as a plain matrix
//! product for 1x1, and by im2col for the rest.

use std::ops::Range;

use bytemuck::Zeroable;
use plyboard_core::Size;

use super::gemm::{self, GemmShape, WeightArena};
use super::quantized::{self, QuantizedRows};
use super::tiling::{TERMS, Tiling};
use super::{FeatureMap, Filters, LANES, Vector, channel_blocks, winograd};
use crate::kernel::Instructions;

const WINOGRAD_SIDE: usize = 3;
/// With fewer blocks of inputs or outputs than this, rounding costs more time than it saves.
const MIN_QUANTIZED_BLOCKS: usize = 3;

/// The weights that a network is run with.
#[derive(Clone, Copy)]
pub(crate) struct Weights<'a> {
    pub float: &'a WeightArena,
    /// The weights in 16 bits, for the convolutions that have them to use instead.
    pub quantized: Option<&'a WeightArena>,
}

/// The weight matrices of one convolution.
#[derive(Clone, Copy)]
struct Matrices<'a> {
    vectors: &'a [Vector],
    is_quantized: bool,
}

impl Matrices<'_> {
    /// Sets `output` to `input` times these weights, which must be one matrix.
    fn multiply(
        self,
        instructions: Instructions,
        shape: GemmShape,
        input: &[Vector],
        output: &mut [Vector],
        rows: &mut QuantizedRows,
    ) {
        match self.is_quantized {
            true => quantized::multiply(instructions, shape, input, self.vectors, output, rows),
            false => gemm::multiply(instructions, shape, input, self.vectors, output),
        }
    }
}

/// Scratch buffers for convolutions on one board size. They grow to fit, and after that nothing is
/// allocated.
#[derive(Clone, Debug)]
pub(crate) struct ConvWorkspace {
    pub instructions: Instructions,
    grid: Size,
    tiling: Tiling,
    /// The matrix products of the last convolution.
    products: Vec<Vector>,
    /// The im2col matrix.
    patches: Vec<Vector>,
    /// One block of outputs, after Winograd's output transform.
    sums: Vec<Vector>,
    quantized_rows: QuantizedRows,
}

impl ConvWorkspace {
    pub fn new(instructions: Instructions, grid: Size) -> Self {
        let sums = vec![Vector::ZERO; grid.area() + 1];
        Self {
            instructions,
            grid,
            tiling: Tiling::new(grid),
            products: Vec::new(),
            patches: Vec::new(),
            sums,
            quantized_rows: QuantizedRows::default(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Convolution {
    /// The kernel size, which is odd.
    side: usize,
    /// The number of input channel blocks.
    depth: usize,
    /// The number of output channel blocks.
    blocks: usize,
    /// The range of the weight matrices in the arena: one for each Winograd term, or else just one.
    weights: Range<usize>,
    /// The range of the same matrices in the arena of quantized weights, if they are there.
    quantized: Option<Range<usize>>,
}

impl Convolution {
    /// Packs several sets of filters on the same input as one convolution. Each set starts a new
    /// output block.
    pub fn pack(parts: &[&Filters], arena: &mut WeightArena) -> Self {
        let shape @ Self { side, depth, blocks, .. } = Self::unpacked(parts);
        let panels =
            parts.iter().flat_map(|part| (0..part.blocks()).map(move |block| (part, block)));
        let inputs = depth * LANES;
        let places = side * side;
        let (weights, vectors) = arena.extend(shape.vectors());
        for (panel, (part, block)) in panels.enumerate() {
            for input in 0..inputs {
                let vector = |place| part.vector(side, place, input, block);
                if side == WINOGRAD_SIDE {
                    let filter =
                        [0, 1, 2].map(|row| [0, 1, 2].map(|column| vector(row * side + column)));
                    for (matrix, term) in winograd::transform_filter(filter).into_iter().enumerate()
                    {
                        vectors[(matrix * blocks + panel) * inputs + input] = term;
                    }
                } else {
                    (0..places).for_each(|it| {
                        vectors[(panel * places + it) * inputs + input] = vector(it)
                    });
                }
            }
        }
        Self { weights, ..shape }
    }

    /// Adds the weights to the arena of `quantized` ones, if this convolution is wide enough to gain.
    pub fn quantize(&mut self, float: &WeightArena, quantized: &mut WeightArena) {
        if self.depth.min(self.blocks) < MIN_QUANTIZED_BLOCKS {
            return;
        }
        let places = if self.side == WINOGRAD_SIDE { 1 } else { self.side * self.side };
        let panels = float.vectors(self.weights.clone()).chunks_exact(places * self.depth * LANES);
        let length = quantized::panel_length(places * self.depth);
        let (range, vectors) = quantized.extend(panels.len() * length);
        let pairs = panels.zip(vectors.chunks_exact_mut(length));
        pairs.for_each(|(panel, into)| quantized::quantize_panel(panel, into));
        self.quantized = Some(range);
    }

    /// The number of weights that [`pack`](Self::pack) adds to the arena. Only the shapes are read.
    pub fn packed_weights(parts: &[&Filters]) -> u64 {
        Self::unpacked(parts).vectors() as u64 * LANES as u64
    }

    fn unpacked(parts: &[&Filters]) -> Self {
        Self {
            side: parts.iter().map(|part| part.side()).max().unwrap_or(1),
            depth: parts.first().map_or(0, |part| channel_blocks(part.inputs)),
            blocks: parts.iter().map(|part| part.blocks()).sum(),
            weights: 0..0,
            quantized: None,
        }
    }

    fn vectors(&self) -> usize {
        let side = if self.side == WINOGRAD_SIDE { TERMS } else { self.side };
        side * side * self.blocks * self.depth * LANES
    }

    pub fn blocks(&self) -> usize {
        self.blocks
    }

    /// The number of multiplications in the matrix products, not counting Winograd's transforms.
    pub fn multiplications(&self, workspace: &ConvWorkspace) -> u64 {
        let rows: usize = match self.side {
            WINOGRAD_SIDE => workspace.tiling.rows.iter().sum(),
            side => side * side * workspace.grid.area(),
        };
        rows as u64 * (self.depth * self.blocks * LANES * LANES) as u64
    }

    /// Runs the input transform and the matrix products, after which the input may be overwritten.
    /// [`sums`](Self::sums) gives the result.
    pub fn multiply(&self, weights: Weights, input: &FeatureMap, workspace: &mut ConvWorkspace) {
        let weights = match weights.quantized.zip(self.quantized.clone()) {
            Some((arena, range)) => Matrices { vectors: arena.vectors(range), is_quantized: true },
            None => Matrices {
                vectors: weights.float.vectors(self.weights.clone()),
                is_quantized: false,
            },
        };
        if self.side == WINOGRAD_SIDE {
            self.multiply_winograd(weights, input, workspace);
        } else {
            self.multiply_im2col(weights, input, workspace);
        }
    }

    /// One channel block of the output of the last [`multiply`](Self::multiply).
    pub fn sums<'a>(&self, block: usize, workspace: &'a mut ConvWorkspace) -> &'a [Vector] {
        let sites = workspace.grid.area();
        if self.side != WINOGRAD_SIDE {
            return &workspace.products[block * (sites + 1)..][..sites];
        }
        let tiles = &workspace.tiling.tiles;
        let products = &workspace.products[block * tiles.len()..];
        let pitch = self.pitch(tiles.len());
        winograd::transform_output(
            workspace.instructions,
            tiles,
            products,
            pitch,
            &mut workspace.sums,
        );
        &workspace.sums[..sites]
    }

    /// The stride in vectors between two matrices' terms. It is odd, to spread them over the
    /// cache's sets.
    fn pitch(&self, tiles: usize) -> usize {
        (tiles * self.depth.max(self.blocks)) | 1
    }

    /// One matrix product for each Winograd term. Each overwrites the inputs of the product before
    /// it, which are still cached.
    fn multiply_winograd(
        &self,
        weights: Matrices,
        input: &FeatureMap,
        workspace: &mut ConvWorkspace,
    ) {
        let Tiling { tiles, rows } = &workspace.tiling;
        let stride = tiles.len();
        let pitch = self.pitch(tiles.len());
        let slots = grow_to(&mut workspace.products, (rows.len() + 1) * pitch);
        for block in 0..self.depth {
            let terms = &mut slots[pitch + block * stride..];
            winograd::transform_input(
                workspace.instructions,
                tiles,
                input.padded_block(block),
                terms,
                pitch,
            );
        }
        let matrices = weights.vectors.chunks_exact(weights.vectors.len() / rows.len());
        for (slot, (vectors, &rows)) in matrices.zip(rows).enumerate().filter(|it| *it.1.1 > 0) {
            let (products, terms) = slots[slot * pitch..].split_at_mut(pitch);
            let shape = GemmShape { rows, stride, depth: self.depth };
            let matrix = Matrices { vectors, ..weights };
            matrix.multiply(
                workspace.instructions,
                shape,
                terms,
                products,
                &mut workspace.quantized_rows,
            );
        }
    }

    fn multiply_im2col(
        &self,
        weights: Matrices,
        input: &FeatureMap,
        workspace: &mut ConvWorkspace,
    ) {
        let rows = workspace.grid.area();
        let depth = self.side * self.side * self.depth;
        let shape = GemmShape { rows, stride: rows + 1, depth };
        let columns = if self.side == 1 {
            &input.vectors
        } else {
            let patches = grow_to(&mut workspace.patches, depth * shape.stride);
            self.im2col(input, workspace.grid, patches);
            &*patches
        };
        let products = grow_to(&mut workspace.products, self.blocks * shape.stride);
        weights.multiply(
            workspace.instructions,
            shape,
            columns,
            products,
            &mut workspace.quantized_rows,
        );
    }

    /// For each offset in the kernel, copies the input's blocks shifted by that offset.
    fn im2col(&self, input: &FeatureMap, grid: Size, patches: &mut [Vector]) {
        let (width, height) = (usize::from(grid.width), usize::from(grid.height));
        let shifted = |at: usize, by: usize, length| {
            (at + by).checked_sub(self.side / 2).filter(|&it| it < length)
        };
        for (index, patch) in patches.chunks_exact_mut(grid.area() + 1).enumerate() {
            let place = index / self.depth;
            let block = input.padded_block(index % self.depth);
            for (site, vector) in patch.iter_mut().enumerate() {
                let row = shifted(site / width, place / self.side, height);
                let column = shifted(site % width, place % self.side, width);
                *vector = row.zip(column).map_or(Vector::ZERO, |(y, x)| block[y * width + x]);
            }
        }
    }
}

pub(super) fn grow_to<T: Zeroable + Clone>(vectors: &mut Vec<T>, length: usize) -> &mut [T] {
    if vectors.len() < length {
        vectors.resize(length, T::zeroed());
    }
    &mut vectors[..length]
}
