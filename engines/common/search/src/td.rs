//! Learning an evaluation from the search's own games, with TD(λ) targets.

use plyboard_core::{Board, Model, Rng};
use plyboard_nn::{FileError, Tensors};

use crate::policy::FromTensors;

/// How self-play games are played.
#[derive(Clone, Copy, Debug)]
pub struct SelfPlayParams {
    /// The plies of each search.
    pub depth: u32,
    /// The share of random moves, which lead to the kind of position that a search has to judge.
    pub epsilon: f32,
    /// TD(λ)'s λ: the weight in a position's target of the next position's target, against its own
    /// search.
    pub lambda: f32,
}

/// A position, and the value to learn for its side to move.
#[derive(Clone, Copy, Debug)]
pub struct Sample<P> {
    /// The position.
    pub position: P,
    /// The value, on a scale where the other side's is its negation.
    pub target: f32,
}

/// One move of a self-play game.
pub struct Turn<P> {
    /// The position before the move, with the value that its search found.
    pub searched: Sample<P>,
    /// The weight of the next position's target. It is 0 if the move was random, or the value exact.
    pub lambda: f32,
    /// Whether the same side moves in the next position.
    pub moves_again: bool,
}

/// Each position of a game with its λ-return. `last` is the value of the position after the turns.
pub fn lambda_returns<P>(mut turns: Vec<Turn<P>>, last: f32) -> Vec<Sample<P>> {
    let mut next = last;
    for Turn { searched: Sample { target, .. }, lambda, moves_again } in turns.iter_mut().rev() {
        *target += *lambda * (if *moves_again { next } else { -next } - *target);
        next = *target;
    }
    turns.into_iter().map(|turn| turn.searched).collect()
}

/// An evaluation while it is learned.
pub trait EvaluationTrainer: Sync {
    /// The game.
    type Board: Board;
    /// What is read from the tensors of [`weights`](Self::weights).
    type Weights: FromTensors<Self::Board> + Model<Self::Board> + Clone;
    /// One thread's player of both sides.
    type Player: Send;
    /// A position in a sample.
    type Position: Send;

    /// A player with these weights.
    fn player(weights: Self::Weights) -> Self::Player;

    /// Plays a game, which depends on none before it. Returns its positions from the first to the
    /// last.
    fn play(
        player: &mut Self::Player,
        params: SelfPlayParams,
        rng: &mut Rng,
    ) -> Vec<Sample<Self::Position>>;

    /// Takes a step towards each target of a batch of games. `rate` gives the learning rate, from 0
    /// to 1, for the game with an index. A trainer that mixes the games takes the first one's.
    fn learn(
        &mut self,
        games: &[Vec<Sample<Self::Position>>],
        rate: &dyn Fn(usize) -> f32,
        rng: &mut Rng,
    );

    /// The weights to play with.
    fn weights(&self) -> Tensors;

    /// A checkpoint, from which training can resume.
    fn state(&self) -> Tensors;

    /// Resumes from a checkpoint that [`state`](Self::state) made.
    fn restore(&mut self, state: &Tensors) -> Result<(), FileError>;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_return_changes_sign_with_the_side_and_stops_at_a_random_move() {
        let turn = |target, lambda, moves_again| Turn {
            searched: Sample { position: (), target },
            lambda,
            moves_again,
        };
        let turns = vec![turn(1.0, 0.0, false), turn(2.0, 0.5, true), turn(4.0, 0.5, false)];
        let targets: Vec<_> = lambda_returns(turns, -8.0).iter().map(|it| it.target).collect();
        assert_eq!(targets, [1.0, 4.0, 6.0]);
    }
}
