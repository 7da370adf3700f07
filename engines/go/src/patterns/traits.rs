//! What is true of a move besides its patterns: where it is, and what it does to chains.

use plyboard_core::Size;

use super::surroundings::{displacement, distance};
use crate::field::{Field, Ladders};
use crate::playout::Answers;
use crate::point::{Grid, Point};

/// On a board no wider than this, openings and distances are judged apart.
const SMALL_SIDE: u8 = 11;

/// The numbers are part of the format of weights.
#[derive(Clone, Copy)]
enum Family {
    Lines,
    LastMove,
    LastTwoMoves,
    EarlierMove,
    Answer,
    Capture,
    Escape,
    Atari,
    Defence,
    SelfAtari,
    Liberties,
    Pressure,
    Race,
    Ladder,
}

/// A family and three details, of four bits each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Trait(u16);

impl Trait {
    pub const COUNT: usize = 1 << u16::BITS;

    #[inline]
    fn new(family: Family, details: [usize; 3]) -> Self {
        Self(details.into_iter().fold(family as u16, |bits, it| bits << 4 | it.min(15) as u16))
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Finds the traits of the moves in one position.
pub(crate) struct Examiner<'a> {
    field: &'a Field,
    ladders: &'a mut Ladders,
    answers: Answers,
    /// From 0 to 7 by the stones on the board, and from 8 on a small one.
    stage: usize,
    /// By head, for the mover's chains with two liberties, once it has been read.
    threatened: Grid<Option<bool>>,
}

impl<'a> Examiner<'a> {
    pub fn new(field: &'a Field, ladders: &'a mut Ladders) -> Self {
        let (size, [black, white]) = (field.size(), field.moment.stones);
        let thousandths = 1000 * usize::from(black + white) / size.area();
        let phase = [12, 30, 70, 140, 250, 380, 520].partition_point(|&it| it < thousandths);
        let stage = phase + 8 * usize::from(size.width.max(size.height) <= SMALL_SIDE);
        let (answers, threatened) = (Answers::in_position(field), Grid::filled(None));
        Self { field, ladders, answers, stage, threatened }
    }

    /// Reports each trait of a legal move.
    #[inline]
    pub fn examine(&mut self, point: Point, mut found: impl FnMut(Trait)) {
        let mut note = |family, details| found(Trait::new(family, details));
        self.place(point, &mut note);
        if self.field.empty_neighbours(point) < 4 {
            self.contact(point, &mut note);
        }
        for index in self.answers.at(point).indexes() {
            note(Family::Answer, [0, index / 16, index % 16]);
        }
    }

    #[inline]
    fn place(&self, point: Point, note: &mut impl FnMut(Family, [usize; 3])) {
        let (vertex, Size { width, height }) = (point.vertex(), self.field.size());
        let line = |at: u8, side: u8| usize::from(at.min(side - 1 - at)).min(9);
        let (across, up) = (line(vertex.column, width), line(vertex.row, height));
        note(Family::Lines, [self.stage, across.min(up), across.max(up)]);

        let [last, second, third, fourth] = self.field.moment.recent.map(|earlier| {
            earlier.map_or(0, |it| {
                let (dx, dy) = displacement(vertex, it.vertex());
                remoteness(distance(dx, dy))
            })
        });
        let has_ko = usize::from(self.field.moment.ko.is_some());
        note(Family::LastMove, [self.stage, last, has_ko]);
        note(Family::LastTwoMoves, [self.stage / 8, last, second]);
        note(Family::EarlierMove, [0, last / 4, third]);
        note(Family::EarlierMove, [1, second / 4, fourth]);
    }

    fn contact(&mut self, point: Point, note: &mut impl FnMut(Family, [usize; 3])) {
        let (field, mover) = (self.field, self.field.moment.to_move);
        let liberties = |head| field.liberties(head).count() as usize;
        let weakest = |color| field.chains_around(color, point).min_by_key(|&it| liberties(it));
        let is_beside_last =
            |head| field.moment.recent[0].is_some_and(|it| field.touches(it, head));
        let (after, friend) = (field.liberties_after(mover, point), weakest(mover));
        let before = friend.map_or(0, liberties).min(7);

        let is_caught = (friend.is_some() || weakest(!mover).is_some())
            && after == 2
            && self.ladders.is_caught_after(field, point);
        let fate = if is_caught { 6 } else { after };
        let stones = grade(field.length_after(mover, point));
        note(Family::Liberties, [before, fate, field.chains_around(mover, point).count()]);
        if after == 1 || is_caught {
            let family = if is_caught { Family::Ladder } else { Family::SelfAtari };
            note(family, [stones, before, weakest(!mover).map_or(0, liberties).min(5)]);
        }

        for head in field.chains_around(mover, point) {
            let (stones, is_fresh) = (grade(field.length(head)), usize::from(is_beside_last(head)));
            match liberties(head) {
                1 => note(Family::Escape, [stones, fate, is_fresh]),
                2 => {
                    let read = || self.ladders.is_threatened(field, head);
                    let is_threatened = *self.threatened[head].get_or_insert_with(read);
                    note(
                        Family::Defence,
                        [stones, fate, is_fresh + 2 * usize::from(is_threatened)],
                    );
                }
                _ => {}
            }
        }
        for head in field.chains_around(!mover, point) {
            self.attack(point, head, fate, note);
        }
    }

    fn attack(
        &mut self,
        point: Point,
        head: Point,
        fate: usize,
        note: &mut impl FnMut(Family, [usize; 3]),
    ) {
        let (field, moment) = (self.field, self.field.moment);
        let (stones, liberties) = (grade(field.length(head)), field.liberties(head).count());
        let is_last = usize::from(moment.recent[0].is_some_and(|it| field.head(it) == head));
        match liberties {
            1 => {
                let is_doomed = usize::from(self.ladders.is_doomed(field, head));
                note(Family::Capture, [stones, fate, is_last + 2 * is_doomed]);
            }
            2 => {
                let catches = usize::from(self.ladders.atari_catches(field, point, head));
                let has_ko = usize::from(moment.ko.is_some());
                note(Family::Atari, [stones, fate.min(3), is_last + 2 * catches + 4 * has_ko]);
            }
            _ => note(Family::Pressure, [stones, liberties.min(8) as usize, is_last]),
        }
        if liberties <= 3 {
            let rivals = field.weak_neighbours(head, moment.to_move, 3).into_iter();
            let rivals = rivals.map(|it| (field.liberties(it).count(), field.length(it)));
            if let Some((own, length)) = rivals.max_by_key(|&(own, length)| (3 - own, length)) {
                note(Family::Race, [(4 * liberties + own) as usize, stones, grade(length)]);
            }
        }
    }
}

/// A chain's length, from 0 to 5.
#[inline]
fn grade(stones: usize) -> usize {
    [1, 2, 3, 5, 9].partition_point(|&most| most < stones)
}

/// A [`distance`], from 1 to 15.
#[inline]
fn remoteness(distance: i32) -> usize {
    match distance {
        ..=12 => (distance - 1).max(1) as usize,
        13..=15 => 12,
        16..=20 => 13,
        21..=28 => 14,
        _ => 15,
    }
}
