//! Each limit holds to the last byte or move, and one more is refused by name.

use std::fs::File;

use plyboard_protocol::{MAX_LINE_BYTES, Status};
use plyboard_sgf::MAX_FILE_BYTES;

use crate::arena::{Scratch, assert_has};
use crate::support::{replies, run};

/// A file that has zeros after `start`, and takes no room where the system allows.
fn pad(scratch: &Scratch, name: &str, start: &str, length: u64) {
    scratch.write(name, start);
    let file = File::options().write(true).open(scratch.path(name));
    file.and_then(|file| file.set_len(length)).expect(name);
}

#[test]
fn a_record_may_have_64_mib() {
    let scratch = Scratch::new();
    pad(&scratch, "at", "(;SZ[5];B[aa])", MAX_FILE_BYTES);
    pad(&scratch, "over", "(;SZ[5];B[aa])", MAX_FILE_BYTES + 1);
    scratch.play("out", "go random random --size 5 --games 2 --openings at");
    for command in [
        "match go random random --size 5 --games 2 --out other --openings",
        "review go",
        "train patterns go --out w --experts",
        "train genetic othello --out w --experts",
    ] {
        assert_has(&scratch.refusal(&format!("{command} over")), "over the limit of 64 MiB");
    }
}

#[cfg(unix)]
#[test]
fn weights_may_have_2_gib() {
    let scratch = Scratch::new();
    for (length, cause) in [(2 << 30, "not a weights file"), ((2 << 30) + 1, "limit of 2 GiB")] {
        pad(&scratch, "w", "text", length);
        assert_has(&scratch.refusal("play go --white 'auto --weights w'"), cause);
    }
}

#[test]
fn a_position_or_a_typed_move_may_have_1_mib() {
    let input = [1, 0].map(|excess| " ".repeat(MAX_LINE_BYTES - 2 + excess) + "b2\n").concat();
    for (command, obeyed) in
        [("solve tictactoe", "\n0\t"), ("play tictactoe --white human", "White>")]
    {
        let output = run(&mut Scratch::new().tool(command), input.as_bytes());
        let shown = String::from_utf8(output.stdout).unwrap();
        let (before, after) = shown.split_once("over the limit of 1 MiB").expect(&shown);
        assert!(!before.contains(obeyed) && after.contains(obeyed), "{shown}");
    }
}

#[test]
fn a_sequence_may_bring_a_game_to_100_000_moves() {
    let sequence = |moves| format!("gogui-play_sequence{}\n", " b pass".repeat(moves));
    let script = [sequence(100_001), "undo\n".into(), sequence(100_000), sequence(1)].concat();
    let replies = replies("plyboard-go --size 2", script);
    let are_obeyed: Vec<_> = replies.iter().map(|it| it.status == Status::Success).collect();
    assert_eq!(are_obeyed, [false, false, true, false]);
    assert_has(&replies[3].text, "limit of 100000 moves");
}

#[test]
fn a_100_mb_line_is_refused_and_the_engine_reads_on() {
    let just_fits = format!("name{}", " ".repeat(MAX_LINE_BYTES - 4));
    let script = format!("1 {}\n{just_fits}\n", "x".repeat(100_000_000));
    let texts: Vec<_> = replies("plyboard-go", script).iter().map(ToString::to_string).collect();
    assert_eq!(texts, ["?1 syntax error: the line is longer than 1 MiB\n\n", "= Plyboard Go\n\n"]);
}

#[test]
fn a_game_is_limited_to_100_000_moves() {
    let script = "play b pass\n".repeat(100_001) + "genmove w\ngg-undo 100000\n";
    let replies = replies("plyboard-go", script);
    let refusals: Vec<_> = replies.iter().filter(|reply| reply.status == Status::Failure).collect();
    assert_eq!(refusals, [&replies[100_000], &replies[100_001]]);
    assert!(refusals.iter().all(|reply| reply.text.contains("limit of 100000 moves")));
}
