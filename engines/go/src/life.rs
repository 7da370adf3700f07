//! Which stones are dead, and which live in seki.

use std::str::FromStr;

use plyboard_core::{Color, Expected};

use crate::goban::{BOTH_COLORS, Cell, Goban};
use crate::ownership::Ownership;
use crate::point::{Grid, Point};
use crate::scoring::sign;

/// Giving up this many stones can be a way to kill, so it is not taken for a sign of seki.
const LARGEST_THROW_IN: usize = 3;

/// The fate of a stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It stays on the board, and is not in seki.
    Alive,
    /// It cannot avoid capture.
    Dead,
    /// It lives because neither side can attack.
    Seki,
}

impl FromStr for Status {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        match text.to_ascii_lowercase().as_str() {
            "alive" => Ok(Self::Alive),
            "dead" => Ok(Self::Dead),
            "seki" => Ok(Self::Seki),
            _ => Err(Expected("alive, dead or seki")),
        }
    }
}

/// Whether either side would put a sizeable chain in atari by playing on an empty point.
pub(crate) fn is_standoff(goban: &Goban, point: Point) -> bool {
    goban.kinds(point.neighbours()) & BOTH_COLORS == BOTH_COLORS
        && Color::BOTH.into_iter().all(|color| {
            goban.is_self_atari(color, point)
                && goban.joined_chain(color, point).count() > LARGEST_THROW_IN
        })
}

/// Whether a board is mostly empty, and one side has no stone left once the dead are `cleared`.
/// Playouts and networks both give such a board to its handicap stones, but White has yet to try.
pub(crate) fn is_unplayed(goban: &Goban, cleared: &Goban) -> bool {
    goban.is_sparse() && Color::BOTH.iter().any(|&it| cleared.stone_count(it) == 0)
}

/// Whether a chain's points are on the whole its opponent's, by shares from -1 for White to 1.
pub(crate) fn is_forfeit(goban: &Goban, head: Point, share: impl Fn(Point) -> f32) -> bool {
    let owner = goban.cell(head).color().map_or(0, sign);
    goban.chain(head).map(share).sum::<f32>() * (owner as f32) < 0.0
}

/// The status of each stone.
pub(crate) struct Statuses(Grid<Option<Status>>);

impl Statuses {
    /// A chain is dead if playouts lose it more often than not.
    pub fn estimated(goban: &Goban, ownership: &Ownership) -> Self {
        Self::by_chain(goban, |head| {
            if is_forfeit(goban, head, |stone| ownership.share(stone)) {
                Status::Dead
            } else if ownership.is_in_seki(head) {
                Status::Seki
            } else {
                Status::Alive
            }
        })
    }

    /// The dead chains are given by their heads. Another is in seki if it has a standoff beside it.
    pub fn agreed(goban: &Goban, is_dead: impl Fn(Point) -> bool) -> Self {
        let is_shared = |at| goban.cell(at) == Cell::Empty && is_standoff(goban, at);
        Self::by_chain(goban, |head| {
            if is_dead(head) {
                Status::Dead
            } else if goban.chain(head).flat_map(Point::neighbours).any(is_shared) {
                Status::Seki
            } else {
                Status::Alive
            }
        })
    }

    fn by_chain(goban: &Goban, status_of: impl Fn(Point) -> Status) -> Self {
        let mut statuses = Grid::filled(None);
        for (_, head) in goban.stones().filter(|&(_, stone)| goban.head(stone) == stone) {
            let status = status_of(head);
            goban.chain(head).for_each(|stone| statuses[stone] = Some(status));
        }
        Self(statuses)
    }

    /// Whether a stone with this status is on the point.
    pub fn is(&self, point: Point, status: Status) -> bool {
        self.0[point] == Some(status)
    }

    /// The board without its dead stones.
    pub fn cleared(&self, goban: &Goban) -> Goban {
        let living = goban.stones().filter(|&(_, stone)| !self.is(stone, Status::Dead));
        // Lifting stones takes no chain's liberties.
        Goban::with_stones(goban.size(), living).unwrap_or(*goban)
    }
}
