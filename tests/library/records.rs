//! Games that are written, read again, and taken back.

use std::collections::BTreeMap;

use plyboard::games::{Connect4Game, DotsGame, GoGame, OthelloGame, TicTacToeGame};
use plyboard::rules::records::Recordable;
use plyboard::rules::records::{
    GameRecord, InfoField, MoveAnnotation, MoveNumber, Note, Variation, sgf_of,
};
use plyboard_core::{Action, Board, Color, Game, Key, Position, Rng, Step};

use crate::support::{Searcher, nodes, start};

const MOVES: usize = 120;

fn usual<G: Game>() -> G {
    G::new(G::Board::DEFAULT_SIZE).expect("the usual size")
}

#[track_caller]
fn loaded<G: Recordable>(text: &str) -> G {
    let record = GameRecord::parse(text, &usual::<G>()).expect(text);
    let mut replay = record.replay().expect(text);
    replay.advance_to(MoveNumber::END).expect(text);
    replay.into_game()
}

/// Changes a point and the turn at random, if the game allows it.
fn disturb(game: &mut impl Game, rng: &mut Rng) {
    let points: Vec<_> = game.board().grid().vertices().collect();
    let point = points[rng.below(points.len())];
    let mut stones: Vec<_> = game.board().stones().filter(|&(_, at)| at != point).collect();
    stones.extend(Color::BOTH.get(rng.below(3)).map(|&color| (color, point)));
    _ = game.edit(&stones, Color::BOTH[rng.below(2)]);
}

/// A game with edits and passes, and the position before each of its steps.
fn eventful_game<G: Game>(size: &str, seed: u64) -> (G, Vec<Key>) {
    let (mut game, mut rng, mut keys) = (G::starting_at(start(size)), Rng::new(seed), Vec::new());
    for _ in 0..rng.below(MOVES) {
        if rng.below(6) == 0 {
            disturb(&mut game, &mut rng);
        }
        let (color, before) = (game.board().to_move(), game.board().key());
        let vertex = rng.pick(&game.legal_vertices(color)).filter(|_| rng.below(9) > 0);
        if game.play(color, vertex.map_or(Action::Pass, Action::Place)).is_ok() {
            keys.push(before);
        }
    }
    (game, keys)
}

fn check_round_trips<G: Recordable>(sizes: &[&str]) {
    for (size, seed) in sizes.iter().flat_map(|size| (0..40).map(move |seed| (size, seed))) {
        let (mut game, keys) = eventful_game::<G>(size, seed);
        let text = sgf_of(&game);
        let copy = loaded::<G>(&text);
        assert_eq!(copy.board().key(), game.board().key(), "{text}");
        assert_eq!(sgf_of(&copy), text);
        for key in keys.into_iter().rev() {
            game.undo();
            assert_eq!(game.board().key(), key, "{text}");
        }
    }
}

#[test]
fn every_game_is_read_back_as_it_was_written() {
    check_round_trips::<GoGame>(&["3", "5x7", "19", "25x20"]);
    check_round_trips::<OthelloGame>(&["4", "6", "8"]);
    check_round_trips::<Connect4Game>(&["7x6", "4x7"]);
    check_round_trips::<DotsGame>(&["1", "3x2", "7"]);
    check_round_trips::<TicTacToeGame>(&["3"]);
}

#[test]
fn every_strategy_of_othello_plays_from_positions_that_no_game_reaches() {
    for seed in 0..30 {
        let (mut game, mut rng) = (usual::<OthelloGame>(), Rng::new(seed));
        (0..5 * seed).for_each(|_| disturb(&mut game, &mut rng));
        for name in ["greedy", "alphabeta", "mcts", "genetic"] {
            if game.board().outcome().is_none() {
                let best = Searcher::new(name, &[]).search(game.board(), nodes(300)).best;
                assert!(game.board().legal_moves().any(|mv| mv == best));
            }
        }
    }
}

#[test]
fn stones_that_an_edit_removed_still_count_for_superko() {
    let game = loaded::<GoGame>("(;SZ[5]RU[tromp-taylor];B[aa];W[ee];AE[aa][ee])");
    let corner = "A5".parse().unwrap();
    assert!(!game.legal_vertices(Color::Black).contains(&corner));
    assert!(game.legal_vertices(Color::White).contains(&corner));
}

#[test]
fn notes_land_on_their_moves_among_the_passes_that_are_added() {
    let text = "(;SZ[5]PB[Ann]DT[1999]C[one\ntwo];B[be];W[ad];B[bc];W[cd];W[de])";
    let record = GameRecord::parse(text, &usual::<DotsGame>()).unwrap();
    let white = |text: &str| (Color::White, text.parse().unwrap());
    let blunder = Note {
        comment: "a]b\\\n;B[aa]".to_owned(),
        black_win_rate: Some(0.5),
        black_lead: Some(-2.0),
        annotation: Some(MoveAnnotation::VeryBad),
        variation: Variation {
            moves: vec![white("E2"), white("E4")],
            comment: "Better".to_owned(),
        },
    };
    let doubt = Note { annotation: Some(MoveAnnotation::Doubtful), ..blunder.clone() };
    let doubt = Note { comment: String::new(), black_win_rate: None, black_lead: None, ..doubt };
    let written = record.annotated([(MoveNumber(2), doubt), (MoveNumber(5), blunder)].into());
    let side_line = "(;W[ed]C[Better];B[];W[eb])";
    let tree = format!(
        ";B[be](;W[ad]DO[]\n;B[bc];W[cd];B[](;W[de]BM[2]SBKV[50.00]SBKS[-2.00]C[a\\]b\\\\\n;B[aa\\]]\n)\n\
         {side_line})\n{side_line})\n"
    );
    assert!(written.ends_with(&tree), "{written}");

    let again = GameRecord::parse(&written, &usual::<DotsGame>()).unwrap();
    assert_eq!(again.move_count(), record.move_count() + 1);
    assert!(record.info.iter().all(|(field, text)| again.info[field] == *text));
    assert_eq!(again.info[&InfoField::Comment], "one\ntwo");
}

