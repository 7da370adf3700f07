//! A human-imitation network beside the one that searches: its view of the root, and its choice of move.

use plyboard_core::{Board, Limits, Move, RawEvaluation, Report, Rng, SearchContext};
use plyboard_search::mcts::katago::RootEvaluation;

use super::KataGo;
use super::nn_evaluator::NnEvaluator;
use super::root::raw_evaluation;
use super::search_state::{InputSettings, PassHandling, SearchState};
use super::symmetry::NnSymmetry;
use crate::Go;
use crate::board::point::Point;

/// What `model` says of a root, unless the time runs out first.
pub(super) fn evaluate(
    model: &KataGo,
    root: &Go,
    settings: InputSettings,
    limits: &Limits,
    search: &mut SearchContext,
) -> Option<Box<RawEvaluation>> {
    let mut state = SearchState::new(root);
    state.settings = InputSettings { human_profile: model.input_profile(), ..settings };
    let mut nn = NnEvaluator::new(model.network(), root.size());
    nn.set_threads(search.threads);
    let symmetry = NnSymmetry::choose(settings.randomizes_symmetry, search.rng);
    let output = nn.evaluate(&state, PassHandling::Play, symmetry, &|| !limits.must_stop())?;
    Some(Box::new(raw_evaluation(&state, &output)))
}

/// Draws a move other than a pass, in proportion to the human policy. `None` if there is no such policy.
///
/// Passing is left to the search, since the records that such a network learns from often omit it.
pub(super) fn sample_move(root: &Go, evaluation: &RootEvaluation, rng: &mut Rng) -> Option<Move> {
    let policy = &evaluation.raw.human.as_ref()?.policy;
    let points = evaluation.moves.iter().filter_map(|(it, _)| Point::from_move(it.mv));
    let with_noise = points.filter_map(|point| {
        let prior = policy[NnSymmetry::IDENTITY.nn_index(root.size(), point.vertex())]?;
        Some((prior.ln() + rng.gumbel(), point.mv()))
    });
    with_noise.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, mv)| mv)
}

/// Has a report choose `mv`, unless the search would pass. Its candidates keep the search's order.
pub(super) fn with_move(report: Report, mv: Option<Move>) -> Report {
    Report { best: mv.filter(|_| report.best != Move::PASS).unwrap_or(report.best), ..report }
}
