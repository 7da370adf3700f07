//! Go's rules and commands.

use crate::support::{ask, check, engine, position, self_play};

#[track_caller]
pub fn check_position(flags: &str, diagram: &str, script: &str) {
    check(&format!("plyboard-go {flags}"), &format!("{}\n{script}", position(diagram)));
}

#[test]
fn a_ko_cannot_be_retaken_at_once() {
    check_position(
        "",
        ".XO. XO.O .XO.",
        "play b C2
        captures b -> = 1
        play w B2 -> ? illegal move
        play b B2
        undo
        play w B2 -> ? illegal move
        gogui-play_sequence w pass b pass w B2
        captures w -> = 1",
    );
}

#[test]
fn play_tolerates_a_long_cycle_that_superko_and_genmove_do_not() {
    // White retakes after two passes, which restores the start, where Black was to move.
    let script = |legal: &str| {
        format!("gogui-play_sequence b C2 w pass b pass\nall_legal w -> = {legal}\nplay w B2")
    };
    let ko = ".XO.. XO.O. .XO..";
    check_position("--rules japanese", ko, &script("D1 E1 B2 E2 D3 E3"));
    check_position("--rules tromp-taylor", ko, &script("D1 E1 E2 D3 E3"));
    check_position("--rules aga", ko, &script("D1 E1 E2 D3 E3"));

    let mut engine = engine("plyboard-go --rules japanese --strategy greedy");
    ask(
        &mut engine,
        &(position(ko).replace('\n', ";") + ";gogui-play_sequence b C2 w pass b pass"),
    );
    assert_ne!(ask(&mut engine, "genmove w"), "B2");
}

#[test]
fn situational_superko_allows_the_same_stones_with_the_other_side_to_move() {
    // White gives two stones and takes one back, which restores the start but hands over the move.
    let script = |legal| format!("gogui-play_sequence w A3 b C3\nall_legal w -> = {legal}");
    let start = ".O.O. XXOO. .X...";
    check_position("--rules aga", start, &script("C1 D1 E1 E2 A3 B3 E3"));
    check_position("--rules chinese-kgs", start, &script("C1 D1 E1 E2 A3 E3"));
}

#[test]
fn suicide_depends_on_the_rules_and_is_never_chosen() {
    check_position(
        "--strategy random",
        "X.O. OOOO .O.O",
        "play b B3 -> ? illegal move
        kata-set-rules new-zealand
        play b A1 -> ? illegal move
        all_legal b -> = B3
        reg_genmove b -> = pass
        play b B3
        captures w -> = 2
        undo
        showboard -> = |   A B C D| 3 X . O . 3| 2 O O O O 2| 1 . O . O 1|   A B C D|black (X) to move",
    );
}

#[test]
fn handicaps_follow_the_specification() {
    check(
        "plyboard-go",
        "fixed_handicap 1 -> ? invalid number of stones
        fixed_handicap 10 -> ? invalid number of stones
        fixed_handicap 3 -> = D4 Q16 D16
        undo -> ? cannot undo
        fixed_handicap 2 -> ? board not empty
        clear_board
        fixed_handicap 7 -> = D4 Q16 D16 Q4 D10 Q10 K10
        boardsize 9
        fixed_handicap 8 -> = C3 G7 C7 G3 C5 G5 E3 E7
        boardsize 8
        fixed_handicap 5 -> ? invalid number of stones
        place_free_handicap 64 -> ? invalid number of stones
        set_free_handicap A1 -> ? bad vertex list
        set_free_handicap A1 A1 -> ? bad vertex list
        set_free_handicap A1 pass -> ? bad vertex list
        set_free_handicap A1 T19 -> ? bad vertex list
        boardsize 2
        set_free_handicap A1 A2 B1 B2 -> ? bad vertex list",
    );
    let mut engine = engine("plyboard-go");
    for (side, stones) in [(19, 25), (5, 2), (2, 3), (25, 624)] {
        let placed = ask(&mut engine, &format!("boardsize {side};place_free_handicap {stones}"));
        assert_eq!(placed.split(' ').count(), stones);
        assert_eq!(ask(&mut engine, "showboard").matches('.').count(), side * side - stones);
    }
}

#[test]
fn white_is_compensated_for_a_handicap_as_the_rules_say() {
    check(
        "plyboard-go --size 3",
        "komi 0
        set_free_handicap A2 B2 C2 B1 B3
        final_score -> = B+4
        gogui-setup b A1
        final_score -> = B+4
        kgs-rules aga
        final_score -> = B+5
        kgs-rules new_zealand
        final_score -> = B+9
        kgs-rules japanese
        final_score -> = B+3",
    );
}

