//! The part of an engine that chooses moves and analyses. It knows no protocol.
//!
//! A front end drives an [`Engine`], which holds a game, its clocks and a [`Player`]. The tool's
//! referee and reviewer have games of their own, and drive a [`Player`] directly.

pub(crate) mod analysis;
mod blunder_check;
mod clocks;
mod engine;
mod flags;
mod level;
mod move_choice;
mod open;
mod playable;
mod search;
mod settings;
mod strategy_slot;
mod strength;
mod weights;

use std::fmt;
use std::num::{NonZeroU32, NonZeroUsize};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use plyboard_core::time::{Clock, TimeBudget};
use plyboard_core::{
    Action, Board, Goal, Limits, Position, Rng, Root, SearchKind, Size, SolverConfig, Turn, mix,
};

use self::analysis::{Analysis, AnalysisRequest, Restriction, RootSymmetries};
pub use self::engine::Engine;
pub(crate) use self::engine::{MoveKind, ResizeError};
pub(crate) use self::flags::{
    Flags, StrategyFlags, command, engine_name, program_name, strategy_list,
};
pub use self::level::{RankedOpponent, TreeParams};
pub(crate) use self::open::{engine_from_args, open_engine, player_from_words};
pub use self::playable::{FinishedSearch, NoFlags, Playable};
pub use self::settings::BadValue;
use self::settings::Effect;
pub(crate) use self::settings::{SearchFlags, Settings, parse_optional, parse_value};
pub(crate) use self::strategy_slot::{AUTO, StrategySlot};
pub(crate) use self::strength::Step;
pub use self::strength::{Level, OpponentRank, Strength};
pub(crate) use self::weights::UnsupportedSize;
use crate::util::fresh_seed;
use crate::util::numbers::Seconds;

/// An opponent who takes longer has probably left, and a laptop should not stay hot for that.
const DEFAULT_MAX_PONDER_TIME: Duration = Duration::from_secs(300);

/// What limits one move, besides the player's own settings.
pub(crate) struct MoveContext<'a> {
    /// When the move was asked for.
    pub started: Instant,
    /// The mover's clock, if the game has one.
    pub clock: Option<Clock>,
    /// Raised from outside to have the best move so far.
    pub interrupt: &'a AtomicBool,
}

impl<'a> MoveContext<'a> {
    /// A move that begins now, with no clock.
    pub fn untimed(interrupt: &'a AtomicBool) -> Self {
        Self { started: Instant::now(), clock: None, interrupt }
    }
}

/// What a player does when it is asked to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    Play(Action),
    Resign,
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Play(action) => action.fmt(f),
            Self::Resign => f.write_str("resign"),
        }
    }
}

/// A strategy with its settings and its random generator.
pub(crate) struct Player<G: Playable> {
    pub may_resign: bool,
    /// The win rate below which the player resigns. `None` leaves that to the game.
    pub resign_threshold: Option<f32>,
    /// The player resigns once this many of its turns in a row have given it a reason to.
    pub resign_turns: NonZeroU32,
    pub max_ponder_time: Duration,
    pub max_ponder_nodes: Option<u64>,
    pub max_ponder_visits: Option<u64>,
    pub max_ponder_depth: Option<u8>,
    /// Whether an analysis searches only one of each set of symmetric moves.
    pub prunes_symmetric_moves: bool,
    pub strategy: StrategySlot<G::Board>,
    /// The most threads that a search takes without `--threads`.
    pub max_default_threads: NonZeroUsize,
    settings: Settings,
    rng: Rng,
    /// For each side, its latest turns in a row that gave a reason to resign.
    losing_turns: [u32; 2],
}

impl<G: Playable> Player<G> {
    pub fn new(settings: Settings, strategy: StrategySlot<G::Board>) -> Self {
        Self {
            may_resign: true,
            resign_threshold: None,
            resign_turns: NonZeroU32::MIN,
            max_ponder_time: DEFAULT_MAX_PONDER_TIME,
            max_ponder_nodes: None,
            max_ponder_visits: None,
            max_ponder_depth: None,
            prunes_symmetric_moves: true,
            strategy,
            max_default_threads: G::MAX_DEFAULT_THREADS,
            rng: seeded(settings.search.seed),
            settings,
            losing_turns: [0; 2],
        }
    }

    /// A player with the same settings and weights, and with tables of its own.
    fn fork(&mut self) -> Self {
        let strategy = self.strategy.fork();
        Self { strategy, settings: self.settings.clone(), rng: self.rng.fork(), ..*self }
    }

