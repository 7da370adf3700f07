//! KataGo's flags and config files.

use crate::arena::{Scratch, assert_has};
use crate::networks::{NetworkSpec, gzipped};
use crate::support::{command, output_of, run};

/// The exit status, the replies joined by `|`, and standard error.
fn start(scratch: &Scratch, flags: &str, script: &str) -> (Option<i32>, String, String) {
    let mut program = command(&format!("plyboard-go {flags}"));
    let output = run(program.current_dir(scratch.path("")), script.replace("; ", "\n").as_bytes());
    let [replies, log] =
        [output.stdout, output.stderr].map(|it| String::from_utf8(it).expect("UTF-8"));
    (output.status.code(), replies.replace("= ", "").trim_end().replace("\n\n", "|"), log)
}

#[test]
fn only_the_gtp_subcommand_goes_by_katagos_name() {
    let names = |flags| start(&Scratch::new(), flags, "name; version");
    let (_, replies, log) = names("gtp");
    assert!(replies.starts_with("KataGo interface of Plyboard Go|1.16.4 "), "{replies}");
    assert!(log.starts_with("KataGo") && log.ends_with("main protocol loop\n"), "{log}");
    assert!(names("gtp -override-version 0.17").1.ends_with("|0.17"));
    let (_, replies, log) = names("");
    assert!(replies.starts_with("Plyboard Go|") && log.is_empty());
    assert!(output_of(&mut command("plyboard-go version")).starts_with("KataGo v1.16.4 "));
}

#[test]
fn includes_later_files_overrides_and_flags_each_overrule_what_came_before() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("cfg")).unwrap();
    scratch.write(
        "cfg/base.cfg",
        "maxVisits = 7\nmaxTime = 1\nlagBuffer = 1\nkoRule = SITUATIONAL\nanalysisPVLen = 1",
    );
    scratch.write("cfg/a.cfg", "\u{feff}@include base.cfg\r\nmaxTime = 2 # s\r\ndefaultBoardSize=5\r\nallowResignation = true");
    scratch.write("b.cfg", "lagBuffer = 3\nrules = japanese");
    let flags = "gtp -config cfg/a.cfg --config b.cfg -override-config analysisPVLen=4,maxPlayouts=9 --no-resign";
    let names = ["maxVisits", "maxTime", "lagBuffer", "analysisPVLen", "allowResignation"];
    let script = names.map(|name| format!("kata-get-param {name}")).join("; ")
        + "; kata-get-rules; play b F1";
    let (_, replies, _) = start(&scratch, flags, &script);
    assert!(
        replies.starts_with("7|2.0|3.0|4|false|") && replies.ends_with("? illegal move"),
        "{replies}"
    );
    assert_has(&replies, r#""ko":"SIMPLE","scoring":"TERRITORY""#);
}

