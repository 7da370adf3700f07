//! The `katago` and `network` strategies at the root: the first evaluation, tree reuse, and the
//! fallback to `rave` when there is no time for one evaluation.

use std::sync::Arc;
use std::time::{Duration, Instant};

use plyboard_core::{
    AvoidedMove, Goal, Limits, Mebibytes, Move, Options, Ownership, Position, RawEvaluation,
    Report, Rng, Root, SearchContext, ShortTermErrors, Strategy, StrategyConfig,
};
use plyboard_nn::katago::Network;
use plyboard_search::mcts::katago::{KataGoSearch, RootEvaluation};
use plyboard_search::mcts::{MovePrior, normalise};

use super::avoided::AvoidedMoves;
use super::leaf_evaluator::{NetworkLeafEvaluator, node_value, score_scale};
use super::nn_evaluator::{NnOutput, ROOT_POLICY_OPTIMISM};
use super::options::{self, ROOT_POLICY_TEMPERATURE};
use super::pass_policy::apply_pass_policy;
use super::search_state::{PassHandling, SearchState};
use super::symmetry::NnSymmetry;
use crate::board::point::Point;
use crate::board::scoring::sign;
use crate::board::tactical_board::{LadderReader, TacticalBoard};
use crate::endgame::life::EndgameSolution;
use crate::endgame::settledness::analyze_for_move;
use crate::{Go, Rules, Scoring, rave};

/// Filling one's own eye is considered only if its prior is at least this part of the likeliest
/// move's. A weak playing level would otherwise sample such a move.
const MIN_EYE_FILL_PRIOR: f32 = 0.1;
/// What the prior of running in a lost ladder is multiplied by. A small network often misses one.
const LOST_LADDER_FACTOR: f32 = 0.001;
/// The number of [`EndgameSolution`] positions that take about as long as a small network's
/// evaluation.
const POSITIONS_PER_EVALUATION: u64 = 200;
/// After an evaluation has not fitted a move's time, this many moves with about as little time go
/// straight to `rave`.
const FALLBACK_MOVES: u8 = 7;

pub(super) struct NetworkPlayer {
    network: Arc<Network>,
    search: KataGoSearch<Go>,
    options: Options,
    tree_conditions: Option<TreeConditions>,
    /// The time limit that was last too short, and how many of the [`FALLBACK_MOVES`] are left.
    time_shortage: Option<(Duration, u8)>,
}

/// What a tree depends on that its root's key does not show.
struct TreeConditions {
    rules: Rules,
    extra_stones: i32,
    moves_played: usize,
    black_advantage: f32,
    avoided: Vec<AvoidedMove>,
}

impl TreeConditions {
    fn new(root: &Root<Go>, black_advantage: f32) -> Self {
        let Go { rules, extra_stones, .. } = root.position;
        let moves_played = root.history.len();
        Self { rules, extra_stones, moves_played, black_advantage, avoided: root.avoided.clone() }
    }

    /// Whether the tree can be reused at `root`: the moves since its search account for all that
    /// has changed.
    fn hold_for(&self, root: &Root<Go>, black_advantage: f32) -> bool {
        let since = root.history.iter().skip(self.moves_played).rev();
        let last = -sign(root.position.to_move());
        let stones =
            since.zip([last, -last].into_iter().cycle()).filter(|(mv, _)| **mv != Move::PASS);
        let expected = self.extra_stones + stones.map(|(_, sign)| sign).sum::<i32>();
        self.rules == root.position.rules
            && self.black_advantage == black_advantage
            && self.avoided == root.avoided
            && (self.avoided.is_empty() || self.moves_played == root.history.len())
            && (self.rules.scoring == Scoring::Area || expected == root.position.extra_stones)
    }
}

impl NetworkPlayer {
    pub fn new(network: Arc<Network>, search: KataGoSearch<Go>, options: Options) -> Self {
        Self { network, search, options, tree_conditions: None, time_shortage: None }
    }

    /// Whether a move with these limits is spared an evaluation that would only waste its time.
    fn skips_evaluation(&mut self, limits: &Limits) -> bool {
        let Some(((short, left @ 1..), time)) = self.time_shortage.as_mut().zip(limits.time) else {
            return false;
        };
        *left -= 1;
        time.hard <= *short + *short / 8
    }

