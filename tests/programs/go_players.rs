//! The strength, passing and resigning of the two strategies that `auto` plays in Go.

use plyboard_core::Vertex;
use plyboard_protocol::Client;

use crate::arena::Scratch;
use crate::go::{SETTLED, check_position};
use crate::support::{ask, engine, position, self_play};

const RULES: [&str; 5] = ["chinese", "japanese", "aga", "new-zealand", "tromp-taylor"];
/// Both sides have more room than they need, and every border is closed.
pub const ROOMY: &str =
    "...XO.... ...XO.... .X.XO..O. ...XO.... ...XO.... ...XO.... .X.XO..O. ...XO.... ...XO....";

const RAVE: &str = "--strategy rave --nodes 1000";
pub const PLAYERS: [&str; 2] = [RAVE, "--strategy network --nodes 60"];

pub fn player_at(player: &str, flags: &str, diagram: &str) -> Client {
    let mut engine = engine(&format!("plyboard-go {player} --seed 1 --no-resign {flags}"));
    ask(&mut engine, &position(diagram).replace('\n', ";"));
    engine
}

fn engine_at(flags: &str, diagram: &str) -> Client {
    player_at(RAVE, flags, diagram)
}

/// Checks the last reply of each of the players.
#[track_caller]
pub fn assert_reply(flags: &str, diagram: &str, script: &str, expected: &str) {
    for player in PLAYERS {
        let reply = ask(&mut player_at(player, flags, diagram), script);
        assert_eq!(reply, expected, "{player} {flags}: {script}");
    }
}

#[test]
fn rave_beats_plain_tree_search_that_has_ten_times_the_playouts() {
    let arguments = "go 'rave --nodes 200' 'mcts --nodes 2000' --size 9 --games 10";
    let games = Scratch::new().play("out", arguments);
    let wins = games
        .iter()
        .filter(|game| game[game["winner"].as_str().expect("a winner")] == "rave --nodes 200");
    assert!(wins.count() >= 9);
}

#[test]
fn a_finished_game_is_passed_by_the_winner_and_the_loser_whoever_is_first() {
    for rules in RULES {
        for script in ["genmove b", "genmove w", "play b pass;genmove w", "play w pass;genmove b"] {
            assert_reply(&format!("--rules {rules}"), ROOMY, script, "pass");
        }
    }
}

#[test]
fn a_pass_ends_a_finished_game_when_there_is_no_time_left() {
    let script = "time_settings 60 0 0;play w pass;time_left b 0 0;genmove b";
    assert_reply("", ROOMY, script, "pass");
}

#[test]
fn the_winner_by_territory_does_not_resign_over_the_stones_that_a_cleanup_costs() {
    let mut engine = engine_at("--rules japanese", ROOMY);
    ask(&mut engine, "plyboard-set no-resign false;komi -8.5;play w B5");
    // It never resigns early.
    ask(&mut engine, &["play b pass;play w pass"; 14].join(";"));
    assert_eq!(ask(&mut engine, "final_score"), "B+0.5");
    for _ in 0..4 {
        assert_ne!(ask(&mut engine, "play w pass;kgs-genmove_cleanup b"), "resign");
    }
}

#[test]
fn a_gap_in_a_border_is_closed_even_after_a_pass() {
    let leaky = "..X.... ..XOO.. X.XO.O. ..XO... .XXO.O. ..XO... ..XO...";
    for rules in &RULES[..4] {
        assert_reply(&format!("--rules {rules}"), leaky, "play b pass;genmove w", "D7");
    }
}

#[test]
fn a_border_stone_in_atari_is_saved_even_after_a_pass() {
    let diagram = ".....XO ..X.XOO ....XO. ...XXO. ..XXOO. ..XO.O. ..XOO..";
    for seed in 1..=8 {
        assert_reply("", diagram, &format!("plyboard-set seed {seed};play w pass;genmove b"), "E7");
    }
}

