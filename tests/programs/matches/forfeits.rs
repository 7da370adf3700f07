//! Engines that misbehave.

use std::fs;

use crate::arena::{Scratch, assert_has, column, mock, program, text};

const ENGINE: &str = "plyboard-connect4 --strategy random";

/// The flaw must lose a game with each colour, and cost a new process each time.
#[track_caller]
fn check_forfeit(on_genmove: &str, flags: &str, reason: &str, results: &str, detail: &str) {
    let scratch = Scratch::new();
    let flaw =
        format!("case $name in list_commands) echo >> starts ;; genmove) {on_genmove} ;; esac");
    let games =
        scratch.play("out", &format!("connect4 {} random --games 2 {flags}", mock(&flaw, ENGINE)));
    assert_eq!(column(&games, "reason"), format!("{reason} {reason}"));
    assert_eq!((&*column(&games, "winner"), &*column(&games, "result")), ("white black", results));
    assert_has(&text(&games[0]["detail"]), detail);
    assert_eq!(scratch.read("starts").lines().count(), 2);
    let players = &scratch.report("out")["players"];
    assert_eq!([&players[0]["forfeits"][reason], &players[1]["forfeits"][reason]], [2, 0]);
}

#[test]
fn a_crash_loses() {
    // What it has started lives on, and keeps the output open.
    let crash = "echo 'out of memory' >&2; sleep 600 & kill -s KILL $$";
    check_forfeit(crash, "", "crash", "W+F B+F", "last wrote: out of memory");
    check_forfeit(
        "printf '= d'; exit",
        "",
        "crash",
        "W+F B+F",
        "before it answered 'genmove black'",
    );
}

#[test]
fn a_hang_loses() {
    check_forfeit("sleep 600", "--stall 2", "stall", "W+F B+F", "within 2 s");
    check_forfeit("sleep 600", "--time 0.5", "time", "W+T B+T", "0.500 s");
}

#[test]
fn garbage_loses() {
    let garbage = [
        ("reply '= banana'", "answered 'genmove black' with 'banana'"),
        ("reply '='", "with ''"),
        ("reply '? no idea'", "refused 'genmove black': 'no idea'"),
        ("printf '\\377\\033[2J\\n'", "wrote '\u{fffd} [2J'"),
        ("yes", "wrote 'y'"),
        ("reply '= d6'", "played D6, but the rules allow no move there"),
        ("reply '= z9'", "off the board"),
        ("reply '= pass'", "may not pass"),
    ];
    for (answer, detail) in garbage {
        check_forfeit(&format!("{answer}; continue"), "", "illegal", "W+F B+F", detail);
    }
}

#[test]
fn refusing_a_legal_move_loses() {
    let flawed = mock("[ $name = play ] && reply '? illegal move' && continue", ENGINE);
    let games = Scratch::new().play("out", &format!("connect4 {flawed} random --games 2"));
    assert_eq!(column(&games, "reason") + &column(&games, "winner"), "illegal illegalwhite black");
}

/// No game of Connect 4 is over in three moves, and each of these clocks runs out within three.
#[test]
fn every_kind_of_clock_is_enforced() {
    let slow = mock("[ $name = genmove ] && sleep 0.3", ENGINE);
    for clock in ["0.8", "0.5+0.1", "0.2+0.6/3", "0.1+2x0.25"] {
        let games =
            Scratch::new().play("out", &format!("connect4 {slow} random --games 1 --time {clock}"));
        assert_eq!(column(&games, "result"), "W+T", "{clock}");
    }
    let forgiven =
        format!("connect4 {slow} random --games 1 --time 0.1 --margin 100 --max-moves 4");
    assert_eq!(column(&Scratch::new().play("out", &forgiven), "reason"), "move-limit");
}

#[test]
fn thinking_in_reply_to_play_is_on_the_clock() {
    let cheat = mock("[ $name = play ] && sleep 0.3", ENGINE);
    let games =
        Scratch::new().play("out", &format!("connect4 {cheat} random --games 1 --time 0.8"));
    assert_eq!(column(&games, "result"), "W+T");
}

