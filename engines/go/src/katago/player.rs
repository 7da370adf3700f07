//! The `katago` and `network` strategies at the root: tree reuse, and the fallback to `rave` when there is no time for one evaluation.

use std::num::NonZeroUsize;
use std::sync::Once;
use std::time::{Duration, Instant};

use plyboard_core::{
    AvoidedMove, Goal, Limits, Mebibytes, Move, Options, Position, Report, Root, SearchContext,
    Strategy, StrategyConfig,
};
use plyboard_search::mcts::katago::KataGoSearch;

use super::avoided::AvoidedMoves;
use super::leaf_evaluator::{LeafSettings, NetworkLeafEvaluator};
use super::options::{self, HUMAN_MOVE_SHARE};
use super::root::{evaluate_root, is_sensible};
use super::{KataGo, human};
use crate::board::scoring::sign;
use crate::{Go, Rules, Scoring, rave};

/// After an evaluation has not fitted a move's time, this many moves with about as little time go
/// straight to `rave`.
const FALLBACK_MOVES: u8 = 7;

pub(super) struct NetworkPlayer {
    model: KataGo,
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
    pub fn new(model: KataGo, search: KataGoSearch<Go>, options: Options) -> Self {
        Self { model, search, options, tree_conditions: None, time_shortage: None }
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
        self.time_shortage = Some((time, FALLBACK_MOVES));
        // Once for the process, because a rank has a new player for every move.
        static WARNING: Once = Once::new();
        let name = self.model.network().name();
        WARNING.call_once(|| log::warn!("no time for one evaluation of {name}, so rave moves"));
    }
}

impl Strategy<Go> for NetworkPlayer {
    fn choose(&mut self, root: &Root<Go>, mut search: SearchContext<'_>) -> Report {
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
        let model = self.model.clone();
        let settings = options::input_settings(
            &self.options,
            goal,
            root.position.to_move(),
            model.input_profile(),
        );
        let params = options::search_params(&self.options, goal);
        let avoided = AvoidedMoves::new(&root.avoided);
        let leaf_settings = LeafSettings {
            inputs: settings,
            precision: options::precision(&self.options, search.is_portable),
            max_batch_size: params.max_batch_size,
            avoided: avoided.as_ref(),
        };
        let new_evaluator =
            || NetworkLeafEvaluator::new(model.network(), &root.position, leaf_settings);
        let evaluator = &mut new_evaluator();
        // There is nothing else for the threads to do until the root has its priors.
        evaluator.nn.set_threads(search.threads);
        let evaluated = evaluate_root(evaluator, root, goal, &self.options, &limits, search.rng);
        evaluator.nn.set_threads(NonZeroUsize::MIN);
        let Some((mut root_evaluation, endgame)) = evaluated else {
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

        let share = self.options.get(&HUMAN_MOVE_SHARE) as f32;
        let moves_as_human = goal == Goal::Move && share > 0.0 && search.rng.unit() < share;
        let reports_human = search.analysis.is_some_and(|it| it.human_policy);
        let human_model = model.human_model().filter(|_| moves_as_human || reports_human);
        root_evaluation.raw.human = human_model
            .and_then(|it| human::evaluate(&it, &root.position, settings, &limits, &mut search));
        let human_move = moves_as_human
            .then(|| human::sample_move(&root.position, &root_evaluation, search.rng));

        let report =
            self.search.search(root, &root_evaluation, params, search, evaluator, new_evaluator);
        let report = endgame.iter().fold(report, |report, endgame| endgame.correct_report(report));
        human::with_move(report, human_move.flatten())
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
