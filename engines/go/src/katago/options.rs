//! The options of `network` and `katago`. Most are KataGo's parameters, which their comments name.

use std::num::NonZeroUsize;

use plyboard_core::{Color, Goal, OptionRange, OptionSpec, Options};
use plyboard_nn::{Instructions, Precision};
use plyboard_search::mcts::katago::KataGoParams;

use super::HumanProfile;
use super::search_state::InputSettings;
use crate::board::scoring::sign;
use crate::rave;

/// KataGo's `cpuctExploration`, with its default.
pub const PUCT: OptionSpec = OptionSpec {
    name: "puct",
    summary: "how strongly likely moves with few visits are favoured",
    default: 1.0,
    range: OptionRange::Numbers(0.0, 100.0),
};
/// A factor on [`PUCT`], with the name and scale of `rave`'s option, so that a value given to `auto`
/// suits every board.
const EXPLORATION: OptionSpec = OptionSpec { summary: PUCT.summary, ..rave::EXPLORATION };
/// The sum of KataGo's `staticScoreUtilityFactor` and `dynamicScoreUtilityFactor`, with its default.
const SCORE_UTILITY: OptionSpec = OptionSpec {
    name: "score-utility",
    summary: "the most that the margin counts for, where winning counts for 1",
    default: 0.4,
    range: OptionRange::Numbers(0.0, 10.0),
};
/// KataGo's `playoutDoublingAdvantage`.
pub const PLAYOUT_DOUBLING_ADVANTAGE: OptionSpec = OptionSpec {
    name: "playout-doubling-advantage",
    summary: "take one side to be as much stronger as if its playouts were doubled this many times",
    default: 0.0,
    range: OptionRange::Numbers(-3.0, 3.0),
};
/// KataGo's `playoutDoublingAdvantagePla`.
pub const ADVANTAGE_PLAYER: OptionSpec = OptionSpec {
    name: "advantage-player",
    summary: "the side that has the playout doubling advantage",
    default: 0.0,
    range: OptionRange::Words(&["self", "black", "white"]),
};
/// KataGo's `wideRootNoise`.
pub const WIDE_ROOT_NOISE: OptionSpec = OptionSpec {
    name: "wide-root-noise",
    summary: "how strongly a search for a move spreads its visits over more moves",
    default: 0.0,
    range: OptionRange::Numbers(0.0, 5.0),
};
/// KataGo's `analysisWideRootNoise`.
pub const ANALYSIS_WIDE_ROOT_NOISE: OptionSpec = OptionSpec {
    name: "analysis-wide-root-noise",
    summary: "how strongly an analysis spreads its visits over more moves",
    ..WIDE_ROOT_NOISE
};
/// KataGo's `analysisIgnorePreRootHistory`.
pub const ANALYSIS_IGNORES_HISTORY: OptionSpec = OptionSpec {
    name: "analysis-ignores-history",
    summary: "hide from the network the moves that led to an analysed position",
    default: 0.0,
    range: OptionRange::Switch,
};
/// KataGo's `rootPolicyTemperature`.
pub const ROOT_POLICY_TEMPERATURE: OptionSpec = OptionSpec {
    name: "root-policy-temperature",
    summary: "above 1, flattens the priors of the first move",
    default: 1.0,
    range: OptionRange::Numbers(0.01, 100.0),
};
/// The weight of the pattern policy in the root's priors, in a search for a move.
pub const PATTERN_SHARE: OptionSpec = OptionSpec {
    name: "pattern-share",
    summary: "how far a move is chosen by local shape alone, as a weak player's is",
    default: 0.0,
    range: OptionRange::Numbers(0.0, 1.0),
};
/// KataGo's `rootFpuReductionMax`, with its default.
pub const ROOT_FPU_REDUCTION: OptionSpec = OptionSpec {
    name: "root-fpu-reduction",
    summary: "how much worse than the position an untried first move is taken to be",
    default: 0.1,
    range: OptionRange::Numbers(0.0, 2.0),
};
/// KataGo's `nnRandomize`.
pub const RANDOM_SYMMETRY: OptionSpec = OptionSpec {
    name: "random-symmetry",
    summary: "turn and flip the board at random for each evaluation",
    default: 1.0,
    range: OptionRange::Switch,
};
/// KataGo's `conservativePass`.
pub const CONSERVATIVE_PASS: OptionSpec = OptionSpec {
    name: "conservative-pass",
    summary: "never count on a pass now ending the game with the dead stones alive",
    default: 0.0,
    range: OptionRange::Switch,
};
/// KataGo's `humanSLChosenMoveProp`. It needs a second network, so only a config can set it.
pub const HUMAN_MOVE_SHARE: OptionSpec = OptionSpec {
    name: "human-move-share",
    summary: "the share of moves that are drawn from a human-imitation network's policy",
    default: 0.0,
    range: OptionRange::Numbers(0.0, 1.0),
};
const PRECISION: OptionSpec = OptionSpec {
    name: "precision",
    summary: "the numbers that the network computes in below the root",
    default: 0.0,
    range: OptionRange::Words(&[
        "auto",
        Precision::ALL[0].name(),
        Precision::ALL[1].name(),
        Precision::ALL[2].name(),
    ]),
};
/// KataGo's `nnMaxBatchSize`, but for one thread's own leaves.
pub const BATCH_SIZE: OptionSpec = OptionSpec {
    name: "batch-size",
    summary: "the most positions that a thread evaluates together",
    default: 1.0,
    range: OptionRange::WholeNumbers(1, 16),
};

