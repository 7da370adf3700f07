//! The opening books of Othello and Connect 4, as people meet them.

use std::collections::HashSet;

use crate::arena::{Scratch, assert_has};
use crate::support::{ask, engine, output_of, run};

fn othello_opening(flags: &str) -> Vec<String> {
    let mut engine = engine(&format!("plyboard-othello --nodes 1 {flags}"));
    // One first move, so that lines do not differ by symmetry alone.
    ask(&mut engine, "play b f5");
    ["w", "b"].repeat(4).iter().map(|color| ask(&mut engine, &format!("genmove {color}"))).collect()
}

#[test]
fn othello_varies_its_opening_as_the_seed_says() {
    let opening = |seed, flags| othello_opening(&format!("--seed {seed} {flags}"));
    let varied: HashSet<_> = (0..16).map(|seed| opening(seed, "")).collect();
    assert!(varied.len() >= 4, "{varied:?}");
    assert!(varied.contains(&opening(3, "")));
    assert!(
        (1..4).all(|seed| opening(seed, "--option variety=0") == opening(0, "--option variety=0"))
    );
}

#[test]
fn othello_marks_book_values_and_leaves_the_book_when_it_is_told_to_be_weaker() {
    let uses_book = |flags: &str, setting: &str| {
        let mut engine = engine(&format!("plyboard-othello --nodes 2000 {flags}"));
        ask(&mut engine, &format!("plyboard-set {setting}"));
        ask(&mut engine, "kata-genmove_analyze b").contains(" isBook 1 order 0 ")
    };
    assert!(uses_book("", "seed 1") && uses_book("--no-book --depth 12", "no-book false"));
    for flags in ["--no-book", "--level 9", "--depth 11"] {
        assert!(!uses_book(flags, "seed 1"), "{flags}");
    }
}

#[test]
fn analyze_names_the_values_that_are_the_books() {
    let scratch = Scratch::new();
    let shown =
        |flags| output_of(&mut scratch.tool(&format!("analyze othello f5 --nodes 999 {flags}")));
    assert_eq!(shown("").matches("book\n").count(), 3);
    assert!(!shown("--no-book").contains("book"));
    assert_has(&shown("--json"), r#""book":true"#);
}

#[test]
fn connect4_needs_no_search_with_eight_discs_unless_the_book_is_off() {
    let scratch = Scratch::new();
    let nodes = |flags| {
        let output = run(&mut scratch.tool(&format!("solve connect4 --wdl {flags}")), b"11727716");
        String::from_utf8(output.stdout)
            .unwrap()
            .split('\t')
            .nth(2)
            .unwrap()
            .parse::<u64>()
            .unwrap()
    };
    assert!(nodes("") == 0 && nodes("--no-book") > 0);
    let columns = |flags: &str| {
        ask(&mut engine(&format!("plyboard-connect4 --nodes 1 {flags}")), "plyboard-columns")
    };
    assert!(columns("").contains("LABEL D1 +1 ") && !columns("--no-book").contains("+1"));
}
