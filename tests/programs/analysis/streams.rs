//! What the analysis commands write, and when they end.

use super::info::Info;
use super::wire::Wire;
use crate::support::{GAMES, command, games_on, run};

/// Black has the left and the centre, with a dead white stone at B5, and leads by 9 before komi.
const SPLIT_BOARD: &str = "boardsize 9; set_position b E1 b E2 b E3 b E4 b E5 b E6 b E7 b E8 b E9 \
    b C3 b C7 b B4 b B6 b C5 w F1 w F2 w F3 w F4 w F5 w F6 w F7 w F8 w F9 w H3 w H5 w H7 w B5";

#[test]
fn every_strategy_analyses_with_lines_that_can_be_played() {
    for (game, size) in games_on(["7", "8", "7x6", "3", "3"]) {
        let mut wire = Wire::to(&format!("plyboard-{game} --size {size} --nodes 300 --hash 8"), "");
        let settings = wire.ask("plyboard-settings");
        let (strategies, _) = settings["[list/".len()..].split_once(']').unwrap();
        assert!(strategies.contains("greedy/"));
        for strategy in strategies.split('/') {
            wire.ask("clear_board");
            wire.ask(&format!("plyboard-strategy {strategy}"));
            let (info, mv) = wire.genmove("lz-genmove_analyze b");
            assert_eq!(info.moves()[0], mv, "{game} {strategy}");
            assert!(info.best("winrate") <= 10_000.0 && info.best("winrate").fract() == 0.0);

            let info = wire.analyze("kata-analyze 1", |_| true);
            assert_eq!(info.best("scoreLead"), info.best("scoreMean"));
            for candidate in &info.candidates {
                let shares = ["winrate", "prior", "lcb"].map(|key| candidate.values[key]);
                assert!(shares.iter().all(|it| (0.0..=1.0).contains(it)), "{candidate:?}");
                let turns = ["w", "b"].iter().cycle().zip(&candidate.pv);
                let turns: Vec<_> = turns.map(|(color, mv)| format!("{color} {mv}")).collect();
                wire.ask(&format!("gogui-play_sequence {}", turns.join(" ")));
                wire.ask(&format!("gg-undo {}", turns.len()));
            }
        }
    }
}

#[test]
fn every_search_reports_several_candidates() {
    for game in GAMES {
        for strategy in ["auto", "mcts"] {
            let mut wire = Wire::to(&format!("plyboard-{game} --strategy {strategy}"), "");
            let info = wire.analyze("lz-analyze 2", |info| info.candidates.len() >= 3);
            assert!(info.root.is_none() && info.ownership.is_none());
        }
    }
}

#[test]
fn any_line_ends_an_analysis_and_then_runs() {
    let mut wire = Wire::to("plyboard-connect4", "");
    for line in ["", "# a comment", "# interrupt", "5 protocol_version"] {
        wire.send("4 lz-analyze 100000");
        assert_eq!(wire.line(), "=4");
        wire.send(line);
        assert!(matches!(&wire.rest()[..], [info] if Info::parse(info).best("visits") > 0.0));
    }
    assert_eq!(wire.rest(), ["=5 2"]);
}

#[test]
fn the_end_of_input_ends_an_analysis_after_one_line() {
    for game in GAMES {
        let output = run(&mut command(&format!("plyboard-{game}")), b"kata-analyze 100000");
        let text = String::from_utf8(output.stdout).unwrap();
        let ["=", info, ""] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
        assert!(output.status.success() && Info::parse(info).best("visits") >= 1.0, "{text}");
    }
}

#[test]
fn only_an_interrupt_cuts_a_move_short() {
    let mut wire = Wire::to("plyboard-connect4 --strategy mcts --nodes 50000", "");
    let (info, _) = wire.genmove("kata-genmove_analyze b rootInfo true\n\nname");
    assert!(info.root.unwrap()["visits"] >= 50_000.0);
    assert_eq!(wire.rest(), ["= Plyboard Connect 4"]);

    wire.ask("plyboard-set nodes 1000000000000");
    let (info, mv) = wire.genmove("kata-genmove_analyze w\n# interrupt");
    assert_eq!(info.moves()[0], mv);
    assert_eq!(wire.ask("gogui-rules_side_to_move"), "black");
}

