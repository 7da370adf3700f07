//! `plyboard review`.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::process::Output;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::arena::{Scratch, assert_has};
use crate::support::{ask, command, engine, games_on, output_of, run, self_play};

struct Reviewed {
    folder: TempDir,
    output: Output,
}

impl Reviewed {
    fn of(record: &str, game_and_flags: &str) -> Self {
        let folder = tempfile::tempdir().expect("a folder");
        fs::write(folder.path().join("my game.v2.txt"), record).expect("a file");
        let mut review = command(&format!("plyboard review {game_and_flags} --seed 1"));
        Self { output: run(review.arg("my game.v2.txt").current_dir(&folder), b""), folder }
    }

    /// The words of each row of the table of mistakes.
    fn rows(&self) -> Vec<Vec<&str>> {
        assert!(self.output.status.success(), "{:?}", self.output);
        let lines = str::from_utf8(&self.output.stdout).expect("UTF-8").lines();
        let rows = lines.filter(|line| line.starts_with(|c: char| c.is_ascii_digit()));
        rows.map(|row| row.split_whitespace().collect()).collect()
    }

    fn json(&self) -> Value {
        assert!(self.output.status.success(), "{:?}", self.output);
        serde_json::from_slice(&self.output.stdout).expect("one JSON object")
    }

    fn file(&self, extension: &str) -> String {
        let path = self.folder.path().join(format!("my game.v2-review.{extension}"));
        fs::read_to_string(path).expect("the review's file")
    }
}

#[test]
fn exactly_the_moves_that_change_a_solved_result_are_mistakes() {
    // White's edge loses, and Black's B3 hands back the draw.
    let reviewed =
        Reviewed::of("(;SZ[3];B[bb];W[bc];B[ba];W[ac];B[cc];W[aa];B[ab];W[cb];B[ca])", "tictactoe");
    let mut rows = reviewed.rows();
    rows.sort();
    let moves: Vec<_> = rows.iter().map(|row| row[..3].join(" ")).collect();
    assert_eq!(moves, ["2 White B1", "3 Black B3"]);
    assert!(["A1", "A3", "C1", "C3"].contains(&rows[0][3]), "{rows:?}");
    assert!(rows[1].ends_with(&["100.0%", "to", "50.0%", "50.0%"]), "{rows:?}");
    assert_eq!(reviewed.file("sgf").matches("BM[2]").count(), 2);
}

/// The losses are Edax's. Black is far ahead, and none of these moves changes who wins.
#[test]
fn late_moves_in_othello_have_their_exact_losses_whatever_the_limits() {
    let record = "c4e3f6c5c6b4c3d6c7c2b6e6f5a6d7f7d3b5e7c8b3f3a3d2a4f4c1e8d1b7g6d8a8g4h4g3g5b8h3a2\
        a1h6f8f2e2h5a7a5h7f1e1g1h1h2g2h8b2g8g7b1";
    let review = Reviewed::of(record, "othello --nodes 100 --top 60 --json").json();
    let late = &review["moves"].as_array().unwrap()[40..];
    let losses: Vec<_> = late.iter().map(|it| it["loss"].as_i64().unwrap()).collect();
    assert_eq!(losses, [0, 0, 0, 0, 2, 0, 4, 0, 0, 4, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0]);
    assert!(late.iter().all(|it| it["exact"] == true && it["win_rate_loss"] == 0.0));
    assert_eq!(review["moves"][20]["exact"], false);
    assert!(review["mistakes"].as_array().unwrap().contains(&json!(47)));
    assert_eq!(review["black"]["mean_loss_by_phase"]["endgame"], 0.6);
}

/// The losses are BitBully's.
#[test]
fn moves_in_connect4_have_their_exact_losses_from_the_eighth() {
    let review = Reviewed::of("444443533552266117", "connect4 --nodes 100 --json").json();
    let late = &review["moves"].as_array().unwrap()[7..];
    let losses: Vec<_> = late.iter().map(|it| it["loss"].as_i64().unwrap()).collect();
    assert_eq!(losses, [0, 2, 0, 1, 7, 0, 13, 1, 0, 1, 0]);
}

