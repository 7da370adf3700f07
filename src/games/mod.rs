//! Everything that is particular to one game in the programs, with a module for each game.
//!
//! A game implements one trait for each layer: `Rulebook` and `Recordable` for the rules, `Playable`
//! for the player, `Dialect` for GTP and `SupportedGame` for the tool.

mod connect4;
mod dots;
pub(crate) mod go;
mod othello;
mod score_scale;
mod theme;
mod tictactoe;

use std::sync::Arc;

use plyboard_core::{Action, Board, Color, Encode, Position, Size, Vertex};
pub use plyboard_go::GoGame;
use plyboard_search::zero::ZeroNet;

pub use self::connect4::Connect4Game;
pub use self::dots::DotsGame;
pub use self::othello::OthelloGame;
pub(crate) use self::score_scale::ScoreScale;
pub(crate) use self::theme::Theme;
pub use self::tictactoe::TicTacToeGame;
use crate::gtp::Dialect;

/// A game with everything that the `plyboard` tool needs of it.
pub(crate) trait SupportedGame: Dialect<Board: Encode> {
    /// How `plyboard play` draws the board.
    const THEME: Theme;
    /// How `plyboard review` measures moves.
    const SCORE_SCALE: ScoreScale = ScoreScale::SOLVER;
    /// What Quarry's settings call the game, if Quarry has it.
    const QUARRY_GAME: Option<&str> = None;
    /// The sizes that `plyboard bench` measures.
    const BENCH_SIZES: &[Size] = &[Self::Board::DEFAULT_SIZE];
    /// The depth of a perft from the start that takes a moderate time.
    const BENCH_PERFT_DEPTH: u8;

    /// The built-in `alphazero` network for a board, if `plyboard bench` has one to measure.
    fn bench_network(_size: Size) -> Option<Arc<ZeroNet>> {
        None
    }

    /// Whether the solver can be given a position with no limit, and will take seconds at most.
    fn is_quick_to_solve(_position: &Self::Board) -> bool {
        false
    }

    /// The score of a finished game for `color`: its margin, or else what the solver gave it.
    fn final_score(position: &Self::Board, color: Color) -> Option<i32> {
        Some(position.outcome()?.margin(color) as i32)
    }

    /// The part of the mover's final margin that the solver's score leaves out.
    fn banked_margin(_position: &Self::Board) -> i32 {
        0
    }

    /// A move as the game's players write it. [`Board::parse_action`] reads it.
    fn usual_notation(action: Action) -> String {
        action.to_string()
    }

    /// What the usual notation calls a column of the grid, if anything.
    fn column_label(column: u8) -> String {
        Vertex::column_letter(column).into()
    }

    /// What the usual notation calls a row of the grid, if anything.
    fn row_label(row: u8) -> String {
        (row + 1).to_string()
    }

    /// The points that are marked on an empty board.
    fn star_points(_size: Size) -> Vec<Vertex> {
        Vec::new()
    }
}

/// A game, as the tool's users name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum GameId {
    Go,
    Othello,
    Connect4,
    Dots,
    Tictactoe,
}

/// A function that is generic over the game. [`GameId::run`] calls it for a game that is known only
/// at run time.
pub(crate) trait ForGame {
    type Output;

    fn run<G: SupportedGame>(self) -> Self::Output;
}

impl GameId {
    pub fn all() -> impl Iterator<Item = Self> {
        <Self as clap::ValueEnum>::value_variants().iter().copied()
    }

    pub fn run<F: ForGame>(self, function: F) -> F::Output {
        match self {
            Self::Go => function.run::<GoGame>(),
            Self::Othello => function.run::<OthelloGame>(),
            Self::Connect4 => function.run::<Connect4Game>(),
            Self::Dots => function.run::<DotsGame>(),
            Self::Tictactoe => function.run::<TicTacToeGame>(),
        }
    }
}
