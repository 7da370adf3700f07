//! Large patterns: the stones within growing distances of a point.
//!
//! Distance is `dx + dy + max(dx, dy)`, whose circles are nearly round. A pattern has the mover as
//! Black, and the liberties of the four nearest points. It is hashed in all eight orientations at
//! once, and its key is a function of the eight hashes that ignores their order. So one key serves
//! for every reflection and turn, and the weights are stored once.
//!
//! Keys are stored in files of weights: nothing that they depend on may change.

use plyboard_core::{Color, Vertex, mix};

use crate::field::{Field, Look};
use crate::point::{MAX_SIDE, Point};

/// The points within distances 3 to 12, where patterns end.
const ENDS: [usize; 10] = [8, 12, 20, 28, 36, 48, 60, 72, 88, 104];
const POINTS: usize = ENDS[ENDS.len() - 1];
const REACH: i32 = 6;
/// A last move among so many of the nearest points is marked in a second series of patterns.
const MARKED_POINTS: usize = 36;
/// The sizes in that series.
const MARKED_SIZES: usize = 6;
const WIDTH: usize = MAX_SIDE as usize + 2 * REACH as usize;

type Hashes = [u32; 8];

pub(super) const fn distance(dx: i32, dy: i32) -> i32 {
    dx.abs() + dy.abs() + if dx.abs() > dy.abs() { dx.abs() } else { dy.abs() }
}

/// Columns and rows from the centre, nearest first.
const OFFSETS: [(i32, i32); POINTS] = {
    let (mut offsets, mut count, mut wanted) = ([(0, 0); POINTS], 0, 1);
    while count < POINTS {
        let (side, mut cell) = (2 * REACH + 1, 0);
        while cell < side * side {
            let (dx, dy) = (cell % side - REACH, cell / side - REACH);
            if distance(dx, dy) == wanted {
                offsets[count] = (dx, dy);
                count += 1;
            }
            cell += 1;
        }
        wanted += 1;
    }
    offsets
};

/// What something of one kind at an offset adds to the hash of each orientation.
const fn hashes((dx, dy): (i32, i32), kind: usize) -> Hashes {
    let (mut hashes, mut orientation) = ([0; 8], 0);
    while orientation < 8 {
        let (x, y) = if orientation & 4 == 0 { (dx, dy) } else { (dy, dx) };
        let x = if orientation & 1 == 0 { x } else { -x };
        let y = if orientation & 2 == 0 { y } else { -y };
        let name = ((x + REACH) as u64) << 16 | ((y + REACH) as u64) << 8 | kind as u64;
        hashes[orientation] = mix(mix(name)) as u32;
        orientation += 1;
    }
    hashes
}

/// By offset and [`Look`], with the mark of the last move after the looks.
static HASHES: [[Hashes; Look::COUNT + 1]; POINTS] = {
    let (mut table, mut index) = ([[[0; 8]; Look::COUNT + 1]; POINTS], 0);
    while index < POINTS * (Look::COUNT + 1) {
        table[index % POINTS][index / POINTS] = hashes(OFFSETS[index % POINTS], index / POINTS);
        index += 1;
    }
    table
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PatternKey(u32);

impl PatternKey {
    #[inline]
    pub fn from_bits(bits: u32) -> Self {
        Self(bits | 1)
    }

    #[inline]
    fn of(hashes: Hashes) -> Self {
        let squares = hashes.map(|hash| u64::from(hash) * u64::from(hash));
        Self::from_bits(mix(squares.into_iter().fold(0, u64::wrapping_add)) as u32)
    }

    /// Always odd.
    #[inline]
    pub fn bits(self) -> u32 {
        self.0
    }
}

/// A position as its mover sees it, inside a border as wide as the largest pattern.
pub(crate) struct Surroundings {
    exact: [Look; WIDTH * WIDTH],
    plain: [Look; WIDTH * WIDTH],
    last: Option<Vertex>,
}

impl Surroundings {
    pub fn new(field: &Field) -> Self {
        let [mut exact, mut plain] = [[Look::BORDER; WIDTH * WIDTH]; 2];
        let is_inverted = field.moment.to_move == Color::White;
        for point in field.points() {
            let (index, look) = (index_of(point.vertex()), field.look(point));
            exact[index] = if is_inverted { look.inverted() } else { look };
            plain[index] = exact[index].plain();
        }
        Self { exact, plain, last: field.moment.recent[0].map(Point::vertex) }
    }

    /// Offers `is_known` the patterns around a point, smallest first. Each of the two series ends
    /// at the first that is unknown, since every larger one contains that.
    #[inline]
    pub fn patterns(&self, point: Point, mut is_known: impl FnMut(PatternKey) -> bool) {
        let center = index_of(point.vertex());
        let mut mark = self.mark(point.vertex());
        let (mut hashes, mut start, mut goes_on) = ([0; 8], 0, true);
        for (size, end) in ENDS.into_iter().enumerate() {
            for offset in start..end {
                let (dx, dy) = OFFSETS[offset];
                let looks = if offset < 4 { &self.exact } else { &self.plain };
                let look = looks[center.wrapping_add_signed((dy * WIDTH as i32 + dx) as isize)];
                hashes = combined(hashes, &HASHES[offset][look.index()]);
            }
            start = end;
            // The smallest is the point's shape, which has a weight of its own.
            goes_on = goes_on && (size == 0 || is_known(PatternKey::of(hashes)));
            mark = mark.filter(|mark| {
                size < MARKED_SIZES && is_known(PatternKey::of(combined(hashes, mark)))
            });
            if !goes_on && mark.is_none() {
                break;
            }
        }
    }

    #[inline]
    fn mark(&self, center: Vertex) -> Option<&'static Hashes> {
        let (dx, dy) = displacement(center, self.last?);
        let (farthest_x, farthest_y) = OFFSETS[MARKED_POINTS - 1];
        if distance(dx, dy) > distance(farthest_x, farthest_y) {
            return None;
        }
        Some(&HASHES[OFFSETS.iter().position(|&it| it == (dx, dy))?][Look::COUNT])
    }
}

#[inline]
pub(super) fn displacement(from: Vertex, to: Vertex) -> (i32, i32) {
    (i32::from(to.column) - i32::from(from.column), i32::from(to.row) - i32::from(from.row))
}

#[inline]
fn index_of(vertex: Vertex) -> usize {
    (usize::from(vertex.row) + REACH as usize) * WIDTH + usize::from(vertex.column) + REACH as usize
}

#[inline]
fn combined(a: Hashes, b: &Hashes) -> Hashes {
    std::array::from_fn(|orientation| a[orientation] ^ b[orientation])
}
