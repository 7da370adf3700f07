//! The margins and the territory that a search's playouts end in, for somebody who is watching.

use plyboard_core::{Color, Move, Size, Territory};

use crate::ownership::territory;
use crate::playout::Playout;
use crate::point::Grid;

/// A move's mean margin starts from this many playouts that went as all do, since a
/// few margins say little.
const ASSUMED_PLAYOUTS: f64 = 32.0;

#[derive(Clone, Copy, Default)]
struct Margins {
    playouts: f64,
    total: f64,
}

pub(super) struct Tally {
    /// By the move at the root, for the side that makes it.
    margins: Vec<Margins>,
    /// The playouts that left each point to Black, less those for White, if that is wanted.
    balance: Option<Box<Grid<i64>>>,
}

impl Tally {
    pub fn new(counts_points: bool) -> Self {
        let balance = counts_points.then(|| Box::new(Grid::filled(0)));
        Self { margins: vec![Margins::default(); Move::LIMIT], balance }
    }

    pub fn count(&mut self, first: Move, margin: f32, end: &Playout) {
        let margins = &mut self.margins[first.index()];
        margins.playouts += 1.0;
        margins.total += f64::from(margin);
        if let Some(balance) = &mut self.balance {
            end.field().points().for_each(|point| balance[point] += i64::from(end.owner(point)));
        }
    }

    fn all(&self) -> Margins {
        let sum = |part: fn(&Margins) -> f64| self.margins.iter().map(part).sum();
        Margins { playouts: sum(|it| it.playouts), total: sum(|it| it.total) }
    }

    /// The margin that each move at the root leads to.
    pub fn leads(&self) -> impl Fn(Move) -> f32 {
        let all = self.all();
        let usual = all.total / all.playouts.max(1.0);
        move |mv| {
            let Margins { playouts, total } = self.margins[mv.index()];
            ((total + ASSUMED_PLAYOUTS * usual) / (playouts + ASSUMED_PLAYOUTS)) as f32
        }
    }

    pub fn territory(&self, size: Size, mover: Color) -> Option<Territory> {
        let (balance, playouts) = (self.balance.as_ref()?, self.all().playouts.max(1.0));
        Some(territory(size, mover, |point| (balance[point] as f64 / playouts) as f32))
    }
}
