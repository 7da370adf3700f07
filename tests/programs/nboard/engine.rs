//! The Othello engine as NBoard drives it.

use std::thread;
use std::time::Duration;

use plyboard_protocol::{Client, MAX_LINE_BYTES};

use crate::arena::assert_has;
use crate::support::{TIMEOUT, check, command, engine, output_of, run};

const START: &str = "8 ---------------------------O*------*O--------------------------- *";
/// Black has no move, and White's two moves end the game.
const BLACK_MUST_PASS: &str =
    "8 O*------ -------- O*------ -------- -------- -------- -------- -------- *";
/// The first FFO problem, in which G8 wins by 18, H1 by 12, and H7 and A2 by 6.
const FFO_1: &str = "8 --*****- -OOO**-O -OOO**O* -O*O*O** O***O*** --*O*O** -***OOO- -OOOOO-- *";

fn set_game(board: &str, properties: &str) -> String {
    format!("set game (;GM[Othello]PC[NBoard]PB[a #1]PW[b]RE[?]TY[8]BO[{board}]{properties};)")
}

/// All that the engine writes for a script.
fn output(flags: &str, script: impl AsRef<[u8]>) -> String {
    let output = run(&mut command(&format!("plyboard-othello --seed 1 {flags}")), script.as_ref());
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
    String::from_utf8(output.stdout).expect("UTF-8")
}

/// The output for commands that follow the greeting.
fn session(flags: &str, commands: &[&str]) -> String {
    output(flags, format!("nboard 2\n{}\n", commands.join("\n")))
}

/// Sends commands to a running engine, and returns its output up to a line that has this `start`.
fn output_until(engine: &mut Client, commands: &[&str], start: &str) -> String {
    engine.send_all(commands.iter().copied()).expect("plain lines");
    let mut output = String::new();
    while !output.lines().any(|line| line.starts_with(start)) {
        output += &(engine.receive_line_within(TIMEOUT).expect("a line") + "\n");
    }
    output
}

/// The words after `name`, in each line that starts with it.
fn lines<'a>(output: &'a str, name: &str) -> Vec<Vec<&'a str>> {
    let words = output.lines().map(|line| line.split(' ').collect::<Vec<_>>());
    words.filter(|words| words[0] == name).map(|words| words[1..].to_vec()).collect()
}

/// The answers to `go`, without their times.
fn moves(output: &str) -> Vec<&str> {
    lines(output, "===").iter().map(|words| words[0].rsplit_once('/').expect("a time").0).collect()
}

fn last_depth(flags: &str, commands: &[&str]) -> String {
    lines(&session(flags, commands), "search").pop().expect("a search")[3].to_owned()
}

#[test]
fn the_first_line_or_the_flag_of_edax_chooses_the_protocol() {
    let greeting = "set myname Plyboard\nstatus\n";
    assert_eq!(output("", "\u{feff}nboard 2\r\nname\r\nping 7"), format!("{greeting}pong 7\n"));
    assert_eq!(output("", "nboard 1"), greeting);
    assert_eq!(output("-nboard", "set depth 3\nlearn\n"), "learned\n");
    check("plyboard-othello", "name -> = Plyboard Othello\nnboard 2 -> ? unknown command");
    check("plyboard-connect4", "nboard 2 -> ? unknown command");
}

#[test]
fn the_options_of_edax_are_taken_or_named_as_ignored() {
    assert_eq!(last_depth("-nboard -n 1 -l 3 -h 20", &["go"]), "3");
    assert_eq!(last_depth("-level 3 -nboard", &["set depth 5", "go"]), "5");
    let flags = "-q -book-usage off -nboard -alpha -9 -h 99 -cpu --hash 1 -eval-file F -n x";
    let output = run(&mut command(&format!("plyboard-othello {flags}")), b"ping 1\n");
    assert_eq!(output.stdout, b"pong 1\n");
    let ignored = "ignored: -q, -alpha -9, -cpu, -eval-file F, -n x\n";
    assert_has(&String::from_utf8_lossy(&output.stderr), ignored);
    assert_has(&output_of(&mut command("plyboard-othello -nboard -h")), "-nboard [-n THREADS]");
    assert_eq!(run(&mut command("plyboard-othello -n 1"), b"").status.code(), Some(2));
}

#[test]
fn nodestats_counts_an_unfinished_iteration() {
    let output = session("--nodes 100000", &["hint 1"]);
    let nodes: u64 = lines(&output, "nodestats").pop().unwrap()[0].parse().unwrap();
    assert!(nodes >= 100_000, "{output}");
}

