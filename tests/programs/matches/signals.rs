//! Stopping the runner while an engine is stuck.

use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use crate::arena::{Scratch, assert_has, column, mock, wait_until};
use crate::support::run;

/// The first time that it is White, it starts a process that ignores polite signals, and waits.
const FLAW: &str = r#"[ "$name $arguments" = 'genmove white' ] && [ ! -e stuck ] && {
    (trap '' HUP INT TERM; exec sleep 600) & echo $$ $! > ids; mv ids stuck; wait; }"#;

fn arguments() -> String {
    format!("tictactoe {} random --games 4 --stall 600", mock(FLAW, "plyboard-tictactoe"))
}

fn stuck_match(scratch: &Scratch) -> Child {
    let mut tool = scratch.tool(&format!("match {} --out out", arguments()));
    let runner = tool.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("it starts");
    wait_until(|| scratch.path("stuck").exists());
    runner
}

fn signal(name: &str, id: &str) -> bool {
    run(Command::new("sh").args(["-c", &format!("kill -s {name} {id}")]), b"").status.success()
}

/// An orphan may wait a long time to be reaped.
fn is_running(id: &str) -> bool {
    signal("0", id)
        && !fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|it| it.contains(") Z "))
}

#[test]
fn no_child_outlives_the_runner_and_the_match_resumes() {
    for (name, status) in [("INT", Some(130)), ("TERM", None), ("KILL", None)] {
        let scratch = Scratch::new();
        let runner = stuck_match(&scratch);
        let ids = scratch.read("stuck");
        assert!(ids.split_whitespace().all(is_running) && signal(name, &runner.id().to_string()));
        let output = runner.wait_with_output().unwrap();
        assert_eq!(output.status.code(), status);
        assert_eq!(String::from_utf8_lossy(&output.stdout).contains("1 game,"), name == "INT");
        wait_until(|| !ids.split_whitespace().any(is_running));

        assert_eq!(scratch.games("out").len(), 1);
        assert_eq!(column(&scratch.play("out", &arguments()), "reason"), "score score score score");
    }
}

#[test]
fn a_folder_has_one_runner_at_a_time_but_can_be_reported() {
    let scratch = Scratch::new();
    let mut runner = stuck_match(&scratch);
    assert_has(
        &scratch.refusal(&format!("match {} --out out", arguments())),
        "in use by another match",
    );
    assert_eq!(scratch.report("out")["games"], 1);
    runner.kill().unwrap();
    runner.wait().unwrap();
}

#[test]
fn a_game_that_is_lost_on_time_across_a_suspension_is_played_again() {
    let scratch = Scratch::new();
    let engine = mock(FLAW, "plyboard-tictactoe");
    let mut tool =
        scratch.tool(&format!("match tictactoe random {engine} --games 1 --time 5 --out out"));
    let mut runner = tool.stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| scratch.path("stuck").exists());
    assert!(signal("STOP", &runner.id().to_string()));
    thread::sleep(Duration::from_millis(1500));
    assert!(signal("CONT", &runner.id().to_string()) && runner.wait().unwrap().success());
    assert_eq!(column(&scratch.games("out"), "reason"), "score");
}

/// This is what a terminal does to a program that asks for a password from the background.
#[test]
fn an_engine_whose_group_is_stopped_only_stalls() {
    let engine = mock("[ $name = genmove ] && kill -s TTIN 0 && sleep 600", "plyboard-tictactoe");
    let games =
        Scratch::new().play("out", &format!("tictactoe {engine} random --games 1 --time 0.2"));
    assert_eq!(column(&games, "reason"), "time");
}
