//! Our JSON analysis engine beside a running KataGo's, on the same queries.

use std::collections::BTreeSet;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::arena::Scratch;
use crate::public_data_network::trained_network;
use crate::setting;
use crate::support::command;
use crate::wire::Wire;

/// One position at a time, and always in the same orientation.
const CONFIG: &str = "numAnalysisThreads = 1\nnumSearchThreads = 1\nnnMaxBatchSize = 1\n\
    nnCacheSizePowerOfTwo = 14\nnnMutexPoolSizePowerOfTwo = 8\nnnRandomize = false\nmaxVisits = 1\n";
/// The one field that KataGo lacks.
const OUR_OWN: &str = "plyboardVersion";

struct Analyser {
    wire: Wire,
    _folder: Scratch,
}

impl Analyser {
    /// Ours, and then KataGo's.
    fn both() -> [Self; 2] {
        [command("plyboard-go"), Command::new(setting("KATAGO"))].map(|mut program| {
            let folder = Scratch::new();
            folder.write("analysis.cfg", CONFIG);
            program.args(["analysis", "-config", "analysis.cfg", "-model"]).arg(trained_network());
            let wire = Wire::spawn(program.stderr(Stdio::null()).current_dir(folder.path("")));
            Self { wire, _folder: folder }
        })
    }

    fn send(&mut self, line: &impl ToString) {
        self.wire.send(&line.to_string());
    }

    fn receive(&mut self) -> Value {
        serde_json::from_str(&self.wire.line()).expect("JSON")
    }

    fn ask(&mut self, line: &impl ToString) -> Value {
        self.send(line);
        self.receive()
    }

    /// The next `count` replies that are not reports during a search, in a fixed order.
    fn receive_final(&mut self, count: usize) -> Vec<Value> {
        let replies = std::iter::repeat_with(|| self.receive());
        let mut replies: Vec<_> =
            replies.filter(|reply| reply["isDuringSearch"] != true).take(count).collect();
        replies.sort_by_key(|reply| (reply["id"].to_string(), reply["turnNumber"].as_u64()));
        replies
    }
}

/// A query on 9x9, with `changes` in place of its fields. A null takes a field out.
fn query(changes: Value) -> Value {
    let mut query = json!({
        "id": "a", "rules": "chinese", "boardXSize": 9, "boardYSize": 9,
        "moves": [["B", "E5"], ["W", "C4"], ["B", "G3"]],
    });
    let fields = query.as_object_mut().expect("an object");
    fields.extend(changes.as_object().expect("an object").clone());
    fields.retain(|_, value| !value.is_null());
    query
}

/// Each scalar with its path. All the items of a list share a path.
fn leaves<'a>(path: &str, value: &'a Value) -> Vec<(String, &'a Value)> {
    match value {
        Value::Object(fields) => {
            let kept = fields.iter().filter(|(key, _)| *key != OUR_OWN);
            kept.flat_map(|(key, value)| leaves(&format!("{path}.{key}"), value)).collect()
        }
        Value::Array(items) if !items.is_empty() => {
            items.iter().flat_map(|item| leaves(&format!("{path}[]"), item)).collect()
        }
        _ => vec![(path.to_owned(), value)],
    }
}

/// Integers and floats count as two types, since LizzieYzy fails on a `1` where it expects `1.0`.
#[track_caller]
fn assert_same_shape([ours, theirs]: &[Value; 2]) {
    let kind = |value: &Value| match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) | Value::Object(_) => "empty list",
    };
    let [a, b] = [ours, theirs].map(|reply| -> BTreeSet<_> {
        leaves("", reply).into_iter().map(|(path, value)| (path, kind(value))).collect()
    });
    let (extra, missing) = (&a - &b, &b - &a);
    assert!(a == b, "extra: {extra:?}\nmissing: {missing:?}\nours: {ours}\ntheirs: {theirs}");
}

#[test]
#[ignore = "needs KataGo, and the public data"]
fn katago_itself_has_the_same_fields_in_results() {
    let mut programs = Analyser::both();
    let options = [
        "includePolicy",
        "includeOwnership",
        "includeOwnershipStdev",
        "includeMovesOwnership",
        "includeMovesOwnershipStdev",
        "includePVVisits",
    ];
    for option in options {
        let query = query(json!({ "maxVisits": 20, option: true }));
        assert_same_shape(&programs.each_mut().map(|program| program.ask(&query)));
    }
}