#[test]
fn pondering_does_not_strengthen_a_shallow_opponent() {
    let game = format!("set game (;GM[Othello]BO[{FFO_1}];)");
    let mut engine = engine("plyboard-othello --ponder --seed 1");
    let first = output_until(&mut engine, &["nboard 2", &game, "set depth 2", "go"], "===");
    let own = &moves(&first)[0][..2];
    let best_reply = session("", &[&game, own, "set depth 12", "go"]);
    // Time enough to solve the position many times over.
    thread::sleep(Duration::from_millis(300));
    let second = output_until(&mut engine, &[own, &moves(&best_reply)[0][..2], "go"], "===");
    assert_eq!(lines(&second, "search").pop().unwrap()[3], "2", "{second}");
}

#[test]
fn go_names_a_move_and_does_not_play_it() {
    let game = set_game(FFO_1, "");
    let output =
        session("", &[&game, "set contempt 100", "set depth 8", "go", "go", "move G8", "go"]);
    assert_eq!(moves(&output)[..2], ["G8/18.00"; 2]);
    assert!(moves(&output)[2].ends_with("/-18.00"), "{output}");
    assert!(lines(&output, "nodestats").pop().unwrap()[0].parse::<u64>().unwrap() > 0);
}

#[test]
fn hints_are_exact_once_the_depth_brings_the_end_within_reach() {
    let game = set_game(FFO_1, "");
    let output = session("--level 1", &[&game, "set depth 7", "hint 4"]);
    let hints = lines(&output, "search");
    let last = hints[hints.len() - 4..].iter();
    let mut last: Vec<_> = last.map(|it| format!("{} {} {}", &it[0][..2], it[1], it[3])).collect();
    last[2..].sort();
    assert_eq!(last, ["G8 18.00 100%", "H1 12.00 100%", "A2 6.00 100%", "H7 6.00 100%"]);
    assert_eq!(last_depth("", &[&game, "set depth 6", "hint 1"]), "6");
    assert_eq!(last_depth("--depth 12", &[&game, "hint 1"]), "100%");
}

#[test]
fn a_depth_or_a_level_on_the_command_line_holds_against_set_depth() {
    assert_eq!(last_depth("", &["set depth 5", "go"]), "5");
    assert_eq!(last_depth("--depth 3", &["set depth 5", "go"]), "3");
    assert_eq!(last_depth("--level 2", &["set depth 5", "go"]), "2");
}

#[test]
fn deep_hints_do_not_strengthen_a_shallow_opponent() {
    let game = set_game(START, "B[F5]W[F6]B[E6]W[F4]");
    let [alone, after_hints] = ["", "set depth 12\nhint 64"]
        .map(|hints| session("", &[&game, hints, "move E3", "set depth 6", "go"]));
    assert_eq!(moves(&after_hints), moves(&alone));
}

#[test]
fn a_side_without_a_move_passes_and_its_hint_starts_with_the_pass() {
    let game = set_game(BLACK_MUST_PASS, "");
    let commands = [&game, "set depth 4", "hint 4", "go", "move PA", "C1", "go", "move C3", "go"];
    let output = session("", &commands);
    assert_eq!(moves(&output), ["PA/"; 3]);
    let hint = lines(&output, "search").pop().unwrap();
    assert_eq!((&hint[0][..4], &hint[1..]), ("PA-C", &["-64.00", "0", "100%"][..]));
    assert!(!output.contains("Error"), "{output}");
    let passed = set_game(BLACK_MUST_PASS, "B[PA]W[C1]B[PA//0.5]");
    assert_eq!(moves(&session("", &[&passed, "go"])), ["C3/"]);
}

#[test]
fn analyze_gives_blacks_value_of_every_position_and_counts_passes() {
    let values = |board, moves| {
        let output = session("", &[&set_game(board, moves), "set depth 8", "analyze"]);
        lines(&output, "analysis").iter().map(|words| words.join(" ")).collect::<Vec<_>>()
    };
    assert_eq!(values(FFO_1, "B[H1]"), ["1 12.00", "0 18.00"]);
    let lost = ["4 -64.00", "3 -64.00", "2 -64.00", "1 -64.00", "0 -64.00"];
    assert_eq!(values(BLACK_MUST_PASS, "B[PA]W[C1]B[PA]W[C3]"), lost);
}

