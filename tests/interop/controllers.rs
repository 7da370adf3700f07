//! Real controllers, driving the engines.

use std::fs;
use std::path::Path;

use crate::arena::assert_has;
use crate::networks::{NetworkSpec, gzipped};
use crate::setting;
use crate::support::{GAMES, controller, output_of, run, run_examples};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
#[ignore = "needs Node.js and @sabaki/gtp"]
fn sabaki_keeps_the_engine_in_step() {
    let mut node = controller("node", Path::new(PROJECT));
    node.arg("tests/peers/sabaki.js").env("NODE_PATH", setting("NODE_MODULES"));
    assert_eq!(output_of(&mut node), "in step\n");
}

#[test]
#[ignore = "needs Node.js and Sabaki's source"]
fn analysis_parser_drops_no_candidate() {
    let mut node = controller("node", Path::new(PROJECT));
    node.arg("tests/peers/sabaki_analysis.js").arg(setting("SABAKI"));
    let counts = output_of(node.env("NODE_PATH", setting("NODE_MODULES")));
    println!("{counts}");
    assert!(counts.ends_with(", 0 dropped\n"), "{counts}");
}

/// KaTrain names its own network, a transformer. The human-imitation network has random weights.
#[test]
#[ignore = "needs KaTrain"]
fn katrain_analyses_cancels_and_plays_each_opponent() {
    let home = tempfile::tempdir().unwrap();
    let mut python = controller(&setting("KATRAIN"), home.path());
    python.arg(format!("{PROJECT}/tests/peers/katrain_session.py")).arg("plyboard-go");
    let human = home.path().join("human.bin.gz");
    fs::write(&human, gzipped(&NetworkSpec::human_imitation().bytes())).unwrap();
    python.arg(human);
    let output = run(python.env("HOME", home.path()), b"");
    let [steps, faults] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(steps.ends_with("\nfinished\n"), "{steps}{faults}");

    let shown =
        [("played on a stone", "Illegal move"), ("ai:antimirror", "antiMirror is not supported")];
    // KaTrain gives this warning on any board but 19x19, whatever the engine, and then uses the policy.
    let on_small_board = "\n  [HumanStyleStrategy] WARNING: Human policy length 82 != 362";
    assert_eq!(steps.matches(on_small_board).count(), 4, "{steps}");
    let one_line_each = steps.replace(on_small_board, "").replace("\n  ", "\t");
    for line in one_line_each.lines() {
        let (step, errors) = line.split_once('\t').unwrap_or((line, ""));
        match shown.iter().find(|(name, _)| *name == step) {
            Some((_, words)) => assert_has(errors, words),
            None => assert_eq!(errors, "", "{step}"),
        }
    }
    assert_eq!(steps.matches("\nai:").count(), 16, "{steps}");
}

#[test]
#[ignore = "needs Python 3"]
fn python_examples_print_what_the_page_says() {
    assert_eq!(run_examples("python", &[&setting("PYTHON")]), 2);
}

#[test]
#[ignore = "needs gomill"]
fn ringmaster_plays_and_scores_a_match() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(format!("{PROJECT}/tests/peers/ringmaster.ctl"), folder.path().join("match.ctl"))
        .unwrap();
    for action in ["check", "run"] {
        output_of(controller(&setting("RINGMASTER"), folder.path()).args([
            "--quiet",
            "match.ctl",
            action,
        ]));
    }
    let history = fs::read_to_string(folder.path().join("match.hist")).unwrap();
    let won_on_points = |line: &&str| line.contains("mcts beat random") && line.ends_with(".5");
    assert_eq!(history.lines().filter(won_on_points).count(), 6, "{history}");
}

#[test]
#[ignore = "needs GoGui"]
fn twogtp_finishes_timed_matches_from_the_shipped_configs() {
    for game in GAMES {
        let folder = tempfile::tempdir().unwrap();
        let mut twogtp = controller(&setting("TWOGTP"), folder.path());
        twogtp.args(["-config", &format!("{PROJECT}/gui-configs/gogui-twogtp/{game}.conf")]);
        output_of(twogtp.args(["-games", "2", "-time", "4s"]));

        let table = fs::read_to_string(folder.path().join(format!("plyboard-{game}.dat"))).unwrap();
        let rows: Vec<Vec<_>> = table
            .lines()
            .filter(|line| !line.starts_with('#'))
            .map(|row| row.split('\t').collect())
            .collect();
        assert_eq!(rows.len(), 2, "{table}");
        for row in rows {
            let (results, error) = (&row[1..3], row[11]);
            assert!(results[0] == results[1] && results[0] != "?" && error == "0", "{table}");
        }
    }
}
