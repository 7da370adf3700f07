//! Our records in other programs' readers, and other people's records in `loadsgf`.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use flate2::read::GzDecoder;
use plyboard::games::GoGame;
use plyboard::records::{GameRecord, MoveNumber, Note, Variation, Verdict};
use plyboard_core::{Color, Game, Size};
use plyboard_protocol::Client;
use serde_json::{Value, json};

use crate::arena::{Scratch, assert_has};
use crate::setting;
use crate::support::{ask, engine, output_of, self_play};

const AWKWARD_TEXT: &str = "a]b\\\n(;B[aa]) 碁: \\";
/// Each is played to its end.
const STARTS: [(&str, &str); 9] = [
    ("go", "(;SZ[9]HA[3]KM[0.5]RU[Japanese])"),
    ("go", "(;SZ[5]AW[aa]AB[ba];B[ab];W[cc];AE[cc]AW[ba:ca]PL[B])"),
    ("go", "(;SZ[21];B[tt];B[aa];W[])"),
    ("othello", "d3c3b3b2f5a3a1c1"),
    ("othello", "(;GM[Othello]BO[4 *O-- ---- ---- *O-- *];)"),
    ("connect4", "(;XG[connect4:7x6])"),
    ("dots", "(;XG[dots:3x2])"),
    ("tictactoe", "(;)"),
    (RECTANGLE.0, RECTANGLE.1),
];
/// GoGui has only square boards.
const RECTANGLE: (&str, &str) = ("go", "(;SZ[7:5])");

fn load(program: &mut Client, path: &Path) -> String {
    ask(program, &format!("loadsgf {};printsgf", path.display()))
}

/// `rewrite` has another program read the file `ours` and write it as `theirs`.
fn check_rewriting(starts: &[(&str, &str)], rewrite: impl Fn(&Scratch) -> String) {
    for (game, start) in starts {
        let (scratch, line) =
            (Scratch::new(), format!("plyboard-{game} --strategy random --seed 1"));
        let mut program = engine(&line);
        scratch.write("start", start);
        load(&mut program, &scratch.path("start"));
        self_play(&mut program);
        ask(&mut program, &format!("printsgf {}", scratch.path("ours.sgf").display()));
        rewrite(&scratch);
        let again = load(&mut engine(&line), &scratch.path("theirs.sgf"));
        assert_eq!(again, scratch.read("ours.sgf").trim_end());
    }
}

/// A game with a comment and a side line at each of its two moves.
fn reviewed() -> Scratch {
    let usual = GoGame::new(Size::square(9)).expect("a size");
    let record = GameRecord::parse("(;SZ[9];B[aa];W[bb])", &usual).expect("a record");
    let note = |color| Note {
        comment: AWKWARD_TEXT.to_owned(),
        black_win_rate: Some(0.25),
        verdict: Some(Verdict::Bad),
        variation: Variation {
            moves: vec![(color, "E5".parse().expect("a move"))],
            comment: "Better".to_owned(),
        },
    };
    let scratch = Scratch::new();
    let notes = (1..).map(MoveNumber).zip(Color::BOTH.map(note));
    scratch.write("ours.sgf", record.annotated(notes.collect()));
    scratch
}

#[test]
#[ignore = "needs Node.js and @sabaki/sgf"]
fn sabaki_reads_our_records_as_we_do() {
    let rewrite = |scratch: &Scratch| {
        let mut node = Command::new("node");
        node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/peers/sabaki_sgf.js"));
        node.args(["ours.sgf", "theirs.sgf"].map(|name| scratch.path(name)));
        output_of(node.env("NODE_PATH", setting("NODE_MODULES")))
    };
    check_rewriting(&STARTS, rewrite);
    let found: Value = serde_json::from_str(&rewrite(&reviewed())).unwrap();
    assert_eq!(found, json!({"comments": [AWKWARD_TEXT, AWKWARD_TEXT], "variations": 2}));
}

#[test]
#[ignore = "needs gogui-convert, beside gogui-twogtp"]
fn twogtps_sibling_reads_our_records_as_we_do() {
    let convert = |scratch: &Scratch, output: &str| {
        let mut convert =
            Command::new(Path::new(&setting("TWOGTP")).with_file_name("gogui-convert"));
        output_of(convert.args(["-werror", "ours.sgf", output]).current_dir(scratch.path("")));
        scratch.read(output)
    };
    let squares: Vec<_> = STARTS.into_iter().filter(|&start| start != RECTANGLE).collect();
    check_rewriting(&squares, |scratch| convert(scratch, "theirs.sgf"));
    let xml = convert(&reviewed(), "theirs.xml");
    for part in ["<P>a]b\\</P>", "<P>(;B[aa]) 碁: \\</P>", "<Variation>"] {
        assert_eq!(xml.matches(part).count(), 2, "{xml}");
    }
}

#[test]
#[ignore = "needs the data folder"]
fn public_data_of_every_awkward_kind_of_sgf_is_loaded_and_saved() {
    let (scratch, mut program) = (Scratch::new(), engine("plyboard-go"));
    let files = awkward_files();
    assert_eq!(files.len(), 40);
    for path in files {
        let sgf = load(&mut program, &path);
        let board = ask(&mut program, "showboard");
        scratch.write("copy", &sgf);
        assert_eq!(load(&mut program, &scratch.path("copy")), sgf);
        assert_eq!(ask(&mut program, "showboard"), board);
    }
}

pub fn awkward_files() -> Vec<PathBuf> {
    let mut paths = vec![PathBuf::from(setting("DATA")).join("go/sgf-variety")];
    while let Some(place) = paths.iter().position(|path| path.is_dir()) {
        let entries = fs::read_dir(paths.swap_remove(place)).expect("a folder");
        paths.extend(entries.map(|entry| entry.expect("an entry").path()));
    }
    paths.retain(|path| path.extension().is_some_and(|it| it == "sgf"));
    paths
}

/// Every 35th game and the collection's own oddities, or with `ALL_PRO_GAMES` every one.
#[test]
#[ignore = "needs the data folder"]
fn public_data_of_professional_games_loads_but_for_illegal_moves() {
    let (stride, expected) =
        if std::env::var("ALL_PRO_GAMES").is_ok() { (1, 37) } else { (35, 14) };
    let file = File::open(format!("{}/go/pro-games-70210.tar.gz", setting("DATA"))).unwrap();
    let mut archive = tar::Archive::new(GzDecoder::new(file));
    let (scratch, mut program) = (Scratch::new(), engine("plyboard-go"));
    let (mut loaded, mut refused) = (0, 0);
    for (index, entry) in archive.entries().unwrap().enumerate() {
        let (mut entry, mut bytes) = (entry.unwrap(), Vec::new());
        let name = entry.path().unwrap().display().to_string();
        if !name.ends_with(".sgf") || index % stride != 0 && !name.contains("unusual") {
            continue;
        }
        entry.read_to_end(&mut bytes).unwrap();
        scratch.write("game", bytes);
        ask(&mut program, "kata-set-rules chinese");
        match program.ask(&format!("loadsgf {}", scratch.path("game").display())) {
            Ok(_) => loaded += 1,
            Err(error) => {
                println!("{name}: {error}");
                assert_has(&error.to_string(), "is illegal: the ");
                refused += 1;
            }
        }
    }
    println!("{loaded} loaded, and {refused} refused");
    assert!(refused == expected && loaded + refused >= 70_210 / stride);
}
