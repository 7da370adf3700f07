//! The fused pass after a convolution: skip connection, batch normalisation and activation.

use fearless_simd::{Simd, SimdBase, SimdFloat, dispatch, f32x16};

use super::{Accuracy, Activation, Vector};
use crate::kernel::Instructions;

/// How a block of a convolution's sums meets the residual stream.
pub(crate) enum Skip<'a> {
    None,
    /// The sums are stored as the start of the stream.
    Start(&'a mut [Vector]),
    /// The sums are added to the stream, and the total is normalised.
    Add(&'a mut [Vector]),
}

/// A batch normalisation folded into a scale and a shift, and the activation after it.
#[derive(Clone, Debug)]
pub(crate) struct BatchNorm {
    scales: Vec<Vector>,
    shifts: Vec<Vector>,
    activation: Activation,
}

impl BatchNorm {
    pub fn new(scales: &[f32], shifts: &[f32], activation: Activation) -> Self {
        Self {
            scales: Vector::split(scales).collect(),
            shifts: Vector::split(shifts).collect(),
            activation,
        }
    }

    /// Sets `output` from this `block` of `sums`, with `bias` added at every site.
    pub fn finish(
        &self,
        (Instructions(level), accuracy): (Instructions, Accuracy),
        block: usize,
        sums: &[Vector],
        bias: Vector,
        skip: Skip,
        output: &mut [Vector],
    ) {
        dispatch!(level, simd => {
            let scale = self.scales[block].load(simd);
            let shift = self.shifts[block].load(simd);
            let pass = Pass { bias: bias.load(simd), scale, shift, sums, output };
            self.activation.as_constant(
                accuracy,
                #[inline(always)]
                |activation, accuracy| pass.run(simd, skip, activation, accuracy),
            );
        });
    }
}

struct Pass<'a, S: Simd> {
    bias: f32x16<S>,
    scale: f32x16<S>,
    shift: f32x16<S>,
    sums: &'a [Vector],
    output: &'a mut [Vector],
}

impl<S: Simd> Pass<'_, S> {
    #[inline(always)]
    fn run(self, simd: S, skip: Skip, activation: Activation, accuracy: Accuracy) {
        let Self { bias, scale, shift, sums, output } = self;
        let sites = sums.iter().zip(output);
        let adds = matches!(skip, Skip::Add(_));
        if let Skip::Start(skipped) | Skip::Add(skipped) = skip {
            for ((sum, output), skipped) in sites.zip(skipped) {
                let total = sum.load(simd) + if adds { skipped.load(simd) + bias } else { bias };
                skipped.store(total);
                output.store(activation.apply(total.mul_add(scale, shift), accuracy));
            }
        } else {
            let shift = bias.mul_add(scale, shift);
            for (sum, output) in sites {
                output.store(activation.apply(sum.load(simd).mul_add(scale, shift), accuracy));
            }
        }
    }
}

/// Adds a block of `sums` and a `bias` to the residual stream alone, for a normalisation that needs
/// all the blocks first.
pub(crate) fn add_to_stream(
    Instructions(level): Instructions,
    sums: &[Vector],
    bias: Vector,
    skip: Skip,
) {
    let adds = matches!(skip, Skip::Add(_));
    let (Skip::Start(stream) | Skip::Add(stream)) = skip else { return };
    dispatch!(level, simd => for (sum, total) in sums.iter().zip(stream) {
        let sum = sum.load(simd) + bias.load(simd);
        total.store(if adds { sum + total.load(simd) } else { sum });
    });
}

/// Global pooling: the mean and the maximum of each channel of a block, over its sites.
pub(crate) fn mean_and_max(Instructions(level): Instructions, block: &[Vector]) -> [Vector; 2] {
    dispatch!(level, simd => {
        let mut sum = f32x16::splat(simd, 0.0);
        let mut max = f32x16::splat(simd, f32::MIN);
        for vector in block {
            (sum, max) = (sum + vector.load(simd), max.max(vector.load(simd)));
        }
        [Vector((sum / block.len() as f32).to_array()), Vector(max.to_array())]
    })
}