/// KataGo 1.16.4 crashes on `clear_cache`, so that action is not compared.
#[test]
#[ignore = "needs KataGo, and the public data"]
fn katago_itself_has_the_same_fields_in_reports_and_actions() {
    let endless = json!({ "maxVisits": 1_000_000_000, "reportDuringSearchEvery": 0.05 });
    let waiting = json!({ "id": "b", "priority": -1, "analyzeTurns": [1, 2] });
    let [ours, theirs] = Analyser::both().map(|mut program| {
        let mut replies = vec![program.ask(&json!({ "id": "v", "action": "query_version" }))];
        replies.push(program.ask(&json!({ "id": "m", "action": "query_models" })));
        program.send(&query(endless.clone()));
        let mut reports = std::iter::repeat_with(|| program.receive());
        replies.extend(reports.find(|report| report["moveInfos"][0].is_object()));
        program.send(&query(waiting.clone()));
        program.send(
            &json!({ "id": "t", "action": "terminate", "terminateId": "b", "turnNumbers": [2] }),
        );
        replies.extend(program.receive_final(2));
        program.send(&json!({ "id": "u", "action": "terminate", "terminateId": "a" }));
        replies.extend(program.receive_final(3));
        replies.push(program.ask(&json!({ "id": "w", "action": "terminate_all" })));
        replies
    });
    for (ours, theirs) in ours.into_iter().zip(theirs) {
        for key in ["id", "action", "terminateId", "turnNumber", "isDuringSearch", "noResults"] {
            assert_eq!(ours[key], theirs[key], "{ours}\n{theirs}");
        }
        assert_same_shape(&[ours, theirs]);
    }
}

#[test]
#[ignore = "needs KataGo, and the public data"]
fn katago_itself_blames_the_same_fields_in_errors_and_warnings() {
    let avoid = |moves, depth| json!([{ "player": "W", "moves": moves, "untilDepth": depth }]);
    let faults = [
        json!({ "id": null }),
        json!({ "id": 7 }),
        json!({ "moves": null }),
        json!({ "moves": [["B", "Z99"]] }),
        json!({ "moves": [["green", "E5"]] }),
        json!({ "moves": [["B", "E5"], ["W", "E5"]] }),
        json!({ "initialStones": [["B"]] }),
        json!({ "initialPlayer": "green" }),
        json!({ "rules": null }),
        json!({ "rules": "chess" }),
        json!({ "komi": "7" }),
        json!({ "whiteHandicapBonus": "2N" }),
        json!({ "boardXSize": 29 }),
        json!({ "boardYSize": null }),
        json!({ "analyzeTurns": [4] }),
        json!({ "analyzeTurns": [0, 1], "priorities": [1] }),
        json!({ "maxVisits": 0 }),
        json!({ "includePolicy": "yes" }),
        json!({ "reportDuringSearchEvery": -1 }),
        json!({ "overrideSettings": 1 }),
        json!({ "overrideSettings": { "playoutDoublingAdvantage": 9 } }),
        json!({ "overrideSettings": { "humanSLProfile": "rank_5k" } }),
        json!({ "overrideSettings": { "noSuchSetting": 1 } }),
        json!({ "noSuchField": 1 }),
        json!({ "action": "terminate" }),
    ];
    let lines = faults.map(|fault| query(fault).to_string());
    let mut programs = Analyser::both();
    for line in lines.iter().map(String::as_str).chain(["nonsense", "[1]"]) {
        let replies = programs.each_mut().map(|program| program.ask(&line));
        let [ours, theirs] = &replies;
        assert_eq!(ours["field"], theirs["field"], "{line}\n{ours}\n{theirs}");
        assert_same_shape(&replies);
        if theirs["warning"].is_string() {
            assert_same_shape(&programs.each_mut().map(Analyser::receive));
        }
    }

    // Here we name the query's own field, and KataGo an inner one or none.
    for fault in [
        json!({ "avoidMoves": avoid(["Z99"], 1) }),
        json!({ "allowMoves": avoid(["A1"], 0) }),
        json!({ "action": "dance" }),
    ] {
        let replies = programs.each_mut().map(|program| program.ask(&query(fault.clone())));
        assert!(replies.iter().all(|reply| reply["error"].is_string()), "{replies:?}");
    }
}