#[test]
fn the_facts_of_other_formats_are_written_as_sgf_has_them() {
    let files = [
        "[Black \"Ann\"]\n[Date \"2021\"]\n[Result \"28-36\"]\n1. F5 D6\n\n[Black \"Bob\"]\n1. D3",
        "(;GM[Othello]PB[Ann]DT[2021]BT[15:00]RE[-8.000]B[f5/1.5/2]W[D6];)",
    ];
    for file in files {
        let record = GameRecord::parse(file, &usual::<OthelloGame>()).unwrap();
        let written = record.annotated(BTreeMap::new());
        assert!(written.ends_with("\nPB[Ann]\nRE[W+8]\nDT[2021]\n;B[fd];W[dc])\n"), "{written}");
    }
    let fox = GameRecord::parse("(;KM[375]HA[2]RU[JPN];W[cc])", &usual::<GoGame>()).unwrap();
    let written = fox.annotated(BTreeMap::new());
    assert!(written.ends_with("RU[JPN]\nKM[7.5]\nHA[2]\nAB[dp][pd]PL[W];W[cc])\n"), "{written}");
    assert_eq!(fox.start().history().last(), Some(&Step::Turn(Color::White)));
}

/// The SGF after the root's game information, on one line, with a note on move `number`.
fn with_note<G: Recordable>(text: &str, number: usize) -> String {
    let record = GameRecord::parse(text, &usual::<G>()).expect("a record");
    let mover = [Color::White, Color::Black][number % 2];
    let note = Note {
        comment: "Ours".to_owned(),
        black_win_rate: Some(0.5),
        black_lead: None,
        annotation: Some(MoveAnnotation::Bad),
        variation: Variation { moves: vec![(mover, Action::Pass)], comment: String::new() },
    };
    let written = record.annotated([(MoveNumber(number), note)].into());
    let again = GameRecord::parse(&written, &usual::<G>()).expect("our own record");
    assert_eq!(again.start().history(), record.start().history());
    let (_, tree) = written.split_once("AP[").and_then(|it| it.1.split_once(']')).expect("a root");
    tree.replace('\n', "")
}

#[test]
fn a_records_comments_markup_and_variations_are_kept_beside_the_notes() {
    const OURS: &str = "SBKV[50.00]";
    for (text, number, expected) in [
        // Ours joins the fork that is already there, and replaces only an earlier evaluation.
        (
            "(;SZ[9]ST[2];B[aa]C[a\\]b](;W[bb]C[mine]SBKV[1]TE[1]LB[cc:x][dd:y];B[ee])(;W[cc](;B[dd])(;B[ff]C[z])))",
            2,
            format!(
                "ST[2];B[aa]C[a\\]b](;W[bb]{OURS}TE[1]LB[cc:x][dd:y]C[mineOurs];B[ee])\
                 (;W[cc](;B[dd])(;B[ff]C[z]))(;W[]))"
            ),
        ),
        // Forks at two depths, a node without a move, and parentheses that hold no choice.
        (
            "(;SZ[9](;B[aa];C[alone](;W[bb](;B[cc]))(;W[dd]))(;B[ee]))",
            3,
            format!("(;B[aa];C[alone](;W[bb](;B[cc]BM[1]{OURS}C[Ours])(;B[]))(;W[dd]))(;B[ee]))"),
        ),
        // A variation does not inherit the main line's setup.
        (
            "(;SZ[9](;AB[aa:ab]AW[cc]C[one];B[dd])(;AB[ee]C[two]))",
            1,
            format!("(;AB[ab][aa]AW[cc]C[one](;B[dd]BM[1]{OURS}C[Ours])(;B[]))(;AB[ee]C[two]))"),
        ),
    ] {
        assert_eq!(with_note::<GoGame>(text, number), expected);
    }
    // A handicap that is only implied, an unescaped bracket, and a file that is cut short.
    let faulty = "(;HA[2]ST[2](;W[aa]C[ann[3d] said];B[bb])(;W[cc];B[dd]";
    assert_eq!(
        with_note::<GoGame>(faulty, 9),
        "HA[2]AB[dp][pd]PL[W]ST[2](;W[aa]C[ann[3d\\] said];B[bb])(;W[cc];B[dd]))"
    );
}

#[test]
fn commentary_keeps_its_points_where_the_rows_are_written_the_other_way_up() {
    let text = "(;GM[2](;B[fe]TR[aa:ab]LB[ba:a]AR[aa:hh])(;B[dc];W[tt]))";
    assert_eq!(
        with_note::<OthelloGame>(text, 9),
        "(;B[fd]TR[ah][ag]LB[bh:a]AR[ah:ha])(;B[df];W[]))"
    );
}