/// The options of `katago`.
pub(super) const KATAGO: &[OptionSpec] = &with_cpuct(PUCT);
/// The options of `network`.
pub(super) const NETWORK: &[OptionSpec] = &with_cpuct(EXPLORATION);

const fn with_cpuct(cpuct: OptionSpec) -> [OptionSpec; 14] {
    [
        cpuct,
        SCORE_UTILITY,
        PLAYOUT_DOUBLING_ADVANTAGE,
        ADVANTAGE_PLAYER,
        WIDE_ROOT_NOISE,
        ANALYSIS_WIDE_ROOT_NOISE,
        ANALYSIS_IGNORES_HISTORY,
        ROOT_POLICY_TEMPERATURE,
        PATTERN_SHARE,
        ROOT_FPU_REDUCTION,
        RANDOM_SYMMETRY,
        CONSERVATIVE_PASS,
        PRECISION,
        BATCH_SIZE,
    ]
}

pub(super) fn search_params(options: &Options, goal: Goal) -> KataGoParams {
    let noise = if goal == Goal::Analysis { ANALYSIS_WIDE_ROOT_NOISE } else { WIDE_ROOT_NOISE };
    let cpuct = options.get(&PUCT) * options.get(&EXPLORATION) / EXPLORATION.default;
    KataGoParams {
        cpuct: cpuct as f32,
        score_utility_factor: options.get(&SCORE_UTILITY) as f32,
        root_fpu_reduction: options.get(&ROOT_FPU_REDUCTION) as f32,
        wide_root_noise: options.get(&noise) as f32,
        max_batch_size: NonZeroUsize::new(options.get(&BATCH_SIZE) as usize)
            .unwrap_or(NonZeroUsize::MIN),
    }
}

/// Each instruction set has its own fastest precision, and they rank close moves differently, so a
/// portable search takes the one that all of them have.
pub(super) fn precision(options: &Options, is_portable: bool) -> Precision {
    let chosen = (options.get(&PRECISION) as usize).checked_sub(1).map(|it| Precision::ALL[it]);
    let auto =
        if is_portable { Precision::Float32 } else { Instructions::best().fastest_precision() };
    chosen.unwrap_or(auto)
}

/// What the network is told in a search with `to_move` at its root.
pub(super) fn input_settings(
    options: &Options,
    goal: Goal,
    to_move: Color,
    human_profile: Option<HumanProfile>,
) -> InputSettings {
    let own_side = if goal == Goal::Ponder { !to_move } else { to_move };
    let player = [own_side, Color::Black, Color::White][options.get(&ADVANTAGE_PLAYER) as usize];
    InputSettings {
        black_advantage: sign(player) as f32 * options.get(&PLAYOUT_DOUBLING_ADVANTAGE) as f32,
        ignores_pre_root_history: goal == Goal::Analysis
            && options.is_on(&ANALYSIS_IGNORES_HISTORY),
        randomizes_symmetry: options.is_on(&RANDOM_SYMMETRY),
        human_profile,
    }
}
