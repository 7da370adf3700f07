//! Recorded games of Othello, in each format.

use std::fs;

use crate::arena::{Scratch, text};

const RUN: &str = "genetic othello --population 16 --trials 200 --depth 1";

/// Whole games, as lists of vertices.
fn recorded(scratch: &Scratch, games: usize) -> Vec<Vec<String>> {
    let players = "'alphabeta --depth 2' 'alphabeta --depth 2'";
    let games = scratch
        .play("games", &format!("othello {players} --games {games} --random-moves 4 --no-sgf"));
    games.iter().map(|game| text(&game["moves"]).split(' ').map(str::to_owned).collect()).collect()
}

fn transcripts(games: &[Vec<String>]) -> String {
    games.iter().map(|moves| moves.concat().to_lowercase() + "\n").collect()
}

fn pgn(games: &[Vec<String>]) -> String {
    let game = |moves: &Vec<String>| {
        let turns = (1..).zip(moves.chunks(2)).map(|(at, it)| format!("{at}. {}\n", it.join(" ")));
        format!("[Event \"A1 [b2]\"]\n[Result \"30-34\"]\n{}\n", turns.collect::<String>())
    };
    games.iter().map(game).collect()
}

fn wthor(games: &[Vec<String>]) -> Vec<u8> {
    let mut bytes = vec![20, 26, 1, 1, games.len() as u8, 0, 0, 0, 0, 0, 0xEA, 7, 8, 0, 24, 0];
    for moves in games {
        let codes =
            moves.iter().map(|it| it.as_bytes()).map(|it| 10 * (it[1] - b'0') + it[0] - b'@');
        bytes.extend([0; 8].into_iter().chain(codes).chain([0; 60]).take(68));
    }
    bytes
}

#[test]
fn every_format_gives_the_same_weights_however_it_was_saved() {
    let scratch = Scratch::new();
    let games = recorded(&scratch, 6);
    let (plain, pgn) = (transcripts(&games), pgn(&games));
    let utf16 = format!("\u{feff}{pgn}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spaced: String =
        games.iter().map(|it| format!("  {}, 33-31\r\n\r\n", it.join(" "))).collect();
    let annotated = (pgn.replace("\n3. ", " {a1\nwas better}\n3. "))
        .replace("\n4. ", "!? (4. A1 (4... H8) B2) $2 ; or a8\n4. ")
        .replace("\n5. ", " pass --\n5.");
    let untagged =
        pgn.lines().filter(|it| !it.starts_with('[')).map(|it| format!("{it}\r")).collect();
    let numbered = (1..).zip(plain.lines()).map(|(at, it)| format!("{at}. {it} ½–½\n")).collect();
    let on_one_line = pgn.replace("\n\n", " *").replace('\n', " ");
    let headed = format!("[2019]\n{plain}");
    let texts: [String; 9] = [
        format!("\u{feff}# Games\n{plain}"),
        plain,
        spaced,
        pgn,
        annotated,
        untagged,
        numbered,
        on_one_line,
        headed,
    ];
    let files = texts.map(String::into_bytes).into_iter().chain([utf16, wthor(&games)]);

    let mut first = None;
    for (number, bytes) in files.enumerate() {
        scratch.write("experts", bytes);
        scratch.train("w", &format!("{RUN} --generations 1 --experts experts"));
        assert_eq!(first.get_or_insert(scratch.bytes("w")), &scratch.bytes("w"), "file {number}");
    }
    fs::create_dir(scratch.path("folder")).unwrap();
    scratch.write("folder/1.WTB", wthor(&games[..2]));
    scratch.write("folder/2.txt", transcripts(&games[2..]));
    scratch.write("folder/names.jou", "not games");
    scratch.train("f", &format!("{RUN} --generations 1 --experts folder"));
    assert_eq!(scratch.trained("f").tensors, scratch.trained("w").tensors);
}

#[test]
fn agreement_rises_over_the_generations() {
    let scratch = Scratch::new();
    scratch.write("experts", transcripts(&recorded(&scratch, 40)));
    scratch.train("w", &format!("{RUN} --generations 20 --experts experts"));
    let rows = scratch.rows("w.csv");
    let [first, last] = [0, 19].map(|at| rows[at]["fitness_of_all"].parse::<f64>().unwrap());
    assert!(last > first + 0.1, "{first} {last}");
}

#[test]
fn a_bad_file_is_refused_with_the_place_and_the_cause() {
    let scratch = Scratch::new();
    let good = wthor(&recorded(&scratch, 2));
    let with = |at: usize, byte: u8| [&good[..at], &[byte], &good[at + 1..]].concat();
    for (bytes, cause) in [
        (Vec::new(), "it holds no game"),
        (b"f5d6\nf5a1\n".to_vec(), "line 2: move 2, A1, is illegal"),
        (b"My games\nf5d6\n".to_vec(), "line 1: expected a move such as f5 at 'My games'"),
        (b"f5d6c9\n".to_vec(), "at 'c9'"),
        (b"[FEN \"8/8\"]\n1. f5\n".to_vec(), "FEN tag"),
        (b"[Event \"\"]\n1. f5 (d3\n[Event \"\"]\n".to_vec(), "line 3: a bracket is not closed"),
        (b"[Event \"\"]\n1. f5 (d3\n2. d6 c3".to_vec(), "a bracket is not closed"),
        (b"\x1f\x8b\x08\x00\x00\x00\x01".to_vec(), "is it compressed?"),
        (good[..100].to_vec(), "truncated, with 1 of its 2 games"),
        (with(12, 10), "on 10x10, not 8x8"),
        (with(16 + 68 + 8, 11), "game 2: move 1, A1, is illegal"),
        (with(16 + 9, 90), "game 1: move 2 is 90, which is no cell"),
        ([&with(4, 0)[..8], &[9; 8]].concat(), "lists of names"),
    ] {
        scratch.write("bad", bytes);
        let message = scratch.refusal("train genetic othello --experts bad --out w");
        assert!(message.contains("the games in bad: ") && message.contains(cause), "{message}");
    }
}
