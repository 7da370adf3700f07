//! Eye spaces that one stone reduces to a single eye.

use arrayvec::ArrayVec;
use plyboard_core::Color;

use super::Field;
use crate::goban::Cell;
use crate::point::Point;

/// No larger space can be killed from inside.
pub(crate) const LARGEST_NAKADE: usize = 6;

/// The best-connected of some connected points, its neighbours among them, and the links in all.
fn hub(points: &[Point]) -> (Point, usize, usize) {
    let degree = |point: Point| point.neighbours().iter().filter(|at| points.contains(at)).count();
    let (mut best, mut ends) = ((0, Point::default()), 0);
    for &point in points {
        best = best.max((degree(point), point));
        ends += degree(point);
    }
    (best.1, best.0, ends / 2)
}

/// The point that decides whether an eye space makes one eye or two.
fn vital_point(space: &[Point]) -> Option<Point> {
    let (point, degree, links) = hub(space);
    // Three in a row or bent, the pyramid, the cross, the bulky five and the rabbity six.
    matches!((space.len(), degree, links), (3, ..) | (4, 3, _) | (5, 4, _) | (5, 3, 5) | (6, 4, 6))
        .then_some(point)
}

/// Whether capturing a chain of this shape yields only one eye.
pub(crate) fn is_dead_shape(chain: &[Point]) -> bool {
    let is_square = || matches!((chain.len(), hub(chain)), (4, (_, _, 4)));
    chain.len() <= 3 || is_square() || vital_point(chain).is_some()
}

impl Field {
    /// The vital point of the empty space around `seed`, if `owner` alone encloses it.
    #[inline]
    pub fn nakade(&self, owner: Color, seed: Point) -> Option<Point> {
        let mut space = ArrayVec::<_, LARGEST_NAKADE>::new();
        space.push(seed);
        let mut explored = 0;
        while let Some(&point) = space.get(explored) {
            explored += 1;
            if point.neighbours().map(|at| self.cell(at)).contains(&Cell::stone(!owner)) {
                return None;
            }
            for at in point.neighbours() {
                if self.cell(at) == Cell::Empty && !space.contains(&at) {
                    space.try_push(at).ok()?;
                }
            }
        }
        if space.len() < 3 { None } else { vital_point(&space) }
    }
}
