//! Running one search: its limits, its root, and its reports.

use std::num::NonZeroUsize;
use std::time::Duration;

use log::Level;
use plyboard_core::time::TimeBudget;
use plyboard_core::{
    AnalysisOptions, Board, Goal, Limits, Mebibytes, Report, Root, SearchContext, SearchKind,
};

use super::analysis::{Analysis, AnalysisRequest, Restriction};
use super::level::LevelParams;
use super::{MoveContext, Playable, Player, SearchFlags};
use crate::util::numbers::Seconds;

const MAX_LOGGED_CANDIDATES: usize = 5;

/// How one search is run.
#[derive(Clone, Copy)]
pub(super) struct SearchParams<'a> {
    pub goal: Goal,
    pub limits: Limits<'a>,
    /// What the player itself needs of the report, whether or not anybody watches.
    pub analysis: Option<AnalysisOptions>,
    pub threads: NonZeroUsize,
    pub memory: Mebibytes,
    pub is_portable: bool,
    pub uses_book: bool,
}

impl<G: Playable> Player<G> {
    /// The limits that the settings and the clock give a move. `default_time` applies if nothing
    /// else would end the search.
    pub fn limits<'a>(
        &self,
        position: &G::Board,
        context: &MoveContext<'a>,
        default_time: Option<Duration>,
    ) -> Limits<'a> {
        let SearchFlags { move_time, nodes, visits, depth, .. } = self.settings.search;
        let lag = self.settings.lag.0;
        let budget = context.clock.map(|it| TimeBudget::for_move(&it, position.moves_left(), lag));
        // GUIs lift the limit by setting it higher than any tree can count.
        let visits = visits.filter(|&visits| visits <= u32::MAX.into());
        let nodes = nodes.map(|nodes| nodes.0).into_iter().chain(visits).min();
        let depth = depth.map(|depth| depth.0 as u8);
        let ends_by_itself =
            nodes.is_some() || depth.is_some() && !self.search_kind(position).grows_a_tree();
        let cap =
            [move_time, self.settings.max_move_time].into_iter().flatten().map(|it| it.0).min();
        let cap = cap.or(G::DEFAULT_MAX_MOVE_TIME.filter(|_| !ends_by_itself));
        let time = match (budget, move_time) {
            (Some(budget), _) => Some(cap.map_or(budget, |cap| budget.capped(cap))),
            (None, Some(Seconds(time))) => Some(TimeBudget::fixed(time)),
            (None, None) => default_time.filter(|_| !ends_by_itself).map(TimeBudget::fixed),
        };
        Limits {
            started: context.started,
            time,
            nodes,
            visits,
            depth,
            interrupt: context.interrupt,
        }
    }

    pub(super) fn search_kind(&self, position: &G::Board) -> SearchKind {
        self.strategy.entry(position.size()).search_kind
    }

    /// The root as the strategy needs it and as `restriction` allows. `None` if that is `root`.
    pub(super) fn adapt_root(
        &self,
        game: &G,
        root: &Root<G::Board>,
        restriction: &Restriction,
    ) -> Option<Box<Root<G::Board>>> {
        let entry = self.strategy.entry(root.position.size());
        let adapted = game.root_for(root, &entry, self.strategy.options());
        restriction.apply(game, adapted.as_deref().unwrap_or(root)).or(adapted)
    }

    pub(super) fn full_strength_params<'a>(
        &self,
        goal: Goal,
        limits: Limits<'a>,
    ) -> SearchParams<'a> {
        let memory = self.settings.search.memory();
        SearchParams {
            goal,
            limits,
            analysis: None,
            threads: self.threads(),
            memory,
            is_portable: false,
            uses_book: !self.settings.search.no_book,
        }
    }

    /// Also clears the strategy's tables: a level plays the same on every machine only if neither
    /// threads nor earlier searches add to its work.
    pub(super) fn level_params<'a>(
        &mut self,
        level: LevelParams,
        limits: Limits<'a>,
    ) -> SearchParams<'a> {
        self.strategy.clear();
        SearchParams {
            goal: Goal::Move,
            limits: level.tighten(limits),
            analysis: Some(LevelParams::ANALYSIS),
            threads: NonZeroUsize::MIN,
            memory: Mebibytes(LevelParams::MEMORY.0.min(self.settings.search.memory().0)),
            is_portable: true,
            uses_book: false,
        }
    }

    /// Runs the strategy, and passes its progress on to the log and to `request`.
    pub(super) fn search(
        &mut self,
        root: &Root<G::Board>,
        params: SearchParams,
        mut request: Option<&mut AnalysisRequest>,
    ) -> Report {
        let SearchParams { goal, limits, analysis, threads, memory, is_portable, uses_book } =
            params;
        let position = &root.position;
        let strategy = self.strategy.entry(position.size());
        let restriction = request.as_ref().map_or(Restriction::NONE, |it| it.restriction);
        let analysis = match (analysis, &request) {
            // A level keeps its own MultiPV, so that being watched does not change its play.
            (Some(own), Some(request)) => {
                Some(AnalysisOptions { multi_pv: own.multi_pv, ..request.options })
            }
            (own, request) => own.or(request.as_ref().map(|it| it.options)),
        };
        let progress = &mut |report: &Report| {
            log_report(Level::Debug, position, report);
            if let Some(request) = &mut request {
                let report = restriction.remove_forbidden_pass(root, report.clone());
                (request.on_update)(Analysis::evaluate::<G>(root, &report, &strategy, &limits));
            }
        };
        let search = SearchContext {
            limits,
            goal,
            analysis,
            threads,
            is_portable,
            uses_book,
            rng: &mut self.rng,
            progress,
        };
        let report = self.strategy.instance(position.size(), memory).choose(root, search);
        log_report(if goal == Goal::Move { Level::Info } else { Level::Debug }, position, &report);
        restriction.remove_forbidden_pass(root, report)
    }
}

fn log_report(level: Level, board: &impl Board, report: &Report) {
    if report.candidates.is_empty() || !log::log_enabled!(level) {
        return;
    }
    log::log!(level, "depth {} nodes {}", report.depth, report.nodes);
    for candidate in report.candidates.iter().take(MAX_LOGGED_CANDIDATES) {
        let moves = [candidate.mv].into_iter().chain(candidate.pv.iter().copied());
        let pv: Vec<_> = moves.map(|mv| board.action(mv).to_string()).collect();
        log::log!(level, "  {} visits {} pv {}", candidate.value, candidate.visits, pv.join(" "));
    }
}
