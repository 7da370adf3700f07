//! The pass policy: root penalties and priors that end a game at the right time.
//!
//! A network has learned to end games under KataGo's own rules, which remove the dead stones in
//! pass-alive territory and no others. So at the root, passes that would spoil the count are
//! discouraged, and so are moves that only put it off.
//!
//! A penalty is in points, which a search will pay if it has a reason to. It extends KataGo's
//! `rootEndingBonusPoints`. Only a pass is ever forbidden: while there is a safe attack on dead
//! stones that would count as alive, and while much of the board is open.

use plyboard_core::Move;
use plyboard_search::mcts::{MovePrior, normalise};

use super::leaf_evaluator::tromp_taylor_margin;
use super::ownership_count::OwnershipCount;
use super::search_state::SearchState;
use crate::Go;
use crate::board::point::Point;
use crate::board::rules::Scoring;
use crate::endgame::life::LifeAnalysis;

/// Nothing is at stake at a point whose absolute ownership is above this. The value is KataGo's.
pub(super) const SETTLED_OWNERSHIP: f32 = 0.95;
/// The penalty for a pass that would lose a point that the mover expects to own.
const EARLY_PASS_PENALTY: f32 = 3.0;
/// The penalty for a move inside settled territory, or a pass that leaves dame. The value is the
/// default of KataGo's `rootEndingBonusPoints`.
const IDLE_MOVE_PENALTY: f32 = 0.5;
/// The penalties for any stone in a finished game, before and after the opponent has passed. They
/// have to outweigh the noise in a network's win rates.
const FINISHED_GAME_PENALTIES: [f32; 2] = [2.0, 15.0];
/// The highest prior of a pass that would lose points, relative to the likeliest stone's.
const MAX_EARLY_PASS_PRIOR: f32 = 0.1;
/// The lowest prior of a pass in a finished game, relative to the likeliest stone's. It has the
/// pass searched, but not played unseen.
const MIN_TIMELY_PASS_PRIOR: f32 = 0.8;

/// Adjusts the priors of the root's moves, and returns the moves with their penalties, the
/// likeliest first.
pub(super) fn apply_pass_policy(
    search_state: &SearchState,
    analysis: &LifeAnalysis,
    mut choices: Vec<MovePrior>,
) -> Vec<(MovePrior, f32)> {
    let position @ Go { board, rules, state, .. } = &*search_state.position;
    let OwnershipCount { missed, misses_any, has_dame, is_open, final_lead } =
        OwnershipCount::new(position, analysis);
    let ownership = &analysis.ownership;
    let wins_at_once =
        !rules.removes_dead && state.passes > 0 && tromp_taylor_margin(search_state) > 0.0;
    let is_early = misses_any && !wins_at_once;
    let is_prey = |at| missed[at] && board.cell(at).color().is_some();
    let attacks_dead =
        |mv| Point::from_move(mv).is_some_and(|at| at.neighbours().into_iter().any(is_prey));

    if let Some(pass) = choices.iter().position(|choice| choice.mv == Move::PASS) {
        let prior = std::mem::take(&mut choices[pass].prior);
        if is_early {
            // What the network would leave for the count has to be captured.
            let count = choices.iter().filter(|it| attacks_dead(it.mv)).count() as f32;
            choices
                .iter_mut()
                .filter(|it| attacks_dead(it.mv))
                .for_each(|it| it.prior += prior / count);
        }
        let top = choices.iter().map(|it| it.prior).fold(f32::MIN_POSITIVE, f32::max);
        choices[pass].prior = match is_early {
            true => prior.min(MAX_EARLY_PASS_PRIOR * top),
            false if has_dame && !wins_at_once => prior,
            false => prior.max(MIN_TIMELY_PASS_PRIOR * top),
        };
        let is_safe =
            |mv| Point::from_move(mv).is_some_and(|at| !board.is_self_atari(state.to_move, at));
        let must_capture = is_early
            && !rules.removes_dead
            && choices.iter().any(|it| attacks_dead(it.mv) && is_safe(it.mv));
        let must_try = is_open && !wins_at_once && choices.iter().any(|it| is_safe(it.mv));
        if must_capture || must_try {
            choices.remove(pass);
        }
        normalise(&mut choices);
    }
    choices.sort_by(|a, b| b.prior.total_cmp(&a.prior));

    let by_area = rules.scoring == Scoring::Area;
    let penalty = |mv| match Point::from_move(mv) {
        None if is_early => EARLY_PASS_PENALTY,
        None if has_dame && !by_area && state.passes == 0 => IDLE_MOVE_PENALTY,
        Some(_) if final_lead.is_some() => FINISHED_GAME_PENALTIES[usize::from(state.passes > 0)],
        // By territory such a move costs a point anyway, and in a ko it may be a threat.
        Some(at)
            if by_area
                && state.ko.is_none()
                && ownership[at].abs() > SETTLED_OWNERSHIP
                && !missed[at] =>
        {
            IDLE_MOVE_PENALTY
        }
        _ => 0.0,
    };
    choices.into_iter().map(|choice| (choice, penalty(choice.mv))).collect()
}
