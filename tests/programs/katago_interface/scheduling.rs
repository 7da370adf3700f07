//! Many JSON queries at once: turns, priorities, reports, actions and the end of input.

use serde_json::{Value, json};

use super::{Analyst, number, query};
use crate::arena::{column, text};
use crate::support::{command, run};

/// Fields for a search that goes on until it is terminated.
fn endless(id: &str, priority: i64) -> Value {
    query(
        json!({ "id": id, "maxVisits": 1_u64 << 50, "priority": priority, "reportDuringSearchEvery": 0.01 }),
    )
}

/// The next reply that is not a report during a search.
fn next_final(analyst: &mut Analyst) -> Value {
    std::iter::repeat_with(|| analyst.reply())
        .find(|it| it["isDuringSearch"] != true)
        .expect("endless")
}

fn piped(flags: &str, queries: &[Value]) -> Vec<Value> {
    let input: String = queries.iter().map(|query| format!("{query}\r\n\r\n")).collect();
    let output = run(&mut command(&format!("plyboard-go analysis {flags}")), input.as_bytes());
    assert!(output.status.success());
    let replies = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    replies.collect::<Result<_, _>>().expect("JSON")
}

#[test]
fn every_turn_is_answered_once_before_the_engine_exits() {
    let game = |id| query(json!({ "id": id, "analyzeTurns": [3, 0, 1, 2, 0], "maxVisits": 20 }));
    let mut replies = piped("--threads 3", &[game("a"), game("b")]);
    replies.sort_by_key(|reply| format!("{}{}", reply["id"], reply["turnNumber"]));
    assert_eq!(column(&replies, "turnNumber"), "0 1 2 3 0 1 2 3");
    for (reply, player) in replies.iter().zip(["B", "W"].iter().cycle()) {
        let root = &reply["rootInfo"];
        assert_eq!((&root["visits"], &root["currentPlayer"]), (&json!(20), &json!(player)));
    }
    // This would never end if it waited.
    piped("-quit-without-waiting", &[endless("a", 0)]);
}

#[test]
fn higher_priorities_go_first_and_take_over_from_a_search_that_then_resumes() {
    let turns = query(json!({ "analyzeTurns": [0, 1, 2, 3], "priorities": [0, 5, -1, 0] }));
    assert_eq!(column(&piped("-analysis-threads 1", &[turns]), "turnNumber"), "1 0 3 2");

    let mut analyst = Analyst::new("--threads 1");
    analyst.send(&endless("low", 0));
    let visits = |reply: &Value| number(&reply["rootInfo"]["visits"]);
    let before = std::iter::repeat_with(|| visits(&analyst.reply())).find(|&visits| visits > 100.0);
    analyst.send(&query(json!({ "id": "high", "priority": 1, "maxVisits": 200 })));
    let urgent = next_final(&mut analyst);
    assert_eq!((text(&urgent["id"]), visits(&urgent)), ("high".to_owned(), 200.0));
    let resumed = analyst.reply();
    assert!(resumed["id"] == "low" && Some(visits(&resumed)) > before, "{resumed}");
}

#[test]
fn a_terminated_position_gets_one_last_reply_whether_or_not_it_had_begun() {
    let mut analyst = Analyst::new("-analysis-threads 1");
    let mut game = endless("game", 0);
    game["analyzeTurns"] = json!([0, 1, 2]);
    analyst.send(&game);
    assert_eq!(analyst.reply()["isDuringSearch"], true);
    let mut terminate = |action: Value, count| {
        analyst.send(&action);
        let mut replies: Vec<_> = (0..=count).map(|_| next_final(&mut analyst)).collect();
        replies.retain(|reply| *reply != action);
        replies.sort_by_key(|reply| reply["turnNumber"].as_u64());
        replies
    };
    assert!(
        terminate(json!({ "id": "t", "action": "terminate", "terminateId": "other" }), 0)
            .is_empty()
    );
    let one =
        json!({ "id": "t", "action": "terminate", "terminateId": "game", "turnNumbers": [1] });
    let unbegun = |turn| json!({ "id": "game", "turnNumber": turn, "isDuringSearch": false, "noResults": true });
    assert_eq!(terminate(one, 1), [unbegun(1)]);
    let rest = terminate(json!({ "id": "t", "action": "terminate_all" }), 2);
    assert!(number(&rest[0]["rootInfo"]["visits"]) > 1.0 && rest[1] == unbegun(2), "{rest:?}");
}

#[test]
fn a_time_limit_ends_a_search_and_one_report_can_be_asked_for() {
    let limited = query(json!({
        "maxVisits": 1_u64 << 50, "firstReportDuringSearchAfter": 0.001, "overrideSettings": { "maxTime": 0.5 },
    }));
    let replies = piped("", &[limited]);
    // On a busy machine the time may be up before the report is due.
    assert!(["true false", "false"].contains(&&*column(&replies, "isDuringSearch")));
}

#[test]
fn queries_share_a_cache_until_it_is_cleared() {
    let mut analyst = Analyst::new("--threads 1 --seed 1 -override-config nnRandomize=true");
    // A cached evaluation is the same again, whatever symmetry would have been drawn.
    let child = |analyst: &mut Analyst| {
        let allowed = json!([{ "player": "W", "moves": ["D4"], "untilDepth": 1 }]);
        analyst.ask(json!({ "maxVisits": 2, "allowMoves": allowed }))["moveInfos"][0]["scoreLead"]
            .take()
    };
    let first = child(&mut analyst);
    assert!((0..4).all(|_| child(&mut analyst) == first));
    let clear = json!({ "id": "c", "action": "clear_cache" });
    assert!((0..4).any(|_| {
        analyst.send(&clear);
        assert_eq!(analyst.reply(), clear);
        child(&mut analyst) != first
    }));
}

#[test]
fn the_version_and_the_model_are_told() {
    let replies =
        piped("", &["query_version", "query_models"].map(|it| json!({ "id": "v", "action": it })));
    assert_eq!(
        (&replies[0]["action"], &replies[0]["version"]),
        (&json!("query_version"), &json!("1.16.4"))
    );
    assert!(text(&replies[1]["models"][0]["internalName"]).starts_with("plyboard-"));
}
