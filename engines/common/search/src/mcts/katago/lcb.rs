//! Choosing the move by its lower confidence bound (LCB), as KataGo does.

use super::Shared;
use super::stats::ChildStats;

/// The standard errors between a move's utility and its LCB: KataGo's `lcbStdevs`.
const LCB_STDEVS: f32 = 5.0;
/// A move with less than this part of the largest weight is not chosen, whatever its LCB: KataGo's
/// `minVisitPropForLCB`.
const MIN_WEIGHT_PROP_FOR_LCB: f32 = 0.15;

/// The root's visited moves, best first: the one with the highest LCB, and the rest by weight.
pub(super) fn ranking(shared: &Shared) -> Vec<ChildStats> {
    let mut ranked: Vec<_> = shared.visited_children(0, shared.utility).collect();
    let by_weight = |a: &ChildStats, b: &ChildStats| a.mean.weight.total_cmp(&b.mean.weight);
    ranked.sort_by(|a, b| by_weight(b, a).then(b.utility.total_cmp(&a.utility)));
    let min_weight = MIN_WEIGHT_PROP_FOR_LCB * ranked.first().map_or(0.0, |it| it.mean.weight);
    let trusted = ranked.iter().take_while(|it| it.mean.weight >= min_weight);
    let trusted = trusted.map(|child| lcb(shared, child)).enumerate();
    if let Some((best, _)) = trusted.reduce(|a, b| if b.1 > a.1 { b } else { a }) {
        ranked[..=best].rotate_right(1);
    }
    ranked
}

/// The LCBs that are reported for a move: of its win rate, and of its exact utility.
///
/// The confidence radius is scaled to a win rate as in KataGo. Each bound is also kept as far behind the
/// `best` move's as the one that ranks them is, so that the best move always has the highest.
pub(super) fn reported_lcbs(shared: &Shared, child: &ChildStats, best: &ChildStats) -> [f32; 2] {
    let to_win_rate = 0.5 / shared.utility.radius();
    let own = |it: &ChildStats| {
        let radius = confidence_radius(shared, it);
        (it.mean.reward - to_win_rate * radius, shared.utility.exact(&it.mean) - radius)
    };
    let ((win_rate, utility), (best_win_rate, best_utility)) = (own(child), own(best));
    let gap = (lcb(shared, best) - lcb(shared, child)).max(0.0);
    [win_rate.min(best_win_rate - to_win_rate * gap).max(0.0), utility.min(best_utility - gap)]
}

fn lcb(shared: &Shared, child: &ChildStats) -> f32 {
    child.utility - confidence_radius(shared, child)
}

/// How far the LCB of one of the root's moves is below its utility.
fn confidence_radius(shared: &Shared, child: &ChildStats) -> f32 {
    // A few evaluations that happen to agree are no reason for confidence, so a prior on the
    // variance is added, which fades with the cube of the visits as in KataGo.
    let visits = child.visits as f32;
    let variance = child.variance + shared.utility.radius().powi(2) / (1.0 + visits.powi(3));
    LCB_STDEVS * (variance / visits).sqrt()
}

/// Whether the best move is also the one that has been searched most.
pub(super) fn is_stable(shared: &Shared) -> bool {
    ranking(shared).is_sorted_by(|a, b| a.mean.weight >= b.mean.weight)
}
