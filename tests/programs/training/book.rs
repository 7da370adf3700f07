//! `plyboard train book`.

use crate::arena::{Scratch, assert_has};
use crate::support::{ask, command, engine, run};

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
fn an_othello_book_is_the_same_on_any_number_of_threads_and_replaces_the_built_in_one() {
    let scratch = Scratch::new();
    scratch.train("one", "book othello --positions 200 --depth 2");
    scratch.train("two", "book othello --positions 200 --depth 2 --threads 2");
    assert!(scratch.trained("one").tensors == scratch.trained("two").tensors);
    let mut engine = command("plyboard-othello -nboard");
    let output = run(engine.arg("--weights").arg(scratch.path("one")), b"go\n").stdout;
    let output = String::from_utf8(output).unwrap();
    assert!(output.lines().any(|it| it.starts_with("book ") && it.ends_with(" 0 2")), "{output}");
}

#[test]
fn settings_that_cannot_be_used_are_refused_with_the_cause() {
    let scratch = Scratch::new();
    for (arguments, cause) in [
        ("dots", "only for connect4 and othello"),
        ("connect4 --positions 5", "only for othello"),
        ("othello --size 6", "only for 8x8"),
        ("othello --full 3", "only for connect4"),
    ] {
        assert_has(&scratch.refusal(&format!("train book {arguments} --out book")), cause);
    }
}
