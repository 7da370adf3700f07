//! Reading records as people have them, and reading back our own.

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS};
use plyboard_core::{Action, Color, MAX_STEPS, Size, Vertex};
use plyboard_sgf::{
    GameType, InfoField, MAX_DEPTH, Problem, SgfError, SgfRecord, Step, decode, records,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CLEAN: &str = "(;GM[1]SZ[9]PB[Ann]AB[aa][ba];W[ee];B[];W[ci])";

fn read(file: impl AsRef<[u8]>) -> Result<Vec<SgfRecord>, SgfError> {
    records(&decode(file.as_ref()), Size::square(19)).collect()
}

#[track_caller]
fn only(file: impl AsRef<[u8]>) -> SgfRecord {
    let [record] = read(file).expect("a valid file").try_into().expect("one game");
    record
}

fn vertex(text: &str) -> Vertex {
    text.parse().expect("a vertex")
}

fn play(color: Color, text: &str) -> Step {
    Step::Move(color, text.parse().expect("a move"))
}

#[test]
fn points_are_counted_from_the_top_left() {
    let stone = |text| Step::Set(Some(Color::Black), vertex(text));
    let moves = [play(Color::White, "E5"), play(Color::Black, "pass"), play(Color::White, "C1")];
    assert_eq!(only(CLEAN).steps, [&[stone("A9"), stone("B9")][..], &moves].concat());
    assert_eq!(only("(;XG[connect4:7x6]SZ[7];B[dg])").steps, [play(Color::Black, "D1")]);
    assert_eq!(only("(;SZ[8];B[fd])").steps, [play(Color::Black, "F5")]);
    assert_eq!(only("(;GM[2];B[fe])").steps, [play(Color::Black, "F5")]);
    assert_eq!(only("(;SZ[21];B[tt])").steps, [play(Color::Black, "U2")]);
}

#[test]
fn other_spellings_give_the_same_record() {
    let spellings = [
        "From: a friend (really)\r\n\r\n( ;GM[1] SZ [9]\r\nPB[A\\\r\nnn]AB[aa]\r\n[ba];W[ee];B[tt];W[ci])\r\n-- \x1a",
        "(GM[1]SZ[9]PB[Ann]AB[aa:ba]AW[];W[ee];B[Pass];W[ci])",
        "(;GaMe[1]SiZe[9]PlayerBlack[Ann]AddBlack[aa][ba];White[E5];Black[];White[c1])",
        "(;W[ee]AB[aa][ba]sz[9:9]PB[Ann]PW[](;C[a \\] b (;]B[](;W[ci])(;W[aa]))(;B[zz]))",
        "\u{feff}(;SZ[9]PB[Ann];AB[AA][BA];;W[ ee ]B[];W[ci];)",
    ];
    for spelling in spellings {
        let mut record = only(spelling);
        let has_comment = spelling.contains("C[");
        assert_eq!(record.source.take().is_some(), has_comment, "{spelling}");
        assert_eq!(record, only(CLEAN), "{spelling}");
    }
}

#[test]
fn names_survive_every_encoding() {
    let game = |charset: &str, name: &str| format!("(;PB[{name}]CA[{charset}];B[aa])");
    let name = |file: &[u8]| only(file).info[&InfoField::Black].clone();
    // In Shift_JIS, the second bytes of ソ and 評 are a backslash and a closing bracket.
    let japanese = "ソンさんの対局についての講評";
    assert_eq!(name(&SHIFT_JIS.encode(&game("Shift_JIS", japanese)).0), japanese);
    for (encoding, text) in
        [(SHIFT_JIS, "井山裕太さんの対局"), (GBK, "中国围棋协会"), (EUC_KR, "한국기원의 바둑")]
    {
        for label in [encoding.name(), "", "UTF-8"] {
            assert_eq!(name(&encoding.encode(&game(label, text)).0), text, "{label}");
        }
        assert_eq!(name(game(encoding.name(), text).as_bytes()), text);
    }
    for mark in ["", "\u{feff}"] {
        let units: Vec<_> = format!("{mark}{}", game("UTF-8", japanese)).encode_utf16().collect();
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(name(&units.iter().copied().flat_map(order).collect::<Vec<_>>()), japanese);
        }
    }
}

#[test]
fn a_collection_gives_each_game() {
    let games = read(format!("{CLEAN}\nsecond game:\n(;B[aa])")).unwrap();
    assert_eq!(games.iter().map(|game| game.grid.width).collect::<Vec<_>>(), [9, 19]);
}

