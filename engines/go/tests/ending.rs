//! Detecting the ending of a game, for which a weak playing level is raised.

use plyboard_core::{Action, Color, Game, Limits, Size, Turn, Vertex};
use plyboard_go::GoGame;

#[test]
fn a_fight_is_part_of_the_ending_only_soon_after_a_pass() {
    let mut game = GoGame::new(Size::square(9)).unwrap();
    let is_ending = |game: &GoGame| match game.turn(Color::Black).unwrap() {
        Turn::Choose(root) => game.is_ending(&root, None, &Limits::none()),
        Turn::Pass => panic!("the game is over"),
    };
    let stone = |column, row| Action::Place(Vertex::new(column, row));
    // The stones fill two sides of the board, and leave the middle open.
    for row in 0..9 {
        for column in 0..2 {
            game.play(Color::Black, stone(column, row)).unwrap();
            game.play(Color::White, stone(7 + column, row)).unwrap();
        }
    }
    assert!(!is_ending(&game));

    game.play(Color::Black, Action::Pass).unwrap();
    game.play(Color::White, stone(4, 4)).unwrap();
    assert!(is_ending(&game));
}