/// No search of the opening to depth 60 ever ends by itself.
#[test]
fn the_movers_clock_ends_a_search() {
    for (properties, more) in [
        ("TI[1]", ""),
        ("TI[0,5]", ""),
        ("TI[1.02:00:00]B[F5//93599,5]W[F6]", ""),
        ("TB[99:00:00]TW[1]B[F5]", ""),
        ("TI[99:00:00]B[F5/1,50/356399.5]W[F6]", ""),
        ("TI[99:00:00]", "move F5//3.563995E5\nmove F6"),
    ] {
        let output = session("", &[&set_game(START, properties), more, "set depth 60", "go"]);
        assert_eq!(moves(&output).len(), 1, "{output}");
    }
    assert_eq!(last_depth("", &[&set_game(START, "TI[0]"), "set depth 9", "go"]), "9");
}

#[test]
fn a_time_that_cannot_be_read_costs_the_clock_and_not_the_position() {
    for (properties, more) in [
        ("TI[]", ""),
        ("TI[15:00,N30/0:10/2:00]", ""),
        ("TI[0.001]B[F5//soon]", ""),
        ("TI[0.001]", "move F5//soon"),
    ] {
        let output = session("", &[&set_game(START, properties), more, "set depth 9", "go"]);
        assert_eq!(
            output.matches("Error: playing without a clock: invalid").count(),
            1,
            "{output}"
        );
        assert_eq!(lines(&output, "search").pop().unwrap()[3], "9");
    }
}

#[test]
fn only_a_cell_of_the_board_or_pa_is_a_move_without_the_word() {
    let output =
        session("--depth 1", &["v2", "a9", "a10", "pass", "f5/0,5/1,5", "F6", "move E6", "go"]);
    assert_eq!((output.matches("Error").count(), moves(&output).len()), (0, 1), "{output}");
}

#[test]
fn ping_stops_the_search_before_it_and_no_later_one() {
    let mut engine = engine("plyboard-othello --ponder --no-book");
    let mut until = |commands: &[&str], start: &str| output_until(&mut engine, commands, start);
    until(&["nboard 2", "set depth 60", "hint 2"], "search");
    until(&["ping 1", "go"], "pong 1");
    until(&[], "search");
    assert_eq!(moves(&until(&["ping 2"], "pong 2")).len(), 1);
    assert!(!until(&["analyze", "ping 3"], "pong 3").contains("analysis"));
    let output = until(&["set depth 7", "ping 4", "go"], "===");
    assert_eq!(lines(&output, "search").pop().unwrap()[3], "7");
}

#[test]
fn after_a_game_or_a_move_that_cannot_be_used_there_is_no_move_until_the_next_game() {
    let whole = set_game(START, "B[F5]W[F6]");
    for (line, message) in [
        ("move A1", "A1 is illegal: the rules allow no move there"),
        ("move PA", "a side that can move may not pass"),
        ("move", "invalid move ''"),
        ("move F//1", "invalid move 'F'"),
        (&whole[..whole.len() - 7], "expected GGF"),
        (&set_game(START, "B[F5]B[F6]"), "move 2, black F6, is illegal"),
        (&set_game(START, "B[F5];AB[a1]"), "set up in mid-game"),
        (&set_game("8 --", ""), "a mark for each cell"),
        (&"x".repeat(MAX_LINE_BYTES + 1), "longer than 1 MiB"),
    ] {
        let output =
            session("--depth 1", &[line, "move F5", "go", "hint 1", "learn", &whole, "go"]);
        let (before, after) = output.split_once("learned").unwrap();
        assert_eq!(before.lines().filter(|it| it.contains(message)).count(), 4, "{before}");
        assert_eq!((moves(before).len(), moves(after).len()), (0, 1), "{output}");
    }
}

#[test]
fn other_faults_cost_only_their_own_line() {
    let mut script =
        b"nboard 2\nset depth 2\nset depth 0\nhint x\nping\nset book 1\n\xff\n".to_vec();
    script.extend(b"set game (;GM[Othello]PB[Ren\xe9]B[F5];)\ngo\n");
    let output = output("", script);
    assert_has(&output, "status Error: invalid depth '0': expected a whole number from 1 to 255");
    assert_eq!((output.matches("Error").count(), moves(&output).len()), (3, 1), "{output}");
}

#[test]
fn book_values_are_sent_as_such_unless_the_book_is_off() {
    let script = "set depth 12\nf5\nhint 3\ngo\n";
    let with_book = output("-nboard -book-usage off -book-usage on", script);
    assert!(lines(&with_book, "book").len() >= 4 && lines(&with_book, "search").is_empty());
    let without = output("-nboard -book-usage off", script);
    assert!(lines(&without, "book").is_empty() && lines(&without, "search").len() >= 4);
}
