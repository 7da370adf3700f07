//! Opponents for people.

use plyboard_protocol::Client;

use crate::support::{GAMES, ask, check, command, engine, games_on, output_of, run, self_play};

const SIZES: [&str; GAMES.len()] = ["7", "8", "7x6", "4", "3"];

/// The first player's share of the points.
pub fn score(game: &str, size: &str, players: [&str; 2], games: usize) -> f64 {
    let folder = tempfile::tempdir().expect("a folder");
    let line = format!("plyboard match {game} --size {size} --games {games} --seed 1 --json");
    // Random play draws out a game of Go, which would be a draw at the usual limit.
    let line = format!("{line} --max-moves 400");
    let report = output_of(command(&line).args(players).arg("--out").arg(folder.path()));
    let report: serde_json::Value = serde_json::from_str(&report).expect("JSON");
    let pairing = &report["pairings"][0];
    let score = pairing["score"]["value"].as_f64().expect("a score");
    if pairing["player"] == players[0] { score } else { 1.0 - score }
}

#[test]
fn the_lowest_level_beats_chance_and_loses_to_a_middling_one() {
    for (game, size) in games_on(SIZES) {
        // Go's games are slow, since every level takes care over the ending, which random play
        // draws out.
        let games = if game == "go" { [4, 10] } else { [40, 40] };
        let over_chance = score(game, size, ["auto --level 1", "random"], games[0]);
        let over_lowest = score(game, size, ["auto --level 5", "auto --level 1"], games[1]);
        assert!(over_chance > 0.7 && over_lowest > 0.7, "{game}: {over_chance} {over_lowest}");
    }
}

#[test]
fn a_level_is_the_same_whatever_the_machine_or_an_analysis_adds() {
    for (game, size) in games_on(SIZES) {
        let start = |flags| engine(&format!("plyboard-{game} --size {size} --level 4 {flags}"));
        let play = |mut engine: Client, seed| {
            ask(&mut engine, &format!("plyboard-set seed {seed}"));
            self_play(&mut engine)
        };
        let mut primed = start("--threads 2 --hash 64 --ponder");
        ask(
            &mut primed,
            "plyboard-set move-time 0.1; plyboard-best-moves; plyboard-set move-time 99",
        );
        let plain = play(start(""), 1);
        assert_eq!(play(primed, 1), plain, "{game}");
        assert_ne!(play(start(""), 2), plain, "{game}");
    }
}

#[test]
fn a_level_of_go_does_not_use_the_processors_narrow_arithmetic() {
    let [auto, exact, narrow] = ["auto", "float32", "int8"].map(|precision| {
        let flags =
            format!("--size 7 --level 9 --nodes 128 --seed 1 --option precision={precision}");
        self_play(&mut engine(&format!("plyboard-go {flags}")))
    });
    assert!(auto == exact && auto != narrow);
}

#[test]
fn the_lowest_level_takes_a_win_that_it_sees() {
    let mut engine = engine("plyboard-connect4 --level 1 --seed 1");
    ask(&mut engine, "gogui-play_sequence b 1 w 2 b 1 w 2 b 1 w 3");
    assert!((0..20).all(|_| ask(&mut engine, "reg_genmove b") == "A4"));
}

#[test]
fn a_level_has_a_name() {
    let play =
        |level| self_play(&mut engine(&format!("plyboard-othello --seed 1 --level {level}")));
    assert_eq!(play("Novice"), play("2"));
    assert_ne!(play("casual"), play("2"));
}

#[test]
fn levels_are_from_one_to_ten() {
    check(
        "plyboard-go",
        "plyboard-set level 11 -> ? syntax error: '11': expected a whole number from 1 to 10, or one \
         of beginner, novice, casual, improver, intermediate, club, advanced, expert, master, full",
    );
    let output = run(&mut command("plyboard-othello --level 0"), b"");
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("from 1 to 10"));
}
