//! Temperature scaling of win rates, so that they agree with how games turn out.

use plyboard_core::StrategyEntry;

use crate::player::Playable;
use crate::rules::boards::filled_share;

/// The correction of one strategy's estimates. Their log-odds are multiplied by
/// exp(`log_scale` + `log_scale_slope` × the share of the board that is filled).
///
/// `tests/measure/calibration.py` fits both numbers.
#[derive(Clone, Copy, Debug)]
pub struct Calibration {
    pub strategy: &'static str,
    pub log_scale: f32,
    pub log_scale_slope: f32,
}

/// What the log-odds that `strategy` estimates in `position` are to be multiplied by.
pub(super) fn factor<G: Playable>(strategy: &StrategyEntry<G::Board>, position: &G::Board) -> f32 {
    G::calibration(position)
        .filter(|it| it.strategy == strategy.name)
        .map_or(1.0, |it| (it.log_scale + it.log_scale_slope * filled_share(position)).exp())
}
