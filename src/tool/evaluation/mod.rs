//! The values of a position's moves, for `review` and `analyze`: from the solver where that is quick,
//! and otherwise from a search.

mod move_value;
mod solving;

use std::num::NonZeroUsize;
use std::time::Duration;

use clap::Args;
use plyboard_core::time::TimeBudget;
use plyboard_core::{Action, AnalysisOptions, Board, Limits, Root, SearchKind, Size, SolverConfig};

pub(super) use self::move_value::{Amount, Loss, MoveValue};
use self::solving::MoveSolver;
use crate::games::SupportedGame;
use crate::player::analysis::{Analysis, AnalysisRequest, Restriction};
use crate::player::{MoveContext, Player, SearchFlags, Settings, StrategyFlags};
use crate::rules::boards::start_position;

const MAX_DEFAULT_THREADS: NonZeroUsize = NonZeroUsize::new(8).unwrap();
const THREADS_HELP: &str = "Search threads; auto uses every core [default: the cores, up to 8, \
    unless --seed, --nodes or --depth is given]";

/// The flags that choose the strategy and limit its searches.
#[derive(Args)]
#[command(mut_arg("threads", |arg| arg.help(THREADS_HELP)))]
pub(super) struct EvaluatorFlags {
    #[command(flatten)]
    selection: StrategyFlags,

    #[command(flatten)]
    search: SearchFlags,
}

impl EvaluatorFlags {
    /// The flags of a command line that gives none.
    pub fn defaults() -> anyhow::Result<Self> {
        let matches = Self::augment_args(clap::Command::default()).try_get_matches_from([""])?;
        Ok(clap::FromArgMatches::from_arg_matches(&matches)?)
    }
}

pub(super) struct Evaluator<G: SupportedGame> {
    player: Player<G>,
    size: Size,
    /// Exists only while the player has no tables, since each may use all the memory.
    solver: Option<MoveSolver<G>>,
}

impl<G: SupportedGame> Evaluator<G> {
    /// An evaluator with empty tables and a new random generator. It takes over the weights of a
    /// `previous` one for the same board.
    pub fn new(flags: &EvaluatorFlags, size: Size, previous: Option<Self>) -> anyhow::Result<Self> {
        let strategy = match previous {
            Some(previous) if previous.size == size => previous.player.strategy,
            _ => flags.selection.open(&start_position(size)?)?,
        };
        let mut player = Player::new(Settings::for_analysis(flags.search.clone()), strategy);
        player.max_default_threads = MAX_DEFAULT_THREADS;
        player.new_game(None);
        Ok(Self { player, size, solver: None })
    }

    pub fn search_kind(&self) -> SearchKind {
        self.player.strategy.entry(self.size).search_kind
    }

    /// `multiple` times the limits that the flags give a search, or else times `default_time`.
    pub fn limits(
        &self,
        position: &G::Board,
        default_time: Duration,
        multiple: u32,
    ) -> Limits<'static> {
        let context = MoveContext::untimed(Limits::none().interrupt);
        let limits = self.player.limits(position, &context, Some(default_time));
        Limits {
            time: limits.time.map(|time| TimeBudget::fixed(time.hard.saturating_mul(multiple))),
            nodes: limits.nodes.map(|nodes| nodes.saturating_mul(multiple.into())),
            ..limits
        }
    }

    /// Searches within `limits`, whose time begins now.
    pub fn search(
        &mut self,
        game: &G,
        root: &Root<G::Board>,
        options: AnalysisOptions,
        limits: Limits,
    ) -> Analysis {
        self.search_among(game, root, options, Restriction::NONE, limits)
    }

    /// Searches one move by itself. `None` for a move that the engine's rules forbid.
    pub fn search_move(
        &mut self,
        game: &G,
        root: &Root<G::Board>,
        action: Action,
        limits: Limits,
    ) -> Option<MoveValue> {
        let options = AnalysisOptions::with_multi_pv(1);
        let analysis = self.search_among(game, root, options, &Restriction::to(action), limits);
        let line = analysis.lines().find(|line| line.action == action)?;
        Some(MoveValue::from_line::<G>(line, &analysis, &root.position))
    }

    fn search_among(
        &mut self,
        game: &G,
        root: &Root<G::Board>,
        options: AnalysisOptions,
        restriction: &Restriction,
        limits: Limits,
    ) -> Analysis {
        self.solver = None;
        let request = AnalysisRequest { options, restriction, on_update: &mut drop };
        self.player.analyse(
            game,
            root,
            Limits { started: Limits::none().started, ..limits },
            request,
        )
    }

    /// The exact values of the moves, best first, if the position is quick to solve. A best move and
    /// the `required` one are always among them, and the others as far as `limits` allow.
    pub fn solve(
        &mut self,
        position: &G::Board,
        required: Option<Action>,
        limits: Limits,
    ) -> Option<Vec<MoveValue>> {
        if !G::is_quick_to_solve(position) {
            return None;
        }
        if self.solver.is_none() {
            let config = self.player.make_room_to_solve();
            let solver = G::Board::solver(SolverConfig { has_related_positions: true, ..config });
            self.solver = solver.map(MoveSolver::new);
        }
        self.solver.as_mut()?.values(position, required, limits)
    }
}
