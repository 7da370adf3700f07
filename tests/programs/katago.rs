//! The Go engine with a KataGo network, whose weights are random.

use plyboard_protocol::{Client, Status};

use crate::analysis::Wire;
use crate::arena::{Scratch, assert_has, column};
use crate::networks::{Block, NetworkSpec, gzipped};
use crate::support::{TIMEOUT, ask, check, command, output_of, run};

const RULES: [&str; 6] =
    ["chinese", "chinese-kgs", "japanese", "aga", "new-zealand", "tromp-taylor"];

fn network_spec() -> NetworkSpec {
    NetworkSpec { width: 8, blocks: vec![Block::Pooling], ..NetworkSpec::of_version(15) }
}

/// With a network in `net.bin.gz`.
fn folder() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("net.bin.gz", gzipped(&network_spec().bytes()));
    scratch
}

fn program(scratch: &Scratch, flags: &str) -> std::process::Command {
    let mut program = command(&format!("plyboard-go --weights net.bin.gz {flags}"));
    program.current_dir(scratch.path(""));
    program
}

fn engine(scratch: &Scratch, flags: &str) -> Client {
    Client::spawn(&mut program(scratch, flags), TIMEOUT).expect("the engine starts")
}

#[test]
fn auto_plays_it_on_every_board_and_a_seed_repeats_its_searches() {
    let scratch = folder();
    let game = |flags: &str, size: &str| {
        let mut wire = Wire::spawn(&mut program(&scratch, &format!("--nodes 30 --seed 1 {flags}")));
        wire.ask(&format!("boardsize {size}"));
        let hide_pass = |color| format!("kata-genmove_analyze {color} avoid {color} pass 1");
        ["b", "w", "b"].map(|color| format!("{:?}", wire.genmove(&hide_pass(color))))
    };
    for size in ["2", "5", "25 2", "9"] {
        assert_eq!(game("", size), game("--strategy katago", size));
    }
    for option in ["puct=0", "score-utility=10", "batch-size=4"] {
        assert_ne!(game("", "3"), game(&format!("--option {option}"), "3"));
    }
}

#[test]
fn its_games_end_with_no_illegal_move_under_any_rules_on_threads_in_the_least_memory() {
    let scratch = folder();
    let player =
        |nodes| format!("'katago --weights net.bin.gz --nodes {nodes} --threads 3 --hash 1'");
    for rules in RULES {
        let arguments = format!(
            "go {} {} --size 4 --rules {rules} --games 4 --max-moves 999",
            player(300),
            player(2)
        );
        let reasons = column(&scratch.play(rules, &arguments), "reason");
        assert!(
            reasons.split(' ').all(|it| ["score", "resign"].contains(&it)),
            "{rules}: {reasons}"
        );
    }
}

#[test]
fn kata_raw_nn_has_katagos_form() {
    let scratch = folder();
    let engine = &mut engine(&scratch, "--size 4x3");
    let reply = ask(engine, "play b B3;kata-raw-nn 0");
    let lines: Vec<Vec<_>> = reply.lines().map(|line| line.split_whitespace().collect()).collect();
    let keys: Vec<_> =
        lines.iter().map(|it| it[0]).filter(|it| it.parse::<f32>().is_err()).collect();
    let expected = "symmetry whiteWin whiteLoss noResult whiteLead whiteScoreSelfplay \
        whiteScoreSelfplaySq varTimeLeft shorttermWinlossError shorttermScoreError policy \
        policyPass whiteOwnership";
    assert_eq!((keys.join(" ").as_str(), lines.len(), lines[11][1]), (expected, 19, "NAN"));
    let chances = lines[11..15].concat().into_iter().filter_map(|word| word.parse::<f32>().ok());
    assert!((chances.filter(|it| !it.is_nan()).sum::<f32>() - 1.0).abs() < 1e-4);

    let each: Vec<_> = (0..8).map(|it| ask(engine, &format!("kata-raw-nn {it}"))).collect();
    assert_eq!(ask(engine, "kata-raw-nn all"), each.join("\n"));
    assert_has(&engine.ask("kata-raw-nn 8").unwrap_err().to_string(), "from 0 to 7");
    let refusal = "? no network: this strategy has none, and --weights names no KataGo network";
    check("plyboard-go --strategy rave", &format!("kata-raw-nn 0 -> {refusal}"));
}

