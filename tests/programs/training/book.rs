//! `plyboard train book`.

use crate::arena::{Scratch, assert_has};

/// The second player wins 6x4, but only with the last disc.
#[test]
fn a_book_for_another_board_wins_with_little_search() {
    let scratch = Scratch::new();
    let printed = scratch.train("book", "book connect4 --size 6x4 --easy 200 --varied 2 --full 0");
    assert_has(&printed, "positions in the book: ");
    let wins_as_white = |out: &str, player: &str| {
        let players = format!("'{player} --nodes 5000' 'perfect --nodes 1000000'");
        let games =
            scratch.play(out, &format!("connect4 {players} --size 6x4 --games 20 --seed 1"));
        let is_its =
            |name: &serde_json::Value| name.as_str().is_some_and(|it| it.ends_with(" 5000"));
        games.iter().filter(|game| is_its(&game["white"]) && game["winner"] == "white").count()
    };
    assert_eq!(wins_as_white("with", "auto --weights book"), 10);
    assert!(wins_as_white("without", "auto") < 10);
}

#[test]
fn only_connect4_has_a_book() {
    assert_has(&Scratch::new().refusal("train book dots --out book"), "only for connect4");
}
