//! The conventions of the games other than Go, and what all five share.

use std::collections::HashSet;

use crate::support::{GAMES, ask, check, engine, replies, self_play};

#[test]
fn a_skipped_turn_may_be_passed_once_or_left_out() {
    check(
        "plyboard-dots --size 2x1",
        "play w pass -> ? illegal move
        play b pass -> ? illegal move
        genmove w -> ? illegal move
        gogui-play_sequence b B1 w A2 b B3 w C2
        gogui-rules_side_to_move -> = white
        all_legal b
        play b D1 -> ? illegal move
        play w pass -> ? illegal move
        reg_genmove b -> = pass
        genmove b -> = pass
        play b pass -> ? illegal move
        undo
        play B PASS
        undo
        play w D1
        play w pass -> ? illegal move
        gg-undo 6 -> ? cannot undo
        gg-undo 5
        undo -> ? cannot undo",
    );
}

#[test]
fn after_the_end_there_are_only_passes_and_a_score() {
    check(
        "plyboard-tictactoe",
        "komi 6.5
        gogui-play_sequence b A1 w A2 b B1 w B2
        final_score -> ? cannot score
        gogui-rules_final_result -> = The game is not over.
        genmove b -> = C1
        play w C2 -> ? illegal move
        genmove w -> = pass
        play b pass
        genmove b -> = pass
        gogui-rules_legal_moves
        final_score -> = B+1
        gogui-rules_final_result -> = Black wins (B+1).",
    );
}

#[test]
fn a_sequence_is_all_or_nothing() {
    check(
        "plyboard-connect4",
        "gogui-play_sequence b D1 w D2 b D4 -> ? illegal move
        gogui-play_sequence b D1 w -> ? syntax error: expected pairs of a colour and a vertex
        undo -> ? cannot undo",
    );
}

#[test]
fn connect4_takes_cells_strictly_and_bare_columns() {
    check(
        "plyboard-connect4 --size 5x4",
        "play b D2 -> ? illegal move
        gogui-play_sequence b d1 w D b 4 w d
        play b D -> ? illegal move
        play b D5 -> ? illegal move
        play b 6 -> ? illegal move
        play b Z -> ? illegal move
        gogui-rules_legal_moves -> = A1 B1 C1 E1
        gogui-rules_board -> = . . . . .|. . . O .|. . . X .|. . . O .|. . . X .
        gogui-rules_board_gfx -> = COLOR #909090 A5 B5 C5 D5 E5",
    );
}

#[test]
fn one_number_keeps_the_configured_rectangle() {
    let mut engine = engine("plyboard-connect4");
    let mut size_after = |commands| {
        let diagram = ask(&mut engine, &format!("{commands};showboard"));
        (diagram.matches('.').count(), ask(&mut engine, "gogui-rules_board_size"))
    };
    assert_eq!(size_after("boardsize 7"), (42, "7".into()));
    assert_eq!(size_after("boardsize 5"), (25, "5".into()));
    assert_eq!(size_after("boardsize 7"), (42, "7".into()));
    assert_eq!(size_after("boardsize 4 6;boardsize 6"), (24, "6".into()));
    assert_eq!(size_after("rectangular_boardsize 7 7;boardsize 7"), (49, "7".into()));
    assert_eq!(size_after("plyboard-set size 9x6;boardsize 9"), (54, "9".into()));
}

#[test]
fn dots_counts_vertices_and_draws_its_lattice() {
    check(
        "plyboard-dots",
        "gogui-rules_board_size -> = 11
        boardsize 6 -> ? unacceptable size
        boardsize 17 -> ? unacceptable size
        boardsize 3
        play b A1 -> ? illegal move
        play b B2 -> ? illegal move
        gogui-play_sequence b B1 w A2
        gogui-rules_board_gfx -> = COLOR #202020 A1 C1 A3 C3|COLOR #2060c0 B1 A2
        gogui-play_sequence b B3 w C2
        gogui-rules_board -> = . . .|. O .|. . .
        showboard -> = |   A B C| 3 + - + 3| 2 | O | 2| 1 + - + 1|   A B C|game over
        final_score -> = W+1",
    );
}

#[test]
fn othello_keeps_its_usual_names_and_gives_empty_cells_to_the_winner() {
    check(
        "plyboard-othello",
        "list_games -> = Othello
        set_game Othello
        set_game Go -> ? unsupported game: this engine plays Othello
        gogui-rules_legal_moves -> = D3 C4 F5 E6
        gogui-play_sequence b e6 w f4 b e3 w f6 b g5 w d6 b e7 w f5 b c5
        final_score -> = B+64
        boardsize 4
        showboard -> = |   A B C D| 1 . . . . 1| 2 . O X . 2| 3 . X O . 3| 4 . . . . 4|   A B C D|black (X) to move",
    );
}

#[test]
fn every_strategy_finishes_a_game_on_two_threads() {
    for game in GAMES {
        let size = match game {
            "go" => "--size 7",
            "dots" => "--size 3",
            _ => "",
        };
        let mut engine =
            engine(&format!("plyboard-{game} --nodes 300 --threads 2 --seed 1 {size}"));
        let has_weights =
            |name: &&str| game == "dots" || !["alphazero", "muzero", "katago"].contains(name);
        for strategy in ask(&mut engine, "plyboard-strategies").lines().filter(has_weights) {
            ask(&mut engine, &format!("clear_board;plyboard-strategy {strategy}"));
            assert_eq!(ask(&mut engine, "plyboard-strategy"), strategy);
            assert!(self_play(&mut engine).len() > 5);
            assert!(ask(&mut engine, "final_score").starts_with(['B', 'W', '0']));
        }
    }
}

#[test]
fn a_seed_fixes_the_moves_and_play_varies_without_one() {
    for game in GAMES {
        let play = |flags: &str| {
            let nodes = if game == "go" { 10 } else { 200 };
            let line = format!("plyboard-{game} --nodes {nodes} {flags}");
            format!("{:?}", replies(&line, "genmove b\ngenmove w\n".repeat(3)))
        };
        assert_eq!(play("--seed 7"), play("--seed 7"));
        assert!((0..12).map(|_| play("")).collect::<HashSet<_>>().len() > 1, "{game}");
    }
}

#[test]
fn settings_change_at_run_time() {
    let mut engine = engine("plyboard-othello --move-time 3600");
    let opening = "clear_board;plyboard-set seed 5;genmove b;genmove w;genmove b;showboard";
    ask(&mut engine, "plyboard-set strategy mcts;plyboard-set exploration 1.5;plyboard-set hash 2");
    ask(&mut engine, "plyboard-set nodes 400;plyboard-set move-time none;plyboard-set lag 0");
    assert_eq!(ask(&mut engine, opening), ask(&mut engine, opening));
    assert_eq!(ask(&mut engine, "clear_board;plyboard-perft 5"), "1396");
}

#[test]
fn go_lists_no_rules_commands() {
    for game in GAMES {
        let listed = ask(&mut engine(&format!("plyboard-{game}")), "list_commands");
        assert_eq!(listed.contains("gogui-rules_"), game != "go");
        assert_eq!(listed.lines().collect::<HashSet<_>>().len(), listed.lines().count());
    }
}
