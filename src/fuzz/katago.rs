//! The fuzz targets for KataGo's config files and JSON queries.

use std::io::Cursor;

use plyboard_go::GoGame;
use serde_json::Value;

use super::InputFolder;
use crate::katago::analysis::AnalysisEngine;
use crate::katago::config::Config;
use crate::katago::startup::{Mode, apply};
use crate::player::{Engine, engine_from_args};

/// The one parameter that would lift the engine's own limit on its work.
const UNLIMITING_KEY: &str = "maxPlayouts";

fn small_engine() -> Engine<GoGame> {
    engine_from_args(&["--nodes", "3", "--hash", "1", "--seed", "1"]).expect("valid flags")
}

/// Fuzzes a config, as a file and as the pairs of `-override-config`.
pub(super) fn config(input: &[u8]) -> bool {
    let mut file = Config::default();
    let mut overrides = Config::default();
    let read = [
        file.read_file(&InputFolder::new().write("fuzz.cfg", input)).map(|()| (file, Mode::Gtp)),
        overrides
            .read_overrides(&String::from_utf8_lossy(input))
            .map(|()| (overrides, Mode::Analysis)),
    ];
    let applied =
        read.into_iter().flatten().map(|(config, mode)| apply(&mut small_engine(), config, mode));
    applied.flatten().count() > 0
}

/// Fuzzes the analysis engine. Every reply must be a JSON object, with no number that is not finite.
pub(super) fn queries(input: &[u8]) -> bool {
    if String::from_utf8_lossy(input).replace('\0', "").contains(UNLIMITING_KEY) {
        return false;
    }
    let engine = AnalysisEngine::new(small_engine(), 1, None).expect("a network");
    let mut output = Vec::new();
    engine.serve(Cursor::new(input.to_vec()), &mut output, false).expect("memory takes any output");
    let output = String::from_utf8(output).expect("replies are UTF-8");
    let replies = output.lines().map(|line| serde_json::from_str(line).expect("JSON"));
    let is_analysis =
        |reply: &Value| reply.get("rootInfo").is_some() && reply.get("action").is_none();
    replies.filter(is_analysis).inspect(|reply| assert!(!has_null(reply), "{reply}")).count() > 0
}

/// JSON has `null` for a number that is not finite.
fn has_null(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_null),
        Value::Object(fields) => fields.values().any(has_null),
        other => other.is_null(),
    }
}
