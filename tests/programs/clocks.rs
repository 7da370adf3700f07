//! What ends a search. The clocks here are either empty or hours long, so no test races the time.

use std::fs;

use plyboard_protocol::Status;

use crate::support::{GAMES, ask, check, engine, replies};

/// The log of an engine that is given `script`.
fn log_of(flags: &str, script: &str) -> String {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = folder.path().join("log");
    let mut command = crate::support::command(flags);
    let output = crate::support::run(command.arg("--log-file").arg(&path), script.as_bytes());
    assert!(output.status.success() && output.stderr.is_empty());
    fs::read_to_string(path).expect("a log")
}

#[test]
fn an_interrupt_ends_a_search_with_a_move() {
    for game in GAMES {
        let general = ["--strategy auto", "--strategy mcts --threads 2", "--strategy exact-win"];
        let guided = ["--size 3 --strategy alphazero", "--size 3 --strategy muzero --threads 2"];
        for flags in general.into_iter().chain(guided.into_iter().filter(|_| game == "dots")) {
            let mut engine = engine(&format!("plyboard-{game} --move-time 3600 {flags}"));
            let legal = ask(&mut engine, "all_legal b");
            engine.send("genmove b").unwrap();
            engine.interrupt();
            let chosen = engine.receive().unwrap().text;
            assert!(legal.split(' ').any(|vertex| vertex == chosen), "{game}: {chosen}");
        }
    }
}

#[test]
fn an_interrupted_perft_says_so() {
    for game in ["go", "othello"] {
        let replies = replies(&format!("plyboard-{game}"), "plyboard-perft 20\n# interrupt\n");
        assert_eq!((replies[0].status, replies[0].text.as_str()), (Status::Failure, "interrupted"));
    }
}

#[test]
fn queued_commands_and_the_end_of_input_do_not_cut_a_search_short() {
    let log = log_of("plyboard-connect4 --strategy mcts --nodes 50000", "genmove b\ngenmove w\n");
    assert_eq!(log.matches(" nodes 50000\n").count(), 2, "{log}");
}

#[test]
fn a_forced_move_takes_no_thought() {
    check(
        "plyboard-dots --size 1 --strategy mcts --move-time 3600",
        "gogui-play_sequence b B1 w A2 b B3
        genmove w -> = C2",
    );
}

#[test]
fn an_empty_clock_still_gives_a_move() {
    for clock in [
        "time_settings 0 0 0",
        "time_settings 36000 0 0;time_left b 0 0",
        "time_left black 0 0",
        "time_settings 36000 0 0;time_left b -0.2 0",
        "kgs-time_settings canadian 0 0.001 5;boardsize 9",
        "kgs-time_settings byoyomi 0 0.001 3;clear_board",
        "kata-time_settings fischer-capped 36000 10 -1 0.001",
    ] {
        let mut engine = engine("plyboard-go --move-time 3600");
        assert!(ask(&mut engine, &format!("{clock};genmove b")).starts_with(char::is_uppercase));
    }
}

#[test]
fn a_move_time_caps_a_long_clock() {
    let mut engine = engine("plyboard-othello --move-time 0.01");
    assert_eq!(ask(&mut engine, "time_settings 360000 0 0;genmove b").len(), 2);
}

#[test]
fn a_depth_does_not_make_tree_search_endless() {
    let mut engine = engine("plyboard-connect4 --strategy mcts --depth 40");
    assert!(ask(&mut engine, "genmove b").ends_with('1'));
}

#[test]
fn the_engine_charges_lag_and_enters_overtime_unaided() {
    let script = "time_settings 1500 3900 3\ngenmove b\ngenmove w\ngenmove b\nclear_board\ngenmove b\n\
        time_settings 0 1 0\ngenmove w\n";
    let log = log_of("plyboard-connect4 --strategy random --lag 950", script);
    let reading = |line: &str| {
        let (time, stones) = line.split_once(", clock ")?.1.split_once("s ")?;
        Some(((time.parse::<f64>().ok()? / 50.0).round() as u32 * 50, stones.parse().ok()?))
    };
    let readings: Vec<(u32, u32)> = log.lines().filter_map(reading).collect();
    assert_eq!(readings, [(550, 0), (550, 0), (3500, 2), (550, 0)]);
}

#[test]
fn the_log_has_the_exchange_and_the_reason_for_a_refusal() {
    let log = log_of("plyboard-go", "1 play b A1\n2 play w A1\n");
    for expected in ["<< 1 play b A1", ">> =1", "the point is occupied", ">> ?2 illegal move"] {
        assert!(log.contains(expected), "{log}");
    }
}
