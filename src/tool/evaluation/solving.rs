//! Exact values of moves, from a solver of positions.

use std::collections::HashMap;
use std::time::Instant;

use plyboard_core::{
    Action, Board, Key, Limits, Move, Position, Precision, Solution, Solver, WinEstimate,
};

use super::move_value::{MAX_PV_MOVES, MoveValue};
use crate::games::SupportedGame;

pub(super) struct MoveSolver<G: SupportedGame> {
    solver: Box<dyn Solver<G::Board>>,
    /// Every position that has been solved. Going backwards, each played move's is already here.
    solutions: HashMap<Key, Solution>,
}

impl<G: SupportedGame> MoveSolver<G> {
    pub fn new(solver: Box<dyn Solver<G::Board>>) -> Self {
        Self { solver, solutions: HashMap::new() }
    }

    /// See [`Evaluator::solve`](super::Evaluator::solve).
    pub fn values(
        &mut self,
        position: &G::Board,
        required: Option<Action>,
        limits: Limits,
    ) -> Option<Vec<MoveValue>> {
        let best = self.solve(position, Limits::none())?.best;
        let is_required = |mv| mv == best || Some(position.action(mv)) == required;
        let mut moves: Vec<_> = position.legal_moves().collect();
        moves.sort_by_key(|&mv| (mv != best, !is_required(mv)));
        let limits = Limits { started: Instant::now(), ..limits };
        let value =
            |mv| self.value(position, mv, if is_required(mv) { Limits::none() } else { limits });
        let mut values: Vec<_> = moves.into_iter().filter_map(value).collect();
        values.sort_by(|a, b| b.score.total_cmp(&a.score));
        Some(values)
    }

    fn value(&mut self, position: &G::Board, mv: Move, limits: Limits) -> Option<MoveValue> {
        let mover = position.to_move();
        let after = position.after(mv);
        let score = match G::final_score(&after, mover) {
            Some(score) => score,
            None => {
                let score = self.solve(&after, limits)?.score + G::banked_margin(&after);
                if after.to_move() == mover { score } else { -score }
            }
        };
        let mut pv = vec![(mover, position.action(mv))];
        let mut reached = after;
        while pv.len() < MAX_PV_MOVES
            && reached.outcome().is_none()
            && let Some(Solution { best, .. }) = self.solve(&reached, limits)
        {
            pv.push((reached.to_move(), reached.action(best)));
            reached.play(best);
        }
        Some(MoveValue {
            action: position.action(mv),
            score: score as f32,
            win_rate: WinEstimate::proven(score as f32).win_rate(),
            is_exact: true,
            is_book: false,
            is_result_proven: true,
            pv,
        })
    }

    fn solve(&mut self, position: &G::Board, limits: Limits) -> Option<Solution> {
        if let Some(&known) = self.solutions.get(&position.key()) {
            return Some(known);
        }
        let solution = self.solver.solve(position, Precision::Exact, limits)?;
        self.solutions.insert(position.key(), solution);
        Some(solution)
    }
}
