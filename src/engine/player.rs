//! A strategy with its settings: the part of an engine that chooses moves.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant, SystemTime};

use log::Level;
use plyboard_core::time::TimeBudget;
use plyboard_core::{
    Board, Limits, Mebibytes, OptionError, Options, Report, Rng, Root, Search, Setup, Size,
    Strategy, StrategyEntry,
};
use plyboard_protocol::{Failure, quoted};
use rand::TryRng;
use rand::rngs::SysRng;
use thiserror::Error;

use super::settings::{Effect, Settings};
use crate::values::Seconds;

/// The name that stands for the strongest strategy.
pub(super) const AUTO: &str = "auto";
const LOGGED_CANDIDATES: usize = 5;

#[derive(Debug, Error)]
#[error("{} is not one of {}", quoted(.name), .choices.join(", "))]
pub(crate) struct UnknownStrategy {
    name: String,
    choices: Vec<&'static str>,
}

/// What the occasion allows a move, besides the player's own settings.
pub(crate) struct Occasion<'a> {
    pub started: Instant,
    /// The clock's budget, if there is a clock.
    pub budget: Option<TimeBudget>,
    /// The time to take if nothing else limits the search.
    pub default_time: Duration,
    pub interrupt: &'a AtomicBool,
}

pub(crate) struct Player<B> {
    settings: Settings,
    /// `None` for [`AUTO`].
    selected: Option<StrategyEntry<B>>,
    options: Options,
    /// Built at the first search, so that an engine that never searches stays small.
    built: Option<(&'static str, Box<dyn Strategy<B>>)>,
    rng: Rng,
}

impl<B: Board> Player<B> {
    pub(super) fn new(settings: Settings) -> Self {
        let rng = seeded(settings.seed);
        Self { settings, selected: None, options: Options::default(), built: None, rng }
    }

    pub fn strategy_names() -> Vec<&'static str> {
        [AUTO].into_iter().chain(B::STRATEGIES.iter().map(|entry| entry.name)).collect()
    }

    pub fn strategy_name(&self) -> &'static str {
        self.selected.as_ref().map_or(AUTO, |entry| entry.name)
    }

    pub fn lag(&self) -> Duration {
        self.settings.lag.0
    }

    pub fn select(&mut self, name: &str) -> Result<(), UnknownStrategy> {
        let entry = B::STRATEGIES.iter().find(|entry| entry.name == name);
        if entry.is_none() && name != AUTO {
            return Err(UnknownStrategy { name: name.to_owned(), choices: Self::strategy_names() });
        }
        (self.selected, self.built) = (entry.cloned(), None);
        Ok(())
    }

    /// Sets an option of the strategy that plays on a board of `size`.
    pub fn set_option(&mut self, size: Size, name: &str, value: &str) -> Result<(), OptionError> {
        self.options.set(self.entry(size).options, name, value)?;
        self.built = None;
        Ok(())
    }

    /// Changes one of the [`Settings`]. `None` if there is no such flag.
    pub fn set_flag(&mut self, name: &str, value: &str) -> Option<Result<(), Failure>> {
        let changed = self.settings.set(name, value).transpose()?;
        Some(changed.map(|effect| {
            if effect != Effect::None {
                self.built = None;
            }
            if effect == Effect::Reseed {
                self.rng = seeded(self.settings.seed);
            }
        }))
    }

    pub fn choose(&mut self, root: &Root<B>, occasion: &Occasion) -> Report {
        if let [forced] = root.moves[..] {
            return Report::unsearched(forced);
        }
        let entry = self.entry(root.position.size());
        let limits = self.limits(&entry, occasion);
        self.built.take_if(|(name, _)| *name != entry.name);
        let (_, strategy) = self.built.get_or_insert_with(|| {
            let memory = Mebibytes(self.settings.hash.0 as u32);
            (entry.name, (entry.build)(&Setup { memory, options: self.options.clone() }))
        });
        let progress = &mut |report: &Report| log_report(Level::Debug, &root.position, report);
        let threads = self.settings.threads.0;
        let report =
            strategy.choose(root, Search { limits, threads, rng: &mut self.rng, progress });
        log_report(Level::Info, &root.position, &report);
        report
    }

    fn entry(&self, size: Size) -> StrategyEntry<B> {
        self.selected.clone().unwrap_or_else(|| B::strongest(size))
    }

    fn limits<'a>(&self, entry: &StrategyEntry<B>, occasion: &Occasion<'a>) -> Limits<'a> {
        let nodes = self.settings.nodes.map(|nodes| nodes.0);
        let depth = self.settings.depth.map(|depth| depth.0 as u8);
        let ends_by_itself = nodes.is_some() || depth.is_some() && entry.stops_at_depth;
        let time = match (occasion.budget, self.settings.move_time) {
            (Some(budget), Some(Seconds(cap))) => Some(budget.capped(cap)),
            (Some(budget), None) => Some(budget),
            (None, Some(Seconds(time))) => Some(TimeBudget::fixed(time)),
            (None, None) => (!ends_by_itself).then(|| TimeBudget::fixed(occasion.default_time)),
        };
        Limits { started: occasion.started, time, nodes, depth, interrupt: occasion.interrupt }
    }
}

fn seeded(seed: Option<u64>) -> Rng {
    let from_clock = || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64);
    let seed = seed.or_else(|| SysRng.try_next_u64().ok()).unwrap_or_else(from_clock);
    Rng::new(seed)
}

fn log_report(level: Level, board: &impl Board, report: &Report) {
    if report.candidates.is_empty() || !log::log_enabled!(level) {
        return;
    }
    log::log!(level, "depth {} nodes {}", report.depth, report.nodes);
    for candidate in report.candidates.iter().take(LOGGED_CANDIDATES) {
        let moves = [candidate.mv].into_iter().chain(candidate.continuation.iter().copied());
        let line: Vec<_> = moves.map(|mv| board.action(mv).to_string()).collect();
        log::log!(level, "  {} visits {} pv {}", candidate.value, candidate.visits, line.join(" "));
    }
}
