//! Activation functions, and the exponential that they and the softmax need.

use std::f32::consts::{LN_2, LOG2_E};

use fearless_simd::{Simd, SimdBase, SimdFloat, dispatch, f32x16};

use super::{Precision, Vector};
use crate::kernel::Instructions;

/// Adding this to a small number leaves its nearest integer in the low bits.
pub(super) const EXPONENT_BIAS: f32 = (3 << 22) as f32;
/// Beyond this either way, Mish and SiLU are straight lines.
const MAX_EXPONENT: f32 = 30.0;

/// How closely exponentials and quotients are computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Accuracy {
    /// To the last digits of an `f32`.
    Exact,
    /// To a few parts in a thousand, which is lost in the rounding of 8-bit products.
    Rough,
}

impl Accuracy {
    pub fn of(precision: Precision) -> Self {
        if precision == Precision::Int8 { Self::Rough } else { Self::Exact }
    }

    /// The coefficients of a polynomial for 2^x from -0.5 to 0.5, from the highest power.
    #[inline(always)]
    const fn exp2_polynomial(self) -> &'static [f32] {
        const TAYLOR: [f32; 7] = {
            let mut coefficients = [1.0; 7];
            let mut power = 1;
            while power < 7 {
                coefficients[6 - power] = coefficients[7 - power] * LN_2 / power as f32;
                power += 1;
            }
            coefficients
        };
        match self {
            Self::Exact => &TAYLOR,
            // The parabola through 2^x at the Chebyshev nodes, 0 and ±√3/4.
            Self::Rough => &[0.2420, 0.7036, 1.0],
        }
    }

    /// 2^x, from the `rest` of `x` after its nearest integer, and from `x` plus [`EXPONENT_BIAS`].
    #[inline(always)]
    pub(super) fn exp2<S: Simd>(self, rest: f32x16<S>, biased: f32x16<S>) -> f32x16<S> {
        let (first, others) = self.exp2_polynomial().split_at(1);
        let mut series = f32x16::splat(rest.simd, first[0]);
        for &coefficient in others {
            series = series.mul_add(rest, coefficient);
        }
        f32x16::from_bits(series.to_bits() + (biased.to_bits() << (f32::MANTISSA_DIGITS - 1)))
    }

    /// e^x, with `x` clamped to [`MAX_EXPONENT`], or e^-x for a `sign` of -1.
    #[inline(always)]
    fn exp<S: Simd>(self, x: f32x16<S>, sign: f32) -> f32x16<S> {
        let x = x.max(-MAX_EXPONENT).min(MAX_EXPONENT);
        let biased = x.mul_add(sign * LOG2_E, EXPONENT_BIAS);
        self.exp2(x.mul_sub(sign * LOG2_E, biased - EXPONENT_BIAS), biased)
    }

    #[inline(always)]
    fn divide<S: Simd>(self, dividend: f32x16<S>, divisor: f32x16<S>) -> f32x16<S> {
        match self {
            // NEON's estimate of a reciprocal has only eight bits.
            Self::Rough if cfg!(target_arch = "x86_64") => dividend * divisor.approximate_recip(),
            _ => dividend / divisor,
        }
    }
}

/// An activation function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    /// x
    Identity,
    /// max(x, 0)
    Relu,
    /// x tanh(ln(1 + e^x))
    Mish,
    /// x / (1 + e^-x)
    Silu,
}

impl Activation {
    /// The activation with this name in KataGo's files.
    pub fn from_katago_name(name: &str) -> Option<Self> {
        match name {
            "ACTIVATION_IDENTITY" => Some(Self::Identity),
            "ACTIVATION_RELU" => Some(Self::Relu),
            "ACTIVATION_MISH" => Some(Self::Mish),
            "ACTIVATION_SILU" => Some(Self::Silu),
            _ => None,
        }
    }