#[test]
fn a_large_handicap_on_a_small_board_is_not_taken_for_a_finished_game() {
    let players = [PLAYERS[0], PLAYERS[1], "--level 3", "--level 6", "--strategy mcts --nodes 300"];
    for (strategy, (size, stones)) in
        players.into_iter().flat_map(|it| [(9, 5), (9, 9), (7, 4)].map(|board| (it, board)))
    {
        let mut engine = engine(&format!("plyboard-go {strategy} --seed 1"));
        ask(&mut engine, &format!("boardsize {size};komi 0.5;fixed_handicap {stones}"));
        for script in ["reg_genmove w", "play w pass;genmove b", "genmove w", "genmove b"] {
            assert_ne!(ask(&mut engine, script), "pass", "{strategy} {size} {stones}: {script}");
        }
    }
}

#[test]
fn an_estimate_by_territory_does_not_count_stones_that_were_set_up() {
    let half = [".XXXXXO.."; 4].join(" ");
    let mut engine = engine_at("--rules japanese", &format!("{half} XXXXXXOOO {half}"));
    assert_eq!(ask(&mut engine, "komi 0.5;final_score"), "W+8.5");
    let estimate = ask(&mut engine, "estimate_score");
    let margin: f32 = estimate.strip_prefix("W+").expect(&estimate).parse().unwrap();
    assert!((margin - 8.5).abs() <= 1.5, "{estimate}");
}

#[test]
fn a_dame_is_filled_unless_it_is_worthless_and_the_opponent_has_passed() {
    let diagram =
        "...XO.... ...XO.... .X.XO..O. ...XOO... ...X.O... ...XOO... .X.XO..O. ...XO.... ...XO....";
    for (rules, script, expected) in [
        ("chinese", "play w pass;genmove b", "E5"),
        ("chinese", "play b pass;genmove w", "E5"),
        ("japanese", "genmove b", "E5"),
    ] {
        assert_reply(&format!("--rules {rules}"), diagram, script, expected);
    }
    // The network may fill it or not, which comes to the same score.
    assert_eq!(ask(&mut engine_at("--rules japanese", diagram), "play w pass;genmove b"), "pass");
}

#[test]
fn a_group_that_needs_a_move_gets_it() {
    let diagram = ".X.X.X.X. XXXXXXXXX OOOOXX.XX ...OX.XX.";
    for color in ["b", "w"] {
        assert_reply("", diagram, &format!("genmove {color}"), "B1");
    }
}

#[test]
fn under_tromp_taylor_rules_dead_stones_are_captured_and_nothing_else_is_played() {
    let mut engine = engine_at("--rules tromp-taylor", SETTLED);
    let moves = self_play(&mut engine);
    assert_eq!(moves.iter().filter(|&it| it != "pass").count(), 4, "{moves:?}");
    assert_eq!(ask(&mut engine, "final_score"), "W+12.5");
}

/// The points of a 9x9 `showboard` that both colours reach once the `dead` stones are lifted.
fn unenclosed_points(board: &str, dead: &str) -> usize {
    let rows = board.lines().skip_while(|it| !it.starts_with(" 9")).take(9);
    let mut cells: Vec<_> = rows.flat_map(|it| it.split_whitespace().skip(1).take(9)).collect();
    for stone in dead.split_whitespace() {
        let Vertex { column, row } = stone.parse().expect("a vertex");
        cells[usize::from(9 * (8 - row) + column)] = ".";
    }
    let are_adjacent = |a: usize, b: usize| (a / 9).abs_diff(b / 9) + (a % 9).abs_diff(b % 9) == 1;
    let reached_by = |stone| {
        let mut reached: Vec<_> = (0..81).filter(|&at| cells[at] == stone).collect();
        while let Some(next) = (0..81).find(|&at| {
            cells[at] == "."
                && !reached.contains(&at)
                && reached.iter().any(|&it| are_adjacent(it, at))
        }) {
            reached.push(next);
        }
        reached
    };
    let white = reached_by("O");
    reached_by("X").iter().filter(|at| white.contains(at)).count()
}

