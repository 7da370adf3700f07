//! Go as a referee runs it: superko, dead stones and disputes.

use plyboard_core::{Board, Color, Game, IllegalMove, Model, Outcome, Root, Turn, Vertex};
use plyboard_go::{Go, GoGame, KataGo, Status};

use crate::rules::{Conditions, DeadStones, Rulebook, Setup};

impl Rulebook for GoGame {
    const IS_GO: bool = true;

    fn set_conditions(&mut self, conditions: Conditions) {
        self.set_rules(conditions.rules);
        self.set_komi(conditions.komi);
    }

    fn komi_and_rules(&self) -> Option<Conditions> {
        Some(Conditions { komi: self.komi(), rules: self.rules() })
    }

    fn set_up_position(&mut self, setup: &Setup) -> anyhow::Result<()> {
        match setup.handicap() {
            Some(stones) => self.set_up_handicap(&stones)?,
            None => self.set_up(&setup.stones)?,
        }
        self.set_to_move(setup.to_move);
        Ok(())
    }

    fn check_strictly(&self, color: Color, vertex: Vertex) -> Result<(), IllegalMove> {
        if self.is_superko(color, vertex) { Err(IllegalMove::Superko) } else { Ok(()) }
    }

    fn captures(&self) -> Option<[usize; 2]> {
        Some(Color::BOTH.map(|color| self.prisoners(color)))
    }

    fn removes_dead_stones(&self) -> bool {
        self.rules().removes_dead
    }

    fn dead_stones(&self, weights: Option<&dyn Model<Go>>) -> DeadStones {
        let estimator = self.estimator(weights.and_then(KataGo::from_model));
        estimator.chains_with_status(Status::Dead).into_iter().flatten().collect()
    }

    fn estimated_score(&self, weights: Option<&dyn Model<Go>>) -> Option<Outcome> {
        Some(self.estimator(weights.and_then(KataGo::from_model)).score())
    }

    /// The dead stones that `plyboard-go` would name with no flags.
    fn adjudicate(&self) -> DeadStones {
        self.dead_stones(Go::strongest(self.board().size()).weights.built_in_model().as_deref())
    }

    fn chain(&self, vertex: Vertex) -> Option<Vec<Vertex>> {
        self.chain_at(vertex)
    }

    fn reopen(&mut self) {
        self.resume();
    }

    fn cleanup_turn(&self, color: Color) -> Result<Turn<Go>, IllegalMove> {
        Ok(GoGame::cleanup_turn(self, color))
    }

    fn add_all_legal_moves(&self, root: &mut Root<Go>) {
        self.add_own_eyes(root);
    }

    fn count(&self, dead: &DeadStones) -> Option<Outcome> {
        self.score_with_dead(|vertex| dead.contains(&vertex))
    }

    fn count_disputed(&self, moves: usize) -> Option<Outcome> {
        self.score_after_dispute(moves)
    }
}
