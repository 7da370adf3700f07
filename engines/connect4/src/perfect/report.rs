//! Merges the solver's bounds and the heuristic search's estimates into one ranking of the moves.

use plyboard_core::{Candidate, Move, Position, Precision, Report, Value, WinEstimate};

use crate::Connect4;
use crate::solver::{Bounds, Prover, RootMove, RootMoves, Score};

/// In log-odds, how far a move that cannot lose is kept above a proven draw, and one that cannot
/// win below it.
const DRAW_MARGIN: f32 = 0.01;

/// The heuristic search's latest estimates of the root moves.
#[derive(Default)]
pub(super) struct HeuristicEstimates {
    /// The estimated moves, best first.
    candidates: Vec<Candidate>,
    pub depth: u8,
    /// The nodes of the heuristic search, summed over its turns.
    pub nodes: u64,
}

impl HeuristicEstimates {
    /// Takes a turn's report on `moves`, unless the limits kept that shallower than the one before.
    /// If the move that was liked best is no longer among them, it may be a little shallower.
    pub fn update(&mut self, report: Report, moves: &[Move]) {
        self.nodes += report.nodes;
        let is_outdated = self.candidates.first().is_some_and(|it| !moves.contains(&it.mv));
        if report.depth + 2 * u8::from(is_outdated) >= self.depth {
            let earlier = std::mem::replace(&mut self.candidates, report.candidates);
            for candidate in &mut self.candidates {
                candidate.visits +=
                    earlier.iter().find(|it| it.mv == candidate.mv).map_or(0, |it| it.visits);
            }
            self.depth = report.depth;
        }
    }
}

/// Ranks the root moves in a report. The `chosen` move comes first, if there is one.
pub(super) fn build_report(
    position: &Connect4,
    root_moves: &RootMoves,
    estimates: &HeuristicEstimates,
    prover: &Prover,
    chosen: Option<Move>,
) -> Report {
    let mut ranked = Vec::new();
    let mut ceiling = f32::INFINITY;
    // The heuristic search's order stands, though it may have put a move first for variety.
    for estimate in &estimates.candidates {
        let root_move = root_moves.moves.iter().find(|root_move| root_move.mv == estimate.mv);
        if let Some(root_move) = root_move.filter(|it| it.is_unproven()) {
            ceiling = ceiling.min(estimate.estimate.log_odds());
            let log_odds = clamp_to_bounds(ceiling, root_move.bounds);
            ranked.push((log_odds, 0, estimated_candidate(root_move, estimate)));
        }
    }
    for root_move in &root_moves.moves {
        if ranked.iter().all(|(.., candidate)| candidate.mv != root_move.mv) {
            let candidate = proven_candidate(position, root_move, prover);
            ranked.push((candidate.estimate.log_odds(), root_move.sort_key(), candidate));
        }
    }
    // A proven result leads any estimate that it is as good as.
    let best = root_moves.bounds(root_moves.all());
    let leader = chosen.or_else(|| {
        best.known_score(Precision::Sign).filter(|&result| result >= Score::DRAW)?;
        root_moves
            .moves
            .iter()
            .find(|root_move| root_move.bounds.lower == best.lower)
            .map(|it| it.mv)
    });
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    ranked.sort_by_key(|(.., candidate)| Some(candidate.mv) != leader);

    let candidates: Vec<_> = ranked.into_iter().map(|(.., candidate)| candidate).collect();
    let is_solved = best.known_score(Precision::Sign).is_some();
    Report {
        best: candidates.first().map_or(Move::PASS, |candidate| candidate.mv),
        candidates,
        nodes: prover.nodes + estimates.nodes,
        depth: if is_solved { position.empties() as u8 } else { estimates.depth },
        ownership: None,
        network: None,
    }
}

/// Moves estimated log-odds to the side of a draw that `bounds` prove.
fn clamp_to_bounds(log_odds: f32, bounds: Bounds) -> f32 {
    if bounds.lower >= Score::DRAW {
        log_odds.max(DRAW_MARGIN)
    } else if bounds.upper <= Score::DRAW {
        log_odds.min(-DRAW_MARGIN)
    } else {
        log_odds
    }
}

fn estimated_candidate(root_move: &RootMove, estimate: &Candidate) -> Candidate {
    let mut candidate = Candidate { visits: estimate.visits + root_move.nodes, ..estimate.clone() };
    let log_odds = estimate.estimate.log_odds();
    if matches!(estimate.value, Value::Estimate(..)) {
        candidate.estimate =
            WinEstimate::from_log_odds(clamp_to_bounds(log_odds, root_move.bounds));
    }
    candidate
}

fn proven_candidate(position: &Connect4, root_move: &RootMove, prover: &Prover) -> Candidate {
    let RootMove { mv, bounds, nodes, .. } = *root_move;
    let result = bounds.known_score(Precision::Sign);
    let unknown = WinEstimate::from_log_odds(clamp_to_bounds(0.0, bounds));
    Candidate {
        mv,
        visits: nodes.max(1),
        value: Value::Proven { lower: bounds.lower.0, upper: bounds.upper.0 },
        estimate: result.map_or(unknown, |Score(sign)| WinEstimate::proven(sign as f32)),
        prior: None,
        pv: result.map_or(Vec::new(), |it| proven_pv(position.after(mv), -it, prover)),
    }
}

/// The principal variation of a position with this `result`, as far as the book and the
/// transposition table prove it.
fn proven_pv(mut position: Connect4, mut result: Score, prover: &Prover) -> Vec<Move> {
    let mut pv = Vec::new();
    loop {
        let root_moves = RootMoves::new(&position, position.legal_moves(), prover);
        let keeping =
            root_moves.moves.iter().filter(|it| it.bounds.rounded(Precision::Sign).lower >= result);
        let Some(root_move) = keeping.rev().max_by_key(|root_move| root_move.sort_key()) else {
            return pv;
        };
        pv.push(root_move.mv);
        position.play(root_move.mv);
        result = -result;
    }
}
