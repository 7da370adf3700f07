//! Everything that is particular to one game in the programs, with a module for each game.
//!
//! A game implements one trait for each layer: `Rulebook` and `Recordable` for the rules, `Playable`
//! for the player, `Dialect` for GTP and `SupportedGame` for the tool.

mod connect4;
mod dots;
pub(crate) mod go;
mod othello;
mod theme;
mod tictactoe;

use std::sync::Arc;

use plyboard_core::{Board, Encode, Size};
pub use plyboard_go::GoGame;
use plyboard_search::zero::ZeroNet;

pub use self::connect4::Connect4Game;
pub use self::dots::DotsGame;
pub use self::othello::OthelloGame;
pub(crate) use self::theme::Theme;
pub use self::tictactoe::TicTacToeGame;
use crate::gtp::Dialect;

/// A game with everything that the `plyboard` tool needs of it.
pub(crate) trait SupportedGame: Dialect<Board: Encode> {
    /// How `plyboard play` draws the board.
    const THEME: Theme;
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