/// Handicaps given in every way, other setup stones, a ko, a pass and a board that is not square.
fn positions() -> [Value; 10] {
    let ko = ["D5", "E5", "E6", "F6", "E4", "F4", "A1", "G5", "F5", "B8", "B2", "E5"];
    let ko: Vec<_> = ["B", "W"].into_iter().cycle().zip(ko).collect();
    [
        json!({ "komi": 7, "analyzeTurns": [0, 1, 2, 3] }),
        json!({ "moves": ko, "analyzeTurns": [9, 11, 12] }),
        json!({
            "komi": 0.5, "boardXSize": 19, "boardYSize": 19, "analyzeTurns": [0, 1],
            "initialStones": [["B", "D4"], ["B", "Q16"], ["B", "Q4"]], "moves": [["W", "D16"]],
        }),
        json!({
            "komi": 0.5, "analyzeTurns": [3, 4],
            "moves": [["B", "C3"], ["B", "G7"], ["W", "G3"], ["B", "C7"]],
        }),
        json!({
            "komi": 0.5, "whiteHandicapBonus": "N-1", "analyzeTurns": [0],
            "initialStones": [["B", "C3"], ["B", "G7"]], "moves": [],
        }),
        json!({
            "komi": -3, "initialPlayer": "W", "analyzeTurns": [0],
            "initialStones": [["B", "C3"], ["W", "G7"], ["B", "F4"]], "moves": [],
        }),
        json!({ "moves": [["B", "E5"], ["W", "pass"], ["B", "C3"]], "analyzeTurns": [2, 3] }),
        json!({ "initialStones": [["B", "C3"]], "moves": [["B", "G7"], ["W", "E5"]], "analyzeTurns": [2] }),
        json!({ "moves": [["B", "C3"], ["B", "G7"], ["W", "E5"], ["W", "E3"]], "analyzeTurns": [4] }),
        json!({ "komi": 5.5, "boardXSize": 11, "boardYSize": 7, "analyzeTurns": [3] }),
    ]
}

#[test]
#[ignore = "needs KataGo, and the public data"]
fn katago_itself_gives_the_same_values_at_one_visit() {
    let rules = [
        json!("chinese"),
        json!("Japanese"),
        json!("aga"),
        json!("tromp-taylor"),
        json!("new zealand"),
        json!({ "ko": "SITUATIONAL", "scoring": "AREA", "whiteHandicapBonus": "N" }),
    ];
    let settings = [
        json!({}),
        json!({ "reportAnalysisWinratesAs": "BLACK" }),
        json!({ "reportAnalysisWinratesAs": "WHITE" }),
        json!({ "reportAnalysisWinratesAs": "SIDETOMOVE", "ignorePreRootHistory": false }),
        json!({ "playoutDoublingAdvantage": 1.5 }),
        json!({ "playoutDoublingAdvantage": -2, "playoutDoublingAdvantagePla": "BLACK" }),
    ];
    let (mut programs, mut faults) = (Analyser::both(), Vec::new());
    for position in positions() {
        let turns = position["analyzeTurns"].as_array().expect("a list").len();
        for (rules, settings) in rules.iter().flat_map(|a| settings.iter().map(move |b| (a, b))) {
            let mut query = query(position.clone());
            query["rules"] = rules.clone();
            // KataGo's default for these rules is 7.5 in 1.16, as ours is, and 7 in 1.17.
            if rules == "new zealand" && query.get("komi").is_none() {
                query["komi"] = 7.into();
            }
            query["overrideSettings"] = settings.clone();
            query["includePolicy"] = true.into();
            query["includeOwnership"] = true.into();
            programs.iter_mut().for_each(|program| program.send(&query));
            let [ours, theirs] = programs.each_mut().map(|program| program.receive_final(turns));
            for replies in ours.into_iter().zip(theirs) {
                faults.extend(difference(&replies.into()).map(|it| format!("{it} of {query}")));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The first number that is not within 0.001, or other value that is not equal. That includes the
/// hashes, which Ogatak checks.
fn difference(replies: &[Value; 2]) -> Option<String> {
    assert_same_shape(replies);
    let [ours, theirs] = replies.each_ref().map(|reply| {
        let mut leaves = leaves("", reply);
        leaves.sort_by(|a, b| a.0.cmp(&b.0));
        leaves
    });
    assert_eq!(ours.len(), theirs.len(), "{replies:?}");
    let agree = |a: &Value, b: &Value| match (a.as_f64(), b.as_f64()) {
        (Some(a), Some(b)) => (a - b).abs() <= 0.001,
        _ => a == b,
    };
    let ((path, a), (_, b)) = ours.into_iter().zip(theirs).find(|(a, b)| !agree(a.1, b.1))?;
    Some(format!("{path} is {a}, not {b}, at turn {}", replies[1]["turnNumber"]))
}