#[test]
fn a_symmetry_is_the_same_as_turning_the_board() {
    let scratch = folder();
    let engine = &mut engine(&scratch, "--size 5");
    let mut value = |moves: &str, symmetry: u8| {
        let reply =
            ask(engine, &format!("clear_board;gogui-play_sequence {moves};kata-raw-nn {symmetry}"));
        reply.lines().nth(1).map(str::to_owned)
    };
    let plain = value("b B5 w A3", 0);
    assert_ne!(value("b B5 w A3", 1), plain);
    for (moves, symmetry) in
        [("b B1 w A3", 1), ("b D5 w E3", 2), ("b A4 w C5", 4), ("b A2 w C1", 5)]
    {
        assert_eq!(value(moves, symmetry), plain, "{symmetry}");
    }
}

#[test]
fn analysis_ownership_and_the_estimate_come_from_the_network() {
    let scratch = folder();
    let mut wire = Wire::spawn(&mut program(&scratch, "--size 5 --nodes 1"));
    wire.ask("play b C3");
    let raw = wire.ask("kata-raw-nn all");
    let after = |key: &'static str, count| {
        raw.split(key).skip(1).map(move |rest| numbers(rest, count)).collect::<Vec<_>>()
    };
    let (leads, owners) = (after("whiteLead", 1), after("whiteOwnership", 25));
    let mean = |all: &[Vec<f64>], index: usize| all.iter().map(|it| it[index]).sum::<f64>() / 8.0;
    let estimate = wire.ask("estimate_score").replace("W+", "").replace("B+", "-");
    let all = || (0..25).map(|point| mean(&owners, point));
    let (owned, leeway) =
        (7.5 + all().sum::<f64>(), all().map(|it| 1.0 - it.abs()).sum::<f64>() / 4.0);
    let expected = mean(&leads, 0).clamp(owned - leeway, owned + leeway);
    assert!((numbers(&estimate, 1)[0] - expected).abs() < 0.06, "{estimate} {expected}");
    let shares = numbers(&wire.ask("plyboard-ownership"), 25);
    assert!((0..25).all(|point| (shares[point] + mean(&owners, point)).abs() < 0.006));
    assert_eq!(wire.ask("final_status_list dead") == "C3", shares[12] < 0.0);

    let info = wire.analyze("kata-analyze 1 allow w A1:B2 1", |it| it.best("visits") > 50.0);
    assert!(info.moves().iter().all(|mv| ["A1", "A2", "B1", "B2"].contains(mv)), "{info:?}");
    let (info, _) = wire.genmove("kata-genmove_analyze w ownership true");
    let is_shown = |owners: &Vec<f64>| {
        let shown = info.ownership.iter().flatten().zip(owners);
        shown.filter(|(a, b)| (*a - *b).abs() < 0.001).count() == 25
    };
    assert!(owners.iter().any(is_shown), "{info:?}");
}

fn numbers(text: &str, count: usize) -> Vec<f64> {
    text.split_whitespace().take(count).map(|word| word.parse().expect(word)).collect()
}

#[test]
fn a_restricted_search_spends_all_its_visits_on_the_moves_allowed_even_if_that_is_one() {
    let scratch = folder();
    for (allowed, visits) in [("A1,B2", 99.0), ("A1", 7.0)] {
        let mut wire = Wire::spawn(&mut program(&scratch, "--size 5 --nodes 100"));
        let (info, _) =
            wire.genmove(&format!("kata-genmove_analyze b rootInfo true allow b {allowed} 1"));
        assert_eq!(info.root.map(|root| root["visits"]), Some(visits));
    }
}

#[test]
fn a_tree_is_kept_unless_the_prisoners_have_changed_and_count() {
    let scratch = folder();
    for (rules, visits) in [("chinese", 38.0), ("japanese", 19.0)] {
        let mut wire = Wire::spawn(&mut program(
            &scratch,
            &format!("--size 5 --nodes 20 --seed 1 --rules {rules}"),
        ));
        wire.ask("gogui-play_sequence b A2 w A1 b B1 w C3");
        wire.ask("reg_genmove b");
        wire.ask("set_position b A2 b B1 w C3");
        let (info, _) = wire.genmove("kata-genmove_analyze b rootInfo true");
        assert_eq!(info.root.map(|root| root["visits"]), Some(visits), "{rules}");
    }
}

