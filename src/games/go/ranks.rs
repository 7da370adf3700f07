//! The opponents that `--rank` names.
//!
//! A kyu rank does not search. It draws from the built-in network's policy, blended with a pattern
//! policy that knows only local shape. The patterns fade as the rank rises, and from 3 dan there is a short search.

use plyboard_core::{Options, StrategyEntry};
use plyboard_go::network_options::PATTERN_SHARE;
use plyboard_go::{Go, KataGo};

use crate::player::{OpponentRank, RankedOpponent, Strength, TreeParams};

/// The steps between two rows of [`CALIBRATED`], and so between two levels.
const RANKS_PER_LEVEL: usize = 3;

#[derive(Clone, Copy)]
struct RankParams {
    pattern_share: f32,
    temperature: f32,
    simulations: f32,
}

/// Every third rank from 20k to 5d, fitted by the matches on 19x19 that the benchmarks
/// describe. They hold for one network, and have to be checked again with a new one.
const CALIBRATED: [RankParams; OpponentRank::COUNT.div_ceil(RANKS_PER_LEVEL)] = [
    RankParams { pattern_share: 1.0, temperature: 2.5, simulations: 1.0 },
    RankParams { pattern_share: 0.94, temperature: 1.8, simulations: 1.0 },
    RankParams { pattern_share: 0.87, temperature: 1.5, simulations: 1.0 },
    RankParams { pattern_share: 0.72, temperature: 1.25, simulations: 1.0 },
    RankParams { pattern_share: 0.56, temperature: 1.0, simulations: 1.0 },
    RankParams { pattern_share: 0.41, temperature: 0.8, simulations: 1.0 },
    RankParams { pattern_share: 0.25, temperature: 0.6, simulations: 1.0 },
    RankParams { pattern_share: 0.0, temperature: 0.4, simulations: 1.0 },
    RankParams { pattern_share: 0.0, temperature: 0.25, simulations: 600.0 },
];

impl RankParams {
    /// The parameters of a rank, between those of the calibrated ranks on either side.
    fn interpolated(rank: OpponentRank) -> Self {
        let below = CALIBRATED[rank.index() / RANKS_PER_LEVEL];
        let above = CALIBRATED[rank.index().div_ceil(RANKS_PER_LEVEL)];
        let part = (rank.index() % RANKS_PER_LEVEL) as f32 / RANKS_PER_LEVEL as f32;
        let between = |from: f32, to: f32| from + part * (to - from);
        Self {
            pattern_share: between(below.pattern_share, above.pattern_share),
            temperature: between(below.temperature, above.temperature),
            // Strength grows with the logarithm of a search's size.
            simulations: between(below.simulations.ln(), above.simulations.ln()).exp(),
        }
    }
}

/// The opponent for a rank, or for a level of the built-in network, which is every third rank.
pub(super) fn opponent(
    strength: Strength,
    strategy: &StrategyEntry<Go>,
    options: &Options,
) -> Option<RankedOpponent<Go>> {
    let rank = match strength {
        Strength::Rank(rank) => rank,
        Strength::Level(_) if strategy.name != KataGo::BUILT_IN_STRATEGY.name => return None,
        Strength::Level(level) => OpponentRank::all().nth(RANKS_PER_LEVEL * level.index())?,
    };
    let RankParams { pattern_share, temperature, simulations } = RankParams::interpolated(rank);
    Some(RankedOpponent {
        strategy: KataGo::BUILT_IN_STRATEGY,
        options: options.clone().with(&PATTERN_SHARE, pattern_share.into()),
        params: TreeParams { simulations: simulations.round() as u64, temperature },
    })
}
