//! Rule sets in KataGo's JSON form.

use plyboard_go::{HandicapBonus, KoRule, Rules, Scoring};
use plyboard_protocol::{Failure, parse, quoted};
use serde_json::{Map, Value, json};

use super::records;
use crate::util::text::{joined, json_text};

/// The values of one rule, each with the word that KataGo has for it in JSON and in `RU`.
pub(super) type Names<T> = &'static [(&'static str, T)];

pub(super) const KO: Names<KoRule> = &[
    ("SIMPLE", KoRule::Simple),
    ("POSITIONAL", KoRule::Positional),
    ("SITUATIONAL", KoRule::Situational),
];
pub(super) const SCORING: Names<Scoring> =
    &[("AREA", Scoring::Area), ("TERRITORY", Scoring::Territory)];
/// Each way of scoring has the one tax that goes with it.
pub(super) const TAX: Names<Scoring> = &[("NONE", Scoring::Area), ("SEKI", Scoring::Territory)];
pub(super) const BONUS: Names<HandicapBonus> =
    &[("0", HandicapBonus::None), ("N", HandicapBonus::Every), ("N-1", HandicapBonus::AllButOne)];
const TRUTH: Names<bool> = &[("false", false), ("true", true)];

pub(super) fn write(rules: Rules) -> Value {
    json!({
        "friendlyPassOk": rules.removes_dead,
        "hasButton": false,
        "ko": name(KO, rules.ko),
        "scoring": name(SCORING, rules.scoring),
        "suicide": rules.suicide,
        "tax": name(TAX, rules.scoring),
        "whiteHandicapBonus": name(BONUS, rules.handicap_bonus),
    })
}

/// Reads a rule set's name, or a JSON object whose fields replace those of `rules`.
pub(crate) fn read(text: &str, rules: Rules) -> Result<Rules, Failure> {
    if text.starts_with('{') {
        let fields = serde_json::from_str(text).map_err(|error| Failure::bad_word(text, error))?;
        return with_fields(&fields, rules);
    }
    // Some GUIs pass on whatever a record's `RU` says.
    match records::rules::read(text) {
        Some(stated) if stated.is_approximate => {
            Err(unsupported(format!("{} has a group tax or a button", quoted(text))))
        }
        Some(stated) => Ok(stated.rules),
        None => parse(text),
    }
}

/// `rules`, with the changes that these fields of the JSON form make.
pub(crate) fn with_fields(fields: &Map<String, Value>, mut rules: Rules) -> Result<Rules, Failure> {
    let mut taxed_as = None;
    for (key, value) in fields {
        match key.as_str() {
            "friendlyPassOk" => rules.removes_dead = meaning(TRUTH, key, value)?,
            "hasButton" => meaning(&[("false", ())], key, value)?,
            "ko" => rules.ko = meaning(KO, key, value)?,
            "scoring" | "score" => rules.scoring = meaning(SCORING, key, value)?,
            "suicide" => rules.suicide = meaning(TRUTH, key, value)?,
            "tax" => taxed_as = Some(meaning(TAX, key, value)?),
            "whiteHandicapBonus" => rules.handicap_bonus = meaning(BONUS, key, value)?,
            _ => return Err(unsupported(format!("there is no rule {}", quoted(key)))),
        }
    }
    if taxed_as.is_some_and(|scoring| scoring != rules.scoring) {
        return Err(unsupported("tax must be NONE with AREA and SEKI with TERRITORY".to_owned()));
    }
    // KataGo turns the friendly pass off by territory, since its cleanup phases lift dead stones.
    rules.removes_dead |= rules.scoring == Scoring::Territory;
    Ok(rules)
}

pub(super) fn name<T: PartialEq>(names: Names<T>, meaning: T) -> &'static str {
    names.iter().find(|(_, known)| *known == meaning).map_or("", |(name, _)| *name)
}

fn meaning<T: Copy>(names: Names<T>, key: &str, value: &Value) -> Result<T, Failure> {
    let text = json_text(value);
    let found = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text));
    found.map(|(_, meaning)| *meaning).ok_or_else(|| {
        let choices = joined(names.iter().map(|(name, _)| name), " or ");
        unsupported(format!("{key} must be {choices}"))
    })
}

fn unsupported(cause: String) -> Failure {
    Failure::Other { kind: "unsupported rules", cause }
}
