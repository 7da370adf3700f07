//! A fused activation and convolution. The activations between them are never stored: the backward
//! pass computes them again.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::dispatch;

use super::{
    Affine, AffineGradients, Batch, LANES, ShapeError, Vector, adjoint, vectors, vectors_mut,
    weight_gradient,
};
use crate::kernel::wide::gemm::{GemmShape, multiply};
use crate::kernel::wide::tiling::{MATRIX_COUNT, Tile, Tiling};
use crate::kernel::wide::{grow_to, winograd};

/// Positions are convolved in groups of about this many sites. Smaller groups would wait on the
/// weights, and larger ones would push their Winograd terms out of the cache.
const GROUP_SITES: usize = 730;
/// The padding between two matrices, in vectors. Without it, a filter's terms would all share a
/// cache set.
const GAP: usize = 1;

/// One thread's buffers. They grow to fit.
#[derive(Debug, Default)]
pub struct Workspace {
    matrices: Vec<Vector>,
    grad_matrices: Vec<Vector>,
    terms: Vec<Vector>,
    grad_products: Vec<Vector>,
    blocks: Vec<Vector>,
}

/// A convolution of 1x1 or 3x3, with a multiple of 16 channels on both sides.
#[derive(Clone, Copy, Debug)]
pub struct Layer<'a> {
    input: Affine<'a>,
    /// The weights, indexed by offset in the kernel, input channel and output block.
    weights: &'a [Vector],
    /// The number of offsets in the kernel: 1 or 9.
    places: usize,
    /// The number of output channel blocks.
    blocks: usize,
}

impl<'a> Layer<'a> {
    /// `weights` are indexed by row, column, input and output (HWIO), for a kernel of this `side`.
    pub fn new(input: Affine<'a>, weights: &'a [f32], side: usize) -> Result<Self, ShapeError> {
        let places = matches!(side, 1 | 3).then_some(side * side).ok_or(ShapeError)?;
        let inputs = input.depth() * LANES;
        let blocks = (weights.len() / (places * inputs * LANES)).max(1);
        Ok(Self { input, weights: vectors(weights, places * inputs * blocks)?, places, blocks })
    }

    /// Sets `output` to the convolution, plus `skip` if there is one.
    pub fn forward(
        &self,
        skip: Option<&[f32]>,
        output: &mut [f32],
        workspace: &mut Workspace,
    ) -> Result<(), ShapeError> {
        let Batch { instructions, grid, positions } = self.input.batch();
        let sites = grid.area();
        let depth = self.input.depth();
        let output = vectors_mut(output, positions * self.blocks * sites)?;
        let skip = skip.map(|skip| vectors(skip, output.len())).transpose()?;
        let matrices = self.pack(self.weights, self.blocks, &mut workspace.matrices);
        let mut finish = |block: usize, sums: &[Vector]| {
            let output = &mut output[block * sites..][..sites];
            let Some(skip) = skip else { return output.copy_from_slice(&sums[..sites]) };
            dispatch!(instructions.0, simd => {
                let skip = &skip[block * sites..];
                for ((output, sum), skip) in output.iter_mut().zip(sums).zip(skip) {
                    output.store(sum.load(simd) + skip.load(simd));
                }
            });
        };

        if self.places == 1 {
            let inputs = grow_to(&mut workspace.blocks, depth * sites);
            let sums = grow_to(&mut workspace.terms, self.blocks * sites);
            for position in 0..positions {
                for (block, inputs) in (position * depth..).zip(inputs.chunks_exact_mut(sites)) {
                    self.input.activate(block, inputs);
                }
                multiply(
                    instructions,
                    GemmShape { rows: sites, stride: sites, depth },
                    inputs,
                    matrices,
                    sums,
                );
                (position * self.blocks..)
                    .zip(sums.chunks_exact(sites))
                    .for_each(|it| finish(it.0, it.1));
            }
            return Ok(());
        }

        let block = grow_to(&mut workspace.blocks, sites + 1);
        for group in self.groups() {
            // Each matrix's products take the place of the terms of the one before.
            let slots = grow_to(&mut workspace.terms, (MATRIX_COUNT + 1) * group.pitch);
            let pitch = group.pitch;
            block[sites] = Vector::ZERO;
            for (index, tiles, offset) in group.blocks(depth) {
                self.input.activate(index, block);
                winograd::transform_input(
                    instructions,
                    tiles,
                    block,
                    &mut slots[pitch + offset..],
                    pitch,
                );
            }
            for (matrix, shape) in group.products(depth) {
                let (products, terms) = slots[matrix * pitch..].split_at_mut(pitch);
                multiply(instructions, shape, terms, &matrices[self.matrix(matrix)], products);
            }
            for (index, tiles, offset) in group.blocks(self.blocks) {
                winograd::transform_output(instructions, tiles, &slots[offset..], pitch, block);
                finish(index, block);
            }
        }
        Ok(())
    }

