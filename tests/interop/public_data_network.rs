//! A network that KataGo has trained, and KataGo's recorded answers.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use plyboard_protocol::Client;
use serde_json::Value;

use crate::arena::{Scratch, text};
use crate::setting;
use crate::support::{TIMEOUT, ask, command, position, self_play};

pub fn trained_network() -> PathBuf {
    Path::new(&setting("DATA")).join("katago/g170-b6c96.bin.gz")
}

pub const TRANSFORMERS: [&str; 2] = ["b7c96h3tfrs-test5-cnorm", "b7c96h6kv3qk32v16tflrs-fson-bnh"];

pub fn transformer(name: &str) -> PathBuf {
    trained_network().with_file_name(format!("transformers/{name}.bin.gz"))
}

pub fn engine_with(network: &Path, flags: &str) -> Client {
    let mut engine = command(&format!("plyboard-go {flags}"));
    Client::spawn(engine.arg("--weights").arg(network), TIMEOUT).expect("the engine starts")
}

/// A reply to `kata-raw-nn`, by key.
pub type Raw = BTreeMap<String, Vec<f64>>;

pub fn read_raw(reply: &str) -> Raw {
    let (mut raw, mut key) = (Raw::new(), "");
    for word in reply.split_whitespace() {
        match word.parse() {
            Ok(number) => raw.entry(key.to_owned()).or_default().push(number),
            Err(_) => key = word,
        }
    }
    raw
}

/// Within 0.001. Scores are printed to three decimals, and so may be a last digit apart, and the
/// square of one is held to a thousandth of itself.
#[track_caller]
pub fn assert_agrees(ours: &Raw, theirs: &Raw, place: &str) {
    assert!(ours.keys().eq(theirs.keys()), "{place}");
    for (key, expected) in theirs {
        assert_eq!(ours[key].len(), expected.len(), "{key} of {place}");
        for (a, b) in ours[key].iter().zip(expected) {
            let tolerance = 0.001_001 * if key.ends_with("Sq") { b.max(1.0) } else { 1.0 };
            assert!(
                (a - b).abs() <= tolerance || a.is_nan() && b.is_nan(),
                "{key} of {place}: {a}, {b}"
            );
        }
    }
}

/// Returns their number.
fn check_answers(network: &Path, answers: &Path) -> usize {
    let engine = &mut engine_with(network, "");
    let check = |line: &&str| {
        let case: Value = serde_json::from_str(line).expect("JSON");
        let [size, rules, komi, moves] =
            ["size", "rules", "komi", "moves"].map(|key| text(&case[key]));
        ask(engine, &format!("boardsize {size};kata-set-rules {rules};komi {komi}"));
        for (color, mv) in ["b", "w"].into_iter().cycle().zip(moves.split_whitespace()) {
            ask(engine, &format!("play {color} {mv}"));
        }
        let recorded = case["out"].as_object().expect("an answer").iter();
        let recorded: Vec<_> = recorded.map(|(key, it)| format!("{key} {}", text(it))).collect();
        let recorded = read_raw(&recorded.join(" ").replace("null", "NAN"));
        assert_agrees(
            &read_raw(&ask(engine, "kata-raw-nn 0")),
            &recorded,
            &format!("{network:?} {moves}"),
        );
    };
    fs::read_to_string(answers).expect("answers").lines().inspect(check).count()
}

#[test]
#[ignore = "needs the public data"]
fn every_recorded_answer_is_given() {
    let file = |name: &str| trained_network().with_file_name(name);
    assert_eq!(check_answers(&trained_network(), &file("golden-b6c96.jsonl")), 138);
    for version in [9, 11, 12, 13, 14, 15, 16] {
        let network = file(&format!("synthetic/v{version}.bin.gz"));
        assert_eq!(
            check_answers(&network, &file(&format!("synthetic/golden-v{version}.jsonl"))),
            6
        );
    }
    for name in TRANSFORMERS {
        let answers = file(&format!("transformers/golden-{name}.jsonl"));
        assert!(check_answers(&transformer(name), &answers) >= 20);
    }
}

