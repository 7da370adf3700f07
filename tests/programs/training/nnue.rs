//! `plyboard train nnue`.

use crate::arena::{Scratch, assert_has};

/// How many of 100 games `learner` wins against `opponent`.
fn wins(scratch: &Scratch, game: &str, learner: &str, opponent: &str) -> usize {
    let games =
        scratch.play("out", &format!("{game} '{learner}' '{opponent}' --games 100 --seed 1"));
    let winners = games.iter().filter_map(|game| game[game["winner"].as_str()?].as_str());
    winners.filter(|&winner| winner == learner).count()
}

#[test]
fn othello_learns_to_beat_the_evolved_weights() {
    let scratch = Scratch::new();
    scratch.train("w", "nnue othello --games 8000 --samples 0");
    let learner = "patterns --depth 2 --weights w";
    assert!(wins(&scratch, "othello --random-moves 6", learner, "genetic --depth 2") > 55);
}

#[test]
fn dots_learns_to_beat_an_untrained_network() {
    let scratch = Scratch::new();
    scratch.train("w", "nnue dots --games 10000");
    scratch.train("raw", "nnue dots --games 1");
    let [learner, untrained] = ["w", "raw"].map(|it| format!("auto --depth 2 --weights {it}"));
    assert!(wins(&scratch, "dots", &learner, &untrained) > 62);
}

#[test]
fn settings_that_cannot_be_used_are_refused_with_the_cause() {
    let scratch = Scratch::new();
    for (arguments, cause) in [
        ("connect4", "only for othello and dots"),
        ("othello --size 6", "only for 8x8"),
        ("dots --size 6", "is trained with --size 5"),
        ("dots --samples 1", "only for othello"),
        ("dots --games 0", "not all of them 0"),
    ] {
        assert_has(&scratch.refusal(&format!("train nnue {arguments} --out w")), cause);
    }
}