/// With exact losses, the result is the game's value less each side's losses.
#[test]
fn the_losses_in_dots_add_up_to_the_result_and_the_statistics_to_the_losses() {
    let mut engine = engine("plyboard-dots --size 3x2 --strategy random --seed 5");
    self_play(&mut engine);
    let review = Reviewed::of(&ask(&mut engine, "printsgf"), "dots --json").json();
    let moves = review["moves"].as_array().unwrap();
    let [black, white] = ["black", "white"].map(|color| {
        let own = moves.iter().filter(|it| it["color"] == color);
        let losses: Vec<_> = own.map(|it| it["loss"].as_i64().unwrap()).collect();
        let count = |range: Range<i64>| losses.iter().filter(|it| range.contains(it)).count();
        let bins = review[color]["histogram"].as_array().unwrap();
        let counts: Vec<_> = bins.iter().map(|it| it["count"].as_u64().unwrap() as usize).collect();
        assert_eq!(counts, [0..1, 1..2, 2..4, 4..8, 8..99].map(count));
        let rate = review[color]["best_move_rate"].as_f64().unwrap();
        assert!((rate - count(0..1) as f64 / losses.len() as f64).abs() < 1e-3);
        losses.iter().sum::<i64>()
    });
    let result = ask(&mut engine, "final_score").replace("B", "").replace("W+", "-");
    assert!(black > 0 && white > 0);
    assert_eq!(
        moves[0]["best_score"].as_i64().unwrap() - black + white,
        result.parse::<i64>().unwrap()
    );
}

/// White's three stones at the centre are in atari.
const ATARI: &str = "AB[bc][cb][db][eb][cd][dd][ed]AW[cc][dc][ec][fd][fe][ee][de][ce][fb][be]";

#[test]
fn a_blunder_is_listed_even_if_it_costs_no_win_rate() {
    let record = format!("(;SZ[7]KM[60]{ATARI};B[ag];W[fc])");
    let review = Reviewed::of(&record, "go --nodes 100 --json").json();
    let blunder = &review["moves"][0];
    assert_eq!((&review["mistakes"][0], &blunder["best"]), (&json!(1), &json!("F5")));
    assert!(blunder["loss"].as_f64().unwrap() > 5.0, "{blunder}");
    assert!(blunder["win_rate_loss"].as_f64().unwrap() < 0.05, "{blunder}");
}

/// Each side could win at once for three turns, and White's miss at move 6 is of another kind.
#[test]
fn a_move_that_is_missed_again_gives_way_to_other_mistakes() {
    let listed = |top| {
        let flags = format!("connect4 --size 6x4 --top {top} --json");
        let review = Reviewed::of("121212345634", &flags).json();
        let numbers = review["mistakes"].as_array().unwrap().iter();
        numbers.map(|it| it.as_u64().unwrap()).collect::<BTreeSet<_>>()
    };
    let all = listed(99);
    assert!(all.is_superset(&(7..=12).collect()), "{all:?}");
    let few = listed(all.len() - 4);
    assert_eq!(&all - &few, (9..=12).collect());
}

#[test]
fn stones_that_are_added_in_mid_game_are_there_for_the_moves_after_them_only() {
    let record = format!("(;SZ[7]KM[-8];B[gg];{ATARI};B[ag];W[fc])");
    let review = Reviewed::of(&record, "go --nodes 100 --json").json();
    assert_eq!(review["moves"][1]["best"], "F5");
    assert_eq!(review["moves"][0]["best"], "D4");
}

#[test]
fn a_handicap_that_is_written_as_moves_is_not_judged() {
    let record = "(;SZ[7]HA[2]GC[one\ntwo];B[aa];B[gg];W[dd]C[Ours];B[cc])";
    let reviewed = Reviewed::of(record, "go --nodes 5 --json");
    let moves = reviewed.json()["moves"].as_array().unwrap().clone();
    assert_eq!(moves.iter().map(|it| &it["number"]).collect::<Vec<_>>(), [3, 4]);
    assert_has(&reviewed.file("sgf"), "GC[one\ntwo]\n;B[aa];B[gg]");
}

