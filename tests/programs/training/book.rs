//! `plyboard train book`.

use crate::arena::{Scratch, assert_has};
use crate::support::{ask, engine};

/// The second player wins 6x4, but only with the last disc.
#[test]
fn a_book_for_another_board_stands_in_for_a_search() {
    let scratch = Scratch::new();
    let printed = scratch.train("book", "book connect4 --size 6x4 --full 1");
    assert_has(&printed, "positions in the book: ");
    let columns = |flags: &str| {
        let mut engine = engine(&format!("plyboard-connect4 --size 6x4 --nodes 1 {flags}"));
        let drawing = ask(&mut engine, "plyboard-columns");
        drawing.lines().find(|line| line.starts_with("LABEL ")).unwrap().to_owned()
    };
    let with_book = columns(&format!("--weights {}", scratch.path("book").display()));
    assert!(with_book.contains(" -1") && !with_book.contains(['%', '=']), "{with_book}");
    assert_has(&columns(""), "%");
}

#[test]
fn only_connect4_has_a_book() {
    assert_has(&Scratch::new().refusal("train book dots --out book"), "only for connect4");
}