#[test]
fn a_hang_in_reply_to_play_is_a_stall_while_the_clock_has_time() {
    // It hides that it is one of ours, which get `play` and `genmove` together and on the clock.
    let flaw = "case $name in list_commands) reply '= play'; continue ;; play) sleep 600 ;; esac";
    let hung = mock(flaw, ENGINE);
    let games = Scratch::new()
        .play("out", &format!("connect4 {hung} random --games 1 --time 30 --stall 2"));
    assert_eq!(column(&games, "reason"), "stall");
    assert_has(&column(&games, "detail"), "did not answer 'play white");
}

#[test]
fn a_programs_own_move_time_is_no_stall() {
    let slow = mock("[ $name = genmove ] && sleep 2.1", &format!("{ENGINE} --move-time=600"));
    let games = Scratch::new()
        .play("out", &format!("connect4 {slow} random --games 1 --stall 2 --max-moves 1"));
    assert_eq!(column(&games, "reason"), "move-limit");
}

#[test]
fn a_restarted_engine_plays_on() {
    let once = "[ $name = genmove ] && mkdir crashed 2> /dev/null && exit";
    let games =
        Scratch::new().play("out", &format!("connect4 {} random --games 3", mock(once, ENGINE)));
    assert_eq!(column(&games, "reason"), "crash score score");
}

#[test]
fn dying_between_games_costs_nothing() {
    let flaw = "case $name in genmove) moved=yes ;; clear_board) [ -n \"$moved\" ] && exit ;; esac";
    let games =
        Scratch::new().play("out", &format!("connect4 {} random --games 3", mock(flaw, ENGINE)));
    assert_eq!(column(&games, "reason"), "score score score");
}

#[test]
fn a_flood_of_standard_error_is_drained_into_a_bounded_log() {
    let flood = mock("[ $name = genmove ] && yes thinking | head -c 10000000 >&2", ENGINE);
    let scratch = Scratch::new();
    let games = scratch.play("out", &format!("connect4 {flood} random --games 2"));
    assert_eq!(column(&games, "reason"), "score score");
    assert_has(&scratch.read("out/logs/player-1-1.old.log"), "thinking\nthinking");
    let logs = fs::read_dir(scratch.path("out/logs")).unwrap();
    assert!(logs.map(|log| log.unwrap().metadata().unwrap().len()).sum::<u64>() < 33 << 20);
}

#[test]
fn an_engine_that_cannot_start_is_an_error_before_any_game() {
    let scratch = Scratch::new();
    let players = [
        ("cmd:no-such-program".to_owned(), "cannot start no-such-program"),
        (program("plyboard-connect4 --hash none"), "invalid value 'none' for '--hash"),
        ("'cmd:sleep 600' --stall 0.2".to_owned(), "did not answer 'list_commands'"),
        (program("plyboard-othello"), "refused 'rectangular_boardsize 7 6'"),
        ("nonsense".to_owned(), "not one of auto, random"),
        ("'mcts --nodes 0'".to_owned(), "from 1 to"),
        ("'mcts --size 5'".to_owned(), "--size is for both sides"),
    ];
    for (player, cause) in players {
        let arguments = format!("match connect4 random greedy {player} --games 2 --out out");
        assert_has(&scratch.refusal(&arguments), cause);
        assert!(!scratch.path("out/games.jsonl").exists());
    }
    assert_eq!(scratch.play("out", "connect4 random greedy --games 2").len(), 2);
}

#[test]
fn an_engine_that_no_longer_starts_stops_the_match() {
    let scratch = Scratch::new();
    let flaw = "[ -e broken ] && exit; [ $name = genmove ] && mkdir once 2> /dev/null && touch broken && exit";
    let arguments = format!("connect4 {} random --games 4", mock(flaw, ENGINE));
    let output = scratch.run(&format!("match {arguments} --out out"));
    assert_eq!(output.status.code(), Some(1));
    assert_has(&String::from_utf8_lossy(&output.stderr), "cannot be started again");
    fs::remove_file(scratch.path("broken")).unwrap();
    assert_eq!(column(&scratch.play("out", &arguments), "reason"), "crash score score score");
}
