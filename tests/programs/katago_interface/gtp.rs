//! KataGo's GTP extensions: parameters, searches that play no move, and the extras of an analysis.

use std::process::Stdio;

use crate::analysis::Wire;
use crate::support::{check, command};

fn katago(flags: &str) -> Wire {
    Wire::spawn(command(&format!("plyboard-go gtp --seed 1 {flags}")).stderr(Stdio::null()))
}

/// The numbers after the first `key` in a line.
fn numbers_after(line: &str, key: &str) -> Vec<f64> {
    let words = line.split_whitespace().skip_while(|&word| word != key).skip(1);
    words.map_while(|word| word.parse().ok()).collect()
}

#[test]
fn parameters_are_the_engines_own_settings() {
    check(
        "plyboard-go --nodes 30 --move-time 2 --resign-threshold 0.1",
        r#"kata-get-param maxPlayouts -> = 30
        kata-get-param maxTime -> = 2.0
        kata-get-param resignThreshold -> = -0.8
        kata-set-param maxVisits 1125899906842624
        kata-get-param maxPlayouts -> = 30
        kata-set-param maxVisits 10
        kata-get-param maxVisits -> = 10
        kata-get-param maxPlayouts -> = 30
        kata-set-param maxTime 1e20
        kata-get-param maxTime -> = 1e+20
        plyboard-set playout-doubling-advantage -1.5
        kata-get-param playoutDoublingAdvantage -> = -1.5
        kata-set-params {"analysisWideRootNoise":0.5,"ponderingEnabled":true}
        kata-set-params {"analysisWideRootNoise":0.1,"maxVisits":0} -> ? invalid parameter: maxVisits = '0': expected a whole number from 1 to 1125899906842624
        kata-get-param analysisWideRootNoise -> = 0.5
        kata-set-param antiMirror true -> ? invalid parameter: antiMirror is not supported, except as false
        kata-get-param nonsense -> ? invalid parameter: 'nonsense' is not supported
        kata-set-rule ko POSITIONAL
        kata-set-rule tax ALL -> ? unsupported rules: tax must be NONE or SEKI
        kata-get-rules -> = {"friendlyPassOk":true,"hasButton":false,"ko":"POSITIONAL","scoring":"AREA","suicide":false,"tax":"NONE","whiteHandicapBonus":"N"}"#,
    );
}

#[test]
fn every_listed_parameter_takes_its_own_value_back() {
    let mut wire = katago("");
    let all = wire.ask("kata-get-params");
    assert!(
        wire.ask("kata-list-params").split(' ').all(|name| all.contains(&format!("\"{name}\":")))
    );
    wire.ask(&format!("kata-set-params {all}"));
    assert_eq!(wire.ask("kata-get-params"), all);
}

#[test]
fn max_visits_counts_the_kept_tree_and_max_playouts_does_not_until_the_cache_is_cleared() {
    for (limit, expected) in
        [("maxVisits", [19.0, 19.0, 19.0]), ("maxPlayouts", [19.0, 38.0, 19.0])]
    {
        let mut wire = katago(&format!("--size 7 -override-config {limit}=20"));
        let visits = ["name", "name", "clear_cache"].map(|before| {
            wire.ask(before);
            numbers_after(
                wire.ask("kata-search_analyze b rootInfo true").split("rootInfo").last().unwrap(),
                "visits",
            )[0]
        });
        assert_eq!(visits, expected, "{limit}");
    }
}

#[test]
fn a_search_plays_no_move_and_any_line_cancels_one_that_is_cancellable() {
    let mut wire = katago("--size 7 --nodes 5");
    let board = wire.ask("showboard");
    for command in
        ["kata-search b", "kata-search_cancellable b", "kata-search_analyze_cancellable b"]
    {
        let reply = wire.ask(command);
        assert!(reply.ends_with(|last: char| last.is_ascii_digit()), "{reply}");
    }
    wire.ask("plyboard-set nodes 1000000000");
    for (command, last) in [
        ("kata-search_cancellable b", "= cancelled"),
        ("kata-search_analyze_cancellable", "play cancelled"),
    ] {
        wire.send(command);
        wire.send("stop");
        assert_eq!(wire.rest().last().unwrap(), last);
        assert_eq!(wire.rest(), ["= "]);
    }
    assert_eq!(wire.ask("showboard"), board);
}

#[test]
fn an_analysis_has_the_extras_that_are_asked_for_in_the_order_that_guis_read() {
    let mut wire = katago(
        "--size 7 --nodes 60 -override-config reportAnalysisWinratesAs=BLACK,analysisPVLen=2",
    );
    wire.ask("komi -20");
    let keys =
        "ownership true ownershipStdev true movesOwnership true pvVisits true noResultValue true";
    let reply = wire.ask(&format!("kata-search_analyze w maxmoves 1 {keys}"));
    let line = reply.lines().rev().nth(1).unwrap();
    let keys =
        line.split(' ').filter(|word| word.starts_with(char::is_lowercase) && *word != "pass");
    assert_eq!(
        Vec::from_iter(keys).join(" "),
        "info move visits winrate scoreMean scoreLead prior lcb scoreStdev scoreSelfplay utility \
         utilityLcb weight edgeVisits noResultValue order pv pvVisits movesOwnership ownership ownershipStdev"
    );
    let lengths = ["pvVisits", "movesOwnership", "ownership", "ownershipStdev"]
        .map(|key| numbers_after(line, key).len());
    assert_eq!(lengths, [3, 49, 49, 49]);
    assert!(numbers_after(line, "winrate")[0] > 0.5 && numbers_after(line, "scoreStdev")[0] > 0.0);
    assert!(!wire.ask("kata-search_analyze w").contains("wnership"));
}

#[test]
fn only_the_gtp_subcommand_restricts_moves_below_the_root() {
    let reply_to_d4 = |mut wire: Wire| {
        wire.genmove("kata-search_analyze b allow b D4 1 allow w A1 2 allow b D4,C3 1").0.candidates
            [0]
        .pv[1]
            .clone()
    };
    assert_eq!(reply_to_d4(katago("--size 7 --nodes 20")), "A1");
    assert_ne!(reply_to_d4(Wire::to("plyboard-go --size 7 --nodes 20", "")), "A1");
}

#[test]
fn a_conservative_player_does_not_pass_for_a_count_of_an_open_board() {
    for (is_conservative, passes) in [(true, false), (false, true)] {
        let config = format!("rules=tromp-taylor,maxVisits=30,conservativePass={is_conservative}");
        let mut wire = katago(&format!("--size 7 -override-config {config}"));
        wire.ask("komi 0.5");
        wire.ask("gogui-play_sequence b D4 w A1 b pass");
        assert_eq!(wire.ask("genmove w") == "pass", passes);
    }
}

#[test]
fn it_resigns_only_after_as_many_lost_turns_as_it_is_told() {
    let first_resignation = |turns| {
        let mut wire =
            katago(&format!("--size 9 -override-config maxVisits=15,resignConsecTurns={turns}"));
        wire.ask("komi 60");
        let mut moves =
            ["b", "w"].iter().cycle().take(60).map(|color| wire.ask(&format!("genmove {color}")));
        moves.position(|mv| mv == "resign").expect("a resignation")
    };
    assert!(first_resignation(3) >= first_resignation(1) + 4);
}