#[test]
fn with_no_time_for_an_evaluation_it_still_moves_and_says_so_once() {
    let script = "time_settings 60 0 0\ntime_left b 0 0\ntime_left w 0 0\ngenmove b\ngenmove w\n";
    let output = run(&mut program(&folder(), ""), script.as_bytes());
    let [replies, log] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(replies.matches(char::is_uppercase).count(), 2, "{replies}");
    assert_eq!(log.matches("no time for one evaluation of random").count(), 1, "{log}");
}

#[test]
fn an_interrupt_ends_a_search() {
    let scratch = folder();
    let mut patient = engine(&scratch, "--move-time 3600 --threads 2 --ponder");
    for color in ["b", "w"] {
        patient.send(&format!("genmove {color}")).unwrap();
        patient.interrupt();
        assert_eq!(patient.receive().unwrap().status, Status::Success);
    }
}

#[test]
fn an_analysis_goes_on_long_after_its_tree_is_full() {
    let scratch = folder();
    let mut wire = Wire::spawn(&mut program(&scratch, "--size 7 --hash 1 --threads 2"));
    let last = std::cell::Cell::new(0.0);
    // The tree holds a few hundred visits.
    wire.analyze("kata-analyze 2 rootInfo true", |info| {
        let visits = info.root.as_ref().unwrap()["visits"];
        assert!(visits >= last.replace(visits));
        visits > 10_000.0
    });
}

#[test]
fn levels_review_and_bench_take_it() {
    let scratch = folder();
    let output =
        run(program(&scratch, "--size 7 --level 8").env("RUST_LOG", "info"), b"genmove b\n");
    assert_has(&String::from_utf8_lossy(&output.stderr), " nodes 50\n");
    scratch.write("game.sgf", "(;SZ[7];B[dd];W[cc];B[];W[aa])");
    let review = |flags| {
        output_of(&mut scratch.tool(&format!("review go game.sgf --nodes 30 --seed 1 {flags}")))
    };
    assert_ne!(review("--weights net.bin.gz"), review(""));
    let bench = "bench --weights net.bin.gz --only go-9x9-katago --seconds 0.05 --rounds 1";
    assert_has(&output_of(&mut scratch.tool(bench)), "evaluations");
}

#[test]
fn it_reads_the_same_unpacked_or_as_text() {
    let scratch = folder();
    let text = String::from_utf8(NetworkSpec { is_text: true, ..network_spec() }.bytes()).unwrap();
    let answer = || ask(&mut engine(&scratch, "--size 5"), "kata-raw-nn 0");
    let expected = answer();
    let saved = format!("\u{feff}{}\r\n", text.replace('\n', " \r\n"));
    let members = network_spec().bytes().chunks(999).flat_map(gzipped).collect();
    for bytes in [network_spec().bytes(), members, gzipped(text.as_bytes()), saved.into_bytes()] {
        scratch.write("net.bin.gz", bytes);
        assert_eq!(answer(), expected);
    }
}

#[test]
fn a_network_that_is_missing_or_unfit_is_refused_at_the_start() {
    let scratch = folder();
    let whole = gzipped(&network_spec().bytes());
    scratch.write("cut", &whole[..whole.len() / 2]);
    scratch.write("ours", gzipped(b"\x02\0\0\0\0\0\0\0{}"));
    for (flags, cause) in [
        ("--strategy katago", "katago needs --weights with a KataGo network"),
        ("--strategy rave --weights net.bin.gz", "it is for katago, not rave"),
        ("--weights cut", "cannot play with cut: it is truncated"),
        ("--weights ours", "unpack it first"),
    ] {
        let output =
            run(command(&format!("plyboard-go {flags}")).current_dir(scratch.path("")), b"");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
        assert_has(&String::from_utf8_lossy(&output.stderr), cause);
    }
}
