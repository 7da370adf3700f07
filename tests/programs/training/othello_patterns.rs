//! `plyboard train patterns othello`.

use crate::arena::{Scratch, assert_has};
use crate::support::unpacked;

/// What the released fixtures were made with.
const RELEASED: &str = "patterns othello --games 2,2 --samples 0";

#[test]
fn self_play_learns_to_beat_the_evolved_weights() {
    let scratch = Scratch::new();
    scratch.train("w", "patterns othello --games 6000 --samples 0");
    let learner = "patterns --depth 2 --weights w";
    let arguments = format!("othello '{learner}' 'genetic --depth 2' --games 100 --random-moves 6");
    let games = scratch.play("out", &arguments);
    let winners = games.iter().filter_map(|game| game[game["winner"].as_str()?].as_str());
    assert!(winners.filter(|&winner| winner == learner).count() > 55);
}

#[test]
fn probcut_is_fitted_the_same_on_any_number_of_threads() {
    let scratch = Scratch::new();
    let tensors = |flags: &str| {
        scratch.train("w", &format!("patterns othello --games 9 {flags}"));
        scratch.trained("w").tensors
    };
    let fitted = tensors("--samples 2");
    assert!(fitted == tensors("--samples 2 --threads 2") && fitted != tensors("--samples 0"));
}

#[test]
fn released_weights_play_and_a_released_checkpoint_ends_the_same() {
    let scratch = Scratch::new();
    let weights = unpacked(include_bytes!("../../data/patterns/format-1/othello-weights.gz"));
    let checkpoint = unpacked(include_bytes!("../../data/patterns/format-1/othello-checkpoint.gz"));
    scratch.write("old", weights);
    scratch.write("w.checkpoint", checkpoint);
    let output = scratch.run(&format!("train {RELEASED} --out w"));
    assert_has(&String::from_utf8_lossy(&output.stderr), "going on after");
    assert!(scratch.trained("w").tensors == scratch.trained("old").tensors);
    let games = scratch.play("out", "othello 'auto --weights old --depth 4' random --games 2");
    assert!(games.iter().all(|game| game["reason"] == "score"));
}

#[test]
fn settings_that_cannot_be_used_are_refused_with_the_cause() {
    let scratch = Scratch::new();
    for (arguments, cause) in [
        ("--experts games", "are only for go"),
        ("--rounds 3", "are only for go"),
        ("--size 6", "only for 8x8"),
        ("--games 0,0", "not all of them 0"),
        ("--games 1,1,1,1,1,1,1,1,1,1,1,1,1", "up to 12 numbers"),
    ] {
        assert_has(&scratch.refusal(&format!("train patterns othello {arguments} --out w")), cause);
    }
}
