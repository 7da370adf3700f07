//! Matches with `nboard:` players.

use crate::arena::{Scratch, assert_has, column, program};

/// Our engine as a player, behind a filter of its input and one of its output.
fn filtered(input: &str, output: &str) -> String {
    let engine = env!("CARGO_BIN_EXE_plyboard-othello");
    let script = format!("{input} | {} --seed 1 | {output}", shell_words::quote(engine));
    shell_words::join([format!("nboard:--depth 1 sh -c {}", shell_words::quote(&script))])
}

/// A program that answers `ping`, and runs shell code for `go`.
fn mock(on_go: &str) -> String {
    let script = format!(
        "echo a banner; while read -r name rest; do case $name in
            ping) echo pong $rest;; go) {on_go};; quit) exit;;
        esac; done"
    );
    shell_words::join([format!("nboard:sh -c {}", shell_words::quote(&script))])
}

#[test]
fn our_engine_plays_the_same_games_over_both_protocols() {
    let scratch = Scratch::new();
    let play = |out, player: String| {
        let flags = "--size 4 --games 12 --random-moves 2";
        scratch.play(out, &format!("othello {player} random {flags}"))
    };
    let over_gtp = play("gtp", program("plyboard-othello --strategy greedy --seed 1"));
    let logged = filtered("tee sent.log", "cat").replace("--seed", "--strategy greedy --seed");
    assert_eq!(column(&play("nboard", logged), "moves"), column(&over_gtp, "moves"));
    let sent = scratch.read("sent.log");
    assert!(sent.starts_with("nboard 2\nset depth 1\nping 1\n"), "{sent}");
    assert_has(&sent, "move PA\ngo\n");
}

#[test]
fn the_engine_is_given_the_clock_and_the_time_of_its_own_moves() {
    let scratch = Scratch::new();
    let player = filtered("tee sent.log", "cat");
    let output =
        scratch.run(&format!("match othello {player} random --games 1 --time 600+2.5 --out a"));
    assert_has(&String::from_utf8_lossy(&output.stderr), "so it is told 2 for 2.5");
    assert_eq!(column(&scratch.games("a"), "reason"), "score");
    let sent = scratch.read("sent.log");
    assert_has(&sent, "set game (;GM[Othello]TI[10:00/0:02/0:00]TY[8]BO[8 -------- ");
    let mut moves = sent.lines().filter(|line| line.starts_with("move"));
    assert_eq!([moves.next(), moves.next()].map(|it| it.unwrap().contains("//")), [true, false]);
}

#[test]
fn an_engine_forfeits_as_a_gtp_program_does_and_is_started_again() {
    let scratch = Scratch::new();
    for (out, on_go, flags, reason, detail) in [
        ("a", "echo === a1 0.00 0.0", "", "illegal", "played A1, but"),
        ("b", "echo === PA", "", "illegal", "may not pass"),
        ("c", "echo === F5x", "", "illegal", "wrote '=== F5x' in reply to 'go'"),
        ("d", "echo sorry >&2; exit 3", "", "crash", "last wrote: sorry"),
        ("e", "yes status thinking", "--time 0.1", "time", ""),
    ] {
        let games = scratch.play(out, &format!("othello {} random --games 2 {flags}", mock(on_go)));
        assert_eq!(column(&games, "reason"), format!("{reason} {reason}"));
        assert_has(&column(&games, "detail"), detail);
    }
}

#[test]
fn a_match_resumes_only_with_the_same_program_and_depth() {
    let scratch = Scratch::new();
    let script = format!("exec '{}'", env!("CARGO_BIN_EXE_plyboard-othello"));
    scratch.write("engine.sh", &script);
    let arguments = |depth, games| {
        format!("othello 'nboard:--depth={depth} sh engine.sh' random --size 4 --games {games}")
    };
    scratch.play("a", &arguments(1, 1));
    assert_eq!(column(&scratch.play("a", &arguments(1, 2)), "reason"), "score score");
    scratch.refusal(&format!("match {} --out a", arguments(2, 3)));
    scratch.write("engine.sh", format!("# changed\n{script}"));
    assert_has(&scratch.refusal(&format!("match {} --out a", arguments(1, 3))), "engine.sh");
}

#[test]
fn a_match_that_the_protocol_cannot_describe_is_refused() {
    for (arguments, message) in [
        ("connect4 nboard:cat", "only for Othello"),
        ("othello nboard:cat --time 60+3x10", "no overtime periods"),
        ("othello nboard:cat --stall 0.1", "check that it is in NBoard mode"),
        ("othello 'nboard:--depth 0 cat'", "from 1 to 255"),
        ("othello 'nboard:--depth 4'", "a command line"),
    ] {
        let refusal =
            Scratch::new().refusal(&format!("match {arguments} random --games 1 --out a"));
        assert_has(&refusal, message);
    }
}