/// Counting comes from playouts with the one strategy, and from the network with the other.
fn check_both_counts(flags: &str, diagram: &str, script: &str) {
    for strategy in ["rave", "network"] {
        check_position(&format!("--strategy {strategy} {flags}"), diagram, script);
    }
}

pub const SETTLED: &str = "
    .X.XO.O.O
    XXXXOOOOO
    .O.XO..X.
    XXXXOOOOO
    .X.XO.O.O";

#[test]
fn dead_stones_are_lifted_unless_the_rules_count_them() {
    check_both_counts(
        "",
        SETTLED,
        "komi 0.5
        final_status_list dead -> = B3|H3
        final_status_list seki
        final_score -> = W+5.5
        kata-set-rules japanese
        final_score -> = W+1.5
        kata-set-rules tromp-taylor
        final_status_list dead
        final_score -> = W+4.5",
    );
}

#[test]
fn stones_in_a_wide_territory_are_dead() {
    check_both_counts(
        "",
        "....XOO.. ...X.XO.. .....XO.. ..X..XXO. .X..XXXO. ..O.XOOO. ..OXXXXO. ...OXOOO. ...OXXO..",
        "final_status_list dead -> = D1 D2|C3 C4
        final_score -> = B+19.5",
    );
}

#[test]
fn stones_in_seki_live_and_have_no_territory() {
    check_both_counts(
        "--rules japanese",
        ".XXX.OOO. XXXXOOOOO",
        "komi 0
        final_status_list dead
        final_status_list alive
        final_status_list seki -> = A1 B1 C1 D1 B2 C2 D2|E1 F1 G1 H1 J1 F2 G2 H2
        final_score -> = 0
        kgs-rules chinese
        final_score -> = W+1",
    );
}

#[test]
fn cleanup_does_not_break_a_seki() {
    check_both_counts(
        "--nodes 500 --seed 1",
        ".XXX.OOO. XXXXOOOOO",
        "komi -5.5
        play w pass
        kgs-genmove_cleanup b -> = pass",
    );
}

#[test]
fn a_pass_is_returned_only_in_a_settled_game_and_not_in_cleanup() {
    for player in ["rave --nodes 2000", "network --nodes 100"] {
        let mut engine =
            engine(&format!("plyboard-go --strategy {player} --seed 1 --no-resign --size 9"));
        assert_ne!(ask(&mut engine, "play b E5;play w pass;genmove b"), "pass");
        ask(&mut engine, &position(SETTLED).replace('\n', ";"));
        assert_eq!(ask(&mut engine, "play b pass;reg_genmove w"), "pass");
        while ask(&mut engine, "play b pass;kgs-genmove_cleanup w") != "pass" {}
        assert_eq!(ask(&mut engine, "captures w"), "1");
    }
}

#[test]
fn a_lost_game_is_resigned_late_or_on_request_never() {
    for (strategy, side) in [("mcts", 5), ("rave", 7)] {
        for (flag, end) in [("", "resign"), ("--no-resign", "pass")] {
            let mut engine = engine(&format!(
                "plyboard-go --strategy {strategy} --size {side} --nodes 1500 --seed 1 {flag}"
            ));
            ask(&mut engine, "komi 100");
            let moves = self_play(&mut engine);
            assert!(moves.len() > side * side / 3);
            assert_eq!(moves.last().unwrap(), end, "{strategy}");
        }
    }
}

#[test]
fn komi_and_rules_outlast_the_board() {
    check(
        "plyboard-go --size 9x7",
        r#"komi -3.25
        kata-set-rules {"ko": "POSITIONAL", "suicide": true}
        kata-set-rules {"ko": "SIMPLE", "hasButton": true} -> ? unsupported rules: hasButton must be false
        boardsize 9
        play b J9
        clear_board
        get_komi -> = -3.25
        kata-get-rules -> = {"friendlyPassOk":true,"hasButton":false,"ko":"POSITIONAL","scoring":"AREA","suicide":true,"tax":"NONE","whiteHandicapBonus":"N"}"#,
    );
}

#[test]
fn setup_stones_need_liberties() {
    check(
        "plyboard-go --size 2",
        "gogui-setup b A1 w A2
        gogui-setup w B1 -> ? bad vertex list
        gogui-setup_player w
        showboard -> = |   A B| 2 O . 2| 1 X . 1|   A B|white (O) to move",
    );
}
