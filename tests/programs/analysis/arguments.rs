//! The keys that the analysis commands take.

use super::wire::Wire;
use crate::support::check;

fn sorted(mut moves: Vec<&str>) -> String {
    moves.sort_unstable();
    moves.join(" ")
}

#[test]
fn minmoves_and_maxmoves_bound_the_list() {
    let mut go = Wire::to("plyboard-go --strategy rave --size 9 --nodes 30 --seed 1", "");
    assert!(go.genmove("lz-genmove_analyze b").0.candidates.len() <= 3);
    assert_eq!(go.genmove("lz-genmove_analyze w minmoves 40").0.candidates.len(), 40);
    assert_eq!(go.genmove("lz-genmove_analyze b minmoves 40 maxmoves 5").0.candidates.len(), 5);

    let mut dots = Wire::to("plyboard-dots --depth 2", "");
    assert_eq!(dots.genmove("lz-genmove_analyze interval 5 maxmoves 1").0.candidates.len(), 1);
    assert_eq!(dots.genmove("lz-genmove_analyze MinMoves 25").0.candidates.len(), 25);
}

#[test]
fn allow_and_avoid_restrict_the_first_move() {
    for strategy in ["alphabeta", "mcts"] {
        let mut wire = Wire::to(&format!("plyboard-connect4 --strategy {strategy}"), "");
        let mut listed = |keys| {
            sorted(wire.analyze(&format!("lz-analyze b 1 minmoves 9 {keys}"), |_| true).moves())
        };
        assert_eq!(listed("allow b a1,3 1 allow b G1 5"), "A1 C1 G1");
        assert_eq!(listed("avoid black F2:B1,resign 30"), "A1 G1");
        assert_eq!(listed("allow b A1:C1 1 avoid b B1 1"), "A1 C1");
        assert_eq!(listed("avoid w A1:F1 9 avoid b A1 0"), "A1 B1 C1 D1 E1 F1 G1");
    }
}

#[test]
fn a_restriction_overrules_the_manners_of_go() {
    let finished = "komi 0.5; set_position b A2 b B1 b B2 b B3 b A4 b B4 b B5 b C1 b C2 b C3 b C4 b C5 \
        w D1 w D2 w D3 w D4 w D5 w E2 w E4; play w pass";
    for strategy in ["rave", "mcts", "random"] {
        let line = format!("plyboard-go --size 5 --nodes 200 --strategy {strategy}");
        let mut wire = Wire::to(&line, finished);
        for (keys, expected) in [("", "pass"), ("allow b A1 1", "A1"), ("allow b pass 1", "pass")] {
            let (info, mv) = wire.genmove(&format!("kata-genmove_analyze b {keys}"));
            assert_eq!((mv.as_str(), info.moves()), (expected, vec![expected]), "{strategy}");
            wire.ask("undo");
        }
        assert_ne!(wire.genmove("kata-genmove_analyze b avoid b pass 1").1, "pass", "{strategy}");
    }
}

#[test]
fn a_forbidden_pass_is_replaced_by_a_search() {
    let walls = (1..=7).map(|row| format!("b D{row} w E{row} ")).collect::<String>();
    let settled = format!("komi 0.5; set_position {walls} b B2 b B4 b B6 w F4 w G4; play w pass");
    for strategy in ["rave", "mcts"] {
        let mut wire =
            Wire::to(&format!("plyboard-go --size 7 --nodes 900 --strategy {strategy}"), &settled);
        assert_eq!(wire.ask("reg_genmove b"), "pass");
        let (info, mv) =
            wire.genmove("kata-genmove_analyze b avoid b pass 1 minmoves 5 pvVisits true");
        assert!(mv != "pass" && info.candidates.len() >= 5, "{strategy}: {info:?}");
    }
}

#[test]
fn a_restriction_leaves_no_bias_behind() {
    for engine in ["go --size 7 --strategy rave", "connect4 --strategy mcts"] {
        let mut wire = Wire::to(&format!("plyboard-{engine} --nodes 1000 --seed 1"), "");
        wire.analyze("lz-analyze b 1 allow b A1 1", |info| info.best("visits") > 3000.0);
        let (info, mv) = wire.genmove("lz-genmove_analyze b");
        assert!(mv != "A1" && info.best("visits") <= 1100.0, "{engine}: {info:?}");
    }
}

#[test]
fn bad_arguments_are_refused_before_the_reply_begins() {
    check(
        "plyboard-othello",
        "lz-analyze w -> ? illegal move
        lz-analyze b -1 -> ? syntax error: '-1': expected centiseconds, from 0 to 4294967295
        kata-analyze maxmoves -> ? syntax error: 'maxmoves' lacks a value
        kata-analyze ownership perhaps -> ? syntax error: 'perhaps': expected true or false
        kata-analyze avoid b D3 -> ? syntax error: 'avoid' lacks a value
        kata-analyze avoid b D3:I9 1 -> ? syntax error: 'I9': expected a vertex such as D4
        kata-analyze b 5 6 -> ? syntax error: '6': expected interval, minmoves, maxmoves, allow, avoid, rootInfo, ownership, ownershipStdev, movesOwnership, movesOwnershipStdev, pvVisits, pvEdgeVisits or noResultValue
        lz-genmove_analyze allow b A1 1 -> ? no move to analyze: allow and avoid rule out every legal move
        known_command analyze -> = false
        gogui-rules_side_to_move -> = black",
    );
}
