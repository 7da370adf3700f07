//! Thinking on the opponent's time.

use std::time::Duration;
use std::{fs, thread};

use super::wire::Wire;
use crate::arena::wait_until;
use crate::support::command;

const PAUSE: Duration = Duration::from_millis(300);

fn cpu_seconds(wire: &mut Wire) -> f64 {
    wire.ask("cputime").parse().expect("seconds")
}

/// The visits that Black's second search reports, without pondering and with it. White replies
/// only once a line that pondering has logged is `enough`, so the machine's speed does not count.
fn visits(engine: &str, moves: &[&str], enough: impl Fn(&str) -> bool) -> [f64; 2] {
    let [opening @ .., first, reply] = moves else { panic!("too few moves") };
    [false, true].map(|ponders| {
        let folder = tempfile::tempdir().expect("a folder");
        let path = folder.path().join("log");
        let mut engine = command(&format!("plyboard-{engine} --seed 1"));
        engine.args(ponders.then_some("--ponder")).arg("--log-file").arg(&path);
        let mut wire = Wire::spawn(engine.env("RUST_LOG", "debug"));
        for (color, mv) in ["b", "w"].iter().cycle().zip(opening) {
            wire.ask(&format!("play {color} {mv}"));
        }
        wire.genmove(&format!("lz-genmove_analyze b allow b {first} 1"));
        if ponders {
            wait_until(|| {
                let log = fs::read_to_string(&path).expect("a log");
                log.lines().skip_while(|line| !line.contains(&format!("play {first}"))).any(&enough)
            });
        }
        wire.ask(&format!("play w {reply}"));
        let (info, _) = wire.genmove("lz-genmove_analyze b maxmoves 1 rootInfo true");
        info.root.expect("rootInfo")["visits"]
    })
}

#[test]
fn a_tree_that_was_pondered_is_kept() {
    let trees = [
        ("go --size 7 --strategy rave", ["A1", "D4"]),
        ("go --size 7 --strategy network", ["A1", "D4"]),
        ("connect4 --strategy mcts", ["D1", "D2"]),
    ];
    for (engine, moves @ [_, reply]) in trees {
        let visits_of_reply = |line: &str| {
            let (visits, variation) = line.split_once(" visits ")?.1.split_once(" pv ")?;
            visits.parse::<u64>().ok().filter(|_| variation.starts_with(reply))
        };
        let enough = |line: &str| visits_of_reply(line) > Some(300);
        let [cold, warm] = visits(&format!("{engine} --nodes 20"), &moves, enough);
        assert!(cold <= 30.0 && warm > 300.0, "{engine}: {cold} and {warm}");
    }
}

/// What a table saves depends on the reply and on where its search was cut off. So White has to
/// block, and pondering runs through all 15 cells that are left.
#[test]
fn a_table_that_was_pondered_saves_nodes() {
    let engine = "connect4 --size 5x4 --strategy alphabeta --depth 20";
    let moves = ["C1", "B1", "C2", "D1", "C3", "C4"];
    let [cold, warm] = visits(engine, &moves, |line| line.contains(" depth 15 nodes "));
    assert!(warm < cold / 2.0, "{cold} and {warm}");
}

#[test]
fn it_goes_on_after_a_command_that_leaves_the_game_as_it_is() {
    let mut wire = Wire::to("plyboard-connect4 --strategy mcts --ponder --nodes 20", "genmove b");
    let before = cpu_seconds(&mut wire);
    wait_until(|| {
        thread::sleep(PAUSE);
        cpu_seconds(&mut wire) > before + 0.5
    });
}

#[test]
fn it_rests_unless_its_opponent_is_to_move_in_a_game_at_full_strength() {
    let idle = [
        "play b D1",
        "genmove b; play w 1",
        "genmove b; clear_board; play b D1",
        "genmove b; plyboard-set level 9",
        "genmove b; plyboard-set ponder false",
    ];
    for setup in idle {
        let mut wire = Wire::to("plyboard-connect4 --ponder --depth 2", setup);
        let before = cpu_seconds(&mut wire);
        thread::sleep(PAUSE);
        assert!(cpu_seconds(&mut wire) < before + 0.05, "{setup}");
    }
}
