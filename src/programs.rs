//! Each engine's `main`. They are not generic, so that a game's code is compiled once, here, and not
//! again for its binary. The linker drops the other games.
#![allow(missing_docs, reason = "the names say it")]

use std::process::ExitCode;

use crate::engine;
use crate::games::{Connect4Game, DotsGame, GoGame, OthelloGame, TicTacToeGame};

#[inline(never)]
pub fn go() -> ExitCode {
    engine::main::<GoGame>()
}

#[inline(never)]
pub fn othello() -> ExitCode {
    engine::main::<OthelloGame>()
}

#[inline(never)]
pub fn connect4() -> ExitCode {
    engine::main::<Connect4Game>()
}

#[inline(never)]
pub fn dots() -> ExitCode {
    engine::main::<DotsGame>()
}

#[inline(never)]
pub fn tictactoe() -> ExitCode {
    engine::main::<TicTacToeGame>()
}
