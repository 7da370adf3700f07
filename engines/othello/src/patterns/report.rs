//! Turns the root's moves into the [`Report`] that all games share.

use std::cmp::Reverse;

use plyboard_core::{Bound, Candidate, Move, Position, Report, Value, WinEstimate};

use crate::Othello;
use crate::score::Score;
use crate::search::{Dispatcher, Level, RootMove, RootMoves};

/// A move's final margin, or a bound on it, if that is proven: neither the evaluation nor ProbCut
/// had a part in it.
pub(super) fn proven_margin(position: &Othello, searched: &RootMove) -> Option<(i32, Bound)> {
    if let Some(outcome) = position.after(searched.cell.into()).outcome() {
        return Some((outcome.margin(position.to_move()) as i32, Bound::Exact));
    }
    let bound = match (searched.score, searched.bound) {
        (_, bound) if searched.level == Level::full_width(position.empties()) => bound,
        // Neither the evaluation nor a pruned line ever gives a wipeout.
        (Score::WIPEOUT, Bound::Exact | Bound::Lower) => Bound::Exact,
        (score, Bound::Exact | Bound::Upper) if score == -Score::WIPEOUT => Bound::Exact,
        _ => return None,
    };
    Some((searched.score.margin(), bound))
}

pub(super) fn report(
    dispatcher: &mut Dispatcher,
    position: &Othello,
    moves: &RootMoves,
    level: Level,
) -> Report {
    let candidate = |searched: &RootMove| {
        let (value, estimate) = match proven_margin(position, searched) {
            Some((margin, bound)) => {
                (Value::Margin(margin, bound), WinEstimate::proven(margin as f32))
            }
            None => {
                let estimate = position.win_estimate_for_lead(searched.score.discs());
                (Value::Estimate(searched.score.0, searched.bound), estimate)
            }
        };
        let mv = searched.cell.into();
        let length = searched.level.depth.saturating_sub(1);
        let pv = match value {
            Value::Margin(margin, Bound::Exact) if searched.level.depth == moves.empties => {
                dispatcher.proven_pv(position, searched.cell, margin)
            }
            _ => dispatcher.pv_from_table(position.after(mv), length),
        };
        Candidate { mv, visits: searched.nodes, value, estimate, prior: None, pv }
    };
    let mut ranked: Vec<_> = moves.moves.iter().collect();
    let scored = ranked.iter().take_while(|it| it.bound != Bound::Upper).count();
    ranked[scored.max(1)..].sort_by_key(|searched| Reverse(searched.score));
    Report {
        best: moves.best().cell.into(),
        candidates: ranked.into_iter().map(candidate).collect(),
        nodes: dispatcher.nodes(),
        depth: level.depth as u8,
        ownership: None,
        network: None,
    }
}

/// Puts a move that an earlier search has proven best ahead of any that `report` only estimates.
/// A tight limit can end a search before it reaches the depth at which the proof is found again.
pub(super) fn with_earlier_proof(
    dispatcher: &Dispatcher,
    position: &Othello,
    mut report: Report,
) -> Report {
    if report.candidates.first().is_some_and(|best| !best.value.is_solved())
        && let Some((cell, margin)) = dispatcher.proven_best_move(position)
        && let Some(index) = report.candidates.iter().position(|it| it.mv == Move::from(cell))
    {
        let Candidate { mv, visits, .. } = report.candidates.remove(index);
        report.candidates.insert(0, Candidate { visits, ..Candidate::solved(mv, margin) });
        report.best = mv;
    }
    report
}