    /// Backpropagates the output's gradient to the weights, and to the input if `grad_input` is
    /// given.
    pub fn backward(
        &self,
        grad_output: &[f32],
        grad_weights: &mut [f32],
        mut grad_input: Option<AffineGradients>,
        workspace: &mut Workspace,
    ) -> Result<(), ShapeError> {
        let Batch { instructions, grid, positions } = self.input.batch();
        let sites = grid.area();
        let depth = self.input.depth();
        let grad_output = vectors(grad_output, positions * self.blocks * sites)?;
        let grad_weights = vectors_mut(grad_weights, self.weights.len())?;
        let transposed = self.pack(&self.transposed_weights(), depth, &mut workspace.matrices);
        let grad_matrices = grow_to(&mut workspace.grad_matrices, transposed.len());
        grad_matrices.fill(Vector::ZERO);
        let activate = |block, outputs: &mut [Vector], grad_input: &mut Option<_>| match grad_input
        {
            Some(gradients) => self.input.activate_for_backward(block, outputs, gradients),
            None => self.input.activate(block, outputs),
        };

        if self.places == 1 {
            let inputs = grow_to(&mut workspace.blocks, depth * sites);
            let shape = GemmShape { rows: sites, stride: sites, depth };
            for (position, grad_output) in grad_output.chunks_exact(self.blocks * sites).enumerate()
            {
                for (block, inputs) in (position * depth..).zip(inputs.chunks_exact_mut(sites)) {
                    activate(block, inputs, &mut grad_input);
                }
                weight_gradient::accumulate(
                    instructions,
                    shape,
                    inputs,
                    grad_output,
                    grad_matrices,
                );
                let Some(gradients) = &mut grad_input else { continue };
                multiply(
                    instructions,
                    GemmShape { depth: self.blocks, ..shape },
                    grad_output,
                    transposed,
                    inputs,
                );
                for (block, grad_inputs) in (position * depth..).zip(inputs.chunks_exact(sites)) {
                    self.input.backward(block, grad_inputs, gradients);
                }
            }
            self.unpack(grad_matrices, grad_weights);
            return Ok(());
        }

        let block = grow_to(&mut workspace.blocks, sites + 1);
        for group in self.groups() {
            let pitch = group.pitch;
            let terms = grow_to(&mut workspace.terms, MATRIX_COUNT * pitch);
            let grad_products = grow_to(&mut workspace.grad_products, MATRIX_COUNT * pitch);
            block[sites] = Vector::ZERO;
            for (index, tiles, offset) in group.blocks(depth) {
                activate(index, block, &mut grad_input);
                winograd::transform_input(instructions, tiles, block, &mut terms[offset..], pitch);
            }
            for (index, tiles, offset) in group.blocks(self.blocks) {
                let grad_sums = &grad_output[index * sites..][..sites];
                adjoint::transform_output(
                    instructions,
                    tiles,
                    grad_sums,
                    &mut grad_products[offset..],
                    pitch,
                );
            }
            for (matrix, shape) in group.products(depth) {
                let terms = &mut terms[matrix * pitch..];
                let grad_products = &grad_products[matrix * pitch..];
                let grad_matrix = &mut grad_matrices[self.matrix(matrix)];
                weight_gradient::accumulate(instructions, shape, terms, grad_products, grad_matrix);
                if grad_input.is_some() {
                    // The terms are overwritten with their gradients.
                    let shape = GemmShape { depth: self.blocks, ..shape };
                    multiply(
                        instructions,
                        shape,
                        grad_products,
                        &transposed[self.matrix(matrix)],
                        terms,
                    );
                }
            }
            let Some(gradients) = &mut grad_input else { continue };
            for (index, tiles, offset) in group.blocks(depth) {
                adjoint::transform_input(instructions, tiles, &terms[offset..], pitch, block);
                self.input.backward(index, block, gradients);
            }
        }
        self.unpack(grad_matrices, grad_weights);
        Ok(())
    }

