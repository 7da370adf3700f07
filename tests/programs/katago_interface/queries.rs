//! What one JSON query is answered with.

use serde_json::{Value, json};

use super::{Analyst, items, number, query};
use crate::arena::{assert_has, text};

fn moves(reply: &Value) -> Vec<String> {
    items(&reply["moveInfos"]).iter().map(|info| text(&info["move"])).collect()
}

#[test]
fn a_search_has_exactly_its_visits_and_lists_only_what_is_asked_for() {
    let mut analyst = Analyst::new("");
    let bare = analyst.ask(json!({}));
    assert_eq!((&bare["moveInfos"], &bare["turnNumber"]), (&json!([]), &json!(3)));
    assert_eq!(bare["rootInfo"]["winrate"], bare["rootInfo"]["rawWinrate"]);
    assert!(bare.get("ownership").is_none() && bare.get("policy").is_none());

    let reply = analyst.ask(json!({
        "maxVisits": 60, "analysisPVLen": 2, "includePolicy": true, "includePVVisits": true,
    }));
    let infos = items(&reply["moveInfos"]);
    assert_eq!(reply["rootInfo"]["visits"], 60);
    assert_eq!(infos.iter().map(|info| number(&info["visits"])).sum::<f64>(), 59.0);
    assert!(
        infos.is_sorted_by(
            |a, b| number(&a["playSelectionValue"]) >= number(&b["playSelectionValue"])
        )
    );
    assert_eq!(items(&infos[0]["pv"]).len(), 3);
    for (order, info) in infos.iter().enumerate() {
        assert_eq!((&info["order"], &info["pv"][0]), (&json!(order), &info["move"]));
        assert_eq!(info["pvVisits"][0], info["visits"]);
        assert_eq!(items(&info["pvVisits"]).len(), items(&info["pv"]).len());
        assert!(
            items(&reply["policy"]).contains(&info["prior"]) && info.get("ownership").is_none()
        );
    }
    let policy: Vec<_> = items(&reply["policy"]).iter().map(number).collect();
    let illegal: Vec<_> = (0..43).filter(|&index| policy[index] == -1.0).collect();
    assert_eq!((policy.len(), illegal), (43, vec![2 * 7 + 4, 3 * 7 + 2, 3 * 7 + 4]));
    assert!((policy.iter().sum::<f64>() + 3.0 - 1.0).abs() < 1e-4);
}

#[test]
fn the_smallest_limit_counts_and_there_is_a_default_only_without_any() {
    for (flags, fields, visits) in [
        ("", json!({ "maxVisits": null }), 500),
        ("", json!({ "maxVisits": null, "overrideSettings": { "maxPlayouts": 510 } }), 510),
        ("-override-config maxVisits=5,maxPlayouts=10", json!({ "maxVisits": 60 }), 10),
    ] {
        assert_eq!(Analyst::new(flags).ask(fields)["rootInfo"]["visits"], visits);
    }
}

#[test]
fn each_move_has_its_own_ownership_even_when_every_evaluation_is_cached() {
    let mut analyst = Analyst::new("--threads 1");
    // Whoever plays D4 first captures, or saves, the white stones on the left.
    let fight = json!({
        "boardXSize": 7, "boardYSize": 7, "moves": [], "initialPlayer": "B", "maxVisits": 80,
        "initialStones": [["W", "C4"], ["W", "B4"], ["B", "B5"], ["B", "C5"], ["B", "B3"], ["B", "C3"], ["B", "A4"], ["W", "E4"], ["W", "E5"], ["W", "E3"]],
        "allowMoves": [{ "player": "B", "moves": ["D4", "G1"], "untilDepth": 1 }],
        "overrideSettings": { "rootPolicyTemperature": 100, "rootFpuReductionMax": 0, "wideRootNoise": 5 },
    });
    analyst.ask(fight.clone());
    let mut fight = fight;
    fight["includeMovesOwnership"] = true.into();
    fight["includeOwnershipStdev"] = true.into();
    let reply = analyst.ask(fight);
    let black_owns_c4 = |mv: &str| {
        let info = items(&reply["moveInfos"]).iter().find(|info| info["move"] == mv).expect(mv);
        number(&info["ownership"][3 * 7 + 2])
    };
    assert!(black_owns_c4("D4") > black_owns_c4("G1") + 0.5, "{reply}");
    assert!(number(&reply["ownershipStdev"][3 * 7 + 2]) > 0.1 && reply.get("ownership").is_none());
}

