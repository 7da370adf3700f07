//! An estimate, from playouts, of who owns each point and which stones are dead.

use std::str::FromStr;

use plyboard_core::{Color, Expected, Position, Rng};

use crate::Go;
use crate::goban::{Cell, Goban};
use crate::point::{Grid, Point};
use crate::position::TurnState;
use crate::scoring::{for_each_region, sign};

/// A point is settled if it is this far one side's, on a scale from 0 to 1.
const SETTLED_OWNERSHIP: f32 = 0.6;
/// A point is nobody's if it is no further one side's than this.
const NEUTRAL_OWNERSHIP: f32 = 0.3;
/// Giving up this many stones can be a way to kill, so it is not taken for a sign of seki.
const LARGEST_THROW_IN: usize = 3;
/// No larger sacrifice leaves a dead shape.
const LARGEST_NAKADE: usize = 6;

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
    let both = Cell::Black as u8 | Cell::White as u8;
    goban.kinds(point.neighbours()) & both == both
        && Color::BOTH.into_iter().all(|color| {
            goban.is_self_atari(color, point)
                && goban.joined_chain(color, point).count() > LARGEST_THROW_IN
        })
}

/// Whether a move is sensible, and neither breaks a seki nor throws a large chain away.
fn is_careful(position: &Go, point: Point) -> bool {
    let (goban, mover) = (&position.goban, position.to_move());
    let throws_away = || {
        goban.is_self_atari(mover, point)
            && goban.joined_chain(mover, point).count() > LARGEST_NAKADE
    };
    position.is_sensible(point) && !is_standoff(goban, point) && !throws_away()
}

/// Captures the stone just played, or saves a chain that it put in atari. Without these answers,
/// finished walls fall to moves that no player would fear.
fn answer_atari(position: &Go, last: Point) -> Option<Point> {
    let (goban, mover) = (&position.goban, position.to_move());
    let threatened = goban
        .chains_around(mover, last)
        .into_iter()
        .filter(|&head| goban.atari_point(head).is_some());
    let rescues = threatened.flat_map(|head| {
        let around = goban.chain(head).flat_map(Point::neighbours);
        around.filter(|&at| goban.cell(at) == Cell::stone(!mover)).chain([head])
    });
    let mut points = [last].into_iter().chain(rescues).filter_map(|stone| goban.atari_point(stone));
    points.find(|&point| position.check(mover, point).is_ok() && !goban.is_self_atari(mover, point))
}

/// The owners of each point over some playouts.
pub(crate) struct Ownership<'a> {
    position: &'a Go,
    /// The playouts that Black ended up owning each point in, less those for White.
    balance: Grid<i32>,
    playouts: u32,
    rng: Rng,
}

impl<'a> Ownership<'a> {
    /// An estimate with no playouts yet. It is seeded by the stones, so that it is repeatable.
    pub fn new(position: &'a Go) -> Self {
        let rng = Rng::new(position.goban.hash());
        Self { position, balance: Grid::filled(0), playouts: 0, rng }
    }

    /// Adds a playout. The sides take turns to start. Returns whether either had a move to make:
    /// if not, every playout is the same.
    pub fn sample(&mut self) -> bool {
        let mut end = self.position.clone();
        end.state = TurnState::fresh(Color::BOTH[self.playouts as usize % 2]);
        let (mut last, mut moved) = (None, false);
        end.play_out(|position| {
            let answer = last.and_then(|last| answer_atari(position, last));
            last = answer.or_else(|| position.draw(&mut self.rng, is_careful));
            moved |= last.is_some();
            last
        });
        end.goban.stones().for_each(|(color, stone)| self.balance[stone] += sign(color));
        for_each_region(&end.goban, |region, owner| {
            region.iter().for_each(|&point| self.balance[point] += owner);
        });
        self.playouts += 1;
        moved
    }

    /// From -1, always White's, to 1, always Black's.
    fn share(&self, point: Point) -> f32 {
        self.balance[point] as f32 / self.playouts.max(1) as f32
    }

    /// Whether every point clearly belongs to one side, or to neither because of a seki.
    pub fn is_settled(&self) -> bool {
        let goban = &self.position.goban;
        goban.points().all(|point| {
            self.share(point).abs() >= SETTLED_OWNERSHIP
                || goban.cell(point) == Cell::Empty && is_standoff(goban, point)
        })
    }

    /// The status of each stone. A chain is dead if it is lost more often than not.
    pub fn statuses(&self) -> Grid<Option<Status>> {
        let goban = &self.position.goban;
        let is_dead = |color: Color, head| {
            goban.chain(head).map(|stone| self.balance[stone] * sign(!color)).sum::<i32>() > 0
        };
        classify(goban, is_dead, |point| self.share(point).abs() < NEUTRAL_OWNERSHIP)
    }
}

/// The status of each stone, given which chains are dead by their colour and head. A living chain is
/// in seki if it has a standoff beside it that `stays_neutral`.
pub(crate) fn classify(
    goban: &Goban,
    is_dead: impl Fn(Color, Point) -> bool,
    stays_neutral: impl Fn(Point) -> bool,
) -> Grid<Option<Status>> {
    let is_shared =
        |at| goban.cell(at) == Cell::Empty && is_standoff(goban, at) && stays_neutral(at);
    let mut statuses = Grid::filled(None);
    for (color, head) in goban.stones().filter(|&(_, stone)| goban.head(stone) == stone) {
        let status = if is_dead(color, head) {
            Status::Dead
        } else if goban.chain(head).flat_map(Point::neighbours).any(is_shared) {
            Status::Seki
        } else {
            Status::Alive
        };
        goban.chain(head).for_each(|stone| statuses[stone] = Some(status));
    }
    statuses
}
