//! Who owns each point at the end of playouts.

use plyboard_core::{Color, Rng, Size, Territory};

use crate::Go;
use crate::field::Field;
use crate::goban::Cell;
use crate::playout::{Playout, Policy};
use crate::point::{Grid, Point};
use crate::scoring::sign;

/// What `mover` is likely to own, given each point's share from -1 for White to 1 for Black.
pub(crate) fn territory(size: Size, mover: Color, share: impl Fn(Point) -> f32) -> Territory {
    let points = Point::from_the_top(size);
    Territory(points.map(|point| sign(mover) as f32 * share(point)).collect())
}

/// The ends of playouts from one position. They are seeded by the stones, so that they are repeatable.
pub(crate) struct Ownership<'a> {
    starts: [Playout<'a>; 2],
    end: Playout<'a>,
    rng: Rng,
    playouts: usize,
    /// The playouts that Black ended up owning each point in, less those for White.
    balance: Grid<i32>,
    /// The playouts that left a stone on the point, in a chain that shares a liberty with an enemy.
    stalemates: Grid<i32>,
}

impl<'a> Ownership<'a> {
    /// An estimate, with no playouts yet, that favours neither side: they take turns to start.
    pub fn new(position: &Go, policy: &'a Policy) -> Self {
        let starts = Color::BOTH.map(|color| {
            let mut field = Field::with_stones(position.goban.size(), position.goban.stones());
            field.moment.to_move = color;
            field
        });
        Self::starting_from(starts, position, policy)
    }

    /// The same for a game that goes on: the side to move always starts.
    pub fn in_turn(position: &Go, policy: &'a Policy) -> Self {
        Self::starting_from(Color::BOTH.map(|_| Field::of(position)), position, policy)
    }

    fn starting_from(fields: [Field; 2], position: &Go, policy: &'a Policy) -> Self {
        let starts = fields.map(|field| Playout::new(policy, field));
        let (end, rng) = (starts[0].clone(), Rng::new(position.goban.hash()));
        let [balance, stalemates] = [Grid::filled(0); 2];
        Self { starts, end, rng, playouts: 0, balance, stalemates }
    }

    /// Goes on until there are so many playouts, or there is no more time.
    pub fn extend_to(&mut self, playouts: usize, has_time: impl Fn() -> bool) {
        while self.playouts < playouts && has_time() {
            self.end.copy_from(&self.starts[self.playouts % 2]);
            self.end.finish(&mut self.rng, |_| {});
            self.count_end();
        }
    }

    fn count_end(&mut self) {
        let (field, mut stalemated) = (self.end.field(), Vec::new());
        for point in field.points() {
            let owner = self.end.owner(point);
            self.balance[point] += owner;
            if owner == 0 && field.cell(point) == Cell::Empty {
                stalemated
                    .extend(Color::BOTH.into_iter().flat_map(|it| field.chains_around(it, point)));
            }
        }
        stalemated.sort_unstable();
        stalemated.dedup();
        for stone in stalemated.into_iter().flat_map(|head| field.chain(head)) {
            self.stalemates[stone] += 1;
        }
        self.playouts += 1;
    }

    /// Takes another's word for each point's [`share`](Self::share). The playouts still tell seki.
    pub fn defer_to(&mut self, shares: &Grid<f32>) {
        self.balance = Grid(shares.0.map(|share| (share * self.playouts as f32).round() as i32));
    }

    pub fn playouts(&self) -> usize {
        self.playouts
    }

    /// From -1, always White's, to 1, always Black's.
    pub fn share(&self, point: Point) -> f32 {
        self.balance[point] as f32 / self.playouts.max(1) as f32
    }

    /// Whether a stone usually ends up in seki.
    pub fn is_in_seki(&self, stone: Point) -> bool {
        2 * self.stalemates[stone] as usize > self.playouts
    }

    /// From 0, if every point could go either way, to 1, if none is in doubt.
    pub fn certainty(&self) -> f32 {
        let field = self.end.field();
        field.points().map(|point| self.share(point).abs()).sum::<f32>()
            / field.size().area() as f32
    }

    /// Black's mean lead by area.
    pub fn lead(&self) -> f32 {
        self.end.field().points().map(|point| self.share(point)).sum()
    }
}
