//! The pass and resign policy that the searches share.

use plyboard_core::{Move, Report, Root, SearchContext, SearchKind, Strategy, Value};

use crate::Go;
use crate::board::point::Point;
use crate::endgame::life::is_mutual_self_atari;
use crate::endgame::settledness::{Settledness, analyze_if_near_end};
use crate::policy::patterns::PatternWeights;

/// A search by playouts resigns below this win rate, by default.
const RESIGN_WIN_RATE: f32 = 0.05;
/// A search by playouts with fewer visits than this never resigns.
const RESIGN_MIN_VISITS: u64 = 1000;
/// A search by a network resigns below this win rate, by default. Its win rates are sharper.
pub const NETWORK_RESIGN_WIN_RATE: f32 = 0.02;
/// A search by a network with fewer visits than this never resigns. Each is worth many playouts.
const NETWORK_RESIGN_MIN_VISITS: u64 = 10;

/// Makes a search answer a pass with a pass exactly when the game is settled.
///
/// The search cannot decide that, because it counts a finished game with the dead stones still on
/// the board. Under rules that also count that way, the decision is left to the search.
pub(crate) struct PassWhenSettled(pub Box<dyn Strategy<Go>>);

impl Strategy<Go> for PassWhenSettled {
    fn choose(&mut self, root: &Root<Go>, search: SearchContext<'_>) -> Report {
        if !pass_would_end_game(root) || !root.position.rules.removes_dead {
            return self.0.choose(root, search);
        }
        let policy = &PatternWeights::built_in().playout_policy;
        let analysis = analyze_if_near_end(&root.position, policy, &search.limits);
        let settledness = analysis.as_ref().and_then(|it| Settledness::new(&root.position, it));
        if settledness.is_some_and(|it| it.is_settled() && !it.is_uncertain) {
            return Report::unsearched(Move::PASS);
        }
        self.0.choose(&without_pass(root.clone()), search)
    }
}

/// Whether the opponent has just passed, and a pass is among the root's moves.
pub(crate) fn pass_would_end_game(root: &Root<Go>) -> bool {
    root.position.state.passes > 0 && root.moves.contains(&Move::PASS)
}

/// Removes the pass from the root's moves, unless every other move would break a seki.
pub(crate) fn without_pass(mut root: Root<Go>) -> Root<Go> {
    let mut points = root.moves.iter().filter_map(|&mv| Point::from_move(mv));
    if points.any(|point| !is_mutual_self_atari(&root.position.board, point)) {
        root.moves.retain(|&mv| mv != Move::PASS);
    }
    root
}

/// Whether a search has found the game all but lost. `threshold` replaces the default win rate.
pub(crate) fn should_resign(
    report: &Report,
    search_kind: SearchKind,
    threshold: Option<f32>,
) -> bool {
    let (default_threshold, min_visits) = match search_kind {
        SearchKind::Evaluations => (NETWORK_RESIGN_WIN_RATE, NETWORK_RESIGN_MIN_VISITS),
        _ => (RESIGN_WIN_RATE, RESIGN_MIN_VISITS),
    };
    let threshold = threshold.unwrap_or(default_threshold);
    let best = report.candidates.first().map(|best| best.value);
    report.candidates.iter().map(|candidate| candidate.visits).sum::<u64>() >= min_visits
        && matches!(best, Some(Value::WinRate(rate)) if rate < threshold)
}
