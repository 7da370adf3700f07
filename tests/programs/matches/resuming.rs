//! Going on from what a folder holds.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use crate::arena::{Scratch, assert_has, untimed, wait_until};

const MATCH: &str = "connect4 greedy random --games 6";
const JOURNAL: &str = "out/games.jsonl";

#[test]
fn a_file_that_is_cut_anywhere_is_completed() {
    let scratch = Scratch::new();
    let whole = untimed(scratch.play("out", &format!("{MATCH} --name é --name 碁")));
    let file = scratch.read(JOURNAL).into_bytes();
    let line_end = file.iter().position(|&byte| byte == b'\n').unwrap();
    let inside_a_letter = file.iter().position(|&byte| byte > 127).unwrap() + 1;
    let cuts = [0, 1, inside_a_letter, line_end - 1, line_end, line_end + 1, file.len() / 2];
    for (cut, filler) in
        cuts.into_iter().map(|cut| (cut, "")).chain([(line_end + 1, "\0\0\0"), (50, "\n")])
    {
        scratch.write(JOURNAL, [&file[..cut], filler.as_bytes()].concat());
        assert_eq!(
            untimed(scratch.play("out", &format!("{MATCH} --name é --name 碁"))),
            whole,
            "{cut}"
        );
    }
}

#[test]
fn a_killed_match_loses_and_doubles_no_game() {
    let arguments = "connect4 'mcts --nodes 300' random --games 400 --concurrency 2";
    let scratch = Scratch::new();
    let length = || fs::metadata(scratch.path(JOURNAL)).map_or(0, |file| file.len());
    for _ in 0..3 {
        let mut tool = scratch.tool(&format!("match {arguments} --out out"));
        let (before, mut runner) =
            (length(), tool.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        wait_until(|| length() > before || runner.try_wait().unwrap().is_some());
        runner.kill().unwrap();
        runner.wait().unwrap();
    }
    assert_eq!(
        untimed(scratch.play("out", arguments)),
        untimed(scratch.play("unbroken", arguments))
    );
    assert_eq!(fs::read_dir(scratch.path("out/sgf")).unwrap().count(), 400);
}

#[test]
fn a_gap_is_filled_and_a_match_can_be_made_longer() {
    let scratch = Scratch::new();
    let games = scratch.play("out", "connect4 greedy random --games 3");
    scratch.write(JOURNAL, format!("\u{feff}{}\r\n\r\n{}\r\n", games[2], games[0]));
    assert_eq!(scratch.run(&format!("match {MATCH} --out out")).status.code(), Some(0));
    scratch.play("fresh", MATCH);
    assert_eq!(scratch.report("out")["pairings"], scratch.report("fresh")["pairings"]);
}

#[test]
fn another_match_is_refused_and_changes_nothing() {
    let scratch = Scratch::new();
    scratch.write("openings", "44\n");
    scratch.play("out", &format!("{MATCH} --openings openings"));
    let before = [JOURNAL, "out/match.json"].map(|name| scratch.read(name));
    scratch.write("other", "43\n");
    let others = [
        (
            "connect4 random greedy --games 6 --openings openings",
            "players are \"greedy\", \"random\" there",
        ),
        ("connect4 greedy random --games 4 --openings openings", "games is 6 there and 4 here"),
        ("connect4 greedy random --games 6 --openings other", "openings is"),
        (
            "connect4 greedy random --games 6 --openings openings --time 5",
            "time is null there and \"5\" here",
        ),
        ("connect4 greedy random --games 6 --openings openings --shard 1/2", "shard is"),
        ("othello greedy random --games 6", "game is \"connect4\" there"),
    ];
    for (arguments, cause) in others {
        assert_has(&scratch.refusal(&format!("match {arguments} --out out")), cause);
    }
    assert_eq!([JOURNAL, "out/match.json"].map(|name| scratch.read(name)), before);

    scratch.write("moved", "D1 D2\r\n");
    assert_eq!(scratch.play("out", &format!("{MATCH} --openings moved --concurrency 2")).len(), 6);
    fs::remove_file(scratch.path("out/match.json")).unwrap();
    assert_has(&scratch.refusal(&format!("match {MATCH} --out out")), "but no match.json");
}

#[test]
fn damage_that_no_interruption_explains_is_named_and_left_alone() {
    let scratch = Scratch::new();
    let line = scratch.play("out", MATCH)[0].to_string();
    let files = [
        (format!("{}\n{line}\n", &line[..40]), "line 1 is cut short, but is not the last"),
        (format!("{line}\nnotes"), "line 2: expected"),
        (line.replace("\"winner\"", "\"victor\""), "line 1: missing field `winner`"),
        (line.replace("greedy", "other"), "but match.json has [\"greedy\", \"random\"]"),
        (line.replace("\"number\":1", "\"number\":7"), "its number is not one of the match"),
        (format!("{line}\r{line}"), "CR alone"),
        (format!("{line}{line}"), "line 1: trailing characters"),
        (line.replace("\"format\":1", "\"format\":2"), "format 2, which needs a newer Plyboard"),
        (line.chars().flat_map(|letter| [letter, '\0']).collect(), "UTF-16"),
    ];
    for (file, cause) in files {
        scratch.write(JOURNAL, &file);
        assert_has(&scratch.refusal(&format!("match {MATCH} --out out")), cause);
        assert_has(&scratch.refusal("report out"), cause);
        assert_eq!(scratch.read(JOURNAL), file);
    }
}

/// The folder was written by the first release that had matches. It must never be written again.
#[test]
fn a_folder_in_format_1_is_reported_and_resumed() {
    let scratch = Scratch::new();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/results/format-1");
    for name in ["match.json", "games.jsonl", "openings.sgf"] {
        fs::copy(stored.join(name), scratch.path(name)).unwrap();
    }
    let report: serde_json::Value =
        serde_json::from_slice(&fs::read(stored.join("report.json")).unwrap()).unwrap();
    for key in ["games", "duplicates", "reasons", "black_wins", "white_wins"] {
        assert_eq!(scratch.report(".")[key], report[key]);
    }
    let arguments = "go greedy random random --games 6 --openings openings.sgf --shuffle-openings \
                     --random-moves 1 --rules aga --komi 6.1 --time 60+30/10 --shard 2/2 --seed 7";
    let games = scratch.play(".", arguments);
    assert!(
        games.len() == 8
            && scratch
                .read("games.jsonl")
                .starts_with(&fs::read_to_string(stored.join("games.jsonl")).unwrap())
    );
}