#[test]
fn brackets_and_parentheses_that_servers_get_wrong_lose_nothing() {
    let name = |file: &str| only(file).info[&InfoField::Black].clone();
    for text in [
        "ann[3d]",
        "[KR]ann",
        "a]b]c",
        "ann [3d]: hi",
        "ann[3d] (guest)",
        "(ann[3d])",
        "(a[3d]) (b[2k]) c",
        "ANN[3d] and BOB[2k]",
    ] {
        let file = CLEAN.replace("Ann", text);
        assert_eq!((name(&file).as_str(), only(&file).steps), (text, only(CLEAN).steps));
    }
    let unclosed = CLEAN.trim_end_matches(')');
    assert_eq!(only(format!("{unclosed}\r\n")), only(CLEAN));
    assert_eq!(only(unclosed.replace(";B[]", "(;B[]")), only(CLEAN));
    assert_eq!(read([unclosed; 3].join("\n")).unwrap(), [CLEAN; 3].map(only));
    assert_eq!(only(CLEAN.replace(";W[ci]", "(;FF[4]W[ci])")), only(CLEAN));
    assert_eq!(read("(;SZ[9]AB[aa]\n(;PB[Ann];B[bb]\n(;PB[Bob]").unwrap().len(), 3);
    assert_eq!(only(format!("[Header]\n{CLEAN} :-]")), only(CLEAN));
    let edax = only("(;GM[2]SZ[8]B[d3];W[PA];)");
    assert_eq!(edax.steps, [play(Color::Black, "D3"), play(Color::White, "pass")]);
}

#[test]
fn a_name_that_misleads_the_detector_costs_no_move() {
    let (before, after) = CLEAN.split_once("Ann").unwrap();
    let cut_short = &"注号用名".as_bytes()[..11];
    for name in [
        cut_short,
        &BIG5.encode("也").0,
        &SHIFT_JIS.encode("ソンさんの講評").0,
        &BIG5.encode("許功蓋").0,
        &SHIFT_JIS.encode("評;").0,
    ] {
        assert_eq!(
            only([before.as_bytes(), name, after.as_bytes()].concat()).steps,
            only(CLEAN).steps
        );
    }
    assert_eq!(only(BIG5.encode("(;B[aa]C[許])").0).steps.len(), 1);
}

const GIB: &str = "\\HS\n\\[GAMEBLACKNAME=ann (1D)\\]\n\\[GAMEWHITENAME=bob\\]\n\
    \\[GAMEINFOMAIN=GRLT:1,ZIPSU:25,GONGJE:65\\]\n\\[GAMETAG=S0,G65,\tC2020:06:14:01:26\\]\n\\HE\n\
    \\GS\n2 1 0\nINI 0 1 0 &4\nSTO 0 2 1 15 3\nSKI 0 3\nSTO 0 4 1 2 15\n\\GE\n";
const NGF: &str = "Rated\n19\nbob\nann   1D\nsite\n0\n0\n6\n20200614 [01:26]\n5\n\
    White wins by 2.5!\n3\nPMABBQEEQ\nPMACWAAAA\nPMADBDQQD\n";
const UGF: &str = "[Header]\nCrypt=0,PLAIN\nDate=2020/06/14,01:26:00\nRule=Korean\nSize=19\nHdcp=0,6.5\n\
    Winner=W,2.50\nPlayerB=ann,1D,,\nPlayerW=bob,,,\n[Data]\nPP,B1,1,0\nYA,W1,2,0\nCD,B1,3,0\n\
    [ReviewNode]\nNODE,1,0,0,0\n";

#[test]
fn each_servers_format_gives_the_record_that_sgf_does() {
    let sgf =
        only("(;PB[ann]BR[1D]PW[bob]KM[6.5]RU[Korean]RE[W+2.5]DT[2020-06-14];B[pd];W[];B[cp])");
    for file in [GIB, NGF, UGF] {
        for ending in ["\n", "\r\n", "\r", " \n"] {
            assert_eq!(only(file.replace('\n', ending)), sgf, "{file}");
        }
        assert_eq!(read(file.repeat(3)).unwrap(), [&sgf; 3].map(SgfRecord::clone), "{file}");
    }
    let old = only(
        "GIcup\nGIbob\nGIann 1D\nGI\nGI\nGI2020-6-14\nGI19\nGI0\nGI0\nGI6\nGI1\nPMABBQEEQ\nGI1",
    );
    assert_eq!(
        (&old.steps[..], &old.info[&InfoField::Komi]),
        (&sgf.steps[..1], &sgf.info[&InfoField::Komi])
    );
    let placed = only(UGF.replace("PP,B1,1,0", "PP,B1,0,0"));
    assert_eq!(placed.steps[0], Step::Set(Some(Color::Black), vertex("Q16")));
}

