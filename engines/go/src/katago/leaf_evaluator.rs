//! The search's leaf evaluator: a network's value and priors, with KataGo's uncertainty weighting.

use std::num::NonZeroUsize;

use plyboard_core::{Board, Key, Move, Position, Rng};
use plyboard_nn::Precision;
use plyboard_nn::katago::{Network, ValueOutput};
use plyboard_search::mcts::katago::{LeafEvaluator, LeafOutput, NodeValue};
use plyboard_search::mcts::{MovePrior, normalise};

use super::avoided::AvoidedMoves;
use super::nn_evaluator::{NnEvaluator, NnOutput};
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

/// How a search evaluates its leaves.
#[derive(Clone, Copy)]
pub(super) struct LeafSettings<'a> {
    pub inputs: InputSettings,
    pub precision: Precision,
    pub max_batch_size: NonZeroUsize,
    pub avoided: Option<&'a AvoidedMoves>,
}

pub(super) struct NetworkLeafEvaluator<'a> {
    pub nn: NnEvaluator<'a>,
    /// The position in each slot of a batch. The first after the queued ones is the current position.
    pub states: Vec<SearchState>,
    /// For each queued position, the symmetry that the network sees. `None` for a finished game that
    /// is counted without the network.
    queued: Vec<Option<NnSymmetry>>,
    settings: LeafSettings<'a>,
    /// The weight of a value that is certain.
    max_weight: f32,
}

impl<'a> NetworkLeafEvaluator<'a> {
    pub fn new(network: &'a Network, root: &Go, settings: LeafSettings<'a>) -> Self {
        let new_state = |_| {
            let mut state = SearchState::new(root);
            state.settings = settings.inputs;
            state
        };
        Self {
            nn: NnEvaluator::new(network, root.size()),
            states: (0..settings.max_batch_size.get()).map(new_state).collect(),
            queued: Vec::new(),
            settings,
            max_weight: if network.reports_uncertainty() { MAX_UNCERTAINTY_WEIGHT } else { 1.0 },
        }
    }
}

impl LeafEvaluator for NetworkLeafEvaluator<'_> {
    fn go_to(&mut self, line: &[Move]) -> Key {
        let state = &mut self.states[self.queued.len()];
        state.go_to(line);
        let key = state.key();
        self.settings.avoided.map_or(key, |avoided| avoided.cache_key(key, line.len()))
    }

    fn bias_key(&self) -> Option<Key> {
        self.states[self.queued.len()].value_bias_key()
    }

    fn enqueue(&mut self, rng: &mut Rng) {
        let state = &self.states[self.queued.len()];
        let is_counted = !state.position.rules.removes_dead && state.position.state.passes > 1;
        let symmetry = (!is_counted).then(|| {
            let symmetry = NnSymmetry::choose(state.settings.randomizes_symmetry, rng);
            self.nn.encode(
                self.queued.iter().flatten().count(),
                state,
                PassHandling::Play,
                symmetry,
            );
            symmetry
        });
        self.queued.push(symmetry);
    }

    fn evaluate(
        &mut self,
        outputs: &mut [LeafOutput],
        keep_going: &dyn Fn() -> bool,
    ) -> Option<()> {
        let count = self.queued.iter().flatten().count();
        let queued = self.queued.drain(..);
        let mut predictions = self.nn.run(count, self.settings.precision, keep_going)?.iter();
        for ((symmetry, state), into) in queued.zip(&self.states).zip(outputs) {
            let Some(symmetry) = symmetry else {
                read_count(state, self.max_weight, into);
                continue;
            };
            let position = &*state.position;
            let output = NnOutput { prediction: predictions.next()?, position, symmetry };
            read_network(state, &output, self.max_weight, into);
            if let Some(avoided) = self.settings.avoided {
                into.priors.retain(|it| avoided.allows(position.to_move(), it.mv, state.ply()));
            }
        }
        Some(())
    }
}

/// The output for a game that has ended with every stone alive.
fn read_count(state: &SearchState, max_weight: f32, into: &mut LeafOutput) {
    let position = &*state.position;
    let owners = owners(&position.board);
    let logit = |at| CERTAIN_LOGIT * (sign(position.to_move()) * owners[at]) as f32;
    into.auxiliary.set_ownership(Point::all_from_top_left(position.size()).map(logit));
    into.value = NodeValue::from_margin(tromp_taylor_margin(state), max_weight);
}

/// The output from a network's. Where the rules remove dead stones, a game that two passes have ended
/// is counted if the network is sure of every point, and is otherwise worth what the network would
/// expect if play went on.
fn read_network(state: &SearchState, output: &NnOutput, max_weight: f32, into: &mut LeafOutput) {
    let LeafOutput { value, priors, auxiliary } = into;
    let position = &*state.position;
    let value_output = output.value();
    auxiliary.set_ownership(output.ownership_logits());
    auxiliary.no_result = value_output.no_result;
    *value = node_value(position, value_output);
    if position.state.passes < 2 {
        let points = position.board.empties().iter().filter(|&&point| state.is_legal(point));
        priors.push(MovePrior::unrated(Move::PASS));
        priors.extend(points.map(|point| MovePrior::unrated(Point::mv(*point))));
        output.set_priors(priors, POLICY_OPTIMISM);
    } else {
        let analysis = LifeAnalysis::new(position, &output.ownership(), NodeBudget::LEAF);
        if let Some(lead) = OwnershipCount::new(position, &analysis).final_lead {
            *value = NodeValue::from_margin(margin(state, lead), max_weight);
        }
    }
    // A network expects dead stones in pass-alive territory to be removed, and may not see this win.
    let may_end = !position.rules.removes_dead && position.state.passes == 1;
    if may_end && tromp_taylor_margin(state) > 0.0 {
        (value.reward, priors[0].prior) = (1.0, 1.0);
        normalise(priors);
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
