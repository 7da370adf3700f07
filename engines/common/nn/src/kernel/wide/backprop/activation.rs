//! An affine transform and an activation, alone or before global pooling.

use fearless_simd::{Simd, SimdBase, SimdFloat, dispatch, f32x16};

use super::{Activation, Batch, LANES, ShapeError, Vector, vectors, vectors_mut};
use crate::kernel::wide::{Accuracy, mean_and_max};

/// `activation(scale * x + bias)`, with a scale for each channel and a bias for each position's.
#[derive(Clone, Copy, Debug)]
pub struct Affine<'a> {
    batch: Batch,
    input: &'a [Vector],
    scales: &'a [Vector],
    biases: &'a [Vector],
    activation: Activation,
}

/// Where a backward pass writes the gradients of an [`Affine`].
#[derive(Debug)]
pub struct AffineGradients<'a> {
    input: &'a mut [Vector],
    scales: &'a mut [Vector],
    biases: &'a mut [Vector],
}

impl<'a> Affine<'a> {
    /// Checks that the arrays fit the batch.
    pub fn new(
        batch: Batch,
        [input, scales, biases]: [&'a [f32]; 3],
        activation: Activation,
    ) -> Result<Self, ShapeError> {
        let blocks = scales.len() / LANES;
        let input = vectors(input, batch.positions * blocks * batch.grid.area())?;
        let scales = vectors(scales, blocks)?;
        let biases = vectors(biases, batch.positions * blocks)?;
        if input.is_empty() {
            Err(ShapeError)
        } else {
            Ok(Self { batch, input, scales, biases, activation })
        }
    }

    /// Checks that the arrays can hold the gradients of the input, the scales and the biases, and
    /// zeroes that of the scales, which is accumulated.
    pub fn gradients<'g>(
        &self,
        [input, scales, biases]: [&'g mut [f32]; 3],
    ) -> Result<AffineGradients<'g>, ShapeError> {
        scales.fill(0.0);
        Ok(AffineGradients {
            input: vectors_mut(input, self.input.len())?,
            scales: vectors_mut(scales, self.scales.len())?,
            biases: vectors_mut(biases, self.biases.len())?,
        })
    }

    /// Global pooling: sets each channel's mean and maximum over each position's sites.
    pub fn pool(&self, [means, maxima]: [&mut [f32]; 2]) -> Result<(), ShapeError> {
        let count = self.biases.len();
        let mut values = vec![Vector::ZERO; self.batch.grid.area()];
        let outputs = vectors_mut(means, count)?.iter_mut().zip(vectors_mut(maxima, count)?);
        for (block, (mean, maximum)) in outputs.enumerate() {
            self.activate(block, &mut values);
            [*mean, *maximum] = mean_and_max(self.batch.instructions, &values);
        }
        Ok(())
    }

    /// The backward pass of [`pool`](Self::pool). Sites that tie for a maximum share its gradient.
    pub fn pool_backward(
        &self,
        [grad_means, grad_maxima]: [&[f32]; 2],
        mut gradients: AffineGradients,
    ) -> Result<(), ShapeError> {
        let count = self.biases.len();
        let sites = self.batch.grid.area();
        let mut values = vec![Vector::ZERO; sites];
        let outputs = vectors(grad_means, count)?.iter().zip(vectors(grad_maxima, count)?);
        for (block, (grad_mean, grad_maximum)) in outputs.enumerate() {
            self.activate_for_backward(block, &mut values, &mut gradients);
            let [_, maximum] = mean_and_max(self.batch.instructions, &values);
            dispatch!(self.batch.instructions.0, simd => {
                let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
                let mut ties = zero;
                for value in &mut values {
                    let is_top = value.load(simd).simd_eq(maximum.load(simd));
                    let is_top = simd.select_f32x16(is_top, one, zero);
                    ties += is_top;
                    value.store(is_top);
                }
                let share = grad_maximum.load(simd) / ties.max(1.0);
                let base = grad_mean.load(simd) / sites as f32;
                for value in &mut values {
                    value.store(value.load(simd).mul_add(share, base));
                }
            });
            self.backward(block, &values, &mut gradients);
        }
        Ok(())
    }

    pub(super) fn batch(&self) -> Batch {
        self.batch
    }

    /// The number of channel blocks in one position.
    pub(super) fn depth(&self) -> usize {
        self.scales.len()
    }

    /// The forward pass of one channel block, whose index is counted through the whole batch.
    pub(super) fn activate(&self, block: usize, outputs: &mut [Vector]) {
        let (input, scale, bias) = self.block(block);
        dispatch!(self.batch.instructions.0, simd => {
            let scale = scale.load(simd);
            let bias = bias.load(simd);
            for (x, output) in input.iter().zip(outputs) {
                output.store(self.activation.apply(x.load(simd).mul_add(scale, bias), Accuracy::Exact));
            }
        });
    }

    /// Like [`activate`](Self::activate), and also stores the activation's derivatives in
    /// `gradients`, where [`backward`](Self::backward) reads them.
    pub(super) fn activate_for_backward(
        &self,
        block: usize,
        outputs: &mut [Vector],
        gradients: &mut AffineGradients,
    ) {
        let (input, scale, bias) = self.block(block);
        let derivatives = &mut gradients.input[block * input.len()..];
        dispatch!(self.batch.instructions.0, simd => {
            let scale = scale.load(simd);
            let bias = bias.load(simd);
            for ((x, output), derivative) in input.iter().zip(outputs).zip(derivatives) {
                let both = self.activation.value_and_derivative(x.load(simd).mul_add(scale, bias));
                output.store(both.0);
                derivative.store(both.1);
            }
        });
    }

    /// Backpropagates the gradient of a block's outputs to the input, the scale and the bias.
    pub(super) fn backward(
        &self,
        block: usize,
        grad_outputs: &[Vector],
        into: &mut AffineGradients,
    ) {
        let (input, scale, _) = self.block(block);
        let derivatives = &mut into.input[block * input.len()..];
        let grad_scale = &mut into.scales[block % self.depth()];
        let grad_bias = &mut into.biases[block];
        dispatch!(self.batch.instructions.0, simd => {
            let scale = scale.load(simd);
            let mut scale_sum = grad_scale.load(simd);
            let mut bias_sum = f32x16::splat(simd, 0.0);
            for ((x, grad_output), slot) in input.iter().zip(grad_outputs).zip(derivatives) {
                let gradient = grad_output.load(simd) * slot.load(simd);
                scale_sum = gradient.mul_add(x.load(simd), scale_sum);
                bias_sum += gradient;
                slot.store(gradient * scale);
            }
            grad_scale.store(scale_sum);
            grad_bias.store(bias_sum);
        });
    }

    fn block(&self, block: usize) -> (&[Vector], &Vector, &Vector) {
        let sites = self.batch.grid.area();
        let input = &self.input[block * sites..][..sites];
        (input, &self.scales[block % self.depth()], &self.biases[block])
    }
}
