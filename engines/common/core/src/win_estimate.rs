//! A win rate and a lead, in terms that every game and strategy share.

use std::ops::Neg;

/// Estimated log-odds are clamped to this, so that they rank below a proven result.
const MAX_LOG_ODDS: f32 = 20.0;

/// How a game is expected to end for one side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WinEstimate {
    /// The side's log-odds of winning, with a draw as half a win. Unlike a win rate, this
    /// still tells moves apart in a game that is as good as decided.
    log_odds: f32,
    /// The side's expected final margin, if the strategy estimates one.
    pub lead: Option<f32>,
}

impl WinEstimate {
    /// Either side is as likely to win.
    pub const EVEN: Self = Self { log_odds: 0.0, lead: None };

    /// The estimate with these log-odds of winning.
    pub fn from_log_odds(log_odds: f32) -> Self {
        Self { log_odds: log_odds.clamp(-MAX_LOG_ODDS, MAX_LOG_ODDS), lead: None }
    }

    /// The estimate with this win rate, from 0 to 1.
    pub fn from_win_rate(rate: f32) -> Self {
        let rate = rate.clamp(0.0, 1.0);
        Self::from_log_odds((rate / (1.0 - rate)).ln())
    }

    /// The estimate for an expected margin, each `scale` of which multiplies the odds by e.
    pub fn from_lead(lead: f32, scale: f32) -> Self {
        Self { lead: Some(lead), ..Self::from_log_odds(lead / scale) }
    }

    /// The estimate for a final margin that is proven.
    pub fn proven(margin: f32) -> Self {
        let log_odds = if margin == 0.0 { 0.0 } else { MAX_LOG_ODDS.copysign(margin) + margin };
        Self { log_odds, lead: Some(margin) }
    }

    /// The estimate with its log-odds multiplied by `factor`, and with the same lead.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        Self { lead: self.lead, ..Self::from_log_odds(factor * self.log_odds) }
    }

    /// The logarithm of the odds of winning.
    pub fn log_odds(self) -> f32 {
        self.log_odds
    }

    /// The expected reward, from 0 for a loss to 1 for a win.
    pub fn win_rate(self) -> f32 {
        1.0 / (1.0 + (-self.log_odds).exp())
    }
}

/// The same estimate, for the other side.
impl Neg for WinEstimate {
    type Output = Self;

    fn neg(self) -> Self {
        Self { log_odds: -self.log_odds, lead: self.lead.map(Neg::neg) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_win_rate_comes_back_as_it_went_in() {
        for rate in [0.0, 0.03, 0.5, 0.9, 1.0] {
            assert!((WinEstimate::from_win_rate(rate).win_rate() - rate).abs() < 1e-6);
            assert!(((-WinEstimate::from_win_rate(rate)).win_rate() + rate - 1.0).abs() < 1e-6);
        }
    }

    #[test]
    fn proven_results_lie_beyond_every_estimate() {
        let estimates = [
            WinEstimate::proven(-2.0),
            WinEstimate::proven(-0.5),
            WinEstimate::from_win_rate(0.0),
            WinEstimate::proven(0.0),
            WinEstimate::from_lead(1e9, 1.0),
            WinEstimate::proven(0.5),
        ];
        assert!(estimates.is_sorted_by(|a, b| a.log_odds() < b.log_odds()));
    }
}