#[test]
fn values_are_for_the_side_that_is_asked_for() {
    let mut analyst = Analyst::new("-override-config reportAnalysisWinratesAs=BLACK --threads 1");
    let [black, white, mover] = [Value::Null, "WHITE".into(), "SIDETOMOVE".into()].map(|side| {
        let settings = json!({ "reportAnalysisWinratesAs": side, "wideRootNoise": 0 });
        analyst
            .ask(json!({ "maxVisits": 2, "includeOwnership": true, "overrideSettings": settings }))
    });
    assert_eq!((&white, &mover["rootInfo"]["currentPlayer"]), (&mover, &json!("W")));
    let sum = |pointer| {
        [&black, &white].map(|it| number(it.pointer(pointer).expect(pointer))).iter().sum::<f64>()
    };
    for pointer in
        ["/rootInfo/winrate", "/rootInfo/rawWinrate", "/moveInfos/0/winrate", "/moveInfos/0/lcb"]
    {
        assert!((sum(pointer) - 1.0).abs() < 1e-5, "{pointer}");
    }
    for pointer in
        ["/rootInfo/scoreLead", "/rootInfo/rawLead", "/moveInfos/0/utility", "/ownership/23"]
    {
        assert_eq!(sum(pointer), 0.0, "{pointer}");
    }
    assert!(number(&black["ownership"][23]) > 0.0, "C3 is Black's");
}

#[test]
fn moves_are_allowed_and_avoided_to_the_depth_that_is_given() {
    let mut analyst = Analyst::new("--threads 1");
    let list = |player, moves: &[&str], depth| json!({ "player": player, "moves": moves, "untilDepth": depth });
    let free = analyst.ask(json!({ "maxVisits": 50 }));
    let best = &*moves(&free)[0];
    let reply = analyst.ask(json!({ "maxVisits": 50, "avoidMoves": [list("W", &[best], 1)] }));
    assert!(!moves(&reply).iter().any(|mv| mv == best));

    let lists = [list("W", &["A1", "(1,5)"], 3), list("B", &["G6"], 2)];
    let reply = analyst.ask(json!({ "maxVisits": 50, "allowMoves": lists }));
    let pv: Vec<_> = items(&reply["moveInfos"][0]["pv"]).iter().map(text).collect();
    assert!(["A1 G6 B1", "B1 G6 A1"].contains(&&*pv[..3].join(" ")) && pv.len() > 3, "{pv:?}");
    // Those priors must not have been left in the cache.
    let reply = analyst.ask(json!({ "maxVisits": 50, "allowMoves": [list("W", &[&pv[0]], 1)] }));
    assert_ne!(reply["moveInfos"][0]["pv"][1], "G6");

    let reply = analyst.ask(json!({ "maxVisits": 50, "allowMoves": [list("W", &["C3"], 1)] }));
    assert_eq!((moves(&reply).len(), &reply["rootInfo"]["visits"]), (0, &json!(1)));
}

#[test]
fn wide_root_noise_spreads_the_visits_and_history_can_be_shown() {
    let mut analyst = Analyst::new("--threads 1 --seed 1");
    let [narrow, wide] = [0.0, 1.0].map(|noise| {
        moves(
            &analyst
                .ask(json!({ "maxVisits": 100, "overrideSettings": { "wideRootNoise": noise } })),
        )
        .len()
    });
    assert!(wide > 2 * narrow, "{narrow} {wide}");

    let stones =
        json!({ "moves": [], "initialPlayer": "W", "initialStones": query(json!({}))["moves"] });
    let shown = json!({ "overrideSettings": { "ignorePreRootHistory": false } });
    let [stones, hidden, shown] =
        [stones, json!({}), shown].map(|it| analyst.ask(it)["rootInfo"].take());
    assert_eq!(stones, hidden);
    assert_ne!(shown["rawLead"], hidden["rawLead"]);
}

#[test]
fn a_playout_doubling_advantage_belongs_to_one_side_and_stays_out_of_other_searches() {
    let mut analyst = Analyst::new("--threads 1");
    let mut lead = |advantage: f64, player: Value| {
        let settings = json!({ "playoutDoublingAdvantage": advantage, "playoutDoublingAdvantagePla": player, "wideRootNoise": 0 });
        let allowed = json!([{ "player": "W", "moves": ["D4"], "untilDepth": 1 }]);
        let reply = analyst
            .ask(json!({
            "boardXSize": 19, "boardYSize": 19, "maxVisits": 2, "allowMoves": allowed, "overrideSettings": settings,
        }));
        number(&reply["moveInfos"][0]["scoreLead"])
    };
    let [stronger, even, weaker] = [3.0, 0.0, -3.0].map(|advantage| lead(advantage, Value::Null));
    assert!(stronger > even + 3.0 && even > weaker + 3.0, "{stronger} {even} {weaker}");
    assert_eq!([lead(3.0, "W".into()), lead(-3.0, "BLACK".into())], [stronger; 2]);
}

