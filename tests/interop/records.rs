//! Our records in other programs' readers, and other people's records in `loadsgf`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use flate2::read::GzDecoder;
use plyboard::games::GoGame;
use plyboard::rules::records::{GameRecord, MoveAnnotation, MoveNumber, Note, Variation};
use plyboard_core::{Color, Game, Size};
use plyboard_protocol::Client;
use serde_json::{Value, json};

use crate::arena::{Scratch, assert_has};
use crate::setting;
use crate::support::{TIMEOUT, ask, command, engine, output_of, run, self_play};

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

/// One of GoGui's programs, which are kept beside gogui-twogtp.
fn gogui(name: &str) -> Command {
    Command::new(Path::new(&setting("TWOGTP")).with_file_name(format!("gogui-{name}")))
}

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
        black_lead: Some(-1.5),
        annotation: Some(MoveAnnotation::Bad),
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
        let mut convert = gogui("convert");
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

/// In the form of GNU Go's regression files. The last test expects the wrong move, so that a failure
/// is seen to count.
#[test]
#[ignore = "needs gogui-regress, beside gogui-twogtp"]
fn twogtps_sibling_runs_a_regression_file() {
    let scratch = Scratch::new();
    scratch.write("a game.sgf", "(;SZ[5];B[ba];W[aa];B[ee];W[cc])");
    let tests = "loadsgf a game.sgf 3\n10 reg_genmove black\n#? [A4]\n\n\
                 20 loadsgf a game.sgf 4\n#? [white]\n\n\
                 loadsgf a game.sgf\n30 reg_genmove black\n#? [!A4]\n";
    scratch.write("capture.tst", tests);
    let program = command("plyboard-go").get_program().to_string_lossy().into_owned();
    let mut regress = gogui("regress");
    regress.args(["-long", &format!("\"{program}\" --strategy greedy"), "capture.tst"]);
    let output = run(regress.current_dir(scratch.path("")), b"");
    let report = String::from_utf8_lossy(&output.stdout);
    for verdict in ["10 passed", "20 passed", "30 FAILED"] {
        assert_has(&report, verdict);
    }
}

/// Every position that one of GNU Go's regression files loads.
#[test]
#[ignore = "needs GNU Go, and the regression folder of its source"]
fn regression_positions_are_loaded_as_their_authors_meant() {
    let folder = PathBuf::from(setting("REGRESSION"));
    let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let scripts = files.filter(|path| path.extension().is_some_and(|it| it == "tst"));
    let text: Vec<u8> = scripts.flat_map(|path| fs::read(path).unwrap()).collect();
    let text = String::from_utf8_lossy(&text);
    let loads: BTreeSet<_> =
        text.lines().map(str::trim).filter(|line| line.starts_with("loadsgf ")).collect();

    let mut commands = [command("plyboard-go"), Command::new(setting("GNUGO"))];
    commands[1].args(["--mode", "gtp"]);
    let mut programs =
        commands.map(|mut it| Client::spawn(it.current_dir(&folder), TIMEOUT).unwrap());
    let (mut agreed, mut disputed) = (0, Vec::new());
    for load in loads {
        match programs.each_mut().map(|program| position_after(program, load)) {
            [None, None] => {}
            [ours, theirs] if ours == theirs => agreed += 1,
            _ => disputed.push(load),
        }
    }
    println!("{agreed} positions agree, and these do not: {disputed:?}");
    assert!(agreed > 3000 && disputed.is_empty());
}

/// The side to move, and each side's legal moves and captures, unless `load` is refused.
fn position_after(program: &mut Client, load: &str) -> Option<[BTreeSet<String>; 5]> {
    program.ask(load).ok()?;
    let questions = [load, "all_legal b", "all_legal w", "captures b", "captures w"];
    Some(questions.map(|it| ask(program, it).split_whitespace().map(str::to_owned).collect()))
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

#[test]
#[ignore = "needs the data folder"]
fn public_data_of_professional_games_loads_but_for_illegal_moves() {
    let file = File::open(format!("{}/go/pro-games-70210.tar.gz", setting("DATA"))).unwrap();
    let mut archive = tar::Archive::new(GzDecoder::new(file));
    let (scratch, mut program) = (Scratch::new(), engine("plyboard-go"));
    let (mut loaded, mut refused) = (0, BTreeMap::<_, usize>::new());
    for mut entry in archive.entries().unwrap().map(Result::unwrap) {
        let (name, mut bytes) = (entry.path().unwrap().display().to_string(), Vec::new());
        if !name.ends_with(".sgf") {
            continue;
        }
        entry.read_to_end(&mut bytes).unwrap();
        scratch.write("game", bytes);
        // A record that names no rules would get those of the one before.
        ask(&mut program, "kata-set-rules chinese");
        match program.ask(&format!("loadsgf {}", scratch.path("game").display())) {
            Ok(_) => loaded += 1,
            Err(error) => {
                let error = error.to_string();
                println!("{name}: {error}");
                assert_has(&error, "cannot load file: move ");
                let (_, cause) = error.split_once("is illegal: ").unwrap();
                *refused.entry(cause.to_owned()).or_default() += 1;
            }
        }
    }
    println!("{loaded} loaded, and refused: {refused:?}");
    assert_eq!((loaded, refused.values().sum::<usize>()), (70_173, 37));
}
