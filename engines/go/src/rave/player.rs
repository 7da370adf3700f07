//! The `rave` strategy at the root: it chooses between a search for a win, the capture of dead
//! stones, filling dame and passing.

use std::sync::Arc;

use plyboard_core::{
    Bound, Candidate, Color, Goal, Move, Position, Report, Root, SearchContext, Strategy, Value,
    WinEstimate,
};
use plyboard_search::mcts::MovePrior;
use plyboard_search::mcts::rave::Rave;

use super::dynamic_komi::{DynamicKomi, RewardModel};
use super::ladders::demote_lost_ladders;
use super::simulator::{GoSimulator, SharedRoot};
use crate::Go;
use crate::board::point::Point;
use crate::board::scoring::sign;
use crate::board::tactical_board::{LadderReader, TacticalBoard};
use crate::endgame::life::EndgameSolution;
use crate::endgame::pass_resign::{pass_would_end_game, without_pass};
use crate::endgame::settledness::{RemainingPlay, Settledness, analyze_if_near_end};
use crate::policy::patterns::PatternWeights;

/// What the prior of a move inside finished territory is multiplied by.
const SECURE_TERRITORY_FACTOR: f32 = 1.0 / 16.0;
/// In a finished game, a gain of no more points than this is put down to the playouts' mistakes.
const MARGIN_TOLERANCE: i32 = 2;
/// The search counts by area, so it sees this many points more in a dame that is worth nothing.
const DAME_TOLERANCE: i32 = 2;
/// The number of [`EndgameSolution`] positions that take about as long as one playout.
const POSITIONS_PER_PLAYOUT: u64 = 10;
/// The komi is clamped to this, which is more than any board has points, so that margins fit a
/// [`SharedRewardModel`](super::dynamic_komi::SharedRewardModel).
const MAX_KOMI: f64 = 4000.0;

pub(super) struct RavePlayer {
    weights: Arc<PatternWeights>,
    rave: Rave<Go>,
    last_search: Option<LastSearch>,
}

/// The reward model that the last search ended with. A reused tree's rewards are on that scale.
#[derive(Clone, Copy)]
struct LastSearch {
    reward_model: RewardModel,
    /// See [`DynamicKomi::odds_factor`].
    odds_factor: f32,
    mover: Color,
    moves_played: usize,
}

impl LastSearch {
    /// The reward model and odds factor for `root`, if the game has gone on to it by two moves at
    /// most.
    fn for_root(self, root: &Root<Go>) -> Option<(RewardModel, f32)> {
        let gap = root.history.len().checked_sub(self.moves_played)?;
        (gap <= 2).then(|| match root.position.to_move() == self.mover {
            true => (self.reward_model, self.odds_factor),
            false => (self.reward_model.for_opponent(), self.odds_factor.recip()),
        })
    }
}

impl Strategy<Go> for RavePlayer {
    fn choose(&mut self, root: &Root<Go>, search: SearchContext<'_>) -> Report {
        let analysis =
            analyze_if_near_end(&root.position, &self.weights.playout_policy, &search.limits);
        let solve = |it| EndgameSolution::solve(root, it, &search.limits, POSITIONS_PER_PLAYOUT);
        if let Some(endgame) =
            analysis.as_ref().filter(|_| search.goal == Goal::Move).and_then(solve)
        {
            let root = &Root { moves: endgame.best_moves.clone(), ..root.clone() };
            return endgame.correct_report(self.search_for_win(root, |_| false, search));
        }
        let settledness = analysis.as_ref().and_then(|it| Settledness::new(&root.position, it));
        match settledness.as_ref().filter(|settledness| settledness.is_settled()) {
            Some(settled)
                if root.position.rules.removes_dead
                    || settled.dead_enemy_stones().next().is_none() =>
            {
                self.pass_unless_needed(root, settled, search)
            }
            Some(settled) => self.search_for_win(&cleanup_root(root, settled), |_| false, search),
            None => {
                // Ko threats are mostly inside territory.
                let settledness = settledness.filter(|_| root.position.state.ko.is_none());
                let is_secure =
                    |mv| settledness.as_ref().is_some_and(|it| it.is_in_secure_territory(mv));
                let root = &without_pass(root.clone());
                match &settledness {
                    Some(settledness)
                        if settledness.remaining == RemainingPlay::Dame
                            && !settledness.is_uncertain =>
                    {
                        self.fill_dame(root, settledness, search)
                    }
                    _ => self.search_for_win(root, is_secure, search),
                }
            }
        }
    }
}

