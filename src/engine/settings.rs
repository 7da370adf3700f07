//! The flags that say how hard a strategy may work.

use std::fmt::Display;
use std::str::FromStr;

use clap::Args;
use plyboard_protocol::{Failure, parse};

use crate::values::{Seconds, Threads, Within};

#[derive(Args, Clone, Debug)]
pub(crate) struct Settings {
    #[arg(long, value_name = "SECONDS")]
    pub move_time: Option<Seconds>,

    /// Stop after this many nodes or simulations; given alone, it replaces the default time
    #[arg(long, value_name = "N")]
    pub nodes: Option<Within<1, { i64::MAX as u64 }>>,

    /// Stop deepening at this many plies; given alone, it replaces the default time
    #[arg(long, value_name = "N")]
    pub depth: Option<Within<1, { u8::MAX as u64 }>>,

    /// Charged to every move under a clock, for the time that replies spend in transit
    #[arg(long, value_name = "SECONDS", default_value = "0.01")]
    pub lag: Seconds,

    /// Search threads; auto uses every core
    #[arg(long, value_name = "N|auto", default_value = "1")]
    pub threads: Threads,

    /// All the memory that tables and trees may use
    #[arg(long, value_name = "MIB", default_value = "256")]
    pub hash: Within<1, { 1 << 20 }>,

    /// With one thread and a work limit, makes the same input give the same moves
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

/// What a change of setting does to the strategy in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    None,
    /// It has to be built again.
    Rebuild,
    /// It starts afresh, on a new random stream.
    Reseed,
}

impl Settings {
    /// Changes the flag called `name`. `None` if there is no such flag.
    pub(super) fn set(&mut self, name: &str, value: &str) -> Result<Option<Effect>, Failure> {
        match name {
            "move-time" => self.move_time = optional(value)?,
            "nodes" => self.nodes = optional(value)?,
            "depth" => self.depth = optional(value)?,
            "lag" => self.lag = parse(value)?,
            "threads" => self.threads = parse(value)?,
            "hash" => self.hash = parse(value)?,
            "seed" => self.seed = optional(value)?,
            _ => return Ok(None),
        }
        Ok(Some(match name {
            "hash" => Effect::Rebuild,
            "seed" => Effect::Reseed,
            _ => Effect::None,
        }))
    }
}

/// `none` takes a flag back to not having been given.
fn optional<T: FromStr<Err: Display>>(value: &str) -> Result<Option<T>, Failure> {
    if value == "none" { Ok(None) } else { parse(value).map(Some) }
}
