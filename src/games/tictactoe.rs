//! Tic-tac-toe in the programs. It takes every default, so it is the one to copy for a new game.

use plyboard_core::StrictGame;
use plyboard_protocol::Handler;

use super::{SupportedGame, Theme};
use crate::gtp::{Dialect, Session, non_go};
use crate::player::{NoFlags, Playable};
use crate::rules::records::Recordable;

/// A game of tic-tac-toe.
pub type TicTacToeGame = StrictGame<plyboard_tictactoe::TicTacToe>;

impl Recordable for TicTacToeGame {}

impl Playable for TicTacToeGame {
    type Flags = NoFlags;
}

impl Dialect for TicTacToeGame {
    fn handlers() -> Vec<Handler<Session<Self>>> {
        non_go::handlers()
    }
}

impl SupportedGame for TicTacToeGame {
    const THEME: Theme = Theme { pieces: ['X', 'O'], ..Theme::new(109, 239, 124, "marks") };
    const BENCH_PERFT_DEPTH: u8 = 9;

    fn is_quick_to_solve(_: &Self::Board) -> bool {
        true
    }
}
