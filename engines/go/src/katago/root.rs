//! The root's own evaluation, which chooses the moves to search and their priors.

use plyboard_core::{
    Goal, Limits, Move, Options, Ownership, RawEvaluation, Rng, Root, ShortTermErrors,
};
use plyboard_search::mcts::katago::RootEvaluation;
use plyboard_search::mcts::{MovePrior, normalise};

use super::leaf_evaluator::{NetworkLeafEvaluator, node_value, score_scale};
use super::nn_evaluator::{NnOutput, ROOT_POLICY_OPTIMISM};
use super::options::{PATTERN_SHARE, ROOT_POLICY_TEMPERATURE};
use super::pass_policy::apply_pass_policy;
use super::pattern_blend::blend_priors;
use super::search_state::{PassHandling, SearchState};
use super::symmetry::NnSymmetry;
use crate::Go;
use crate::board::point::Point;
use crate::board::tactical_board::{LadderReader, TacticalBoard};
use crate::endgame::life::EndgameSolution;
use crate::endgame::settledness::analyze_for_move;

/// Filling one's own eye is considered only if its prior is at least this part of the likeliest
/// move's. A weak playing level would otherwise sample such a move.
const MIN_EYE_FILL_PRIOR: f32 = 0.1;
/// What the prior of running in a lost ladder is multiplied by. A small network often misses one.
const LOST_LADDER_FACTOR: f32 = 0.001;
/// The number of [`EndgameSolution`] positions that take about as long as a small network's
/// evaluation.
const POSITIONS_PER_EVALUATION: u64 = 200;

pub(super) fn is_sensible(root: &Root<Go>, mv: Move) -> bool {
    Point::from_move(mv).is_none_or(|point| root.position.is_sensible(point))
}

/// Evaluates the root, unless the time runs out first. In a solved endgame it keeps only the best
/// moves.
pub(super) fn evaluate_root(
    evaluator: &mut NetworkLeafEvaluator,
    root: &Root<Go>,
    goal: Goal,
    options: &Options,
    limits: &Limits,
    rng: &mut Rng,
) -> Option<(RootEvaluation, Option<EndgameSolution>)> {
    let NetworkLeafEvaluator { states, nn, .. } = evaluator;
    let search_state = &states[0];
    let symmetry = NnSymmetry::choose(search_state.settings.randomizes_symmetry, rng);
    let output =
        nn.evaluate(search_state, PassHandling::Play, symmetry, &|| !limits.must_stop())?;

    let analysis = analyze_for_move(&root.position, &output.ownership(), limits);
    let solve = || EndgameSolution::solve(root, &analysis, limits, POSITIONS_PER_EVALUATION);
    let endgame = (goal == Goal::Move).then(solve).flatten();
    let moves = endgame.as_ref().map_or(&root.moves, |endgame| &endgame.best_moves);
    let mut choices: Vec<_> = moves.iter().copied().map(MovePrior::unrated).collect();
    output.set_priors(&mut choices, ROOT_POLICY_OPTIMISM);
    let policy_temperature = options.get(&ROOT_POLICY_TEMPERATURE) as f32;
    if policy_temperature != 1.0 {
        apply_temperature(&mut choices, policy_temperature);
    }
    if goal == Goal::Move {
        let min_prior = MIN_EYE_FILL_PRIOR * choices.iter().map(|it| it.prior).fold(0.0, f32::max);
        choices.retain(|it| it.prior >= min_prior || is_sensible(root, it.mv));
        let board = &TacticalBoard::from_position(&root.position);
        let ladders = &mut LadderReader::default();
        for choice in &mut choices {
            if Point::from_move(choice.mv).is_some_and(|at| ladders.is_losing_escape(board, at)) {
                choice.prior *= LOST_LADDER_FACTOR;
            }
        }
        if let share @ f32::MIN_POSITIVE.. = options.get(&PATTERN_SHARE) as f32 {
            blend_priors(root, &analysis.ownership, share, &mut choices);
        }
    }
    let value = node_value(&root.position, output.value());
    let moves = apply_pass_policy(search_state, &analysis, choices);
    let raw = raw_evaluation(search_state, &output);
    Some((RootEvaluation { value, moves, score_scale: score_scale(&root.position), raw }, endgame))
}

fn apply_temperature(choices: &mut [MovePrior], temperature: f32) {
    // Dividing by the largest prior keeps a low temperature from rounding them all to zero.
    let top = choices.iter().map(|it| it.prior).fold(f32::MIN_POSITIVE, f32::max);
    choices.iter_mut().for_each(|it| it.prior = (it.prior / top).powf(temperature.recip()));
    normalise(choices);
}

pub(super) fn raw_evaluation(search_state: &SearchState, output: &NnOutput) -> RawEvaluation {
    let value = output.value();
    RawEvaluation {
        value: node_value(output.position, value).reported(),
        no_result: value.no_result,
        errors: value.uncertainty.map(|it| ShortTermErrors {
            win_loss: it.win_loss_error,
            score: it.score_error,
            variance_time: it.variance_time,
        }),
        playout_doubling_advantage: search_state.advantage(),
        policy: output.policy(search_state),
        ownership: Ownership(output.ownership_logits().map(f32::tanh).collect()),
        human: None,
    }
}
