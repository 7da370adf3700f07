//! The chains and safe edges of Dots-and-Boxes in GoGui's menu.

use crate::support::{ask, check, engine};

/// A drawing without its dots, edges and padding, after some edges on a board of 4x2.
fn drawn(edges: &str, command: &str) -> Vec<String> {
    let mut engine = engine("plyboard-dots --size 4x2");
    for edge in edges.split_whitespace() {
        let color = ask(&mut engine, "gogui-rules_side_to_move");
        ask(&mut engine, &format!("play {color} {edge}"));
    }
    let drawing = ask(&mut engine, command);
    assert!(drawing.contains("COLOR #202020 A1 C1 "), "{drawing}");
    let is_scenery =
        |line: &&str| ["#909090", "#202020", "#2060c0"].iter().any(|it| line.contains(it));
    drawing.lines().filter(|line| !is_scenery(line)).map(str::to_owned).collect()
}

const LOOP: &str = "B1 D1 A2 A4 B5 D5 E2 E4";

#[test]
fn runs_are_coloured_by_kind_and_labelled_with_their_lengths() {
    assert_eq!(
        drawn(&format!("{LOOP} F1 H1 J2 F3 J4"), "plyboard-chains"),
        [
            "COLOR #c090e0 B2 D2 B4 D4",
            "COLOR #f0e8a0 F4",
            "COLOR #f07070 F2 H2",
            "LABEL B2 4 D2 4 B4 4 D4 4 F2 2 H2 2 F4 1",
            "TEXT 0 long chains, 1 loop, 1 short chain, 1 opened chain",
        ]
    );
    assert_eq!(
        drawn("B1 D1 F1 B3 D3 F3", "plyboard-chains")[..2],
        ["COLOR #f0a040 B2 D2 F2", "LABEL B2 3 D2 3 F2 3"]
    );
    assert_eq!(
        drawn("", "plyboard-chains"),
        ["TEXT 0 long chains, 0 loops, 0 short chains, 0 opened chains"]
    );
}

#[test]
fn safe_edges_neither_offer_a_box_nor_take_one() {
    assert_eq!(
        drawn(&format!("{LOOP} F1 F3"), "plyboard-safe-edges"),
        ["COLOR #b8e0a0 H1 H3 H5 J2 J4", "TEXT 5 safe edges"]
    );
    assert_eq!(
        drawn(&format!("{LOOP} F1 H1 J2 J4 F5 H5"), "plyboard-safe-edges"),
        ["TEXT 0 safe edges"]
    );
}

#[test]
fn the_menu_has_both_and_they_take_no_arguments() {
    let menu = ask(&mut engine("plyboard-dots"), "gogui-analyze_commands");
    assert!(menu.contains("/plyboard-chains\n") && menu.contains("/plyboard-safe-edges\n"));
    check("plyboard-dots", "plyboard-chains b -> ? syntax error: expected 0 arguments, got 1");
}