#[test]
fn the_users_comments_and_variations_stay_in_the_record_and_reach_the_page() {
    let record =
        "(;SZ[3]C[Before <i>];B[bb]C[Centre </script>](;W[bc]C[Too\rrisky];B[aa])(;W[aa]C[Safe]))";
    let reviewed = Reviewed::of(record, "tictactoe");
    let sgf = reviewed.file("sgf");
    for part in [
        "C[Before <i>]",
        "SBKS[0.00]C[Centre </script>\n\n",
        "C[Too\nrisky\n\nA blunder",
        "(;W[aa]C[Safe])",
    ] {
        assert_has(&sgf, part);
    }
    let page = reviewed.file("html");
    assert!(page.contains("risky") && !page.contains("<i>") && !page.contains("Centre </"));
}

#[test]
fn a_players_games_in_a_folder_are_summed_up() {
    let scratch = Scratch::new();
    let game =
        |black: &str, white: &str| format!("(;SZ[3]PB[{black}]PW[{white}];B[bb];W[bc];B[aa])");
    fs::create_dir(scratch.path("games")).unwrap();
    scratch.write("games/a.sgf", game("Ann", "Bob") + &game("Bob", " ANN") + &game("Bob", "Cy"));
    scratch.write("games/a-1.SGF", game("Cy", "ann"));
    // The second time, the folder has reviews too.
    for _ in 0..2 {
        let text =
            output_of(&mut scratch.tool("review tictactoe games --player Ann --out games --json"));
        let lines: Vec<Value> = text.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        let [games @ .., total] = &lines[..] else { panic!("{text}") };
        let pages: BTreeSet<_> =
            games.iter().map(|it| it["outputs"][2].as_str().unwrap()).collect();
        assert!(pages.len() == 3 && pages.iter().all(|it| scratch.path(it).exists()), "{pages:?}");
        // Only White's edge loses anything: a draw.
        assert_eq!([&total["games"], &total["move_count"], &total["mistake_count"]], [3, 4, 2]);
        assert_eq!(total["mean_loss"], 0.5);
    }
    assert_has(&scratch.refusal("review tictactoe games --player Dee"), "no game has a player");

    scratch.write("games/0.sgf", "(;SZ[3]PB[Ann];B[bb];W[bb])");
    let output = scratch.run("review tictactoe games --player Ann --out other");
    assert_eq!(output.status.code(), Some(1));
    assert_has(&String::from_utf8_lossy(&output.stderr), "0.sgf: move 2");
    assert_has(&String::from_utf8_lossy(&output.stdout), "Ann in 3 games: 4 moves, 2 mistakes");
}

#[test]
fn a_blunder_in_go_is_found_and_graphed_for_sabaki() {
    let record = format!("(;SZ[7]KM[-8]PB[<b>&\"\\]]{ATARI};B[ag];W[fc])");
    let reviewed = Reviewed::of(&record, "go --nodes 200");
    assert_eq!(reviewed.rows()[0][..4], ["1", "Black", "A1", "F5"]);
    let sgf = reviewed.file("sgf");
    let rates = sgf.split("SBKV[").skip(1).map(|it| it.split(']').next().unwrap().parse().unwrap());
    let rates: Vec<f64> = rates.collect();
    assert!(rates.len() == 2 && rates.iter().all(|rate| (0.0..40.0).contains(rate)), "{sgf}");
    assert!(sgf.contains("(;B[fc]") && sgf.matches("SBKS[-").count() == 2, "{sgf}");

    let svg = reviewed.file("svg");
    let svg = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<_> = svg.descendants().filter_map(|it| it.text()).map(str::trim).collect();
    assert!(texts.contains(&"Black (<b>&\"]) against White") && texts.contains(&"Black's lead"));
}