#[test]
fn rules_komi_and_handicap_stones_are_read_as_katago_reads_them() {
    let mut analyst = Analyst::new("");
    let mut root = |fields: Value| analyst.ask(fields)["rootInfo"].take();
    let handicap = |mut fields: Value| {
        fields["moves"] = json!([]);
        fields["initialStones"] = json!([["B", "C3"], ["b", "E4"]]);
        fields
    };
    let compensated = root(handicap(json!({ "komi": 0.5 })));
    assert_eq!(compensated["currentPlayer"], "W");
    assert_eq!(compensated, root(handicap(json!({ "komi": 2.5, "whiteHandicapBonus": "0" }))));
    let with_a_pass = json!([["B", "C3"], ["W", "pass"], ["B", "E4"]]);
    assert_eq!(compensated, root(json!({ "komi": 0.5, "moves": with_a_pass })));
    let partly_played =
        json!({ "komi": 0.5, "initialStones": [["B", "C3"]], "moves": [["B", "E4"]] });
    assert_eq!(compensated, root(partly_played));
    let fields = json!({ "ko": "SIMPLE", "scoring": "TERRITORY", "suicide": false });
    assert_eq!(
        root(json!({ "rules": "Japanese" })),
        root(json!({ "rules": fields, "komi": null }))
    );
    assert_ne!(root(json!({ "rules": "Japanese" })), root(json!({})));

    let suicide = json!([["B", "A1"], ["W", "A2"], ["W", "B2"], ["W", "C1"], ["B", "B1"]]);
    assert_eq!(root(json!({ "moves": suicide }))["visits"], 1);
}

#[test]
fn the_hashes_are_katagos() {
    let fields = json!({ "boardXSize": 9, "boardYSize": 7, "moves": [["B", "C3"], ["W", "E5"]] });
    let root = Analyst::new("").ask(fields)["rootInfo"].take();
    // From KataGo 1.16.4.
    assert_eq!(root["thisHash"], "BB4FCE27AC8E49848D00F2ED758B706B");
    assert_eq!(root["symHash"], "0938CC79B7CD9B5929CA97BB851723E9");
}

#[test]
fn a_bad_query_names_its_field_and_costs_no_other() {
    let mut analyst = Analyst::new("");
    for (field, value, message) in [
        ("boardXSize", json!(29), "25x25"),
        ("boardYSize", Value::Null, "25x25"),
        ("moves", json!([["B", "C3"], ["W", "C3"]]), "Illegal move 1: C3"),
        ("moves", json!([["B", "H1"]]), "board location"),
        ("moves", json!([["B", "(0,6)"]]), "board location"),
        ("moves", json!([["X", "A1"]]), "black or white"),
        ("initialStones", json!([["B", "A1"], ["W", "A2"], ["W", "B1"]]), "no liberty"),
        ("initialStones", json!([["B", "pass"]]), "pass"),
        ("rules", json!("stone_scoring"), "group tax"),
        ("rules", json!({ "hasButton": true }), "hasButton"),
        ("rules", Value::Null, "Must specify"),
        ("komi", json!("7.5"), "number"),
        ("komi", json!(1e9), "400"),
        ("analyzeTurns", json!([4]), "Invalid turn number: 4"),
        ("priorities", json!([1]), "analyzeTurns"),
        ("maxVisits", json!(0), "from 1"),
        ("includePolicy", json!(1), "boolean"),
        ("reportDuringSearchEvery", json!(0), "0.001"),
        ("avoidMoves", json!([{ "player": "B", "moves": [] }]), "untilDepth"),
        ("overrideSettings", json!({ "wideRootNoise": -1 }), "from 0 to 5"),
        ("overrideSettings", json!({ "humanSLProfile": "rank_5k" }), "human-imitation network"),
        ("overrideSettings", json!({ "antiMirror": true }), "antiMirror"),
        ("action", json!("dance"), "terminate_all"),
    ] {
        let reply = analyst.ask(json!({ field: value }));
        assert_eq!((&reply["id"], &reply["field"]), (&json!("q"), &json!(field)), "{reply}");
        assert_has(&text(&reply["error"]), message);
    }
    let long = format!("{{\"id\":\"{}\"}}", "x".repeat(1 << 20));
    for line in ["{", "[1]", "{\"id\":1}", &"[".repeat(9999), &long] {
        analyst.0.send(line);
        let reply = analyst.reply();
        assert!(reply["error"].is_string() && reply.to_string().len() < 200, "{reply}");
    }
    assert_eq!(analyst.ask(json!({ "id": "\"\n棋" }))["id"], "\"\n棋");
}

