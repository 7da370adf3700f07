//! Counting a board by a network's ownership.

use plyboard_core::{Color, Position};

use crate::Go;
use crate::board::light_board::{Cell, LightBoard};
use crate::board::point::{Grid, Point};
use crate::board::rules::Scoring;
use crate::board::scoring::{owners, sign};
use crate::endgame::life::{LifeAnalysis, Status, StoneStatuses, is_dame};

/// The mover expects to own a point whose ownership is above this, so the count has to give it that
/// point.
const EXPECTED_OWNERSHIP: f32 = 0.7;
/// A game is finished when every counted point's ownership is at least this, for the side that it
/// is counted for.
const FINISHED_OWNERSHIP: f32 = 0.85;
/// A game is far from over if more than one point in this many could still become territory.
const POINTS_PER_OPEN_POINT: usize = 16;
/// This many open points may be only a gap in a border, so they never make a game far from over.
const GAP_POINTS: usize = 4;

/// What the count would be if the game ended now.
pub(super) struct OwnershipCount {
    /// The points that the mover expects to own, and would not be given.
    pub missed: Grid<bool>,
    /// Whether ending the game now would cost the mover a point or a capture that it expects.
    pub misses_any: bool,
    pub has_dame: bool,
    /// Whether much of the board is nobody's yet, or one side has yet to play on it.
    pub is_open: bool,
    /// Black's lead by area, if the game is finished: it has no dame, and no point is in doubt.
    pub final_lead: Option<i32>,
}

impl OwnershipCount {
    pub fn new(position: &Go, analysis: &LifeAnalysis) -> Self {
        let LifeAnalysis { statuses, ownership, must_capture, .. } = analysis;
        let board = &position.board;
        let mover = sign(position.to_move());
        let as_it_stands =
            (!position.rules.removes_dead).then(|| StoneStatuses::with_dead(board, |_| false));
        let statuses = as_it_stands.as_ref().unwrap_or(statuses);
        let counted = &statuses.without_dead;
        // The owners with the dead stones removed differ only where the rules leave them.
        let if_removed = as_it_stands.is_some().then(|| owners(&analysis.statuses.without_dead));
        let owners = owners(counted);
        let territory = if_removed.as_ref().unwrap_or(&owners);
        let neutral = || counted.empties().iter().copied().filter(|&at| owners[at] == 0);
        let is_in_seki = |point: Point| {
            let is_other =
                |at| counted.cell(at).color().is_some() && !statuses.is(at, Status::Seki);
            !point.neighbours().into_iter().any(is_other)
                && is_dame(counted, point)
                && (board.cell(point) != Cell::Empty
                    || board.is_self_atari(position.to_move(), point))
        };
        let has_dame = !neutral().all(is_in_seki);
        // Dead stones do not make a territory open, even where they are not removed.
        let open_points =
            neutral().filter(|&at| territory[at] == 0 && !is_dame(counted, at)).count();
        let is_open = statuses.is_unplayed(board)
            || open_points > GAP_POINTS.max(board.size().area() / POINTS_PER_OPEN_POINT);
        let mut missed = Grid::filled(false);
        for point in board.points() {
            missed[point] =
                mover as f32 * ownership[point] > EXPECTED_OWNERSHIP && owners[point] != mover;
        }
        let is_doubtful =
            |at| owners[at] != 0 && owners[at] as f32 * ownership[at] < FINISHED_OWNERSHIP;
        let is_exposed = |color| has_border_in_atari(board, &analysis.statuses, color);
        // By territory a needless defence would cost a point, so there the search has to decide.
        let must_defend = position.rules.scoring == Scoring::Area && is_exposed(position.to_move());
        let misses_any = *must_capture || must_defend || missed.0.contains(&true);
        let is_finished = !has_dame
            && !*must_capture
            && !Color::BOTH.into_iter().any(is_exposed)
            && !board.points().any(is_doubtful);
        let final_lead = is_finished.then(|| owners.0.iter().sum());
        Self { misses_any, missed, has_dame, is_open, final_lead }
    }
}

/// Whether a living stone of this `color` touches a living enemy, who could capture it and not be taken
/// back at once. A network takes it for granted that such a stone is defended.
fn has_border_in_atari(board: &LightBoard, statuses: &StoneStatuses, color: Color) -> bool {
    let lives =
        |at: Point, color| board.cell(at).color() == Some(color) && statuses.is(at, Status::Alive);
    let is_safe_capture = |at: Point| {
        let mut after = Box::new(*board);
        after.place(!color, at);
        !after.is_in_atari(at)
    };
    board.points().filter(|&at| lives(at, color) && board.is_in_atari(at)).any(|stone| {
        let liberty = board.empties().iter().copied().find(|&at| board.is_last_liberty(stone, at));
        stone.neighbours().into_iter().any(|at| lives(at, !color))
            && liberty.is_some_and(is_safe_capture)
    })
}