impl RavePlayer {
    pub fn new(weights: Arc<PatternWeights>, rave: Rave<Go>) -> Self {
        Self { weights, rave, last_search: None }
    }

    /// Searches for the move that is likeliest to win.
    fn search_for_win(
        &mut self,
        root: &Root<Go>,
        is_secure: impl Fn(Move) -> bool,
        search: SearchContext<'_>,
    ) -> Report {
        let board = TacticalBoard::from_root(root);
        let mover = root.position.to_move();
        let ranked =
            demote_secure_moves(self.priors(&board, root.moves.iter().copied()), is_secure);
        let (reward_model, odds_factor) = self
            .last_search
            .and_then(|it| it.for_root(root))
            .unwrap_or((RewardModel::REAL_KOMI, 1.0));
        // Pondering keeps the komi fixed, so that its rewards suit the search that reuses its tree.
        let dynamic_komi =
            (search.goal != Goal::Ponder).then(|| DynamicKomi::new(&board, odds_factor));
        let shared = SharedRoot::new(&self.weights, board, komi_of(root), reward_model);
        let simulator = &mut GoSimulator::for_main_thread(&shared, dynamic_komi, search.analysis);
        let report = self
            .rave
            .search(root, &ranked, search, simulator, || GoSimulator::for_helper_thread(&shared));
        let reward_model = shared.reward_model.get();
        let odds_factor = simulator.odds_factor().unwrap_or(odds_factor);
        self.last_search =
            Some(LastSearch { reward_model, odds_factor, mover, moves_played: root.history.len() });
        report
    }

    /// In a settled position: passes, unless a search for the best margin finds a move that gains
    /// more than the tolerance.
    fn pass_unless_needed(
        &mut self,
        root: &Root<Go>,
        settled: &Settledness,
        search: SearchContext<'_>,
    ) -> Report {
        let margin = margin_of(root, settled);
        let wins_by_passing = pass_would_end_game(root) && margin > 0.0 && !settled.is_uncertain;
        if wins_by_passing && search.goal != Goal::Analysis {
            let value = Value::Estimate(margin.round() as i32, Bound::Exact);
            let estimate = WinEstimate::proven(margin);
            let pass = search.analysis.map(|_| Candidate {
                value,
                estimate,
                ..Candidate::solved(Move::PASS, 0)
            });
            return Report {
                candidates: pass.into_iter().collect(),
                ..Report::unsearched(Move::PASS)
            };
        }
        let stones = root.moves.iter().copied().filter(|&mv| mv != Move::PASS);
        let mut ranked = self.priors(&TacticalBoard::from_root(root), stones);
        ranked.insert(0, MovePrior { mv: Move::PASS, prior: 1.0 });
        let tolerance =
            MARGIN_TOLERANCE + DAME_TOLERANCE * i32::from(settled.remaining == RemainingPlay::Dame);
        let rerank = |report| prefer(report, |mv| mv == Move::PASS, tolerance);
        self.search_for_margin(root, settled, &ranked, rerank, search)
    }

    /// Fills a dame, unless a search for the best margin finds a real gain elsewhere. A search for
    /// a win would have the loser invade, and the winner guard against that.
    fn fill_dame(
        &mut self,
        root: &Root<Go>,
        settledness: &Settledness,
        search: SearchContext<'_>,
    ) -> Report {
        let ranked = self.priors(&TacticalBoard::from_root(root), root.moves.iter().copied());
        let ranked = demote_secure_moves(ranked, |mv| settledness.is_in_secure_territory(mv));
        let rerank =
            |report| prefer(report, |mv| !settledness.is_in_secure_territory(mv), MARGIN_TOLERANCE);
        self.search_for_margin(root, settledness, &ranked, rerank, search)
    }

