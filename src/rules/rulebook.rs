//! What a referee needs of a game, beyond its moves. The defaults suit every game but Go.

use std::collections::BTreeSet;

use anyhow::ensure;
use plyboard_core::{
    Board, Color, Game, IllegalMove, Model, Outcome, Position, Root, SetupError, StrictGame, Turn,
    Vertex,
};
use plyboard_go::{Komi, Rules};

/// The stones to remove before scoring, in whole chains.
pub type DeadStones = BTreeSet<Vertex>;

/// What the players agree on before a game of Go.
#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    /// The points that White gets for moving second.
    pub komi: Komi,
    /// The rules of ko, suicide and scoring.
    pub rules: Rules,
}

/// The position that a game starts from, if it is not the usual one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// Every stone on the board.
    pub stones: Vec<(Color, Vertex)>,
    /// The side that makes the first move.
    pub to_move: Color,
}

impl Setup {
    /// The position on `board`.
    pub fn of(board: &impl Board) -> Self {
        Self { stones: board.stones().collect(), to_move: board.to_move() }
    }

    /// The vertices of one colour's stones.
    pub fn stones_of(&self, color: Color) -> impl Iterator<Item = Vertex> {
        self.stones.iter().filter(move |(owner, _)| *owner == color).map(|&(_, vertex)| vertex)
    }

    /// The stones, if they are a handicap.
    pub fn handicap(&self) -> Option<Vec<Vertex>> {
        let black: Vec<_> = self.stones_of(Color::Black).collect();
        let only_black = black.len() == self.stones.len();
        (only_black && black.len() >= 2 && self.to_move == Color::White).then_some(black)
    }
}

/// A game as a referee runs it.
pub trait Rulebook: Game {
    /// Whether the game is Go, which differs from the others in three ways. A player may choose to
    /// pass, where elsewhere a pass only acknowledges a skipped turn. There are a komi, rule sets and
    /// handicaps. And every GTP program can show the board, where the others borrow the protocol and
    /// pad a rectangle to a square.
    const IS_GO: bool = false;

    /// Plays on under this komi and these rules.
    fn set_conditions(&mut self, _conditions: Conditions) {}

    /// The komi and the rules, in a game that has them.
    fn komi_and_rules(&self) -> Option<Conditions> {
        None
    }

    /// Starts a game that has had no moves from `setup`.
    fn set_up_position(&mut self, setup: &Setup) -> anyhow::Result<()> {
        let usual = Setup::of(self.board());
        ensure!(*setup == usual, SetupError::Unsupported { title: Self::Board::TITLE });
        Ok(())
    }

    /// Refuses what [`Game::play`] tolerates from a controller, but the rules forbid.
    fn check_strictly(&self, _color: Color, _vertex: Vertex) -> Result<(), IllegalMove> {
        Ok(())
    }

    /// What each side has taken so far, where the board does not show it.
    fn captures(&self) -> Option<[usize; 2]> {
        None
    }

    /// Whether the players have to name the dead stones when the game is over.
    fn removes_dead_stones(&self) -> bool {
        false
    }

    /// The dead stones, as a player with these `weights` estimates them.
    fn dead_stones(&self, _weights: Option<&dyn Model<Self::Board>>) -> DeadStones {
        DeadStones::new()
    }

    /// The result as a player with these `weights` estimates it, if the game can be scored now.
    fn estimated_score(&self, _weights: Option<&dyn Model<Self::Board>>) -> Option<Outcome> {
        self.score()
    }

    /// The referee's own opinion of the dead stones, where play cannot settle a dispute.
    fn adjudicate(&self) -> DeadStones {
        DeadStones::new()
    }

    /// The stones that live or die with the one at `vertex`, if one is there.
    fn chain(&self, _vertex: Vertex) -> Option<Vec<Vertex>> {
        None
    }

    /// Goes on with a game that is over, to settle a dispute.
    fn reopen(&mut self) {}

    /// The turn of `color` in a cleanup phase, in which it has to capture what it thinks dead.
    fn cleanup_turn(&self, color: Color) -> Result<Turn<Self::Board>, IllegalMove> {
        self.turn(color)
    }

    /// Adds to `root` the legal moves that [`Game::turn`] leaves out as not sensible.
    fn add_all_legal_moves(&self, root: &mut Root<Self::Board>) {
        root.moves = root.position.legal_moves().collect();
    }

    /// The result of a game that is over.
    fn count(&self, _dead: &DeadStones) -> Option<Outcome> {
        self.score()
    }

    /// The result of a game whose last `moves` have settled a dispute.
    fn count_disputed(&self, _moves: usize) -> Option<Outcome> {
        self.score()
    }
}

impl<B: Board> Rulebook for StrictGame<B> {}
