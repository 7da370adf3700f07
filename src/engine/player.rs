//! A strategy with its settings: the part of an engine that chooses moves.

use std::borrow::Cow;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant, SystemTime};

use log::Level;
use plyboard_core::time::{Clock, TimeBudget};
use plyboard_core::{
    Action, Board, Limits, Mebibytes, OptionError, Options, Report, Rng, Root, Search, Setup, Size,
    Strategy, StrategyEntry, Turn, Work, mix,
};
use plyboard_protocol::{Failure, quoted};
use rand::TryRng;
use rand::rngs::SysRng;
use thiserror::Error;

use super::settings::{Effect, Settings};
use super::weights::{Unfit, Weights, check_fit};
use crate::games::Dialect;
use crate::values::Seconds;

/// The name that stands for the strongest strategy.
pub(crate) const AUTO: &str = "auto";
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
    pub clock: Option<Clock>,
    pub interrupt: &'a AtomicBool,
}

/// What a player does when it is asked to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    Play(Action),
    Resign,
}

/// A strategy's name, and whether it has the user's weights.
type Kind = (&'static str, bool);

pub(crate) struct Player<B> {
    pub may_resign: bool,
    settings: Settings,
    /// `None` for [`AUTO`].
    selected: Option<StrategyEntry<B>>,
    weights: Option<Weights<B>>,
    options: Options,
    /// Built at the first search, so that an engine that never searches stays small.
    built: Option<(Kind, Box<dyn Strategy<B>>)>,
    rng: Rng,
}

impl<B: Board> Player<B> {
    pub(super) fn new(settings: Settings, selected: Option<StrategyEntry<B>>) -> Self {
        let (rng, options) = (seeded(settings.seed), Options::default());
        Self { may_resign: true, settings, selected, weights: None, options, built: None, rng }
    }

    /// Forgets all that it has searched. With a `seed`, its chances from here on depend only on
    /// that and on its own seed.
    pub fn start_afresh(&mut self, seed: Option<u64>) {
        self.built = None;
        if let Some(seed) = seed {
            self.rng = Rng::new(seed ^ self.settings.seed.map_or(0, mix));
        }
    }

    /// Sets the time for a move, unless it has its own.
    pub fn suggest_move_time(&mut self, time: Option<Duration>) {
        self.settings.move_time = self.settings.move_time.or(time.map(Seconds));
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

    /// Changes to a strategy, or to [`AUTO`] with `None`, if that can play on a board of `size`.
    pub fn select(&mut self, entry: Option<StrategyEntry<B>>, size: Size) -> Result<(), Unfit> {
        entry.as_ref().map_or(Ok(()), |entry| check_fit(entry, self.weights.as_ref(), size))?;
        (self.selected, self.built) = (entry, None);
        Ok(())
    }

    /// Plays with the weights in a file from now on, or with the built-in ones if there is none.
    pub fn load_weights(&mut self, path: Option<&Path>, start: &B) -> anyhow::Result<()> {
        let selected = self.selected.as_ref();
        let read = |path| Weights::read(path, start, selected.map(|entry| entry.name));
        let weights = path.map(read).transpose()?;
        selected.map_or(Ok(()), |entry| check_fit(entry, weights.as_ref(), start.size()))?;
        (self.weights, self.built) = (weights, None);
        Ok(())
    }

    /// Checks that it can play on a board of `size`, as [`AUTO`] always can.
    pub fn check_size(&self, size: Size) -> Result<(), Unfit> {
        self.selected.as_ref().map_or(Ok(()), |it| check_fit(it, self.weights.as_ref(), size))
    }

    /// `None` for [`AUTO`].
    pub fn strategy_named(name: &str) -> Result<Option<StrategyEntry<B>>, UnknownStrategy> {
        let entry = B::STRATEGIES.iter().find(|entry| entry.name == name);
        if entry.is_none() && name != AUTO {
            return Err(UnknownStrategy { name: name.to_owned(), choices: Self::strategy_names() });
        }
        Ok(entry.cloned())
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

    pub fn decide<G>(&mut self, game: &G, turn: &Turn<B>, occasion: &Occasion) -> Decision
    where
        G: Dialect<Board = B>,
    {
        let Turn::Choose(root) = turn else { return Decision::Play(Action::Pass) };
        let entry = self.entry(root.position.size());
        let mut root = Cow::Borrowed(&**root);
        if entry.every_move_if.is_some_and(|switch| self.options.is_on(&switch)) {
            game.widen(root.to_mut());
        }
        let report = self.choose(&entry, &root, occasion, G::MOVE_TIME);
        if self.may_resign && game.is_hopeless(&root, &report) {
            Decision::Resign
        } else {
            Decision::Play(root.position.action(report.best))
        }
    }

    /// `default_time` is taken if nothing else limits the search.
    fn choose(
        &mut self,
        entry: &StrategyEntry<B>,
        root: &Root<B>,
        occasion: &Occasion,
        default_time: Duration,
    ) -> Report {
        if let [forced] = root.moves[..] {
            return Report::unsearched(forced);
        }
        let limits = self.limits(&root.position, entry, occasion, default_time);
        let size = root.position.size();
        let own = self.weights.as_ref().filter(|it| it.fit(size));
        let own = own.and_then(|weights| weights.model_for(entry.name));
        let kind = (entry.name, own.is_some());
        self.built.take_if(|(built, _)| *built != kind);
        let (_, strategy) = self.built.get_or_insert_with(|| {
            let memory = Mebibytes(self.settings.hash.0 as u32);
            let setup = Setup { memory, options: self.options.clone() };
            (kind, own.map_or_else(|| (entry.build)(&setup), |it| it.strategy(&setup)))
        });
        let progress = &mut |report: &Report| log_report(Level::Debug, &root.position, report);
        let threads = self.settings.threads.0;
        let search = Search { threads, ..Search::new(limits, &mut self.rng, progress) };
        let report = strategy.choose(root, search);
        log_report(Level::Info, &root.position, &report);
        report
    }

    fn entry(&self, size: Size) -> StrategyEntry<B> {
        let trained = self.weights.as_ref().filter(|it| it.fit(size)).map(|it| &it.entry);
        self.selected.as_ref().or(trained).cloned().unwrap_or_else(|| B::strongest(size))
    }

    fn limits<'a>(
        &self,
        position: &B,
        entry: &StrategyEntry<B>,
        occasion: &Occasion<'a>,
        default_time: Duration,
    ) -> Limits<'a> {
        let budget = occasion
            .clock
            .map(|clock| TimeBudget::for_move(&clock, position.horizon(), self.lag()));
        let nodes = self.settings.nodes.map(|nodes| nodes.0);
        let depth = self.settings.depth.map(|depth| depth.0 as u8);
        let ends_by_itself = nodes.is_some() || depth.is_some() && entry.work != Work::Simulations;
        let time = match (budget, self.settings.move_time) {
            (Some(budget), Some(Seconds(cap))) => Some(budget.capped(cap)),
            (Some(budget), None) => Some(budget),
            (None, Some(Seconds(time))) => Some(TimeBudget::fixed(time)),
            (None, None) => (!ends_by_itself).then(|| TimeBudget::fixed(default_time)),
        };
        Limits { started: occasion.started, time, nodes, depth, interrupt: occasion.interrupt }
    }
}

fn seeded(seed: Option<u64>) -> Rng {
    Rng::new(seed.unwrap_or_else(fresh_seed))
}

/// A seed that differs from run to run.
pub(crate) fn fresh_seed() -> u64 {
    let from_clock = || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64);
    SysRng.try_next_u64().unwrap_or_else(|_| from_clock())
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
