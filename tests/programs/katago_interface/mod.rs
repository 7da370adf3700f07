//! The Go engine in KataGo's place: its command line, configs, GTP extensions and JSON queries.

mod command_line;
mod gtp;
mod human;
mod queries;
mod scheduling;

use serde_json::{Value, json};

use crate::analysis::Wire;
use crate::support::command;

/// An analysis engine, spoken to a line at a time.
struct Analyst(Wire);

impl Analyst {
    fn new(flags: &str) -> Self {
        let line = format!("plyboard-go analysis -override-config nnRandomize=false {flags}");
        Self(Wire::spawn(command(&line).stderr(std::process::Stdio::null())))
    }

    fn send(&mut self, query: &Value) {
        self.0.send(&query.to_string());
    }

    #[track_caller]
    fn reply(&mut self) -> Value {
        serde_json::from_str(&self.0.line()).expect("JSON")
    }

    /// The first reply to a [`query`] with these fields.
    #[track_caller]
    fn ask(&mut self, fields: Value) -> Value {
        self.send(&query(fields));
        self.reply()
    }
}

/// A short query on a board that is not square, with `fields` added or replaced.
fn query(fields: Value) -> Value {
    let mut query = json!({
        "id": "q", "boardXSize": 7, "boardYSize": 6, "rules": "chinese", "komi": 6.5,
        "moves": [["B", "C3"], ["W", "E4"], ["B", "E3"]], "maxVisits": 1,
    });
    fields.as_object().into_iter().flatten().for_each(|(key, value)| query[key] = value.clone());
    query
}

#[track_caller]
fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("not a list: {list}"))
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("not a number: {value}"))
}
