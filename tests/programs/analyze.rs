//! `plyboard analyze`.

use serde_json::Value;

use crate::arena::{Scratch, assert_has};
use crate::support::{ask, engine, output_of, run};

/// Each move with its score, best first.
fn ranking(scratch: &Scratch, arguments: &str) -> Vec<(String, Value)> {
    let text = output_of(&mut scratch.tool(&format!("analyze {arguments} --json")));
    let analysis: Value = serde_json::from_str(&text).expect("JSON");
    let moves = analysis["moves"].as_array().expect("moves").iter();
    moves.map(|it| (it["move"].as_str().expect("a move").to_owned(), it["score"].clone())).collect()
}

#[test]
fn exact_scores_are_those_of_solve() {
    let scratch = Scratch::new();
    // In the game of Dots-and-Boxes a box is already taken, and another is on offer.
    for (game, position) in [
        ("connect4", "4444435335"),
        ("othello", "4x4 a2"),
        ("dots", "3x2 b1 a2 b3 c2 d1 d3"),
        ("tictactoe", "b2 b1"),
    ] {
        let solve = |position: &str| {
            let output = run(&mut scratch.tool(&format!("solve {game}")), position.as_bytes());
            let text = String::from_utf8(output.stdout).unwrap();
            text.split('\t').next().unwrap().parse::<i64>().unwrap()
        };
        let moves = ranking(&scratch, &format!("{game} '{position}'"));
        let scores: Vec<_> = moves.iter().map(|(_, score)| score.as_i64().unwrap()).collect();
        assert!(scores.is_sorted_by(|a, b| a >= b) && scores.first() > scores.last(), "{moves:?}");
        assert_eq!(scores[0], solve(position), "{game}");
        // The worst move takes nothing, so the turn passes.
        let (worst, _) = moves.last().unwrap();
        assert_eq!(*scores.last().unwrap(), -solve(&format!("{position} {worst}")), "{game}");
    }
}

#[test]
fn every_legal_move_has_a_value_however_short_the_search() {
    let scratch = Scratch::new();
    for (game, flags) in
        [("othello", "--nodes 1"), ("connect4", "--depth 2"), ("dots", "--strategy mcts --nodes 9")]
    {
        let legal = ask(&mut engine(&format!("plyboard-{game}")), "gogui-rules_legal_moves");
        let moves = ranking(&scratch, &format!("{game} - {flags}"));
        assert_eq!(moves.len(), legal.split(' ').count(), "{game}");
        assert!(moves.iter().all(|(name, score)| legal.contains(name) && score.is_number()));
    }
    // Black may fill its own eye at A1, or pass.
    for strategy in ["network", "rave"] {
        let position = "'5x5 a2 e5 b1 e4 b2 d5'";
        let moves = ranking(&scratch, &format!("go {position} --strategy {strategy} --nodes 20"));
        assert_eq!(moves.len(), 25 - 6 + 1, "{moves:?}");
    }
}

#[test]
fn the_values_are_drawn_on_the_board() {
    let scratch = Scratch::new();
    let shown = output_of(scratch.tool("analyze tictactoe 'b2 b1'").env("NO_COLOR", "1"));
    assert_has(&shown, " 3 +1  0 +1  3\n 2 +1  X +1  2\n 1 +1  O +1  1\n");
    assert!(
        shown.ends_with("exact\n") && shown.lines().last().unwrap().starts_with("B3"),
        "{shown}"
    );
}

#[test]
fn a_position_comes_from_moves_a_diagram_or_a_record() {
    let scratch = Scratch::new();
    scratch.write("two.txt", "4x4 b1\n4x4 a2 a3 a4\n");
    scratch.write("game.sgf", "(;GM[2]SZ[4];B[ab];W[ac])");
    let expected = ranking(&scratch, "othello '4x4 a2'");
    for source in
        ["two.txt --game 2 --move 2", "game.sgf --move 2", "--size 4 '----XXX--XO----- O'"]
    {
        assert_eq!(ranking(&scratch, &format!("othello {source}")), expected, "{source}");
    }
    for (arguments, cause) in [
        ("othello missing.sgf", "neither a file nor a position"),
        ("othello f5f5", "move 2"),
        ("othello two.txt --game 3", "fewer than 3 games"),
        ("othello game.sgf --move 4", "only 2 moves"),
        ("connect4 1212121", "the game is over"),
        ("connect4 ' '", "the start is -"),
    ] {
        assert_has(&scratch.refusal(&format!("analyze {arguments}")), cause);
    }
}