#[test]
fn what_is_not_applied_gets_a_warning_before_the_result() {
    let settings = json!({ "chosenMoveTemperature": 1, "conservativePass": true, "nnMaxBatchSize": 8, "zzz": 0 });
    let fields = json!({ "overrideSettings": settings, "maxVisit": 5 });
    let mut analyst = Analyst::new("");
    let replies = [analyst.ask(fields), analyst.reply(), analyst.reply()];
    assert!(text(&replies[0]["warning"]).ends_with(": chosenMoveTemperature, zzz"), "{replies:?}");
    assert!(replies[1]["field"] == "maxVisit" && replies[1]["warning"].is_string());
    assert_eq!(replies[2]["rootInfo"]["visits"], 1);
    let reply =
        Analyst::new("-override-config warnUnusedFields=false").ask(json!({ "maxVisit": 5 }));
    assert_eq!(reply["rootInfo"]["visits"], 1);
}

#[test]
fn a_symmetric_move_has_the_turned_line_and_ownership_of_the_one_that_was_searched() {
    let mut analyst = Analyst::new("--threads 1 --seed 1");
    let mut fields = json!({
        "moves": [["B", "D3"]], "maxVisits": 80, "includeOwnership": true, "includeMovesOwnership": true,
        "overrideSettings": { "wideRootNoise": 0.5 },
    });
    let reply = analyst.ask(fields.clone());
    let mirror =
        |mv: &Value| text(mv).replace(|it| ('A'..='G').contains(&it), &mirrored_column(&text(mv)));
    let flipped = |all: &Value| -> Vec<f64> {
        items(all).chunks(7).flat_map(|row| row.iter().rev()).map(number).collect()
    };
    let infos = items(&reply["moveInfos"]);
    let (images, searched): (Vec<_>, Vec<_>) =
        infos.iter().partition(|it| it["isSymmetryOf"].is_string());
    assert_eq!(searched.iter().map(|it| number(&it["visits"])).sum::<f64>(), 79.0);
    assert_eq!(
        images.len(),
        searched.iter().filter(|it| mirror(&it["move"]) != it["move"]).count()
    );
    assert!(!images.is_empty());
    for image in images {
        let source = searched.iter().find(|it| it["move"] == image["isSymmetryOf"]).unwrap();
        assert!(items(&source["pv"]).iter().map(mirror).eq(items(&image["pv"]).iter().map(text)));
        assert_eq!(json!(flipped(&source["ownership"])), image["ownership"]);
        assert!(["lcb", "playSelectionValue"].iter().all(|key| source[key] == image[key]));
    }
    assert_eq!(json!(flipped(&reply["ownership"])), reply["ownership"]);
    fields["overrideSettings"] = json!({ "rootSymmetryPruning": false });
    assert!(!analyst.ask(fields).to_string().contains("isSymmetryOf"));
}

/// The stones are symmetric about the middle column, but Black may retake only one of the two kos.
#[test]
fn a_ko_breaks_a_symmetry() {
    let stones = |color: &str, points: &str| -> Vec<Value> {
        points.split(' ').map(|point| json!([color, point])).collect()
    };
    let has_images = |black: &str| {
        let setup = [stones("B", black), stones("W", "B2 C1 G1 F2 E1")].concat();
        let fields = json!({ "initialStones": setup, "moves": [["W", "A1"]], "maxVisits": 20 });
        let reply = Analyst::new("--threads 1 --seed 1").ask(fields);
        assert!(reply["moveInfos"].is_array(), "{reply}");
        reply.to_string().contains("isSymmetryOf")
    };
    assert_eq!(["A2 G2", "A2 G2 B1"].map(has_images), [true, false]);
}

/// The letter of a move's mirror image, on a board of seven columns.
fn mirrored_column(mv: &str) -> String {
    "ABCDEFG".find(&mv[..1]).map_or(String::new(), |column| "GFEDCBA"[column..=column].to_owned())
}

#[test]
fn the_best_move_has_the_highest_bounds_even_when_another_has_more_visits() {
    let mut analyst = Analyst::new("--threads 1 --seed 1");
    let mut overtaken = 0;
    for (column, row) in ('A'..='G').flat_map(|column| (1..=4).map(move |row| (column, row))) {
        let moves = json!([["B", format!("{column}{row}")], ["W", "E5"]]);
        let reply = analyst.ask(json!({ "moves": moves, "maxVisits": 80 }));
        let (best, others) = items(&reply["moveInfos"]).split_first().unwrap();
        let beats = |key| others.iter().any(|it| number(&it[key]) > number(&best[key]));
        assert!(!beats("lcb") && !beats("utilityLcb"), "{reply}");
        overtaken += usize::from(beats("visits"));
    }
    assert!(overtaken > 0);
}