    /// Applies the function to one number, for the few outputs of a dense layer.
    pub fn of(self, x: f32) -> f32 {
        match self {
            Self::Identity => x,
            Self::Relu => x.max(0.0),
            Self::Mish => {
                // The quotient of `apply`, which spares a logarithm and a tanh.
                let power = x.min(MAX_EXPONENT).exp();
                let excess = power * (power + 2.0);
                x * (excess / (excess + 2.0))
            }
            Self::Silu => x / (1.0 + (-x).exp()),
        }
    }

    /// Calls `work` with this activation and accuracy as constants, which takes the branches out of
    /// its loops.
    #[inline(always)]
    pub(super) fn as_constant(self, accuracy: Accuracy, work: impl FnOnce(Self, Accuracy)) {
        match (self, accuracy) {
            (Self::Identity, _) => work(Self::Identity, Accuracy::Exact),
            (Self::Relu, _) => work(Self::Relu, Accuracy::Exact),
            (Self::Mish, Accuracy::Exact) => work(Self::Mish, Accuracy::Exact),
            (Self::Mish, Accuracy::Rough) => work(Self::Mish, Accuracy::Rough),
            (Self::Silu, Accuracy::Exact) => work(Self::Silu, Accuracy::Exact),
            (Self::Silu, Accuracy::Rough) => work(Self::Silu, Accuracy::Rough),
        }
    }

    #[inline(always)]
    pub(super) fn apply<S: Simd>(self, x: f32x16<S>, accuracy: Accuracy) -> f32x16<S> {
        match self {
            Self::Identity => x,
            Self::Relu => x.max(0.0),
            Self::Mish => {
                // tanh(ln(u)) is (u² - 1) / (u² + 1), and here u is 1 + e^x.
                let power = accuracy.exp(x, 1.0);
                let above = power + 2.0;
                accuracy.divide(x * power * above, power.mul_add(above, 2.0))
            }
            Self::Silu => accuracy.divide(x, accuracy.exp(x, -1.0) + 1.0),
        }
    }

    /// [`apply`](Self::apply), and its derivative.
    #[inline(always)]
    pub(super) fn value_and_derivative<S: Simd>(self, x: f32x16<S>) -> (f32x16<S>, f32x16<S>) {
        let (zero, one) = (f32x16::splat(x.simd, 0.0), f32x16::splat(x.simd, 1.0));
        match self {
            Self::Identity => (x, one),
            Self::Relu => (x.max(0.0), x.simd.select_f32x16(x.simd_gt(zero), one, zero)),
            Self::Mish => {
                let power = Accuracy::Exact.exp(x, 1.0);
                let excess = power * (power + 2.0);
                let inverse = one / (excess + 2.0);
                let gate = excess * inverse;
                let rise = (excess - power) * inverse * inverse;
                (x * gate, (x * 4.0).mul_add(rise, gate))
            }
            Self::Silu => {
                let gate = one / (Accuracy::Exact.exp(x, -1.0) + 1.0);
                (x * gate, (x * gate).mul_add(one - gate, gate))
            }
        }
    }
}

/// SwiGLU (Shazeer, 2020): sets each of the `values` to itself times the SiLU of its gate.
pub(crate) fn swiglu(
    Instructions(level): Instructions,
    accuracy: Accuracy,
    gates: &[Vector],
    values: &mut [Vector],
) {
    dispatch!(level, simd => Activation::Silu.as_constant(
        accuracy,
        #[inline(always)]
        |silu, accuracy| for (gate, value) in gates.iter().zip(values) {
            value.store(silu.apply(gate.load(simd), accuracy) * value.load(simd));
        }
    ));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mish_of_one_number_follows_its_definition() {
        for x in (-400..=400).map(|it| it as f32 / 4.0).chain([-1e30, 1e30]) {
            let expected = f64::from(x) * f64::from(x).exp().ln_1p().tanh();
            let error = (f64::from(Activation::Mish.of(x)) - expected).abs();
            assert!(error <= 1e-6 * expected.abs() + 1e-30, "{x}");
        }
    }
}
