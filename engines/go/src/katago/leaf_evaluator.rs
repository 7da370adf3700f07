//! The search's leaf evaluator: a network's value and priors, with KataGo's uncertainty weighting.

use plyboard_core::{Board, Key, Move, Position, Rng};
use plyboard_nn::katago::{Network, ValueOutput};
use plyboard_search::mcts::katago::{AuxiliaryOutputs, LeafEvaluator, NodeValue};
use plyboard_search::mcts::{MovePrior, normalise};

use super::avoided::AvoidedMoves;
use super::nn_evaluator::NnEvaluator;
use super::ownership_count::OwnershipCount;
use super::search_state::{InputSettings, PassHandling, SearchState};
use super::symmetry::NnSymmetry;
use crate::Go;
use crate::board::point::Point;
use crate::board::scoring::{area_lead, owners, sign};
use crate::endgame::life::{LifeAnalysis, NodeBudget};

/// The weight of the optimistic policy below the root, where a move is worth trying if it may turn
/// out well. The value is the default of KataGo's `policyOptimism`.
const POLICY_OPTIMISM: f32 = 1.0;
/// The expected utility error of an evaluation that gets a weight of about 1. The value is the
/// default of KataGo's `uncertaintyCoeff`.
const UNCERTAINTY_COEFF: f32 = 0.25;
/// The weight of an evaluation with no expected error, if the network predicts its errors. The
/// value is the default of KataGo's `uncertaintyMaxWeight`.
const MAX_UNCERTAINTY_WEIGHT: f32 = 8.0;
/// The approximate slope of the score utility near the expected score, per [`score_scale`] points.
const SCORE_SLOPE: f32 = 0.25;
/// An ownership logit that leaves no doubt, for the points of a counted board.
const CERTAIN_LOGIT: f32 = 10.0;

pub(super) struct NetworkLeafEvaluator<'a> {
    pub state: SearchState,
    pub nn: NnEvaluator<'a>,
    avoided: Option<&'a AvoidedMoves>,
    reports_errors: bool,
}

impl<'a> NetworkLeafEvaluator<'a> {
    pub fn new(
        network: &'a Network,
        root: &Go,
        settings: InputSettings,
        avoided: Option<&'a AvoidedMoves>,
    ) -> Self {
        let mut state = SearchState::new(root);
        state.settings = settings;
        let nn = NnEvaluator::new(network, root.size());
        Self { state, nn, avoided, reports_errors: network.reports_uncertainty() }
    }
}

impl LeafEvaluator for NetworkLeafEvaluator<'_> {
    fn go_to(&mut self, line: &[Move]) -> Key {
        self.state.go_to(line);
        let key = self.state.key();
        self.avoided.map_or(key, |avoided| avoided.cache_key(key, line.len()))
    }

    fn bias_key(&self) -> Option<Key> {
        self.state.value_bias_key()
    }

    /// Evaluates the current position. Where the rules remove dead stones, a game that two passes
    /// have ended is counted if the network is sure of every point, and is otherwise worth what the
    /// network would expect if play went on.
    fn evaluate(
        &mut self,
        choices: &mut Vec<MovePrior>,
        auxiliary: &mut AuxiliaryOutputs,
        rng: &mut Rng,
        keep_going: &dyn Fn() -> bool,
    ) -> Option<NodeValue> {
        let search_state = &self.state;
        let position = &*self.state.position;
        let is_counted = !position.rules.removes_dead;
        let certain = if self.reports_errors { MAX_UNCERTAINTY_WEIGHT } else { 1.0 };
        if is_counted && position.state.passes > 1 {
            let owners = owners(&position.board);
            let logit = |at| CERTAIN_LOGIT * (sign(position.to_move()) * owners[at]) as f32;
            auxiliary.set_ownership(Point::all_from_top_left(position.size()).map(logit));
            return Some(NodeValue::from_margin(tromp_taylor_margin(search_state), certain));
        }
        let output = self.nn.evaluate(
            search_state,
            PassHandling::Play,
            NnSymmetry::choose(search_state.settings.randomizes_symmetry, rng),
            keep_going,
        )?;
        let value_output = output.value();
        auxiliary.set_ownership(output.ownership_logits());
        auxiliary.no_result = value_output.no_result;
        let mut value = node_value(position, value_output);
        if position.state.passes < 2 {
            let points =
                position.board.empties().iter().filter(|&&point| search_state.is_legal(point));
            choices.push(MovePrior::unrated(Move::PASS));
            choices.extend(points.map(|point| MovePrior::unrated(Point::mv(*point))));
            output.set_priors(choices, POLICY_OPTIMISM);
        } else {
            let analysis = LifeAnalysis::new(position, &output.ownership(), NodeBudget::LEAF);
            if let Some(lead) = OwnershipCount::new(position, &analysis).final_lead {
                value = NodeValue::from_margin(margin(search_state, lead), certain);
            }
        }
        // A network expects dead stones in pass-alive territory to be removed, and may not see this
        // win.
        if is_counted && position.state.passes == 1 && tromp_taylor_margin(search_state) > 0.0 {
            (value.reward, choices[0].prior) = (1.0, 1.0);
            normalise(choices);
        }
        if let Some(avoided) = self.avoided {
            choices.retain(|it| avoided.allows(position.to_move(), it.mv, search_state.ply()));
        }
        Some(value)
    }
}

/// The mover's margin by a Tromp-Taylor count, with every stone alive.
pub(super) fn tromp_taylor_margin(search_state: &SearchState) -> f32 {
    margin(search_state, area_lead(&search_state.position.board))
}

/// The mover's margin after komi, given Black's lead by area.
fn margin(search_state: &SearchState, lead: i32) -> f32 {
    let Go { board, state, .. } = &*search_state.position;
    let area = board.size().area() as f64;
    let lead =
        (f64::from(lead) - search_state.position.komi_so_far()).clamp(-4.0 * area, 4.0 * area);
    sign(state.to_move) as f32 * lead as f32
}

/// Converts a value output for the search, with a weight that falls as the network's expected error
/// grows.
pub(super) fn node_value(position: &Go, value: ValueOutput) -> NodeValue {
    let ValueOutput {
        win,
        no_result,
        score_mean: score,
        score_mean_sq: score_squared,
        lead,
        uncertainty: errors,
        ..
    } = value;
    let weight = errors.map_or(1.0, |errors| {
        let error =
            errors.win_loss_error + SCORE_SLOPE * errors.score_error / score_scale(position);
        UNCERTAINTY_COEFF / (error + UNCERTAINTY_COEFF / MAX_UNCERTAINTY_WEIGHT)
    });
    NodeValue { reward: win + no_result / 2.0, score, score_squared, lead, weight }
}

/// The scale of scores: the square root of the board's area, in points, as in KataGo.
pub(super) fn score_scale(position: &Go) -> f32 {
    (position.size().area() as f32).sqrt()
}
