//! The pieces of grammar that commands, replies and games share.

use std::fmt::Display;
use std::str::FromStr;

use anyhow::{Context, anyhow};
use nom::bytes::complete::take_till;
use nom::character::complete::space0;
use nom::sequence::terminated;
use nom::{IResult, Parser};

use crate::util::text::quoted;

/// Parses a word, and the spaces after it.
pub(super) fn word(text: &str) -> IResult<&str, &str> {
    terminated(take_till(char::is_whitespace), space0).parse(text)
}

/// Parses a value, with an error that calls it `what`.
pub(super) fn argument<T: FromStr<Err: Display>>(what: &str, text: &str) -> anyhow::Result<T> {
    let parsed = text.parse().map_err(|reason| anyhow!("{reason}"));
    parsed.with_context(|| format!("invalid {what} {}", quoted(text)))
}

/// `text` with points for its decimal commas, since NBoard writes numbers in the user's locale.
pub(super) fn with_decimal_points(text: &str) -> String {
    text.replace(',', ".")
}