    fn note_time_shortage(&mut self, limits: &Limits) {
        let time = limits.time.map_or(Duration::ZERO, |time| time.hard);
        if self.time_shortage.replace((time, FALLBACK_MOVES)).is_none() {
            log::warn!("no time for one evaluation of {}, so rave moves", self.network.name());
        }
    }
}

impl Strategy<Go> for NetworkPlayer {
    fn choose(&mut self, root: &Root<Go>, search: SearchContext<'_>) -> Report {
        let SearchContext { goal, mut limits, .. } = search;
        if goal != Goal::Ponder {
            if self.skips_evaluation(&limits) {
                return fallback_to_rave(root, search);
            }
            // An interrupted move or analysis is still worth the one evaluation.
            limits.interrupt = Limits::none().interrupt;
        }
        // Unpacking the network may have used up a first move's time. That says nothing of whether
        // an evaluation fits, so the root's is timed from here.
        limits.started = Instant::now();
        let network = Arc::clone(&self.network);
        let settings = options::input_settings(&self.options, goal, root.position.to_move());
        let avoided = AvoidedMoves::new(&root.avoided);
        let new_evaluator =
            || NetworkLeafEvaluator::new(&network, &root.position, settings, avoided.as_ref());
        let evaluator = &mut new_evaluator();
        let temperature = self.options.get(&ROOT_POLICY_TEMPERATURE) as f32;
        let Some((root_evaluation, endgame)) =
            evaluate_root(evaluator, root, goal, temperature, &limits, search.rng)
        else {
            if goal == Goal::Ponder {
                return Report::unsearched(Move::PASS);
            }
            self.note_time_shortage(&limits);
            return fallback_to_rave(root, search);
        };
        let last =
            self.tree_conditions.replace(TreeConditions::new(root, settings.black_advantage));
        if !last.is_some_and(|last| last.hold_for(root, settings.black_advantage)) {
            self.search.clear_tree();
        }
        let params = options::search_params(&self.options, goal);
        let report =
            self.search.search(root, &root_evaluation, params, search, evaluator, new_evaluator);
        endgame.iter().fold(report, |report, endgame| endgame.correct_report(report))
    }
}

/// Lets `rave` move. Its patterns give a sensible move in no time, and it knows when to pass.
fn fallback_to_rave(root: &Root<Go>, search: SearchContext<'_>) -> Report {
    let mut plain = root.clone();
    plain.moves.retain(|&mv| is_sensible(root, mv));
    if plain.moves.is_empty() {
        return Report::unsearched(Move::PASS);
    }
    let config = StrategyConfig { memory: Mebibytes(1), options: Options::default() };
    (rave::ENTRY.build)(&config).choose(&plain, search)
}

fn is_sensible(root: &Root<Go>, mv: Move) -> bool {
    Point::from_move(mv).is_none_or(|point| root.position.is_sensible(point))
}

/// Evaluates the root, unless the time runs out first. In a solved endgame it keeps only the best
/// moves.
fn evaluate_root(
    evaluator: &mut NetworkLeafEvaluator,
    root: &Root<Go>,
    goal: Goal,
    policy_temperature: f32,
    limits: &Limits,
    rng: &mut Rng,
) -> Option<(RootEvaluation, Option<EndgameSolution>)> {
    let NetworkLeafEvaluator { state: search_state, nn, .. } = evaluator;
    let symmetry = NnSymmetry::choose(search_state.settings.randomizes_symmetry, rng);
    let output =
        nn.evaluate(search_state, PassHandling::Play, symmetry, &|| !limits.must_stop())?;

    let analysis = analyze_for_move(&root.position, &output.ownership(), limits);
    let solve = || EndgameSolution::solve(root, &analysis, limits, POSITIONS_PER_EVALUATION);
    let endgame = (goal == Goal::Move).then(solve).flatten();
    let moves = endgame.as_ref().map_or(&root.moves, |endgame| &endgame.best_moves);
    let mut choices: Vec<_> = moves.iter().copied().map(MovePrior::unrated).collect();
    output.set_priors(&mut choices, ROOT_POLICY_OPTIMISM);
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

fn raw_evaluation(search_state: &SearchState, output: &NnOutput) -> RawEvaluation {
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
    }
}
