//! Root mean square normalisation (Zhang and Sennrich, 2019), and the activation after it.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::{Accuracy, Activation, FeatureMap, LANES, Vector, grow_to};
use crate::kernel::Instructions;

/// What one root mean square is taken over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RmsScope {
    /// The channels of one site.
    Site,
    /// The channels of all the sites of a position.
    Position,
}

#[derive(Clone, Debug)]
pub(crate) struct RmsNorm {
    scales: Vec<Vector>,
    shifts: Vec<Vector>,
    channels: usize,
    epsilon: f32,
    scope: RmsScope,
    activation: Activation,
}

impl RmsNorm {
    pub fn new(
        scales: &[f32],
        shifts: &[f32],
        epsilon: f32,
        scope: RmsScope,
        activation: Activation,
    ) -> Self {
        let channels = scales.len();
        let [scales, shifts] = [scales, shifts].map(|it| Vector::split(it).collect());
        Self { scales, shifts, channels, epsilon, scope, activation }
    }

    /// Sets `output` from `input`. `buffer` is scratch.
    pub fn run(
        &self,
        Instructions(level): Instructions,
        input: &FeatureMap,
        output: &mut FeatureMap,
        buffer: &mut Vec<f32>,
    ) {
        let mut output = output.blocks_mut(self.scales.len());
        let factors = grow_to(buffer, input.sites());
        for position in 0..input.positions() {
            dispatch!(level, simd => self.find_factors(simd, input, position, factors));
            for (block, (scale, shift)) in self.scales.iter().zip(&self.shifts).enumerate() {
                let sites = input.block(block, position).iter().zip(&*factors);
                let sites = sites.zip(output.block(block, position));
                dispatch!(level, simd => self.activation.as_constant(
                    Accuracy::Exact,
                    #[inline(always)]
                    |activation, accuracy| {
                        let (scale, shift) = (scale.load(simd), shift.load(simd));
                        for ((input, &factor), output) in sites {
                            let normalised = (input.load(simd) * factor).mul_add(scale, shift);
                            output.store(activation.apply(normalised, accuracy));
                        }
                    }
                ));
            }
        }
    }

    /// For each site, the reciprocal of the root mean square.
    #[inline(always)]
    fn find_factors<S: Simd>(
        &self,
        simd: S,
        input: &FeatureMap,
        position: usize,
        factors: &mut [f32],
    ) {
        let (vectors, stride) = (input.starting_at(0, position), input.stride());
        for (site, factor) in factors.iter_mut().enumerate() {
            let mut squares = f32x16::splat(simd, 0.0);
            for block in 0..self.channels.div_ceil(LANES) {
                let values = vectors[block * stride + site].load(simd);
                squares = values.mul_add(values, squares);
            }
            let (low, high) = squares.split();
            *factor = (low + high).reduce_sum();
        }
        if self.scope == RmsScope::Position {
            factors.fill(factors.iter().sum::<f32>() / factors.len() as f32);
        }
        // A loop of its own takes several roots at a time.
        for factor in factors {
            *factor = (*factor / self.channels as f32 + self.epsilon).sqrt().recip();
        }
    }
}