#[test]
fn a_solved_analysis_goes_on_reporting_and_values_are_for_the_mover() {
    let mut wire = Wire::to("plyboard-tictactoe", "play b B2; play w B1");
    wire.send("kata-analyze 1");
    let lines: Vec<_> = (0..30).map(|_| wire.line()).collect();
    assert_eq!(Info::parse(&lines[29]).candidates.len(), 7);
    wire.send("");
    let info = Info::parse(wire.rest().last().unwrap_or(&lines[29]));
    let drawn: Vec<_> = info.candidates.iter().filter(|it| it.values["winrate"] < 1.0).collect();
    assert_eq!((drawn.len(), drawn[0].mv.as_str(), drawn[0].values["winrate"]), (1, "B3", 0.5));

    wire.ask("play b A1");
    wire.analyze("kata-analyze 1", |it| it.best("winrate") == 0.0 && it.best("scoreLead") == -1.0);
}

#[test]
fn a_skipped_turn_and_a_finished_game_are_a_pass() {
    let one_box = "boardsize 5 3; gogui-play_sequence b B1 w A2 b B3 w D1 b D3 w C2";
    let mut wire = Wire::to("plyboard-dots", one_box);
    let (info, mv) = wire.genmove("kata-genmove_analyze b");
    assert_eq!((mv.as_str(), info.candidates[0].pv.join(" ").as_str()), ("pass", "pass E2"));
    assert_eq!([info.best("winrate"), info.best("scoreLead")], [0.0, -2.0]);

    assert_eq!(wire.genmove("kata-genmove_analyze w").0.best("scoreLead"), 2.0);
    let info = wire.analyze("kata-analyze w 1", |_| true);
    assert_eq!((info.moves(), info.best("winrate")), (vec!["pass"], 1.0));
}

#[test]
fn ownership_and_lead_are_for_the_mover_whatever_the_strategy() {
    let [left, dead_stone, right] = [0, 4 * 9 + 1, 80];
    for strategy in ["rave", "mcts", "greedy"] {
        let mut wire = Wire::to(&format!("plyboard-go --strategy {strategy}"), SPLIT_BOARD);
        wire.ask("komi -11");
        for (color, sign) in [("b", 1.0), ("w", -1.0)] {
            let command = format!("kata-analyze {color} 5 ownership true rootInfo true");
            let is_ripe = |it: &Info| strategy == "greedy" || it.best("visits") > 200.0;
            let info = wire.analyze(&command, is_ripe);
            let shares: Vec<_> = info.ownership.iter().flatten().map(|it| sign * it).collect();
            assert_eq!(shares.len(), 81);
            assert!(shares[left] > 0.6 && shares[dead_stone] > 0.6 && shares[right] < -0.6);
            let lead = sign * info.root.unwrap()["scoreLead"];
            assert!((5.0..35.0).contains(&lead), "{strategy} {color} {lead}");
        }
    }
}

#[test]
fn a_lopsided_game_of_go_looks_so_from_the_first_playouts_of_the_next_search() {
    let mut wire =
        Wire::to("plyboard-go --strategy rave --size 9 --nodes 3000 --seed 1", "fixed_handicap 4");
    assert!(wire.genmove("kata-genmove_analyze w").0.best("winrate") < 0.2);
    wire.ask("plyboard-set nodes 20");
    assert!(wire.genmove("kata-genmove_analyze b").0.best("winrate") > 0.8);
}

#[test]
fn the_top_row_of_ownership_comes_first() {
    let walls = "boardsize 5; set_position b A4 b B4 b C4 b D4 b E4 b B5 b D5 w A2 w B2 w C2 w D2 w E2 w B1 w D1";
    for strategy in ["rave", "network"] {
        let mut wire = Wire::to(&format!("plyboard-go --strategy {strategy}"), walls);
        let shares = wire.analyze("kata-analyze b 1 ownership true", |_| true).ownership.unwrap();
        assert!(shares[0] > 0.8 && shares[24] < -0.8, "{strategy}: {shares:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_analysis_stays_within_its_memory() {
    for (engine, visits) in
        [("go --strategy rave --size 5", 5e4), ("connect4 --strategy mcts", 2e6), ("dots", 5e6)]
    {
        let mut wire = Wire::to(&format!("plyboard-{engine} --hash 1"), "");
        let mut peak_after = |visits| {
            let is_long = |it: &Info| it.root.as_ref().unwrap()["visits"] > visits;
            wire.analyze("kata-analyze 1 rootInfo true", is_long);
            crate::support::peak_kibibytes(wire.child.id()).unwrap()
        };
        let (early, late) = (peak_after(100.0), peak_after(visits));
        assert!(late < early + 2048, "{engine} grew from {early} to {late} KiB");
    }
}
