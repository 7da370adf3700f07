//! Text for people, and values that are stored as text.

use std::fmt::{self, Display};
use std::str::FromStr;

pub(crate) use plyboard_protocol::quoted;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) fn joined(items: impl IntoIterator<Item: Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// The first of `name`, `name (2)`, `name (3)` and so on that is free.
pub(crate) fn unique_name(name: &str, is_free: impl FnMut(&String) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name} ({number})"));
    [name.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
}

/// `1 game` or `2 games`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Displays a number with a fixed count of decimal places, and never as a negative zero. It obeys
/// the `+` flag.
#[derive(Clone, Copy)]
pub(crate) struct Fixed(pub f32, pub u8);

impl Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scale = 10_f64.powi(self.1.into());
        let places = self.1.into();
        // Adding zero turns a negative zero into a positive one.
        let rounded = (f64::from(self.0) * scale).round() / scale + 0.0;
        if f.sign_plus() {
            write!(f, "{rounded:+.places$}")
        } else {
            write!(f, "{rounded:.places$}")
        }
    }
}

/// Untrusted text with a space in place of each character that a terminal would obey or XML would
/// refuse.
pub(crate) fn sanitized(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// A JSON value as a command or a config file would give it, so a string has no quotes.
pub(crate) fn json_text(value: &serde_json::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// `text` with every CRLF and CR changed to LF.
pub(crate) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// A value that JSON or TOML holds as a string, spelt as on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct AsText<T>(pub T);

impl<T: FromStr> FromStr for AsText<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        text.parse().map(Self)
    }
}

impl<T: Display> Serialize for AsText<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for AsText<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(D::Error::custom)
    }
}