    /// The range of one Winograd term's matrix in the packed weights.
    fn matrix(&self, matrix: usize) -> Range<usize> {
        let length = self.weights.len() / self.places;
        matrix * (length + GAP)..matrix * (length + GAP) + length
    }

    fn groups(&self) -> impl Iterator<Item = Group> {
        let Batch { grid, positions, .. } = self.input.batch();
        let group_size = (GROUP_SITES / grid.area()).max(1);
        let widest = self.blocks.max(self.input.depth());
        (0..positions).step_by(group_size).map(move |first| {
            let positions = group_size.min(positions - first);
            let tiling = Tiling::for_batch(grid, positions);
            Group { first, pitch: (tiling.tiles.len() * widest) | 1, tiling }
        })
    }

    /// The weights with inputs and outputs exchanged.
    fn transposed_weights(&self) -> Vec<Vector> {
        let depth = self.input.depth();
        let blocks = self.blocks;
        let mut transposed = Vec::with_capacity(self.weights.len());
        for weights in self.weights.chunks_exact(depth * LANES * blocks) {
            for output in 0..blocks * LANES {
                transposed.extend(weights.chunks_exact(LANES * blocks).map(|rows| {
                    Vector(from_fn(|lane| rows[lane * blocks + output / LANES].0[output % LANES]))
                }));
            }
        }
        transposed
    }

    /// Packs weights with `blocks` output blocks as matrices for [`multiply`].
    fn pack<'w>(
        &self,
        weights: &[Vector],
        blocks: usize,
        into: &'w mut Vec<Vector>,
    ) -> &'w [Vector] {
        let length = weights.len() / self.places;
        let matrices =
            grow_to(into, if self.places == 1 { length } else { MATRIX_COUNT * (length + GAP) });
        for index in 0..length {
            let source = index % (length / blocks) * blocks + index / (length / blocks);
            if self.places == 1 {
                matrices[index] = weights[source];
            } else {
                let filter = from_fn(|y| from_fn(|x| weights[(3 * y + x) * length + source]));
                for (matrix, term) in winograd::transform_filter(filter).into_iter().enumerate() {
                    matrices[matrix * (length + GAP) + index] = term;
                }
            }
        }
        matrices
    }

    /// The backward pass of [`pack`](Self::pack).
    fn unpack(&self, grad_matrices: &[Vector], grad_weights: &mut [Vector]) {
        let length = self.weights.len() / self.places;
        let inputs = self.input.depth() * LANES;
        dispatch!(self.input.batch().instructions.0, simd => for index in 0..length {
            let source = index % inputs * self.blocks + index / inputs;
            if self.places == 1 {
                grad_weights[source] = grad_matrices[index];
            } else {
                let term = |matrix| grad_matrices[matrix * (length + GAP) + index];
                let filter = adjoint::transform_filter(simd, term);
                for (place, &vector) in filter.as_flattened().iter().enumerate() {
                    grad_weights[place * length + source] = vector;
                }
            }
        });
    }
}

/// Consecutive positions whose tiles are the rows of the same products.
struct Group {
    first: usize,
    tiling: Tiling,
    /// The stride in vectors between two matrices' terms. It is odd, to spread them over the
    /// cache's sets.
    pitch: usize,
}

impl Group {
    /// For a feature map with `count` blocks a position: each block's index in the whole batch, its
    /// tiles, and where its terms start among a matrix's.
    fn blocks(&self, count: usize) -> impl Iterator<Item = (usize, &[Tile], usize)> {
        let stride = self.tiling.tiles.len();
        let positions = (self.first..).zip(self.tiling.by_position());
        positions.flat_map(move |(position, tiles)| {
            (0..count).map(move |block| (position * count + block, tiles, block * stride))
        })
    }

    /// The index and shape of each matrix product that any tile needs.
    fn products(&self, depth: usize) -> impl Iterator<Item = (usize, GemmShape)> {
        let stride = self.tiling.tiles.len();
        let used = self.tiling.rows.into_iter().enumerate().filter(|&(_, rows)| rows > 0);
        used.map(move |(matrix, rows)| (matrix, GemmShape { rows, stride, depth }))
    }
}
