//! A game in which the rules say whose turn it is: every game but Go.

use crate::{Action, Board, Color, Game, IllegalMove, Move, Outcome, Root, Turn, Vertex};

/// A game whose turns are enforced.
///
/// Controllers that alternate colours strictly send a pass for a skipped turn, and others leave it
/// out. So a pass is accepted, as a step that leaves the board alone, from a side that is being
/// skipped and from either side after the end.
#[derive(Clone, Debug)]
pub struct StrictGame<B> {
    board: B,
    steps: Vec<Step<B>>,
}

#[derive(Clone, Debug)]
struct Step<B> {
    before: B,
    /// `None` for a pass.
    mv: Option<Move>,
}

impl<B: Board> StrictGame<B> {
    fn may_pass(&self, color: Color) -> bool {
        let just_moved = |step: &Step<B>| step.mv.is_some() && step.before.to_move() == !color;
        let skipped = self.board.to_move() == !color && self.steps.last().is_some_and(just_moved);
        skipped || self.board.outcome().is_some()
    }

    fn check_turn(&self, color: Color) -> Result<(), IllegalMove> {
        if self.board.outcome().is_some() {
            Err(IllegalMove::GameOver)
        } else if self.board.to_move() == color {
            Ok(())
        } else {
            Err(IllegalMove::OutOfTurn)
        }
    }
}

impl<B: Board> Game for StrictGame<B> {
    type Board = B;

    fn starting_at(start: B) -> Self {
        Self { board: start, steps: Vec::new() }
    }

    fn board(&self) -> &B {
        &self.board
    }

    fn play(&mut self, color: Color, action: Action) -> Result<(), IllegalMove> {
        self.check_room()?;
        let mv = match action {
            Action::Pass if self.may_pass(color) => None,
            Action::Pass => return self.check_turn(color).and(Err(IllegalMove::MustMove)),
            Action::Place(vertex) => {
                self.check_turn(color)?;
                if !self.board.grid().contains(vertex) {
                    return Err(IllegalMove::OffBoard);
                }
                Some(self.board.move_at(vertex).ok_or(IllegalMove::Unplayable)?)
            }
        };
        self.steps.push(Step { before: self.board.clone(), mv });
        if let Some(mv) = mv {
            self.board.play(mv);
        }
        Ok(())
    }

    fn steps(&self) -> usize {
        self.steps.len()
    }

    fn undo(&mut self) {
        if let Some(step) = self.steps.pop() {
            self.board = step.before;
        }
    }

    fn legal_vertices(&self, color: Color) -> Vec<Vertex> {
        let moves = self.board.legal_moves().filter(|_| self.board.to_move() == color);
        let mut vertices: Vec<_> = moves.filter_map(|mv| self.board.action(mv).vertex()).collect();
        vertices.sort_unstable();
        vertices
    }

    fn turn(&self, color: Color) -> Result<Turn<B>, IllegalMove> {
        if self.may_pass(color) {
            return Ok(Turn::Pass);
        }
        self.check_turn(color)?;
        let history = self.steps.iter().filter_map(|step| step.mv).collect();
        Ok(Turn::Choose(Box::new(Root { history, ..Root::new(self.board.clone()) })))
    }

    fn score(&self) -> Option<Outcome> {
        self.board.outcome()
    }
}
