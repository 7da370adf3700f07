//! When to pass and when to resign.

use plyboard_core::{Move, Report, Root, Search, Strategy, Value};

use crate::Go;
use crate::life::{Ownership, is_standoff};
use crate::point::Point;

/// The playouts that decide whether a game is settled, time allowing.
const SETTLING_PLAYOUTS: usize = 200;
/// The part of a move's time that they may take.
const SETTLING_TIME_SHARE: f64 = 0.5;

const RESIGN_WIN_RATE: f32 = 0.05;
/// A smaller search is not trusted with the decision.
const RESIGN_LEAST_VISITS: u64 = 1000;

/// Makes a search answer a pass with a pass exactly when the game is settled.
///
/// The search cannot decide that, because it counts a finished game with the dead stones still on
/// the board. Under rules that count that way too, it is left to.
pub(crate) struct PassWhenSettled<S>(pub S);

impl<S: Strategy<Go>> Strategy<Go> for PassWhenSettled<S> {
    fn choose(&mut self, root: &Root<Go>, search: Search<'_>) -> Report {
        if root.position.state.passes == 0 || !root.position.rules.removes_dead {
            return self.0.choose(root, search);
        }
        let mut ownership = Ownership::new(&root.position);
        let has_time =
            || !search.limits.must_stop() && !search.limits.has_spent(SETTLING_TIME_SHARE);
        let sampled = (0..SETTLING_PLAYOUTS).take_while(|_| has_time()).map(|_| ownership.sample());
        // A handful of playouts can agree by chance.
        if sampled.count() >= SETTLING_PLAYOUTS / 10 && ownership.is_settled() {
            return Report::unsearched(Move::PASS);
        }
        self.0.choose(&without_pass(root.clone()), search)
    }
}

/// The same root, but with a pass only if every other move would break a seki.
pub(crate) fn without_pass(mut root: Root<Go>) -> Root<Go> {
    let mut points = root.moves.iter().filter_map(|&mv| Point::from_move(mv));
    if points.any(|point| !is_standoff(&root.position.goban, point)) {
        root.moves.retain(|&mv| mv != Move::PASS);
    }
    root
}

/// Whether a search has found the game all but lost.
pub(crate) fn is_lost(report: &Report) -> bool {
    report.candidates.iter().map(|candidate| candidate.visits).sum::<u64>() >= RESIGN_LEAST_VISITS
        && report.candidates.first().is_some_and(
            |best| matches!(best.value, Value::WinRate(rate) if rate < RESIGN_WIN_RATE),
        )
}