#[test]
fn a_fault_in_a_servers_format_is_named_with_its_line() {
    for (file, message) in [
        (GIB.replace("2 15", "2 19"), "line 12: \"STO 0 4 1 2 19\" is not a point of a 19x19"),
        (GIB.replace("2 15", "2"), "line 12: \"STO 0 4 1 2\" is not a whole line"),
        (GIB.replace("STO 0 4", "STO 0 2"), "line 12: \"STO 0 2 1 2 15\" is not the next move"),
        (NGF.replace("BDQQD", "BD"), "line 15: \"PMADBD\" is not a move"),
        (NGF.replace("\n6\n", "\nsix\n"), "line 8: \"six\" is not a komi"),
        ("19\nPMABBQEEQ".to_owned(), "line 1: \"19\" is not the start of a whole header"),
        (UGF.replace("CD,", "CU,"), "line 13: \"CU,B1,3,0\" is not a point"),
        (UGF.replace("Crypt=0", "Crypt=1"), "line 2: its moves are encrypted"),
        (format!("{UGF}[Header]\nSize=19"), "line 17: the file ends"),
    ] {
        let error = read(file).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_faulty_game_costs_no_other() {
    let file = format!("{CLEAN}(;B[aa] oops(;W[bb])(;W[cc])){CLEAN}");
    let games: Vec<_> = records(&file, Size::square(19)).map(Result::ok).collect();
    assert_eq!(games, [Some(only(CLEAN)), None, Some(only(CLEAN))]);
}

#[test]
fn a_name_that_looks_like_a_property_stays_a_name() {
    let mut record = only(CLEAN);
    record.info.insert(InfoField::Black, "é]KM[1".to_owned());
    assert_eq!(only(record.to_string()), record);
}

#[test]
fn a_fault_is_named_with_its_line() {
    let faults = [
        ("(;B[aa]\n;W[b", "line 2: the file ends in the middle of a game"),
        ("(;B[aa]\n;W", "line 2: the file ends in the middle of a game"),
        ("(;SZ[9]\n\n;B[aj])", "line 3: \"aj\" is not a point of a 9x9 board"),
        ("(;SZ[big])", "line 1: \"big\" is not a board size"),
        ("(;GM[3])", "line 1: game type \"3\" is neither Go nor Othello"),
        ("(;PB[Ann] and ;B[aa])", "line 1: \"and ;B[aa])\" is not SGF"),
    ];
    for (file, message) in faults {
        let error = read(file).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn limits_are_exact() {
    let problem = |file: String| read(file).err().map(|error| error.problem);
    let nested = |depth| "(;".repeat(depth) + &")".repeat(depth);
    assert_eq!(problem(nested(MAX_DEPTH)), None);
    assert_eq!(problem(nested(MAX_DEPTH + 1)), Some(Problem::TooDeep));
    let long = |moves| format!("({})", ";B[]".repeat(moves));
    assert_eq!(problem(long(MAX_STEPS)), None);
    assert_eq!(problem(long(MAX_STEPS + 1)), Some(Problem::TooLong));
    assert_eq!(problem(format!("(;AB{})", "[aa:ss]".repeat(1000))), Some(Problem::TooLong));
}

fn any_record() -> impl Strategy<Value = SgfRecord> {
    let named = GameType::Named { id: "dots".to_owned(), size: Size::new(2, 3) };
    let kind = prop::sample::select(vec![GameType::Go, GameType::Othello, named]);
    (kind, 1..=25_u8, 1..=25_u8, r"[]\[\\:(;é碁 ]{0,9}x").prop_flat_map(
        |(kind, width, height, name)| {
            let color = || prop::sample::select(&Color::BOTH[..]);
            let vertex =
                || (0..width, 0..height).prop_map(|(column, row)| Vertex::new(column, row));
            let step = prop_oneof![
                (color(), prop::option::of(vertex())).prop_map(|(color, at)| Step::Move(
                    color,
                    at.map_or(Action::Pass, Action::Place)
                )),
                (prop::option::of(color()), vertex()).prop_map(|(color, at)| Step::Set(color, at)),
                color().prop_map(Step::Turn),
            ];
            prop::collection::vec(step, 0..40).prop_map(move |steps| SgfRecord {
                kind: kind.clone(),
                grid: Size::new(width, height),
                info: [(InfoField::White, name.clone())].into(),
                steps,
                source: None,
            })
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_written_reads_back(record in any_record()) {
        prop_assert_eq!(only(record.to_string()), record);
    }

    #[test]
    fn a_damaged_file_is_refused_or_stays_on_its_board(
        record in any_record(),
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let mut file = record.to_string().into_bytes();
        damage.iter().for_each(|(at, byte)| *at.get_mut(&mut file) = *byte);
        for record in read(file).unwrap_or_default() {
            for step in record.steps {
                if let Step::Move(_, Action::Place(at)) | Step::Set(_, at) = step {
                    prop_assert!(record.grid.contains(at));
                }
            }
        }
    }
}
