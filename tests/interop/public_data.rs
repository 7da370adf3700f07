//! Rules and search against public game records and solved positions.

use std::collections::BTreeSet;
use std::fs;

use plyboard::games::{Connect4Game, OthelloGame};
use plyboard_core::{Action, Board, Color, Game, Position, Vertex};
use serde_json::Value;

use crate::setting;
use crate::support::{ask, command, engine, output_of, run};

const WTHOR_HEADER_BYTES: usize = 16;
const WTHOR_GAME_BYTES: usize = 68;

/// The archive stores no passes, and its scores give the empty cells to the winner.
#[test]
#[ignore = "needs the data folder"]
fn every_wthor_game_replays_to_its_recorded_score() {
    let files = fs::read_dir(format!("{}/othello/wthor", setting("DATA"))).unwrap();
    let paths = files.map(|file| file.unwrap().path());
    let (mut games, mut unfinished, mut other_score) = (0, 0, 0);
    for path in
        paths.filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("wtb")))
    {
        for record in fs::read(path).unwrap()[WTHOR_HEADER_BYTES..].chunks_exact(WTHOR_GAME_BYTES) {
            let (black_discs, moves) = (record[6], &record[8..]);
            let mut game = OthelloGame::new("8".parse().unwrap()).unwrap();
            for code in moves.iter().take_while(|&&code| code != 0) {
                let action = Action::Place(Vertex::new(code % 10 - 1, code / 10 - 1));
                game.play(game.board().to_move(), action).unwrap();
            }
            games += 1;
            match game.score().map(|outcome| outcome.margin(Color::Black)) {
                None => unfinished += 1,
                Some(margin) => {
                    other_score += u32::from(margin != 2.0 * f64::from(black_discs) - 64.0)
                }
            }
        }
    }
    assert_eq!((games, unfinished, other_score), (129_485, 413, 0));
}

/// With both sides played by the search, a game must end just when Pons' score says that it does.
#[test]
#[ignore = "needs the data folder"]
fn alphabeta_plays_connect4_endgames_perfectly() {
    let positions = fs::read_to_string(format!("{}/connect4/Test_L3_R1", setting("DATA"))).unwrap();
    let mut engine = engine("plyboard-connect4 --strategy alphabeta --depth 42");
    for (columns, score) in positions.lines().map(|line| line.split_once(' ').unwrap()) {
        let mut game = Connect4Game::new("7x6".parse().unwrap()).unwrap();
        let mut columns = columns.chars();
        let mover = Color::BOTH[columns.clone().count() % 2];
        ask(&mut engine, "clear_board");
        while game.score().is_none() {
            let color = game.board().to_move();
            let text = match columns.next() {
                Some(column) => {
                    ask(&mut engine, &format!("play {color} {column}")) + &column.to_string()
                }
                None => ask(&mut engine, &format!("genmove {color}")),
            };
            game.play(color, game.board().parse_action(&text).unwrap()).unwrap();
        }
        let sign = game.score().unwrap().margin(mover) as i32;
        assert_eq!((sign * (22 - game.steps().div_ceil(2) as i32)).to_string(), score);
    }
}

/// The harder sets are sampled.
#[test]
#[ignore = "needs the data folder"]
fn solve_gives_the_scores_of_pons_sets() {
    let sets = [
        ("L3_R1", 1000),
        ("L2_R1", 1000),
        ("L2_R2", 1000),
        ("L1_R1", 1000),
        ("L1_R2", 100),
        ("L1_R3", 5),
    ];
    for (set, count) in sets {
        let text = fs::read_to_string(format!("{}/connect4/Test_{set}", setting("DATA"))).unwrap();
        let lines: Vec<_> = text.lines().take(count).collect();
        for flags in ["--no-book", "--wdl --threads 2"] {
            let mut tool = command(&format!("plyboard solve connect4 {flags}"));
            let rows =
                String::from_utf8(run(&mut tool, lines.join("\n").as_bytes()).stdout).unwrap();
            assert_eq!(rows.lines().count(), count);
            for (line, row) in lines.iter().zip(rows.lines()) {
                let score: i32 = line.split_once(' ').unwrap().1.parse().unwrap();
                let wanted = if flags.contains("wdl") { score.signum() } else { score };
                assert!(row.starts_with(&format!("{wanted}\t")), "{line} {flags}: {row}");
            }
        }
    }
}

/// Problems 1 to 44. Each line lists its moves with their scores, the best first.
#[test]
#[ignore = "needs the data folder"]
fn solve_gives_the_scores_and_best_moves_of_the_ffo_problems() {
    let read = |set| fs::read_to_string(format!("{}/othello/fforum-{set}.obf", setting("DATA")));
    let text = ["1-19", "20-39", "40-59"].map(|set| read(set).unwrap()).join("\n");
    let lines: Vec<_> = text.lines().filter(|line| line.contains(';')).take(44).collect();
    for flags in ["", "--wdl --threads 2"] {
        let mut tool = command(&format!("plyboard solve othello {flags}"));
        let rows = String::from_utf8(run(&mut tool, lines.join("\n").as_bytes()).stdout).unwrap();
        assert_eq!(rows.lines().count(), 44);
        for (line, row) in lines.iter().zip(rows.lines()) {
            let answers = line.split(';').filter_map(|answer| answer.trim().split_once(':'));
            let scale = |score: i32| if flags.is_empty() { score } else { score.signum() };
            let answers: Vec<_> =
                answers.map(|(mv, it)| (mv, scale(it.parse().unwrap()))).collect();
            let fields: Vec<_> = row.split('\t').collect();
            let found = (fields[1], fields[0].parse().unwrap());
            assert!(found.1 == answers[0].1 && answers.contains(&found), "{line} {flags}: {row}");
        }
    }
}

/// The first file's problems have 14 to 16 empties, and a score for every move.
#[test]
#[ignore = "needs the data folder"]
fn analyze_gives_every_moves_score_in_the_ffo_problems() {
    let path = format!("{}/othello/fforum-1-19.obf", setting("DATA"));
    for (number, line) in (1..).zip(fs::read_to_string(&path).unwrap().lines()) {
        let mut analyze = command(&format!("plyboard analyze othello --json --game {number}"));
        let found: Value = serde_json::from_str(&output_of(analyze.arg(&path))).unwrap();
        let entry = |it: &Value| {
            format!("{}:{:+}", it["move"].as_str().unwrap(), it["score"].as_i64().unwrap())
        };
        let found: BTreeSet<_> = found["moves"].as_array().unwrap().iter().map(entry).collect();
        let given = line.split(';').skip(1).map(|it| it.trim().to_owned());
        assert_eq!(found, given.filter(|it| !it.is_empty()).collect());
    }
}
