//! Human-imitation networks, of which these tests have one with random weights.

use serde_json::{Value, json};

use super::{Analyst, items, number};
use crate::analysis::Wire;
use crate::arena::{Scratch, assert_has};
use crate::networks::{NetworkSpec, gzipped};
use crate::support::command;

/// A folder with the network, and its path.
fn network() -> (Scratch, String) {
    let scratch = Scratch::new();
    scratch.write("human.bin.gz", gzipped(&NetworkSpec::human_imitation().bytes()));
    let path = shell_words::quote(&scratch.path("human.bin.gz").to_string_lossy()).into_owned();
    (scratch, path)
}

fn with_profile(profile: &str, visits: u32) -> Value {
    let settings = json!({ "humanSLProfile": profile, "ignorePreRootHistory": false });
    json!({ "overrideSettings": settings, "includePolicy": true, "maxVisits": visits })
}

fn without_human_fields(value: &Value) -> Value {
    match value {
        Value::Array(all) => all.iter().map(without_human_fields).collect(),
        Value::Object(fields) => {
            let kept = fields.iter().filter(|(key, _)| !key.starts_with("human"));
            kept.map(|(key, value)| (key, without_human_fields(value))).collect()
        }
        other => other.clone(),
    }
}

/// The recorded values are KataGo 1.17.2's, for the same file and query.
#[test]
fn each_kind_of_profile_gives_katagos_values_as_a_second_network_and_as_the_first() {
    let (_scratch, path) = network();
    let mut beside = Analyst::new(&format!("-human-model {path}"));
    let mut alone = Analyst::new(&format!("-model {path}"));
    for (profile, score) in [
        ("rank_9d", -1.528_237),
        ("rank_20k", -1.663_994),
        ("preaz_3d_7k", -1.407_886),
        ("rank_1k_2d", -1.670_362),
        ("proyear_1800", -1.576_118),
        ("proyear_2020", -1.368_940),
        ("proyear_2023", -1.088_102),
    ] {
        let replies = [&mut beside, &mut alone].map(|it| it.ask(with_profile(profile, 1)));
        let found = number(&replies[0]["rootInfo"]["humanScoreMean"]);
        assert!((found - score).abs() < 1e-4, "{profile}: {found}");
        assert_eq!(found, number(&replies[1]["rootInfo"]["rawScoreSelfplay"]));
        assert_eq!(replies[0]["humanPolicy"], replies[1]["policy"]);
    }
    // What one profile has left in the cache does not serve another.
    let first_value =
        |it: &mut Analyst, profile| it.ask(with_profile(profile, 2))["moveInfos"][0].clone();
    let fresh = first_value(&mut Analyst::new(&format!("-model {path}")), "rank_2k");
    first_value(&mut alone, "rank_1k");
    assert_eq!(first_value(&mut alone, "rank_2k"), fresh);
}

#[test]
fn the_second_network_is_reported_only_with_a_profile_and_changes_no_other_value() {
    let (_scratch, path) = network();
    let start = || Analyst::new(&format!("-human-model {path} --threads 1"));
    let [plain, human] = ["", "preaz_5k"].map(|profile| start().ask(with_profile(profile, 5)));
    assert!(!plain.to_string().contains("human"), "{plain}");
    assert!(items(&human["humanPolicy"]).contains(&human["moveInfos"][0]["humanPrior"]));
    assert_eq!(without_human_fields(&human), plain);
    let mut analyst = start();
    assert_has(
        &analyst.ask(with_profile("rank_30k", 1))["error"].to_string(),
        "rank_20k to rank_9d",
    );
    let models = analyst.ask(json!({ "action": "query_models" }));
    let uses_profile = items(&models["models"]).iter().map(|it| &it["usesHumanSLProfile"]);
    assert!(uses_profile.eq([false, true]));
}

#[test]
fn a_config_can_have_the_moves_drawn_from_the_human_policy() {
    let (_scratch, path) = network();
    let line = format!(
        "plyboard-go gtp -human-model {path} --size 9 --nodes 1 --seed 1 --option exploration=0.5"
    );
    let mut wire = Wire::spawn(command(&line).stderr(std::process::Stdio::null()));
    assert_eq!(wire.ask("plyboard-strategy"), "network");
    wire.ask("gogui-play_sequence b C3 w G7 b E5 w F3");
    let distinct_moves = |wire: &mut Wire| {
        let moves = (0..60).map(|_| wire.ask("reg_genmove b"));
        moves.collect::<std::collections::BTreeSet<_>>().len()
    };
    wire.ask("kata-set-param humanSLProfile rank_3k_2d");
    assert_eq!(wire.ask("kata-get-param humanSLProfile"), "rank_3k_2d");
    assert!(distinct_moves(&mut wire) < 8);
    wire.ask("kata-set-param humanSLChosenMoveProp 1");
    assert!(distinct_moves(&mut wire) > 16);
}
