//! Choosing a move: the level or the rank, forced moves, the blunder check and resigning.

use std::mem;

use plyboard_core::{Action, Board, Goal, Limits, Move, Position, Report, Root, SearchKind, Turn};

use super::analysis::{Analysis, AnalysisRequest, Restriction};
use super::level::LevelParams;
use super::search::SearchParams;
use super::{Decision, FinishedSearch, MoveContext, Playable, Player, StrategySlot, blunder_check};

/// The network evaluations that a forced move gets when an analysis of it is asked for.
const FORCED_MOVE_EVALUATIONS: u64 = 8;

/// How hard the player tries on one move.
#[derive(Clone, Copy)]
enum Effort {
    FullStrength,
    /// The move is drawn from the best few of a small search.
    Level(LevelParams),
    /// A level weakens the game, but not the filling of dame and the passing at its end.
    Ending(LevelParams),
}

impl<G: Playable> Player<G> {
    /// Chooses a move at the player's strength. `request` is told of the search, if there is one.
    pub fn choose_move(
        &mut self,
        game: &G,
        turn: &Turn<G::Board>,
        context: &MoveContext,
        request: Option<AnalysisRequest>,
    ) -> Decision {
        let Turn::Choose(root) = turn else { return Decision::Play(Action::Pass) };
        let (own, options) = (self.strategy.entry(root.position.size()), self.strategy.options());
        let ranked = G::ranked_opponent(self.settings.strength(), &own, options);
        let (level, kind) = match &ranked {
            Some(ranked) => (Some(LevelParams::Tree(ranked.params)), ranked.strategy.search_kind),
            None => (LevelParams::new(self.settings.level, own.search_kind), own.search_kind),
        };
        let is_ending = || {
            let weights = ranked.as_ref().and_then(|it| it.strategy.weights.built_in_model());
            game.is_ending(root, weights.as_deref(), &self.limits(&root.position, context, None))
        };
        let effort = match level {
            None => Effort::FullStrength,
            Some(level) if is_ending() => Effort::Ending(level.for_ending(kind)),
            Some(level) => Effort::Level(level),
        };
        let Some(ranked) = ranked else { return self.decide(game, root, effort, context, request) };

        // The user's strategy still analyses and counts, so the rank's stands in for this move only.
        let options = if let Effort::Ending(_) = effort { options.clone() } else { ranked.options };
        let stand_in = StrategySlot::with_options(ranked.strategy, options);
        let own = mem::replace(&mut self.strategy, stand_in);
        let decision = self.decide(game, root, effort, context, request);
        self.strategy = own;
        decision
    }

    fn decide(
        &mut self,
        game: &G,
        root: &Root<G::Board>,
        effort: Effort,
        context: &MoveContext,
        mut request: Option<AnalysisRequest>,
    ) -> Decision {
        let restriction = request.as_ref().map_or(Restriction::NONE, |it| it.restriction);
        let adapted = self.adapt_root(game, root, restriction);
        let root = adapted.as_deref().unwrap_or(root);
        let position = &root.position;
        let kind = self.search_kind(position);
        let weights = self.strategy.model(position.size());

        let params = match effort {
            Effort::FullStrength => {
                let limits = self.limits(position, context, Some(G::DEFAULT_MOVE_TIME));
                self.full_strength_params(Goal::Move, limits)
            }
            Effort::Level(level) | Effort::Ending(level) => {
                self.level_params(level, self.limits(position, context, None))
            }
        };

        let report = match root.moves[..] {
            // The fallback evaluator has no network, so its figures would jump in a GUI's graph.
            [_] if request.is_some() && kind == SearchKind::Evaluations => {
                let nodes = params.limits.nodes.into_iter().chain([FORCED_MOVE_EVALUATIONS]).min();
                let limits = Limits { nodes, ..params.limits };
                self.search(root, SearchParams { limits, ..params }, request.as_mut())
            }
            [forced] => Report::unsearched(forced),
            _ => self.search(root, params, request.as_mut()),
        };
        if let Some(request) = request {
            let strategy = self.strategy.entry(position.size());
            (request.on_update)(Analysis::evaluate::<G>(root, &report, &strategy, &params.limits));
        }

        let mut mv = match effort {
            Effort::Level(level) => level.sample_move(&report, &mut self.rng),
            Effort::FullStrength | Effort::Ending(_) => report.best,
        };
        // Go is left out: passes end its games, so a position alone does not tell who has won.
        if kind != SearchKind::NoSearch
            && !G::IS_GO
            && blunder_check::is_needed(&params.limits, &report)
        {
            mv = blunder_check::corrected(root, &report, mv);
        }

        // A restricted search says nothing of the other moves, and a finished game is counted.
        let is_ending = matches!(effort, Effort::Ending(_));
        let may_resign = self.may_resign && restriction.is_none() && !is_ending && mv != Move::PASS;
        let search = FinishedSearch { root, report: &report, kind, weights: weights.as_deref() };
        let is_losing = may_resign && game.should_resign(search, self.resign_threshold);
        let losing_turns = &mut self.losing_turns[position.to_move()];
        *losing_turns = if is_losing { losing_turns.saturating_add(1) } else { 0 };
        if *losing_turns >= self.resign_turns.get() {
            return Decision::Resign;
        }
        Decision::Play(position.action(mv))
    }
}
