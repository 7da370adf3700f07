//! Dead stones, scores and moves in the sets of life-and-death positions.

use std::collections::BTreeSet;
use std::fs;

use plyboard_core::Vertex;
use plyboard_protocol::Client;
use serde_json::Value;

use crate::arena::text;
use crate::public_data_network::{engine_with, trained_network};
use crate::setting;
use crate::support::{ask, engine};

/// The stones are sent with `play`, row by row, as a controller with no setup command would.
fn is_right(engine: &mut Client, case: &Value) -> bool {
    let field = |key: &str| case.get(key).map(text);
    let words = |text: Option<String>| -> BTreeSet<String> {
        text.unwrap_or_default().to_uppercase().split_whitespace().map(str::to_owned).collect()
    };
    let board = field("board").expect("a board");
    let (side, komi) = (board.split('/').count() as u8, field("komi").unwrap_or("7.5".into()));
    ask(engine, &format!("boardsize {side};komi {komi};kata-set-rules {}", text(&case["rules"])));
    for (row, cells) in (0..side).rev().zip(board.split('/')) {
        for (column, cell) in (0..).zip(cells.chars()).filter(|&(_, cell)| cell != '.') {
            let color = if cell == 'X' { 'b' } else { 'w' };
            ask(engine, &format!("play {color} {}", Vertex::new(column, row)));
        }
    }
    for mv in field("moves").unwrap_or_default().split_whitespace() {
        ask(engine, &format!("play {} {}", &mv[..1], &mv[1..]));
    }
    if let Some(score) = field("score") {
        ask(engine, "final_score") == score
    } else if let Some(color) = field("to_move") {
        words(field("good")).contains(&ask(engine, &format!("genmove {color}")).to_uppercase())
    } else {
        let named = words(Some(ask(engine, "final_status_list dead")));
        &named - &words(field("either")) == words(field("dead"))
    }
}

/// How many of every `step`th position of a set an engine gets right.
fn right(name: &str, step: usize, mut engine: Client) -> usize {
    let set = fs::read_to_string(format!("{}/go/life/{name}.jsonl", setting("DATA"))).expect(name);
    let cases = set.lines().step_by(step).map(|line| serde_json::from_str(line).expect("JSON"));
    cases.filter(|case| is_right(&mut engine, case)).count()
}

#[test]
#[ignore = "needs the data folder"]
fn dead_stones_and_sekis_are_mostly_judged_as_recorded() {
    let ours = |flags: &str| engine(&format!("plyboard-go {flags}"));
    for engine in [ours(""), ours("--strategy rave"), engine_with(&trained_network(), "")] {
        assert_eq!(right("seki-own", 1, engine), 14);
    }
    for (flags, least) in [("", 26), ("--strategy rave", 24)] {
        let count = right("dead-ogs-autoscore", 1, ours(flags));
        assert!(count >= least, "{flags}: {count}");
    }
}

#[test]
#[ignore = "needs the data folder"]
fn a_sample_of_seki_problems_mostly_gets_a_right_move() {
    for flags in ["--nodes 500", "--strategy rave --nodes 10000"] {
        let count = right("moves-gnugo-seki", 6, engine(&format!("plyboard-go --seed 1 {flags}")));
        assert!(count >= 15, "{flags}: {count} of 22");
    }
}