#[test]
fn raves_games_end_with_every_border_closed_and_much_territory_unfilled() {
    for rules in RULES {
        let mut engine = engine(&format!(
            "plyboard-go --strategy rave --size 9 --nodes 300 --seed 1 --no-resign --rules {rules}"
        ));
        self_play(&mut engine);
        let board = ask(&mut engine, "showboard");
        let dead = ask(&mut engine, "final_status_list dead");
        assert!(board.matches('.').count() >= 15, "{rules}: {board}");
        // A seki can leave a dame or two.
        assert!(unenclosed_points(&board, &dead) <= 2, "{rules}: {board}");
    }
}

#[test]
fn a_search_that_loses_every_playout_to_a_large_handicap_still_plays_in_the_open() {
    let mut engine = engine("plyboard-go --strategy rave --size 13 --nodes 1200 --seed 1");
    ask(&mut engine, "komi 0.5;fixed_handicap 9");
    for color in ["w", "b", "w", "b", "w"] {
        let reply = ask(&mut engine, &format!("genmove {color}"));
        let (column, row) = reply.split_at(1);
        assert!(
            !["A", "N"].contains(&column) && (2..=12).contains(&row.parse().unwrap()),
            "{reply}"
        );
    }
}

#[test]
fn rave_takes_a_large_capture_even_when_far_ahead() {
    let diagram =
        "......... ......... ..XXXX... .XOOOO... ..XXXXO.. ......O.. ..O...O.. ......... .........";
    for komi in ["-40", "-20", "7.5"] {
        let reply = ask(&mut engine_at("", diagram), &format!("komi {komi};genmove b"));
        assert_eq!(reply, "G6", "{komi}");
    }
}

#[test]
fn a_komi_larger_than_the_board_still_gets_a_move() {
    for (komi, player) in
        ["-200", "200", "1e308", "-1e308"].into_iter().flat_map(|komi| PLAYERS.map(|it| (komi, it)))
    {
        let mut engine = engine(&format!("plyboard-go {player} --size 9 --seed 1"));
        let reply = ask(&mut engine, &format!("komi {komi};genmove b"));
        assert_ne!(reply, "pass", "{komi}");
        assert!(!ask(&mut engine, "estimate_score").contains("inf"), "{komi}");
    }
}

#[test]
fn ownership_and_the_estimate_show_the_dead_stones() {
    check_position(
        "--strategy rave",
        ".X.XO.O. XXXXOOOO .OXXOOX.",
        "komi 0.5
        plyboard-ownership -> = 1.00 1.00 1.00 1.00 -1.00 -1.00 -1.00 -1.00|1.00 1.00 1.00 1.00 -1.00 -1.00 -1.00 -1.00|1.00 1.00 1.00 1.00 -1.00 -1.00 -1.00 -1.00
        estimate_score -> = W+0.5",
    );
}

#[test]
fn a_count_by_territory_charges_for_the_connection_that_a_dame_forces() {
    // Once D1 is filled, White has to connect at F1.
    let diagram = ".X.XO.O.O XXXXOOOOO .X.XXO.O. XXX.O.OOO";
    check_position("--rules japanese", diagram, "komi 0\nfinal_score -> = 0");
}

#[test]
fn a_count_by_territory_charges_for_the_capture_that_the_dame_force() {
    // Black leads the race by four liberties to three. It needs three stones to win it, and a
    // fourth to connect.
    let diagram = ".O.OOXX.X. OOOOOXXXXX OOOOOXXXXX ....OX..XX XXXXXOOOO.";
    check_position("--rules japanese", diagram, "komi 0\nfinal_score -> = B+7");
}

#[test]
fn threads_share_a_small_tree() {
    let mut engine = engine(
        "plyboard-go --strategy rave --size 7 --nodes 3000 --threads 3 --hash 1 --no-resign",
    );
    assert!(self_play(&mut engine).len() > 10);
}
