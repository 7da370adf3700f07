//! The end of a game of Go.

use serde_json::Value;

use crate::arena::{Scratch, assert_has, mock, text};

/// Black has the left four columns and White the right three, with a dead white stone at B4.
const POSITION: &str = "(;SZ[7]AB[da:dg][ab:cb][af:cf]AW[ea:eg][fb:gb][ff:gf][bd]PL[B])";

/// An engine that passes, names `dead` stones, and makes the moves of `proof` in a dispute.
fn claimant(dead: &str, proof: &str) -> String {
    let flaw = format!(
        "case $name in genmove) reply '= pass'; continue ;; \
         final_status_list) reply '{dead}'; continue ;; \
         kgs-genmove_cleanup) for move in {proof} pass; do \
           case \"$made\" in *$move*) ;; *) break ;; esac; done; \
           made=\"$made $move\"; reply \"= $move\"; continue ;; esac"
    );
    mock(&flaw, "plyboard-go")
}

fn game(black: &str, white: &str, flags: &str) -> Value {
    let scratch = Scratch::new();
    scratch.write("position.sgf", POSITION);
    let arguments =
        format!("go {black} {white} --games 1 --openings position.sgf --komi 0 {flags}");
    scratch.play("out", &arguments).remove(0)
}

#[test]
fn stones_that_both_call_dead_are_lifted() {
    let game = game(&claimant("= b4", ""), &claimant("= B4", ""), "");
    assert_eq!((text(&game["result"]), text(&game["moves"])), ("B+7".into(), "pass pass".into()));
    assert_eq!(game["detail"], "dead stones: B4");
}

#[test]
fn neither_side_is_believed_alone() {
    let honest = claimant("= b4", "a4 c4 b3 b5");
    for answer in ["=", "= d1", "= b4 d1", "= banana", "= a1", "? unknown command"] {
        let game = game(&honest, &claimant(answer, ""), "");
        assert_eq!(game["result"], "B+7", "{answer}");
        assert_has(&text(&game["detail"]), "play went on after move 2");
    }
    // A claim that is not proved leaves the stone alive, and the nine points around it neutral.
    assert_eq!(game(&claimant("= b4", ""), &claimant("=", ""), "")["result"], "W+3");
}

#[test]
fn proving_a_stone_dead_costs_no_territory() {
    let black = claimant("= b4", "a4 c4 b3 b5");
    let agreed = game(&black, &claimant("= b4", ""), "--rules japanese");
    let disputed = game(&black, &claimant("=", ""), "--rules japanese");
    assert_eq!([&agreed["result"], &disputed["result"]], ["B+6", "B+6"]);
}

#[test]
fn forcing_a_dispute_gains_no_territory() {
    let scratch = Scratch::new();
    scratch.write("neutral.sgf", "(;SZ[7]AB[ca:cg]AW[ea:eg]PL[B])");
    let players = [claimant("? no list", "d1 d2 d3 d4"), claimant("=", "")].join(" ");
    let arguments =
        format!("go {players} --games 1 --openings neutral.sgf --rules japanese --komi 2.5");
    let game = scratch.play("out", &arguments).remove(0);
    assert_has(&text(&game["moves"]), "D4");
    assert_eq!(game["result"], "W+2.5");
}

#[test]
fn tromp_taylor_rules_ask_nobody() {
    let both = claimant("= b4", "");
    assert_eq!(game(&both, &both, "--rules tromp-taylor")["result"], "W+3");
}

#[test]
fn a_built_in_strategy_proves_its_claim() {
    let game = game("'mcts --nodes 500'", &claimant("=", ""), "");
    assert_eq!(game["winner"], "black");
}

/// On 2x2, these moves come back to the position after the first.
#[test]
fn superko_is_enforced_where_the_rules_have_it() {
    let scratch = Scratch::new();
    scratch.write("cycle.txt", "A1 B2 B1 A2 A1 B1");
    let repeater = mock("[ $name = genmove ] && reply '= a1' && continue", "plyboard-go");
    let arguments =
        format!("go {repeater} random --games 1 --size 2 --openings cycle.txt --max-moves 1");
    assert_eq!(scratch.play("simple", &arguments)[0]["reason"], "move-limit");
    let strict = scratch.play("strict", &format!("{arguments} --rules chinese-kgs"));
    assert_has(&text(&strict[0]["detail"]), "repeats an earlier position");
}
