//! `plyboard play`.

use std::fs;

use crate::arena::{Scratch, assert_has, program};
use crate::support::{GAMES, run};

const PEOPLE: &str = "--black human --white human";

/// What is shown for `input`, which has a semicolon for each line break.
fn screen(arguments: &str, input: &str) -> String {
    screen_in(&Scratch::new(), arguments, input, "NO_COLOR")
}

fn screen_in(scratch: &Scratch, arguments: &str, input: &str, variable: &str) -> String {
    let mut tool = scratch.tool(&format!("play {arguments}"));
    tool.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").env(variable, "1");
    let output = run(&mut tool, input.replace(';', "\n").as_bytes());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("UTF-8")
}

/// The text from the last prompt but one to the last.
fn last_reply(screen: &str) -> &str {
    screen.rsplit("> ").nth(1).expect("a prompt")
}

#[test]
fn the_board_shows_the_turn_the_score_the_legal_moves_and_the_last_move() {
    let expected = "
    A  B  C  D
 1  *  ·  *  ·  1
 2 (X) X  X  ·  2
 3  *  X  O  ·  3
 4  ·  ·  ·  ·  4
    A  B  C  D
Black (X) human, discs: 4
White (O) human, discs: 1
Last: Black A2
White to move. Legal: A1 C1 A3
White";
    assert_eq!(last_reply(&screen(&format!("othello --size 4 {PEOPLE}"), "a2")), expected);
}

#[test]
fn dots_and_boxes_is_drawn_as_dots_and_lines() {
    let shown = screen(&format!("dots --size 2x1 {PEOPLE}"), "b1;a2;b3;c2");
    assert_has(
        last_reply(&shown),
        " 2  •─────•     •  2\n    │  O  ║\n 1  •─────•     •  1\n    a     b     c",
    );
    assert_has(last_reply(&shown), "White to move again. Legal: b1-c1 c1-c2 b2-c2");
    assert_eq!(screen(&format!("dots --size 2x1 {PEOPLE}"), "a1-b1;A2-A1;a2-b2;b1-b2"), shown);
}

#[test]
fn a_preview_shows_the_flips_and_plays_nothing() {
    let shown = screen(&format!("othello {PEOPLE}"), "flips f5");
    assert_has(last_reply(&shown), " X [X](X)");
    assert_has(last_reply(&shown), "F5 would take E5");
    assert!(shown.ends_with("Black> \n"));
}

#[test]
fn undo_goes_back_to_the_persons_move_and_new_to_the_start() {
    let engine = program("plyboard-connect4 --strategy random");
    for white in ["random", &engine] {
        let arguments = format!("connect4 --white {white}");
        let start = screen(&arguments, "board");
        for input in ["4;undo", "4;4;undo;undo", "4;4;new", "resign;undo", "1;undo;2;undo"] {
            assert_eq!(last_reply(&screen(&arguments, input)), last_reply(&start), "{input}");
        }
    }
    assert_has(&screen("connect4 --black random --white human", "undo"), "no move of yours");
}

#[test]
fn a_hint_finds_the_win_and_the_end_is_announced() {
    let shown = screen(&format!("tictactoe {PEOPLE}"), "a1;b1;a2;b2;hint;a3;c3");
    for part in ["Hint: A3", "Game over: Black wins (B+1)", "The game is over"] {
        assert_has(&shown, part);
    }
}

#[test]
fn bad_input_is_explained_and_changes_nothing() {
    let shown = screen(
        &format!("go --size 5 {PEOPLE}"),
        "C3\r;c3;z9;hello;flips;dead c3;\u{1b}[2J;help;quit;a1",
    );
    for part in
        ["occupied", "off the board", "'hello' is not a move", "only after two passes", "take back"]
    {
        assert_has(&shown, part);
    }
    assert!(shown.matches("to move").count() == 2 && !shown.contains('\u{1b}'));
}

#[test]
fn people_can_correct_the_dead_stones_and_save_the_game() {
    let scratch = Scratch::new();
    let arguments = format!("go --size 3 --komi 0 --no-review {PEOPLE}");
    let input = "b1;pass;b2;pass;b3;a2;pass;pass;dead a2;save game.sgf;save game.sgf";
    let shown = screen_in(&scratch, &arguments, input, "NO_COLOR");
    for part in ["[O]", "(B+9)", "(B+5)", "Saved game.sgf", "Cannot write game.sgf"] {
        assert_has(&shown, part);
    }
    assert_has(&scratch.read("game.sgf"), "RE[B+5]\n;B[bc];W[];B[bb]");
}

#[test]
fn two_engines_play_to_the_end_in_colour_unless_it_is_refused() {
    for game in GAMES {
        let size = if game == "go" { "--size 5" } else { "" };
        let arguments = format!("{game} --black random --white greedy {size}");
        for (variable, is_colored) in [("NO_COLOR", false), ("CLICOLOR_FORCE", true)] {
            let shown = screen_in(&Scratch::new(), &arguments, "", variable);
            assert_has(shown.lines().last().unwrap(), "Game over");
            assert_eq!(shown.contains('\u{1b}'), is_colored);
        }
    }
}

