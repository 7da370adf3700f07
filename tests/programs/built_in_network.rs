//! The Go engine as it comes: its own network, on the machine's cores.

use std::thread::available_parallelism;

use serde_json::Value;

use crate::analysis::Wire;
use crate::arena::{Scratch, text};
use crate::support::{ask, check, command, engine, position};

/// A seeded search's whole analysis.
fn search(flags: &str, size: &str) -> String {
    let mut wire = Wire::spawn(&mut command(&format!("plyboard-go --nodes 40 --seed 1 {flags}")));
    wire.ask(&format!("boardsize {size}"));
    format!("{:?}", wire.genmove("kata-genmove_analyze b"))
}

#[test]
fn auto_plays_it_except_on_boards_where_rave_is_stronger() {
    for (size, strategy) in BOARDS {
        assert_eq!(search("", size), search(&format!("--strategy {strategy}"), size), "{size}");
    }
    assert_ne!(search("", "9"), search("--strategy rave", "9"));
}

const BOARDS: [(&str, &str); 7] = [
    ("6", "rave"),
    ("25 2", "rave"),
    ("19 3", "network"),
    ("7", "network"),
    ("9", "network"),
    ("19", "network"),
    ("25", "network"),
];

#[test]
fn its_options_change_its_search() {
    for option in ["exploration=10", "score-utility=10"] {
        assert_ne!(search("", "9"), search(&format!("--option {option}"), "9"), "{option}");
    }
}

#[test]
fn it_beats_rave_that_has_eight_times_the_simulations() {
    let players = "'network --nodes 20' 'rave --nodes 160'";
    let games = Scratch::new().play("games", &format!("go {players} --size 9 --games 24 --seed 1"));
    let is_won = |game: &&Value| text(&game[text(&game["winner"])]).starts_with("network");
    let wins = games.iter().filter(is_won).count();
    assert!(wins >= 17, "{wins}");
}

#[test]
fn it_counts_unless_another_strategy_plays() {
    let finished = position(
        "....XO... .O..XO... ....XO... ....XO... ....XO... ....XO... ....XO.X. ....XO... ....XO...",
    );
    let script = format!("{finished}\nfinal_status_list dead -> = H3|B8\nfinal_score -> = B+1.5");
    check("plyboard-go", &script);

    let ownership = |flags: &str| {
        let engine = &mut engine(&format!("plyboard-go --size 9 {flags}"));
        ask(engine, "play b C3;play w G7;plyboard-ownership")
    };
    assert_eq!(ownership(""), ownership("--strategy network"));
    assert_ne!(ownership(""), ownership("--strategy rave"));
    assert_eq!(ownership("--strategy rave"), ownership("--strategy mcts"));
}

#[test]
fn it_takes_the_cores_unless_play_is_to_be_repeatable() {
    let threads = |line: &str, commands: &str| {
        let dialog = ask(&mut engine(line), &format!("{commands}plyboard-settings"));
        let field = dialog.lines().find_map(|line| line.strip_prefix("[string] threads "));
        field.expect("a field for the threads").parse::<usize>().expect("a number")
    };
    let cores = available_parallelism().expect("a number of cores").get().min(8);
    assert_eq!(threads("plyboard-go", ""), cores);
    for flags in ["--seed 1", "--nodes 5", "--depth 5", "--level 9", "--threads 1"] {
        assert_eq!(threads(&format!("plyboard-go {flags}"), ""), 1, "{flags}");
    }
    assert_eq!(threads("plyboard-go --seed 1 --threads 3", ""), 3);
    assert_eq!(threads("plyboard-go", "plyboard-settings level 3;"), 1);
    assert_eq!(threads("plyboard-go --threads 11", "plyboard-settings threads none;"), cores);
    assert_eq!(threads("plyboard-othello", ""), 1);
}
