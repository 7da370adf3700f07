//! What holds for every game of a match.

use std::time::Duration;

use plyboard_core::Size;
use plyboard_core::time::TimeControl;

use super::Conditions;

#[derive(Clone, Debug)]
pub(crate) struct Terms {
    pub size: Size,
    pub conditions: Option<Conditions>,
    pub clock: Option<TimeControl>,
    /// How far a move may overrun the clock.
    pub margin: Duration,
    /// What players are asked to take for a move. Only a clock is enforced.
    pub move_time: Option<Duration>,
    /// How long a program may take over a reply that no clock covers.
    pub stall: Duration,
    /// The moves after the opening at which a game is given up as a draw.
    pub max_moves: usize,
}

impl Terms {
    /// Games of Go between weak players fill the board more than once, but not this often.
    const MOVES_PER_VERTEX: usize = 4;
    const LEAST_MOVE_LIMIT: usize = 100;

    pub fn usual_move_limit(grid: Size) -> usize {
        (Self::MOVES_PER_VERTEX * grid.area()).max(Self::LEAST_MOVE_LIMIT)
    }
}
