//! Thinking on the opponent's time.

use std::thread;
use std::time::{Duration, Instant};

use super::wire::Wire;
use crate::support::TIMEOUT;

const PAUSE: Duration = Duration::from_millis(100);

fn cpu_seconds(wire: &mut Wire) -> f64 {
    wire.ask("cputime").parse().expect("seconds")
}

/// The visits that Black's second search reports, without pondering and with a CPU second of it.
fn visits(engine: &str, [first, reply]: [&str; 2]) -> [f64; 2] {
    [("", 0.0), ("--ponder", 1.0)].map(|(flag, seconds)| {
        let mut wire = Wire::to(&format!("plyboard-{engine} --seed 1 {flag}"), "");
        wire.genmove(&format!("lz-genmove_analyze b allow b {first} 1"));
        let (started, before) = (Instant::now(), cpu_seconds(&mut wire));
        while cpu_seconds(&mut wire) < before + seconds {
            assert!(started.elapsed() < TIMEOUT, "{engine} does not ponder");
            thread::sleep(PAUSE);
        }
        wire.ask(&format!("play w {reply}"));
        let (info, _) = wire.genmove("lz-genmove_analyze b maxmoves 1 rootInfo true");
        info.root.expect("rootInfo")["visits"]
    })
}

#[test]
fn a_tree_that_was_pondered_is_kept() {
    let trees = [("go --size 7", ["A1", "D4"]), ("connect4 --strategy mcts", ["D1", "D2"])];
    for (engine, moves) in trees {
        let [cold, warm] = visits(&format!("{engine} --nodes 20"), moves);
        assert!(cold <= 30.0 && warm > 200.0, "{engine}: {cold} and {warm}");
    }
}

#[test]
fn a_table_that_was_pondered_saves_nodes() {
    let [cold, warm] = visits("connect4 --depth 10", ["D1", "D2"]);
    assert!(warm < cold / 2.0, "{cold} and {warm}");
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
        thread::sleep(3 * PAUSE);
        assert!(cpu_seconds(&mut wire) < before + 0.05, "{setup}");
    }
}
