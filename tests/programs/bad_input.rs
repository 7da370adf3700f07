//! Whatever is wrong with a command, it gets `?` and changes nothing.

use std::process::Stdio;

use plyboard_protocol::Status;

use crate::support::{GAMES, command, replies};

const BAD_COMMANDS: &str = "
    frobnicate; PLAY b A1; 12abc; play; play b; play b A1 A2; play red A1; play b I1; play b A0
    play b Z25; play b A256; play b A99999999999999999999; play b é; play b resign; play b -1
    genmove; genmove x; genmove b w; reg_genmove; all_legal; all_legal 1; undo 1; clear_board now
    boardsize; boardsize 0; boardsize 1; boardsize 26; boardsize -9; boardsize 9.5; boardsize 265
    boardsize 99999999999999999999999; boardsize NaN; boardsize 9 0; boardsize 9 9 9
    rectangular_boardsize 9; rectangular_boardsize 255 255; gg-undo 99999999999999999999; gg-undo -1
    komi; komi NaN; komi inf; komi -inf; komi 1e999; komi 6,5; gogui-play_sequence w pass b Z25
    time_settings 1 2; time_settings NaN 0 0; time_settings -1 0 0; time_settings 1e30 0 0
    time_settings 1 1 99999999999; time_left b inf 0; time_left b 1 -1; time_left x 1 0
    kgs-time_settings; kgs-time_settings sundial 1; kgs-time_settings byoyomi 1 NaN 1
    kata-time_settings fischer 1; kata-time_settings fischer-capped 1 1 -NaN 1
    plyboard-strategy nope; plyboard-strategy random greedy; plyboard-perft -1; plyboard-perft 999999
    plyboard-set nodes; plyboard-set nodes 0; plyboard-set nodes 1e3; plyboard-set depth 256
    plyboard-set threads 0; plyboard-set threads 100000; plyboard-set hash 99999999999
    plyboard-set move-time NaN; plyboard-set lag -1; plyboard-set size 99; plyboard-set size 7x
    plyboard-set seed -1; plyboard-set nope 1; plyboard-set exploration NaN; plyboard-set lines 1.5
    plyboard-set rules nope; plyboard-set no-resign maybe; fixed_handicap 2; place_free_handicap 2
    set_free_handicap A1 B2; set_position b A1 w A1; set_position b; gogui-setup b Z25
    gogui-setup_player x; final_status_list undead; kgs-rules nope; kata-set-rules {; kata-set-rules
";

#[test]
fn bad_commands_are_refused_and_change_nothing() {
    let listed = BAD_COMMANDS.split([';', '\n']).map(str::trim).filter(|line| !line.is_empty());
    let mut bad: Vec<Vec<u8>> = listed.map(Vec::from).collect();
    bad.push(b"play b \xFF\xFE".to_vec());
    bad.push(format!("kata-set-rules {{\"ko\":{}", "[".repeat(100_000)).into());

    for game in GAMES {
        let line = format!("plyboard-{game} --seed 1 --nodes 100");
        let (before, after) = (b"genmove b\n", b"\ngenmove w\nshowboard\nundo\nundo\nundo\n");
        let clean = replies(&line, [&before[..], after].concat());
        let mut noisy = replies(&line, [&before[..], &bad.join(&b'\n'), after].concat());
        for (command, reply) in bad.iter().zip(noisy.drain(1..=bad.len())) {
            let command = String::from_utf8_lossy(command);
            assert_eq!(reply.status, Status::Failure, "{game}: {command}");
            assert!(reply.text.len() < 400, "{game}: {command}");
        }
        assert_eq!(noisy, clean, "{game}");
    }
}

#[test]
fn a_closed_output_ends_the_engine_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let script =
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/transcripts/gogui-othello-ruler.gtp");
    let mut engine = command("plyboard-othello");
    engine.stdin(std::fs::File::open(script).unwrap()).stdout(writer).stderr(Stdio::piped());
    let output = engine.output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
