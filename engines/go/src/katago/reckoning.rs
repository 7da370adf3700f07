//! Counting a board by a network's ownership.

use plyboard_core::Position;

use crate::Go;
use crate::life::{Statuses, is_forfeit, is_standoff, is_unplayed};
use crate::point::Grid;
use crate::scoring::{for_each_region, sign};

/// A point that is this far the mover's, from 0 to 1, has to be its own in the count.
const EXPECTED: f32 = 0.7;
/// A game is finished when every point is this far its owner's.
const FINISHED: f32 = 0.85;

/// What the count would be if the game ended now.
pub(super) struct Reckoning {
    /// The points that the mover expects to own, and would not be given.
    pub missed: Grid<bool>,
    pub misses_any: bool,
    pub has_dame: bool,
    /// Whether one side has no living stone on a board that is mostly empty, as in a handicap game.
    pub is_unplayed: bool,
    /// Black's lead by area, if the game is finished: it has no dame, and no point is in doubt.
    pub final_lead: Option<i32>,
}

impl Reckoning {
    /// `shares` go from -1, surely White's, to 1, surely Black's.
    pub fn of(position: &Go, shares: &Grid<f32>) -> Self {
        let (goban, mover) = (&position.goban, sign(position.to_move()));
        let is_dead =
            |head| position.rules.removes_dead && is_forfeit(goban, head, |at| shares[at]);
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
        let is_finished = !has_dame && !goban.points().any(is_doubtful);
        let final_lead = is_finished.then(|| owners.0.iter().sum());
        let is_unplayed = is_unplayed(goban, &counted);
        Self { misses_any: missed.0.contains(&true), missed, has_dame, is_unplayed, final_lead }
    }
}
