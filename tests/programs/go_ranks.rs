//! Go's opponents with ranks. Their strength on 19x19 is measured in the benchmarks.

use crate::levels::score;
use crate::support::{ask, check, command, engine, run, self_play};

/// The moves of a seeded game on 9x9, after these commands.
fn game(flags: &str, commands: &str) -> Vec<String> {
    let mut engine = engine(&format!("plyboard-go --size 9 --seed 1 {flags}"));
    ask(&mut engine, commands);
    self_play(&mut engine)
}

#[test]
fn a_rank_is_one_opponent_however_it_is_set_and_whatever_the_strategy() {
    let expected = game("--rank 14k", "name");
    for (flags, commands) in [
        ("--level casual", "name"),
        ("--rank 14KYU --strategy greedy --threads 2 --ponder", "name"),
        ("--level 9", "plyboard-settings rank 14k"),
        ("--rank 2d", "plyboard-set level 3"),
        ("--level 3", "plyboard-set rank 1k; plyboard-set rank none"),
    ] {
        assert_eq!(game(flags, commands), expected, "{flags}; {commands}");
    }
    assert_ne!(game("--rank 12k", "name"), expected);
}

#[test]
fn the_strategy_and_the_dialog_stay_the_users() {
    let mut engine = engine("plyboard-go --size 9 --rank 1d --strategy rave");
    ask(&mut engine, "genmove b");
    assert_eq!(ask(&mut engine, "plyboard-strategy"), "rave");
    let dialog = ask(&mut engine, "plyboard-settings");
    assert!(
        dialog.contains("[list/none/20k/19k/") && dialog.contains("/1k/1d/2d/3d/4d/5d] rank 1d")
    );
}

#[test]
fn a_rank_beats_one_far_below_it() {
    let over_weakest = score("go", "9", ["auto --rank 5k", "auto --rank 20k"], 10);
    assert!(over_weakest > 0.7, "{over_weakest}");
}

#[test]
fn the_weakest_rank_keeps_off_the_first_line_and_does_not_pass_in_the_opening() {
    let mut engine = engine("plyboard-go --rank 20k --seed 1");
    let mut first_line = 0;
    for start in ["clear_board", "clear_board; fixed_handicap 9; genmove w"] {
        ask(&mut engine, start);
        for color in ["b", "w"].repeat(30) {
            let vertex = ask(&mut engine, &format!("genmove {color}"));
            let row: u8 = vertex[1..].parse().expect("a stone");
            first_line += usize::from(vertex.starts_with(['A', 'T']) || row == 1 || row == 19);
        }
    }
    // A fifth of the points are on the first line, which would make 24 of these moves.
    assert!(first_line <= 8, "{first_line}");
}

#[test]
fn with_no_time_for_an_evaluation_a_rank_says_so_once() {
    let script = "time_settings 60 0 0\ntime_left b 0 0\ntime_left w 0 0\ngenmove b\ngenmove w\n";
    let output = run(&mut command("plyboard-go --rank 5k"), script.as_bytes());
    let log = String::from_utf8_lossy(&output.stderr);
    assert_eq!(log.matches("no time for one evaluation").count(), 1, "{log}");
}

#[test]
fn a_rank_that_is_not_played_is_refused() {
    let expected = "expected a rank from 20k to 1k, or from 1d to 5d";
    check("plyboard-go", &format!("plyboard-set rank 6d -> ? syntax error: '6d': {expected}"));
    for (line, message) in [
        ("plyboard-go --rank 21k", expected),
        ("plyboard-go --rank 5k --level 3", "cannot be used with"),
        ("plyboard-othello --rank 5k", "unexpected argument"),
    ] {
        let output = run(&mut command(line), b"");
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{line}");
    }
}
