//! Reading records as people have them, and reading back our own.

use encoding_rs::{EUC_KR, GBK, SHIFT_JIS};
use plyboard_core::{Action, Color, MAX_STEPS, Size, Vertex};
use plyboard_sgf::{Field, Kind, MAX_DEPTH, Problem, Record, SgfError, Step, decode, records};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CLEAN: &str = "(;GM[1]SZ[9]PB[Ann]AB[aa][ba];W[ee];B[];W[ci])";

fn read(file: impl AsRef<[u8]>) -> Result<Vec<Record>, SgfError> {
    records(&decode(file.as_ref()), Size::square(19)).collect()
}

#[track_caller]
fn only(file: impl AsRef<[u8]>) -> Record {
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
        assert_eq!(only(spelling), only(CLEAN), "{spelling}");
    }
}

#[test]
fn names_survive_every_encoding() {
    let game = |charset: &str, name: &str| format!("(;PB[{name}]CA[{charset}];B[aa])");
    let name = |file: &[u8]| only(file).info[&Field::Black].clone();
    // In Shift_JIS, the second bytes of ソ and 評 are a backslash and a closing bracket.
    let japanese = "ソンさんの対局についての講評";
    for (encoding, text) in
        [(SHIFT_JIS, japanese), (GBK, "中国围棋协会"), (EUC_KR, "한국기원의 바둑")]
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
fn a_fault_is_named_with_its_line() {
    let faults = [
        ("(;B[aa]\n;W[b", "line 2: the file ends in the middle of a game"),
        ("(;B[aa]\n;W", "line 2: the file ends in the middle of a game"),
        ("(;SZ[9]\n\n;B[aj])", "line 3: \"aj\" is not a point of a 9x9 board"),
        ("(;SZ[big])", "line 1: \"big\" is not a board size"),
        ("(;GM[3])", "line 1: game type \"3\" is neither Go nor Othello"),
        ("(;C[Ann [3d]: hi])", "line 1: \": hi])\" is not SGF"),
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

fn any_record() -> impl Strategy<Value = Record> {
    let named = Kind::Named { id: "dots".to_owned(), size: Size::new(2, 3) };
    let kind = prop::sample::select(vec![Kind::Go, Kind::Othello, named]);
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
            prop::collection::vec(step, 0..40).prop_map(move |steps| Record {
                kind: kind.clone(),
                grid: Size::new(width, height),
                info: [(Field::White, name.clone())].into(),
                steps,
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