#[test]
fn an_annotated_game_is_still_the_same_game() {
    for (game, size) in games_on(["5", "6", "7x6", "3", "3"]) {
        let mut engine =
            engine(&format!("plyboard-{game} --size {size} --strategy random --seed 3"));
        self_play(&mut engine);
        let record = ask(&mut engine, "printsgf");
        let nodes = if game == "go" { 50 } else { 2000 };
        let reviewed = Reviewed::of(&record, &format!("{game} --nodes {nodes} --top 2 --out ."));
        assert!((1..=2).contains(&reviewed.rows().len()), "{game}");
        let annotated = reviewed.folder.path().join("my game.v2-review.sgf");
        ask(&mut engine, &format!("clear_board; loadsgf {}", annotated.display()));
        assert_eq!(ask(&mut engine, "printsgf"), record);
    }
}

#[test]
fn only_a_komi_and_rules_that_are_known_or_given_are_written() {
    for (root, flags, written, said) in [
        ("", "", "", "no komi, so 7.5 is assumed"),
        ("", "", "", "no known rules, so Chinese are assumed"),
        ("HA[1]", "", "HA[1]", "no komi, so 0.5 is assumed"),
        ("RU[JPN]", "", "RU[JPN]", "no komi, so 6.5 is assumed"),
        ("RU[Pair go]KM[650]", "", "RU[Pair go]KM[6.5]", "no known rules"),
        ("RU[Chinese]KM[what 7]", "--komi 2 --rules aga", "RU[AGA]KM[2]", "Black: 1 move"),
        ("RU[stone-scoring]KM[0]", "", "RU[stone-scoring]KM[0]", "a tax or a button"),
    ] {
        let reviewed =
            Reviewed::of(&format!("(;SZ[5]{root};B[cc])"), &format!("go --nodes 5 {flags}"));
        let sgf = reviewed.file("sgf");
        let is_condition =
            |line: &&str| ["RU[", "KM[", "HA["].iter().any(|it| line.starts_with(it));
        assert_eq!(sgf.lines().filter(is_condition).collect::<String>(), written);
        assert_has(&String::from_utf8_lossy(&reviewed.output.stdout), said);
    }
}

#[test]
fn a_file_of_several_games_is_reviewed_as_the_user_chooses() {
    for (flags, said, names) in [
        ("", "The file holds 2 games, and this is the first", &["-review"][..]),
        ("--game 2", "Game 2 of 2\nBlack: 2 moves", &["-2-review"]),
        ("--game all", "Game 1 of 2\nBlack: 1 move", &["-1-review", "-2-review"]),
    ] {
        let Reviewed { folder, output } =
            Reviewed::of("b2\ta1\nb2 a2 a1\n", &format!("tictactoe {flags}"));
        assert_has(&String::from_utf8_lossy(&output.stdout), said);
        assert!(names.iter().all(|it| folder.path().join(format!("my game.v2{it}.sgf")).exists()));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1 + 3 * names.len());
    }
}

#[test]
fn a_review_replaces_only_an_earlier_review() {
    let scratch = Scratch::new();
    scratch.write("game", "b2 a1");
    for _ in 0..2 {
        assert!(scratch.run("review tictactoe game").status.success());
    }
    let resaved = scratch.read("game-review.sgf").replace("AP[Plyboard", "AP[Sabaki");
    let others = [("game-review.svg", "<svg/>"), ("game-review.html", "<!doctype html>")];
    for (name, text) in [("game-review.sgf", &resaved[..])].into_iter().chain(others) {
        scratch.write(name, text);
        assert_has(&scratch.refusal("review tictactoe game"), "give --force");
        assert_eq!(scratch.read(name), text);
        assert!(scratch.run("review tictactoe game --force").status.success());
        assert_ne!(scratch.read(name), text);
    }
}

#[test]
fn a_faulty_record_or_flag_is_refused_before_any_work() {
    for (record, game_and_flags, cause) in [
        ("f5d6a1", "othello", "move 3"),
        ("(;SZ[9];B[aa];W[aa])", "go", "move 2, white A9, is illegal"),
        ("(;SZ[9])", "go", "it has no moves"),
        ("f5", "othello --game 2", "it holds only 1 game"),
        ("f5", "othello --komi 3", "Othello has no --komi"),
        ("f5", "othello --strategy rave", "unknown strategy"),
    ] {
        let Reviewed { folder, output } = Reviewed::of(record, game_and_flags);
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