fn engine_at(flags: &str, diagram: &str) -> Client {
    let mut engine = engine_with(&trained_network(), &format!("--nodes 60 --seed 1 {flags}"));
    ask(&mut engine, &position(diagram).replace('\n', ";"));
    engine
}

/// Every border is closed, and each side has a dead stone.
const FINISHED: &str =
    "....XO... .O..XO... ..X.XO.O. ....XO... .X..XO..X ....XO... ..X.XO.O. ....XO... ....XO...";

#[test]
#[ignore = "needs the public data"]
fn a_finished_game_is_passed_and_counted() {
    for (rules, score) in [("chinese", "B+1.5"), ("aga", "B+1.5"), ("japanese", "B+0.5")] {
        let engine = &mut engine_at(&format!("--rules {rules} --no-resign"), FINISHED);
        for script in ["reg_genmove b", "play w pass;reg_genmove b", "undo;play b pass;genmove w"] {
            assert_eq!(ask(engine, script), "pass", "{rules}: {script}");
        }
        assert_eq!(
            [ask(engine, "final_status_list dead"), ask(engine, "final_score")],
            ["J5\nB8", score]
        );
    }
}

#[test]
#[ignore = "needs the public data"]
fn dead_stones_are_captured_where_they_would_count() {
    for (rules, command) in [
        ("tromp-taylor", "genmove"),
        ("chinese", "kgs-genmove_cleanup"),
        ("japanese", "kgs-genmove_cleanup"),
    ] {
        let engine = &mut engine_at(&format!("--rules {rules} --no-resign"), FINISHED);
        let mut moves = (0..12).map(|_| ask(engine, &format!("{command} b")));
        assert!(moves.any(|mv| mv == "pass"), "{rules}");
        assert_eq!(ask(engine, "captures b"), "1", "{rules}");
    }
}

#[test]
#[ignore = "needs the public data"]
fn the_lowest_level_leaves_its_own_eyes_alone() {
    let diagram = ".XXXOO. XXXXOOO XXXXOOO XXX.OOO XXXXOOO XXXXOOO .XXXOO.";
    let engine = &mut engine_at("--level 1", diagram);
    for color in ["b", "w"].repeat(10) {
        let mv = ask(engine, &format!("reg_genmove {color}"));
        assert!(["D4", "pass"].contains(&mv.as_str()), "{color} {mv}");
    }
}

#[test]
#[ignore = "needs the public data"]
fn a_gap_in_a_border_is_closed_even_after_a_pass() {
    let leaky = "..X.... ..XOO.. X.XO.O. ..XO... .XXO.O. ..XO... ..XO...";
    for rules in ["chinese", "japanese"] {
        let engine = &mut engine_at(&format!("--rules {rules}"), leaky);
        assert_eq!(ask(engine, "play b pass;genmove w"), "D7", "{rules}");
    }
}

#[test]
#[ignore = "needs the public data"]
fn a_lost_game_is_resigned_and_a_search_beats_rave() {
    // On a smaller board the game may be finished, with passes, before the engine may resign.
    let engine = &mut engine_with(&trained_network(), "--size 13 --nodes 20 --seed 1");
    ask(engine, "komi 80");
    let moves = self_play(engine);
    assert!(moves.len() % 2 == 1 && moves.ends_with(&["resign".to_owned()]), "{moves:?}");

    let scratch = Scratch::new();
    fs::copy(trained_network(), scratch.path("net")).expect("a copy");
    let games = scratch
        .play("out", "go 'katago --weights net --nodes 40' 'rave --nodes 1000' --size 9 --games 6");
    let is_won = |game: &&Value| text(&game[text(&game["winner"])]).starts_with("katago");
    assert!(games.iter().filter(is_won).count() >= 5);
}
