//! Every position of a small board, solved from the end backwards.
//!
//! The margin on the boxes that remain depends only on the undrawn edges, so a set of those, one
//! bit each, is an index. Drawing an edge clears a bit, so each entry needs only earlier ones.

use plyboard_core::{Move, Position, set_bits};

use crate::Dots;
use crate::edges::Edges;

/// The lowest edges vary within a row. For the others, a whole row is worked out at once, in vector
/// instructions.
const ROW_EDGES: usize = 4;
const ROW_LENGTH: usize = 1 << ROW_EDGES;

type Row = [i8; ROW_LENGTH];

/// When drawing an edge completes the box on one side of it.
#[derive(Clone, Copy, Default)]
struct Side {
    /// The box's other edges that are part of a row's number, which must all be drawn.
    high: usize,
    /// 1 for each place in a row at which the rest are drawn. With no box there, all are 0.
    completes: Row,
}

/// The part of a board's table that has been worked out so far.
pub(crate) struct Solution {
    /// By their bits in an index.
    edges: Vec<Move>,
    sides: Vec<[Side; 2]>,
    rows: Vec<Row>,
}

impl Solution {
    /// An empty table for the game that begins at `start`.
    pub fn new(start: &Dots) -> Self {
        let edges: Vec<_> = start.legal_moves().collect();
        let mut solution = Self { edges, sides: Vec::new(), rows: Vec::new() };
        for (bit, &edge) in solution.edges.iter().enumerate() {
            let mut sides = [Side::default(); 2];
            let boxes = set_bits(Edges::of_move(edge).touched() & start.open);
            for (side, cell) in sides.iter_mut().zip(boxes) {
                let others = solution.index(Edges::around(1 << cell)) ^ 1 << bit;
                side.high = others >> ROW_EDGES;
                side.completes = std::array::from_fn(|place| i8::from(place & others == 0));
            }
            solution.sides.push(sides);
        }
        solution
    }

    /// The mover's best margin on the boxes that remain, if the table has come so far.
    pub fn margin(&self, position: &Dots) -> Option<i32> {
        let index = self.index(position.undrawn);
        Some(self.rows.get(index >> ROW_EDGES)?[index % ROW_LENGTH].into())
    }

    /// Works out at most `entries` more, and none beyond `position`'s own.
    pub fn extend_towards(&mut self, position: &Dots, entries: usize) {
        let wanted = (self.index(position.undrawn) >> ROW_EDGES) + 1;
        self.rows.reserve_exact((1 << (self.edges.len() - ROW_EDGES)) - self.rows.len());
        for number in (self.rows.len()..wanted).take(entries / ROW_LENGTH) {
            self.rows.push(self.solve_row(number));
        }
    }

    fn index(&self, edges: Edges) -> usize {
        let is_in = |&(_, &edge): &(usize, _)| !(Edges::of_move(edge) & edges).is_empty();
        self.edges.iter().enumerate().filter(is_in).map(|(bit, _)| 1 << bit).sum()
    }

    fn solve_row(&self, number: usize) -> Row {
        let worth = |gain: i8, rest: i8| if gain > 0 { gain + rest } else { -rest };
        let mut best = [i8::MIN; ROW_LENGTH];
        for bit in set_bits(number as u64) {
            let (gains, rest) = (self.gains(ROW_EDGES + bit, number), self.rows[number ^ 1 << bit]);
            best = std::array::from_fn(|place| best[place].max(worth(gains[place], rest[place])));
        }
        if number == 0 {
            best[0] = 0;
        }
        let gains: [Row; ROW_EDGES] = std::array::from_fn(|bit| self.gains(bit, number));
        for place in 1..ROW_LENGTH {
            for (bit, gains) in gains.iter().enumerate() {
                if place >> bit & 1 != 0 {
                    best[place] = best[place].max(worth(gains[place], best[place ^ 1 << bit]));
                }
            }
        }
        best
    }

    /// The boxes that an edge completes, at each place in a row.
    #[inline]
    fn gains(&self, edge: usize, row: usize) -> Row {
        let [a, b] = &self.sides[edge];
        let [a_mask, b_mask] = [a, b].map(|side| i8::from(row & side.high == 0));
        std::array::from_fn(|at| (a.completes[at] & a_mask) + (b.completes[at] & b_mask))
    }
}