    /// Clears the strategy's tables and trees. With a `seed`, the player's random choices from here
    /// on depend only on that and on its own `--seed`.
    pub fn new_game(&mut self, seed: Option<u64>) {
        self.strategy.clear();
        if let Some(seed) = seed {
            self.rng = Rng::new(seed ^ self.settings.search.seed.map_or(0, mix));
        }
    }

    /// Sets the time for a move, unless the player has a `--move-time` of its own.
    pub fn suggest_move_time(&mut self, time: Option<Duration>) {
        let own = &mut self.settings.search.move_time;
        *own = own.or(time.map(Seconds));
    }

    /// Stops setting time aside for lag, for a player whose moves do not travel.
    pub fn remove_lag(&mut self) {
        self.settings.lag = Seconds(Duration::ZERO);
    }

    /// Frees the strategy's memory, and returns the settings for a solver that takes its place.
    pub fn make_room_to_solve(&mut self) -> SolverConfig {
        self.strategy.clear();
        let memory = self.settings.search.memory();
        SolverConfig {
            memory,
            threads: self.threads(),
            uses_book: !self.settings.search.no_book,
            has_related_positions: false,
        }
    }

    pub fn threads(&self) -> NonZeroUsize {
        self.settings.threads(self.max_default_threads)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The settings, to change those that need no new strategy or generator.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.settings
    }

    /// Changes one of the [`Settings`]. `None` if there is no flag of that name.
    pub fn set_flag(&mut self, name: &str, value: &str) -> Option<Result<(), BadValue>> {
        let changed = self.settings.set(name, value).transpose()?;
        Some(changed.map(|effect| {
            if effect != Effect::None {
                self.strategy.clear();
            }
            if effect == Effect::Reseed {
                self.rng = seeded(self.settings.search.seed);
            }
        }))
    }

    /// The strength one step away. `None` if there is none, or if levels mean nothing to the strategy.
    pub fn next_strength(&self, size: Size, step: Step) -> Option<Strength> {
        let searches = self.strategy.entry(size).search_kind != SearchKind::NoSearch;
        self.settings.strength().stepped(step).filter(|_| searches || self.settings.rank.is_some())
    }

    /// Searches at full strength, whatever the level. `request` is told of every update but the
    /// last, which is returned.
    pub fn analyse(
        &mut self,
        game: &G,
        root: &Root<G::Board>,
        limits: Limits,
        request: AnalysisRequest,
    ) -> Analysis {
        let adapted = self.adapt_root(game, root, request.restriction);
        let root = adapted.as_deref().unwrap_or(root);
        let strategy = self.strategy.entry(root.position.size());
        let prunes = self.prunes_symmetric_moves && strategy.search_kind != SearchKind::NoSearch;
        let symmetries = prunes.then(|| RootSymmetries::find(root)).flatten();
        let pruned = symmetries.as_ref().map(|it| it.pruned(root));
        let root = pruned.as_deref().unwrap_or(root);
        let complete = |analysis| match &symmetries {
            Some(symmetries) => symmetries.complete(analysis),
            None => analysis,
        };

        let AnalysisRequest { options, restriction, on_update } = request;
        let on_update = &mut |analysis| on_update(complete(analysis));
        let params = self.full_strength_params(Goal::Analysis, limits);
        let report = self.search(
            root,
            params,
            Some(&mut AnalysisRequest { options, restriction, on_update }),
        );
        complete(Analysis::evaluate::<G>(root, &report, &strategy, &limits))
    }

    /// Searches the opponent's position until `stop`, if pondering is on and the next search could
    /// reuse the work.
    pub fn ponder(&mut self, game: &G, stop: &AtomicBool) {
        let kind = self.search_kind(game.board());
        let is_reusable = kind != SearchKind::NoSearch
            && self.settings.strength() == Strength::Level(Level::FULL_STRENGTH);
        if self.settings.ponder
            && is_reusable
            && let Ok(Turn::Choose(root)) = game.turn(game.board().to_move())
        {
            let time = Some(TimeBudget::fixed(self.max_ponder_time));
            let visits = self.max_ponder_visits;
            let nodes = self.max_ponder_nodes.into_iter().chain(visits).min();
            let depth = self.max_ponder_depth;
            let limits = Limits { time, nodes, visits, depth, interrupt: stop, ..Limits::none() };
            let params = self.full_strength_params(Goal::Ponder, limits);
            let root = self.adapt_root(game, &root, Restriction::NONE).unwrap_or(root);
            self.search(&root, params, None);
        }
    }
}

fn seeded(seed: Option<u64>) -> Rng {
    Rng::new(seed.unwrap_or_else(fresh_seed))
}
