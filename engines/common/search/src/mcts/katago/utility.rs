//! KataGo's utility: chiefly the win, plus a static and a dynamic score utility.
//!
//! The score keeps a side that is far ahead from giving points away, and one that is far behind
//! from giving up. The static part is steepest at a draw, and the dynamic part near the score that
//! is expected at the root. In the search, a rational S-curve stands in for KataGo's arctangent.

use std::f32::consts::FRAC_2_PI;
use std::ops::Not;

use super::NodeValue;

/// The dynamic share of the score utility: KataGo's `dynamicScoreUtilityFactor` of 0.3, beside its
/// `staticScoreUtilityFactor` of 0.1.
const DYNAMIC_SHARE: f32 = 0.75;
/// The dynamic utility is centred this far from a draw towards the expected score: 1 less KataGo's
/// `dynamicScoreCenterZeroWeight`.
const DYNAMIC_CENTRE_WEIGHT: f32 = 0.8;
/// The width of the dynamic utility's curve, in units of the score scale: KataGo's
/// `dynamicScoreCenterScale`.
const DYNAMIC_SCALE: f32 = 0.75;
/// The width of the static utility's curve, in units of the score scale, as in KataGo's
/// `getScoreUtility`.
const STATIC_SCALE: f32 = 2.0;

/// One side's utility function.
#[derive(Clone, Copy, Debug)]
pub(super) struct Utility {
    /// The score at which the dynamic utility is steepest: KataGo's `recentScoreCenter`.
    centre: f32,
    score_scale: f32,
    score_factor: f32,
}

impl Utility {
    /// The utility function for a root whose `expected` score is known.
    pub fn around(expected: f32, score_scale: f32, score_factor: f32) -> Self {
        let cap = DYNAMIC_SCALE * score_scale;
        Self {
            centre: (DYNAMIC_CENTRE_WEIGHT * expected).max(expected - cap).min(expected + cap),
            score_scale,
            score_factor,
        }
    }

    /// The utility of a value, from `-1 - score_factor` to `1 + score_factor`.
    #[inline]
    pub fn of(self, value: &NodeValue) -> f32 {
        let variance = value.score_variance();
        // The mean of an S-curve over uncertain scores is close to a wider curve at the mean score.
        self.with_curve(value, |excess, width| {
            excess / (excess.abs() + (1.5 * width.powi(2) + variance).sqrt())
        })
    }

    /// The utility that [`of`](Self::of) approximates, for reports: with the mean of the arctangent
    /// over normally distributed scores.
    pub fn exact(self, value: &NodeValue) -> f32 {
        let stdev = value.score_variance().sqrt();
        let deviations = || (-32..=32_i8).map(|eighths| f32::from(eighths) / 8.0);
        let density = |z: f32| (-z * z / 2.0).exp();
        self.with_curve(value, |excess, width| {
            let terms = deviations().map(|z| density(z) * ((excess + z * stdev) / width).atan());
            FRAC_2_PI * terms.sum::<f32>() / deviations().map(density).sum::<f32>()
        })
    }

    /// The utility with this S-curve, which takes the points above its centre and its width.
    #[inline]
    fn with_curve(self, value: &NodeValue, curve: impl Fn(f32, f32) -> f32) -> f32 {
        let dynamic_part =
            DYNAMIC_SHARE * curve(value.score - self.centre, DYNAMIC_SCALE * self.score_scale);
        let static_part =
            (1.0 - DYNAMIC_SHARE) * curve(value.score, STATIC_SCALE * self.score_scale);
        2.0 * value.reward - 1.0 + self.score_factor * (dynamic_part + static_part)
    }

    /// The largest that a utility can be.
    pub fn radius(self) -> f32 {
        1.0 + self.score_factor
    }
}

/// The same utility function, for the other side.
impl Not for Utility {
    type Output = Self;

    fn not(self) -> Self {
        Self { centre: -self.centre, ..self }
    }
}