#[test]
fn one_rule_changes_only_itself_and_the_rules_give_the_komi() {
    let flags = "gtp -override-config rules=japanese,whiteHandicapBonus=N";
    let (_, replies, _) = start(&Scratch::new(), flags, "get_komi; kata-get-rules");
    assert!(replies.starts_with("6.5|"), "{replies}");
    assert_has(&replies, r#""TERRITORY","suicide":false,"tax":"SEKI","whiteHandicapBonus":"N""#);
}

#[test]
fn keys_that_are_not_applied_are_named_once_and_those_that_matter_are_told_apart() {
    let scratch = Scratch::new();
    scratch.write("c", "logDir = logs\ncudaDeviceToUse = 1\nconservativePass = true\nantiMirror = true\nfpuLossProp = 1");
    for mode in ["gtp", "analysis"] {
        let (status, _, log) = start(&scratch, &format!("{mode} -config c"), "");
        assert_has(&log, "no meaning here: logDir, cudaDeviceToUse\n");
        assert_has(&log, "may differ from KataGo's: antiMirror, fpuLossProp\n");
        assert!(status == Some(0) && !log.to_lowercase().contains("error"), "{log}");
    }
}

#[test]
fn a_model_plays_unless_it_is_empty() {
    let scratch = Scratch::new();
    scratch.write("old.bin.gz", gzipped(&NetworkSpec::of_version(15).bytes()));
    scratch.write("new.bin.gz", gzipped(&NetworkSpec::transformers()[0].bytes()));
    scratch.write("empty", "");
    for (file, is_built_in, notice) in [
        ("old.bin.gz", false, "Model name"),
        ("new.bin.gz", false, "Model name"),
        ("empty", true, "built-in network is used"),
    ] {
        let (_, replies, log) = start(&scratch, &format!("gtp -model {file}"), "kata-get-models");
        assert_eq!(replies.contains("\"name\":\"plyboard-"), is_built_in, "{replies}");
        assert_has(&log, notice);
    }
}

#[test]
fn what_cannot_be_obeyed_stops_the_engine_with_its_cause() {
    let scratch = Scratch::new();
    scratch.write("loop.cfg", "@include loop.cfg");
    scratch.write("bad.cfg", "maxVisits = 1\nmaxTime 3");
    let network = gzipped(&NetworkSpec::of_version(15).bytes());
    scratch.write("cut.bin.gz", &network[..network.len() / 2]);
    for (flags, cause) in [
        ("gtp -config missing.cfg", "cannot read missing.cfg"),
        ("gtp -config loop.cfg", "included twice"),
        ("analysis -config bad.cfg", "bad.cfg: line 2"),
        ("gtp -model missing.bin.gz", "missing.bin.gz"),
        ("gtp -model cut.bin.gz", "truncated"),
        ("gtp -human-model cut.bin.gz", "truncated"),
        ("gtp -model bad.cfg", "not a KataGo network"),
        ("gtp -override-config maxVisits", "KEY=VALUE"),
        ("gtp -override-config maxVisits=many", "maxVisits = 'many'"),
        ("gtp -override-config rules=stone-scoring", "group tax"),
        ("gtp -override-config humanSLProfile=rank_5k", "human-imitation"),
        ("analysis -analysis-threads 0", "numAnalysisThreads"),
        ("analysis --strategy rave", "needs a strategy with a network"),
    ] {
        let (status, _, log) = start(&scratch, flags, "");
        assert_eq!(status, Some(2), "{flags}");
        assert_has(&log, cause);
    }
}

#[test]
fn each_move_is_followed_by_a_line_for_the_chat_unless_that_is_turned_off() {
    let script = "boardsize 7; genmove b; kata-genmove_analyze w";
    let (_, replies, log) = start(&Scratch::new(), "gtp -override-config maxVisits=20", script);
    let chat: Vec<_> = log.lines().filter_map(|line| line.strip_prefix("MALKOVICH:")).collect();
    let played = [replies.split('|').nth(1), replies.rsplit(' ').next()];
    assert_eq!(chat.len(), 2);
    for (line, played) in chat.into_iter().zip(played) {
        let words: Vec<_> = line.split(' ').collect();
        let [
            "Visits",
            "20",
            "Winrate",
            rate,
            "ScoreLead",
            lead,
            "ScoreStdev",
            stdev,
            "PV",
            first,
            ..,
        ] = words[..]
        else {
            panic!("{line}")
        };
        let decimals = [rate, lead, stdev].map(|it| it.split_once('.').map(|(_, rest)| rest.len()));
        assert_eq!(
            (decimals, rate.ends_with('%'), Some(first)),
            ([3, 1, 1].map(Some), true, played)
        );
    }
    let stronger = "gtp -override-config maxVisits=2,playoutDoublingAdvantage=1.5";
    assert_has(&start(&Scratch::new(), stronger, script).2, " (PDA 1.50) PV ");
    let quiet = "gtp -override-config maxVisits=2,ogsChatToStderr=false";
    assert!(!start(&Scratch::new(), quiet, script).2.contains("MALKOVICH"));
}
