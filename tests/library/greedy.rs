//! `greedy` and `random`, by the whole set of moves that they make in a position.

use std::collections::BTreeSet;

use plyboard_connect4::Connect4;
use plyboard_core::{Board, Limits};
use plyboard_dots::Dots;
use plyboard_go::Go;
use plyboard_othello::Othello;
use plyboard_tictactoe::TicTacToe;

use crate::support::{Searcher, after};

fn choices<B: Board>(strategy: &str, size: &str, moves: &str) -> String {
    let (board, mut searcher) = (after::<B>(size, moves), Searcher::new(strategy, &[]));
    let choose = |_| board.action(searcher.search(&board, Limits::none()).best).to_string();
    Vec::from_iter((0..300).map(choose).collect::<BTreeSet<_>>()).join(" ")
}

#[test]
fn line_games_win_else_block_else_play_anything() {
    assert_eq!(choices::<TicTacToe>("greedy", "3", "A1 A2 B1 B2"), "C1");
    assert_eq!(choices::<TicTacToe>("greedy", "3", "A1 A2 B1"), "C1");
    assert_eq!(choices::<TicTacToe>("greedy", "3", "B2"), "A1 A2 A3 B1 B3 C1 C2 C3");
    assert_eq!(choices::<Connect4>("greedy", "7x6", "A B A B A B"), "A4");
    assert_eq!(choices::<Connect4>("greedy", "7x6", "B B C C D"), "A1 E1");
    assert_eq!(choices::<Connect4>("greedy", "4x4", "A"), "A2 B1 C1 D1");
}

#[test]
fn othello_flips_the_most() {
    assert_eq!(choices::<Othello>("greedy", "8", ""), "C4 D3 E6 F5");
    // These two flip two discs, and the others one.
    assert_eq!(choices::<Othello>("greedy", "8", "F5 F4"), "D3 F3");
}

#[test]
fn dots_takes_else_plays_safe_else_gives_the_least() {
    assert_eq!(choices::<Dots>("greedy", "2x1", "B1 A2 B3"), "C2");
    assert_eq!(choices::<Dots>("greedy", "2x1", "B1 A2"), "D1 D3 E2");
    // A chain of one box on the left, and a chain of two on the right.
    assert_eq!(choices::<Dots>("greedy", "3x1", "B1 C2 D1 F1 F3"), "A2 B3");
}

#[test]
fn go_captures_or_escapes_but_not_into_atari() {
    assert_eq!(choices::<Go>("greedy", "5", "B3 C3 C4 A1 D3 E5"), "C2");
    assert_eq!(choices::<Go>("greedy", "5", "B3 C3 C4 E1 D3"), "C2");
    assert!(choices::<Go>("greedy", "5", "B1 A1 B2").len() > "A2".len());
}

#[test]
fn random_leaves_its_own_eyes_alone_and_passes_last() {
    assert_eq!(choices::<Go>("random", "3", "A2 C3 B1 C2"), "A3 B2 B3 C1");
}
