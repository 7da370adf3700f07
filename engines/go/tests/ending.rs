//! Detecting the ending of a game, for which a weak playing level is raised.

use plyboard_core::{Action, Color, Game, Limits, Size, Turn, Vertex};
use plyboard_go::{GoGame, KataGo};

fn is_ending(game: &GoGame, network: Option<&KataGo>) -> bool {
    match game.turn(Color::Black).expect("room for a move") {
        Turn::Choose(root) => game.is_ending(&root, network, &Limits::none()),
        Turn::Pass => panic!("the game is over"),
    }
}

#[test]
fn a_fight_is_part_of_the_ending_only_soon_after_a_pass() {
    let mut game = GoGame::new(Size::square(9)).unwrap();
    let stone = |column, row| Action::Place(Vertex::new(column, row));
    // The stones fill two sides of the board, and leave the middle open.
    for row in 0..9 {
        for column in 0..2 {
            game.play(Color::Black, stone(column, row)).unwrap();
            game.play(Color::White, stone(7 + column, row)).unwrap();
        }
    }
    assert!(!is_ending(&game, None));

    game.play(Color::Black, Action::Pass).unwrap();
    game.play(Color::White, stone(4, 4)).unwrap();
    assert!(is_ending(&game, None));
    // A network sees that the pass came with the middle still open.
    assert!(!is_ending(&game, Some(KataGo::built_in())));
}

#[test]
fn a_handicap_game_is_not_ending_while_white_has_room_to_live() {
    let mut game = GoGame::new(Size::square(9)).unwrap();
    let vertex = |text: &str| text.parse::<Vertex>().unwrap();
    game.set_up_handicap(&["C3", "C7", "G3", "G7"].map(vertex)).unwrap();
    let moves = "E7 C5 G6 H6 F7 H7 G4 H4 F3 F4 G5 H5 E3 G2 D4 C4 F2".split(' ');
    for (color, mv) in [Color::White, Color::Black].into_iter().cycle().zip(moves) {
        game.play(color, Action::Place(vertex(mv))).unwrap();
    }
    assert!(!is_ending(&game, None) && !is_ending(&game, Some(KataGo::built_in())));
}