    /// Searches for the best margin, whoever that makes the winner.
    fn search_for_margin(
        &mut self,
        root: &Root<Go>,
        settledness: &Settledness,
        ranked: &[MovePrior],
        rerank: impl Fn(Report) -> Report,
        search: SearchContext<'_>,
    ) -> Report {
        if search.goal == Goal::Ponder {
            return Report::unsearched(Move::PASS);
        }
        let reward_model = RewardModel::margin_only(margin_of(root, settledness));
        let shared = SharedRoot::new(
            &self.weights,
            TacticalBoard::from_root(root),
            komi_of(root),
            reward_model,
        );
        let simulator = &mut GoSimulator::for_main_thread(&shared, None, search.analysis);
        let progress = &mut |report: &Report| (search.progress)(&rerank(report.clone()));
        let search = SearchContext { progress, ..search };
        // These rewards are on another scale, so no tree is reused before or after this search.
        self.rave.clear_tree();
        let report = self
            .rave
            .search(root, ranked, search, simulator, || GoSimulator::for_helper_thread(&shared));
        self.rave.clear_tree();
        rerank(report)
    }

    fn priors(&self, board: &TacticalBoard, moves: impl Iterator<Item = Move>) -> Vec<MovePrior> {
        let mut ranked: Vec<_> = moves.map(MovePrior::unrated).collect();
        let ladders = &mut LadderReader::default();
        self.weights.set_priors(board, ladders, &mut ranked);
        demote_lost_ladders(board, ladders, &mut ranked);
        ranked
    }
}

fn komi_of(root: &Root<Go>) -> f32 {
    root.position.area_komi().clamp(-MAX_KOMI, MAX_KOMI) as f32
}

/// The mover's lead after komi, by the count in `settledness`.
fn margin_of(root: &Root<Go>, settledness: &Settledness) -> f32 {
    sign(root.position.to_move()) as f32 * (settledness.lead as f32 - komi_of(root))
}

fn demote_secure_moves(
    mut ranked: Vec<MovePrior>,
    is_secure: impl Fn(Move) -> bool,
) -> Vec<MovePrior> {
    ranked
        .iter_mut()
        .filter(|it| is_secure(it.mv))
        .for_each(|it| it.prior *= SECURE_TERRITORY_FACTOR);
    ranked.sort_by(|a, b| b.prior.total_cmp(&a.prior));
    ranked
}

/// Puts the best of the moves that are `is_preferred` first, unless the top move gains more than
/// `tolerance` points over it.
fn prefer(mut report: Report, is_preferred: impl Fn(Move) -> bool, tolerance: i32) -> Report {
    let points = |candidate: &Candidate| match candidate.value {
        Value::Estimate(points, _) | Value::Margin(points, _) => points,
        Value::WinRate(_) | Value::Proven { .. } | Value::Book { .. } => 0,
    };
    let candidates = &mut report.candidates;
    if let Some(preferred) = candidates.iter().position(|it| it.visits > 0 && is_preferred(it.mv))
        && points(&candidates[0]) - points(&candidates[preferred]) <= tolerance
    {
        candidates[..=preferred].rotate_right(1);
        report.best = candidates[0].mv;
    }
    report
}

/// The root with only the moves that safely take liberties from dead stones, if there are any.
fn cleanup_root(root: &Root<Go>, settled: &Settledness) -> Root<Go> {
    let board = &root.position.board;
    let mover = root.position.to_move();
    let liberties: Vec<_> = settled.dead_enemy_stones().flat_map(Point::neighbours).collect();
    let is_attack = |at| liberties.contains(&at) && !board.is_self_atari(mover, at);
    let mut cleanup = root.clone();
    cleanup.moves.retain(|&mv| Point::from_move(mv).is_some_and(is_attack));
    if cleanup.moves.is_empty() { without_pass(root.clone()) } else { cleanup }
}
