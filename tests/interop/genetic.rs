//! The genetic algorithm with public games, public openings and another program.

use crate::arena::{Scratch, assert_has};
use crate::setting;

const SHORT_RUN: &str = "train genetic othello --generations 2 --population 4 --depth 1";

fn data(path: &str) -> String {
    shell_words::quote(&format!("{}/othello/{path}", setting("DATA"))).into_owned()
}

#[test]
#[ignore = "needs the data folder"]
fn public_data_in_wthor_and_pgn_is_read_alike() {
    let scratch = Scratch::new();
    let train = |out: &str, path: &str| {
        let output = scratch.run(&format!("{SHORT_RUN} --experts {} --out {out}", data(path)));
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert_eq!(train("pgn", "wthor/WTH_2021.pgn"), train("wtb", "wthor/WTH_2021.wtb"));
    // The folder has those 320 games twice.
    assert_has(&train("all", "wthor"), &format!("read {} games", 129_485 + 320));
    let names = format!("{SHORT_RUN} --experts {} --out names", data("wthor/WTHOR.JOU"));
    assert_has(&scratch.refusal(&names), "lists of names");
}

#[test]
#[ignore = "needs the data folder"]
fn public_data_openings_show_genetic_ahead_of_alphabeta() {
    let scratch = Scratch::new();
    let players = "'genetic --depth 4' 'alphabeta --depth 4'";
    let openings = format!("--openings {} --shuffle-openings", data("xot.txt"));
    scratch.play("out", &format!("othello {players} {openings} --games 1000 --no-sgf"));
    assert!(scratch.report("out")["pairings"][0]["score"]["low"].as_f64().unwrap() > 0.6);
}

#[test]
#[ignore = "needs gtp-rhino"]
fn rhino_serves_as_the_reference() {
    let (scratch, reference) = (Scratch::new(), format!("cmd:{} -l 1", setting("RHINO")));
    let reference = shell_words::quote(&reference);
    let output = scratch.run(&format!("{SHORT_RUN} --trials 2 --reference {reference} --out w"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(scratch.rows("w.csv").len(), 2);
}
