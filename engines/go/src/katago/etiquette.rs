//! When to pass. A network has learned to end games under KataGo's own rules, which lift the dead
//! stones in a safe area and no others. So at the root, passes that would spoil the count are
//! discouraged, and so are moves that only put it off.
//!
//! A move is fined some points, which a search will pay if it has a reason to. Only a pass is ever
//! forbidden, while there is a safe attack on dead stones that would count as alive.

use plyboard_core::{Move, Position};
use plyboard_search::mcts::Choice;

use super::judge::margin_as_it_stands;
use super::opinion::normalise;
use super::situation::Situation;
use crate::Go;
use crate::life::{Statuses, is_standoff};
use crate::point::{Grid, Point};
use crate::rules::Scoring;
use crate::scoring::{for_each_region, sign};

/// A point that is this far the mover's, from 0 to 1, has to be its own in the count.
const EXPECTED: f32 = 0.7;
/// Nothing is at stake at a point that is this far either side's.
const SETTLED: f32 = 0.95;
/// A game is finished when every point is this far its owner's.
const FINISHED: f32 = 0.85;
/// The fines for a pass that would lose such a point, and for a move or pass that is only bad manners.
const HASTY_FINE: f32 = 3.0;
const IDLE_FINE: f32 = 0.5;
/// The fine for any stone in a finished game, which has to outweigh the noise in a network's win
/// rates. It doubles once the opponent has passed.
const LATE_FINE: f32 = 2.0;
/// The prior of a hasty pass is at most this part of the likeliest stone's. That of a pass in a
/// finished game is at least the second, so that it is looked at, but not played unseen.
const HASTY_PART: f32 = 0.1;
const TIMELY_PART: f32 = 0.8;

/// What the count would be if the game ended now.
struct Reckoning {
    /// The points that the mover expects to own, and would not be given.
    missed: Grid<bool>,
    misses_any: bool,
    has_dame: bool,
    /// Whether the owner of any point in that count is uncertain.
    has_doubts: bool,
}

impl Reckoning {
    /// `shares` go from -1, surely White's, to 1, surely Black's.
    fn of(position: &Go, shares: &Grid<f32>) -> Self {
        let (goban, mover) = (&position.goban, sign(position.to_move()));
        let is_dead = |head| {
            let share: f32 = goban.chain(head).map(|stone| shares[stone]).sum();
            let owner = goban.cell(head).color().map_or(0, sign);
            position.rules.removes_dead && share * (owner as f32) < 0.0
        };
        let counted = Statuses::agreed(goban, is_dead).cleared(goban);
        let (mut owners, mut has_dame) = (Grid::filled(0), false);
        counted.stones().for_each(|(color, stone)| owners[stone] = sign(color));
        for_each_region(&counted, |region, owner| {
            region.iter().for_each(|&point| owners[point] = owner);
            has_dame |= owner == 0 && !region.iter().all(|&point| is_standoff(&counted, point));
        });
        let mut missed = Grid::filled(false);
        for point in goban.points() {
            missed[point] = mover as f32 * shares[point] > EXPECTED && owners[point] != mover;
        }
        let is_doubtful = |at| owners[at] != 0 && owners[at] as f32 * shares[at] < FINISHED;
        let has_doubts = goban.points().any(is_doubtful);
        Self { misses_any: missed.0.contains(&true), missed, has_dame, has_doubts }
    }
}

/// The root's moves with their fines, the likeliest first.
pub(super) fn temper(
    situation: &Situation,
    shares: &Grid<f32>,
    mut choices: Vec<Choice>,
) -> Vec<(Choice, f32)> {
    let position @ Go { goban, rules, state, .. } = &*situation.position;
    let Reckoning { missed, misses_any, has_dame, has_doubts } = Reckoning::of(position, shares);
    let wins_at_once =
        !rules.removes_dead && state.passes > 0 && margin_as_it_stands(situation) > 0.0;
    let is_hasty = misses_any && !wins_at_once;
    let is_prey = |at| missed[at] && goban.cell(at).color().is_some();
    let hunts =
        |mv| Point::from_move(mv).is_some_and(|at| at.neighbours().into_iter().any(is_prey));

    if let Some(pass) = choices.iter().position(|choice| choice.mv == Move::PASS) {
        let chance = std::mem::take(&mut choices[pass].chance);
        if is_hasty {
            // What the network would leave for the count has to be captured.
            let count = choices.iter().filter(|it| hunts(it.mv)).count() as f32;
            choices.iter_mut().filter(|it| hunts(it.mv)).for_each(|it| it.chance += chance / count);
        }
        let top = choices.iter().map(|it| it.chance).fold(f32::MIN_POSITIVE, f32::max);
        choices[pass].chance = match is_hasty {
            true => chance.min(HASTY_PART * top),
            false if has_dame && !wins_at_once => chance,
            false => chance.max(TIMELY_PART * top),
        };
        let is_safe =
            |mv| Point::from_move(mv).is_some_and(|at| !goban.is_self_atari(state.to_move, at));
        if is_hasty
            && !rules.removes_dead
            && choices.iter().any(|it| hunts(it.mv) && is_safe(it.mv))
        {
            choices.remove(pass);
        }
        normalise(&mut choices);
    }
    choices.sort_by(|a, b| b.chance.total_cmp(&a.chance));

    let by_area = rules.scoring == Scoring::Area;
    let fine = |mv| match Point::from_move(mv) {
        None if is_hasty => HASTY_FINE,
        None if has_dame && !by_area && state.passes == 0 => IDLE_FINE,
        Some(_) if !has_dame && !has_doubts => LATE_FINE * f32::from(1 + state.passes),
        // By territory such a move costs a point anyway, and in a ko it may be a threat.
        Some(at) if by_area && state.ko.is_none() && shares[at].abs() > SETTLED && !missed[at] => {
            IDLE_FINE
        }
        _ => 0.0,
    };
    choices.into_iter().map(|choice| (choice, fine(choice.mv))).collect()
}