#[test]
fn connect4_numbers_its_columns_and_go_has_star_points() {
    let shown = screen(&format!("connect4 {PEOPLE}"), "2;2;9");
    for part in
        ["    1  2  3  4  5  6  7\n", "Last: White 2", "Legal: 1 2 3 4 5 6 7", "9 is not legal"]
    {
        assert_has(&shown, part);
    }
    for (size, stars) in [(5, 0), (9, 5), (10, 4), (19, 9)] {
        assert_eq!(screen(&format!("go --size {size} {PEOPLE}"), "").matches(" + ").count(), stars);
    }
}

#[test]
fn redo_brings_back_the_engines_replies_until_another_move_is_made() {
    let shown = screen("connect4 --white random --no-review", "4;4;board;undo;undo;redo;redo");
    let replies: Vec<_> = shown.split("> ").collect();
    assert_eq!(replies[3], replies[7]);
    assert_ne!(replies[3], replies[6]);
    for input in ["redo", "4;undo;3;redo", "4;undo;new;redo"] {
        assert_has(&screen("connect4 --white random", input), "nothing to redo");
    }
    assert_has(last_reply(&screen("connect4 --white random", "resign;undo;redo")), "Game over");
}

#[test]
fn a_loaded_game_goes_on_under_its_own_conditions() {
    let scratch = Scratch::new();
    scratch.write("in.sgf", "(;SZ[7]KM[3.5]RU[Japanese]HA[2];W[dd])");
    scratch.write("bad.sgf", "(;SZ[5];B[aa];W[aa])");
    for (flags, input) in [("--load in.sgf", ""), ("--size 9", "e5;load in.sgf;")] {
        let input = format!("{input}load bad.sgf;load none;a1;save out.sgf;undo;undo;undo");
        let shown = screen_in(&scratch, &format!("go {PEOPLE} {flags}"), &input, "NO_COLOR");
        for part in ["Cannot load bad.sgf: move 2", "Cannot load none", "no move of yours"] {
            assert_has(&shown, part);
        }
        let saved = scratch.read("out.sgf");
        for part in ["SZ[7]", "RU[Japanese]\nKM[3.5]\nHA[2]", "PL[W];W[dd];B[ag])"] {
            assert_has(&saved, part);
        }
        fs::remove_file(scratch.path("out.sgf")).unwrap();
    }
    assert_has(&scratch.refusal("play go --load bad.sgf"), "cannot load bad.sgf");
    scratch.write("moves", "445");
    let shown = screen_in(&scratch, "connect4 --load moves --white random", "", "NO_COLOR");
    assert_has(&shown, "White is thinking");
}

#[test]
fn a_game_is_reviewed_once_when_it_ends_and_again_if_asked() {
    let scratch = Scratch::new();
    let input = "a1;b1;a2;b2;a3;board;review;review;review mine;review mine";
    let shown = screen_in(&scratch, &format!("tictactoe {PEOPLE}"), input, "NO_COLOR");
    assert_eq!(shown.matches("A quick review").count(), 1);
    assert_eq!(shown.matches("\n2     White  B1      B2").count(), 4);
    assert_has(last_reply(&shown), "already a review");
    for name in ["tictactoe-1", "tictactoe-2", "mine"] {
        assert_has(&scratch.read(&format!("{name}-review.sgf")), "BM[2]");
    }
    assert!(!screen(&format!("tictactoe {PEOPLE} --no-review"), "a1;resign").contains("review"));
}

#[test]
fn the_next_game_is_offered_a_level_up_after_a_win_and_down_after_a_loss() {
    let against = |level| format!("tictactoe --no-review --white 'auto --level={level} --seed 1'");
    let lost = screen(&against("casual"), "resign;easier;resign;easier;resign;easier");
    assert_has(&lost, "Type easier for a new game against level 2 (novice).");
    assert_has(&lost, "White (O) auto --seed 1 --level 1");
    assert_eq!(lost.matches("Type easier").count(), 2);
    assert_has(last_reply(&lost), "no built-in opponent with a level or rank in that direction");

    let scratch = Scratch::new();
    scratch.write("won.txt", "a1 b1 a2 b2\n");
    let won = screen_in(&scratch, &against("9"), "load won.txt;a3;harder", "NO_COLOR");
    assert_has(&won, "Type harder for a new game against full strength.");
    assert_has(last_reply(&won), "auto --seed 1 --level 10");

    let ranked = screen("go --size 9 --no-review --white 'auto --rank 1d'", "resign;easier");
    assert_has(&ranked, "Type easier for a new game against rank 1k.");
    assert_has(last_reply(&ranked), "auto --rank 1k");
    for other in ["greedy", "human"] {
        assert!(!screen(&format!("tictactoe --white {other}"), "resign").contains("easier for"));
    }
}
