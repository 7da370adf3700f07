//! The flags that say how hard a strategy may work, and how an engine behaves in a game.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::str::FromStr;
use std::time::Duration;

use clap::Args;
use plyboard_core::Mebibytes;
use thiserror::Error;

use super::{Level, OpponentRank, Strength};
use crate::util::numbers::{BoundedInt, Seconds, Switch, Threads};

/// What one search may spend.
#[derive(Args, Clone, Debug)]
pub(crate) struct SearchFlags {
    #[arg(long, value_name = "SECONDS")]
    pub move_time: Option<Seconds>,

    /// Stop after this many nodes or simulations; given alone, it replaces the default time
    #[arg(long, value_name = "N")]
    pub nodes: Option<BoundedInt<1, { i64::MAX as u64 }>>,

    /// KataGo's `maxVisits`, which unlike `nodes` counts the visits that are kept from the last search.
    #[arg(skip)]
    pub visits: Option<u64>,

    /// Stop deepening at this many plies; given alone, it replaces the default time of a search that
    /// deepens
    #[arg(long, value_name = "N")]
    pub depth: Option<BoundedInt<1, { u8::MAX as u64 }>>,

    /// Search threads; auto uses every core [default: 1; in Go the cores, up to 8, unless --seed,
    /// --nodes, --depth or a level is given]
    #[arg(long, value_name = "N|auto")]
    pub threads: Option<Threads>,

    /// All the memory that tables and trees may use
    #[arg(long, value_name = "MIB", default_value = "256")]
    pub hash: BoundedInt<1, { 1 << 20 }>,

    /// Do not use the opening book of Othello or Connect 4
    #[arg(long)]
    pub no_book: bool,

    /// With one thread and a work limit, makes the same input give the same moves
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl SearchFlags {
    pub fn memory(&self) -> Mebibytes {
        Mebibytes(self.hash.0 as u32)
    }
}

#[derive(Args, Clone, Debug)]
pub(crate) struct Settings {
    #[command(flatten)]
    pub search: SearchFlags,

    /// An opponent for people, by number or name: 1 beginner, 2 novice, 3 casual, 4 improver,
    /// 5 intermediate, 6 club, 7 advanced, 8 expert, 9 master or 10 full; it weakens any strategy
    /// that searches
    #[arg(long, value_name = "1..10|NAME", default_value = "10")]
    pub level: Level,

    /// Go's `--rank`, which overrules the level.
    #[arg(skip)]
    pub rank: Option<OpponentRank>,

    /// Think on the opponent's time
    #[arg(long)]
    pub ponder: bool,

    /// The most that a move may take under a clock [default: 30 in Go, unless --move-time or --nodes
    /// is given]
    #[arg(long, value_name = "SECONDS")]
    pub max_move_time: Option<Seconds>,

    /// Charged to every move under a clock, for the time that replies spend in transit
    #[arg(long, value_name = "SECONDS", default_value = "0.01")]
    pub lag: Seconds,

    /// Draw the search on GoGui's board while it thinks, through standard error
    #[arg(long)]
    pub live_gfx: bool,
}

impl Settings {
    /// The settings of a player that only analyses.
    pub fn for_analysis(search: SearchFlags) -> Self {
        let level = Level::FULL_STRENGTH;
        let lag = Seconds(Duration::ZERO);
        Self { search, level, rank: None, ponder: false, max_move_time: None, lag, live_gfx: false }
    }

    pub fn strength(&self) -> Strength {
        self.rank.map_or(Strength::Level(self.level), Strength::Rank)
    }

    /// The threads that a search has, which without `--threads` are at most `max_default`. A seed,
    /// a work limit and a level each ask for play that is the same on every machine, so one thread.
    pub(super) fn threads(&self, max_default: NonZeroUsize) -> NonZeroUsize {
        let SearchFlags { threads, seed, nodes, depth, .. } = self.search;
        let is_repeatable = seed.is_some()
            || nodes.is_some()
            || depth.is_some()
            || self.level != Level::FULL_STRENGTH;
        match threads {
            Some(Threads(given)) => given,
            None if is_repeatable || max_default == NonZeroUsize::MIN => NonZeroUsize::MIN,
            None => Threads::every_core().0.min(max_default),
        }
    }

    /// Changes the flag called `name`. `None` if there is no such flag.
    pub(super) fn set(&mut self, name: &str, value: &str) -> Result<Option<Effect>, BadValue> {
        match name {
            "move-time" => self.search.move_time = parse_optional(value)?,
            "nodes" => (self.search.nodes, self.search.visits) = (parse_optional(value)?, None),
            "depth" => self.search.depth = parse_optional(value)?,
            "threads" => self.search.threads = parse_optional(value)?,
            "hash" => self.search.hash = parse_value(value)?,
            "no-book" => Switch(self.search.no_book) = parse_value(value)?,
            "seed" => self.search.seed = parse_optional(value)?,
            "level" => (self.level, self.rank) = (parse_value(value)?, None),
            "ponder" => Switch(self.ponder) = parse_value(value)?,
            "max-move-time" => self.max_move_time = parse_optional(value)?,
            "lag" => self.lag = parse_value(value)?,
            "live-gfx" => Switch(self.live_gfx) = parse_value(value)?,
            _ => return Ok(None),
        }
        Ok(Some(match name {
            "hash" => Effect::Rebuild,
            "seed" => Effect::Reseed,
            _ => Effect::None,
        }))
    }
}

/// What a change of setting does to the strategy in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    None,
    /// The strategy has to be built again.
    Rebuild,
    /// The strategy is built again, and the random generator is seeded again.
    Reseed,
}

/// Why a value does not suit its flag.
#[derive(Debug, Error)]
#[error("{0}")]
pub struct BadValue(String);

pub(crate) fn parse_value<T: FromStr<Err: Display>>(value: &str) -> Result<T, BadValue> {
    value.parse().map_err(|reason: T::Err| BadValue(reason.to_string()))
}

/// Like [`parse_value`], but `none` takes a flag back to not having been given.
pub(crate) fn parse_optional<T: FromStr<Err: Display>>(value: &str) -> Result<Option<T>, BadValue> {
    if value == "none" { Ok(None) } else { parse_value(value).map(Some) }
}
