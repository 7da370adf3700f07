//! Keeping the mover's living chains from capture while the dame are filled.

use plyboard_core::Rng;

use super::Closing;
use crate::field::{Field, Ladders};
use crate::goban::Cell;
use crate::life::Status;
use crate::point::Point;

/// A chain with more liberties is taken to be safe from one move and a ladder.
const MOST_LIBERTIES_AT_RISK: u64 = 3;

pub(super) struct Guard<'a> {
    pub closing: &'a Closing<'a>,
    /// Where a stone costs nothing.
    pub dame: &'a [Point],
    pub ladders: &'a mut Ladders,
}

impl Guard<'_> {
    /// A move that saves a chain from an atari or a ladder: a dame, if one does.
    pub fn rescue(&mut self, field: &Field, rng: &mut Rng) -> Option<Point> {
        let mut endangered = self.endangered(field);
        endangered.sort_by_key(|&head| field.liberties(head).count());
        endangered.into_iter().find_map(|head| {
            let mut points = defences(field, &[head]);
            rng.shuffle(&mut points);
            points.retain(|&point| !self.is_in_danger(&unanswered(field, point), head));
            points.into_iter().min_by_key(|&point| {
                (!self.dame.contains(&point), self.threats(&unanswered(field, point)).len())
            })
        })
    }

    /// Whether filling a point is legal, revives no dead stone, and puts no chain in danger.
    pub fn is_safe(&mut self, field: &Field, point: Point) -> bool {
        let mover = field.moment.to_move;
        field.is_legal(point)
            && field.chains_around(mover, point).all(|it| self.closing.living(field, it).is_some())
            && !field.is_self_atari(mover, point)
            && !self.ladders.is_caught_after(field, point)
            && self.endangered(&unanswered(field, point)).len() <= self.endangered(field).len()
    }

    /// The move that leaves the opponent the fewest threats, if that is fewer than now.
    pub fn precaution(&mut self, field: &Field) -> Option<Point> {
        let (threats, mover) = (self.threats(field), field.moment.to_move);
        let victims: Vec<_> =
            threats.iter().flat_map(|&at| field.chains_around(mover, at)).collect();
        let left = |point| (self.threats(&unanswered(field, point)).len(), point);
        let (left, point) = defences(field, &victims).into_iter().map(left).min()?;
        (left < threats.len()).then_some(point)
    }

    /// Where the opponent, after a pass, could play so that no answer saves every chain there.
    fn threats(&mut self, field: &Field) -> Vec<Point> {
        let (weak, passed) = (self.frontier(field), after(field, None));
        let mut points = liberties(field, weak.iter().copied());
        points.retain(|&point| passed.is_legal(point) && !self.dame.contains(&point));
        points.retain(|&point| {
            let victims: Vec<_> =
                weak.iter().copied().filter(|&it| field.touches(point, it)).collect();
            !self.can_hold(&after(&passed, Some(point)), &victims)
        });
        points
    }

    /// Whether the mover's `stones` are still there, and one move at most makes them all safe.
    fn can_hold(&mut self, field: &Field, stones: &[Point]) -> bool {
        let mut holds = |field: &Field| stones.iter().all(|&it| !self.is_in_danger(field, it));
        stones.iter().all(|&stone| field.cell(stone) != Cell::Empty)
            && (holds(field)
                || defences(field, stones).iter().any(|&it| holds(&unanswered(field, it))))
    }

    fn endangered(&mut self, field: &Field) -> Vec<Point> {
        let mut heads = self.frontier(field);
        heads.retain(|&head| self.is_in_danger(field, head));
        heads
    }

    /// The heads of the mover's living chains with few liberties that touch a living enemy. The
    /// players have already judged what dead stones can do, and a seki needs no help.
    fn frontier(&self, field: &Field) -> Vec<Point> {
        let mover = field.moment.to_move;
        let is_living = |at, color| self.closing.living(field, at) == Some(color);
        let is_exposed = |&head: &Point| {
            field.head(head) == head
                && is_living(head, mover)
                && field.liberties(head).count() <= MOST_LIBERTIES_AT_RISK
                && !field.chain(head).any(|stone| self.closing.statuses.is(stone, Status::Seki))
                && field.chain(head).flat_map(Point::neighbours).any(|at| is_living(at, !mover))
        };
        field.points().filter(is_exposed).collect()
    }

    /// Whether the mover's chain at `stone` would be caught after a pass.
    fn is_in_danger(&mut self, field: &Field, stone: Point) -> bool {
        match field.liberties(field.head(stone)).count() {
            1 => true,
            2 => self.ladders.is_threatened(field, stone),
            _ => false,
        }
    }
}

/// The legal moves that extend the mover's chains at `stones`, or attack their weak neighbours.
fn defences(field: &Field, stones: &[Point]) -> Vec<Point> {
    let chains = stones.iter().map(|&stone| field.head(stone)).flat_map(|head| {
        let most = field.liberties(head).count().min(MOST_LIBERTIES_AT_RISK);
        field.weak_neighbours(head, !field.moment.to_move, most).into_iter().chain([head])
    });
    let mut points = liberties(field, chains);
    points.retain(|&point| field.is_legal(point));
    points
}

fn liberties(field: &Field, heads: impl Iterator<Item = Point>) -> Vec<Point> {
    let mut points: Vec<_> = heads.flat_map(|head| field.liberty_contacts(head)).collect();
    points.sort_unstable();
    points.dedup();
    points
}

fn after(field: &Field, point: Option<Point>) -> Field {
    let mut after = field.clone();
    after.play(point, |_| {});
    after
}

/// The field after the mover's stone and the opponent's pass.
fn unanswered(field: &Field, point: Point) -> Field {
    let mut after = after(field, Some(point));
    after.play(None, |_| {});
    after
}
