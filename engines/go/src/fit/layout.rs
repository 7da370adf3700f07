//! Which parameters each stored weight is the sum of.
//!
//! A shape shares its parameters with its reflections, and some of them with the shapes that differ
//! only in liberties or corners. So a shape that the games seldom show still gets a sensible weight.

use std::iter::successors;

use crate::field::Shape;
use crate::patterns::Table;

/// The parameters behind a weight in a table of shapes.
const PARTS: usize = 4;

pub(super) struct Layout {
    /// By table: the parameters of its weights, the same number for each.
    parts: Vec<Vec<u32>>,
    /// The parameters that all the tables have together.
    pub count: usize,
}

impl Layout {
    pub fn new() -> Self {
        let mut count = 0;
        let mut fresh = || {
            count += 1;
            count - 1
        };
        let parts = Table::ALL.map(|table| match table {
            Table::Traits | Table::Tactics => (0..table.length()).map(|_| fresh()).collect(),
            Table::Shapes | Table::Urgency => shared(&mut fresh, least_orientation),
            Table::Beside => shared(&mut fresh, |it| it.min(it.mirrored_about_side())),
            Table::Diagonal => shared(&mut fresh, |it| it.min(it.mirrored_about_corner())),
        });
        Self { parts: parts.into(), count: count as usize }
    }

    /// The parameters of one weight.
    #[inline]
    pub fn parts(&self, table: Table, index: usize) -> impl Iterator<Item = usize> {
        let each = if table.length() == Shape::COUNT { PARTS } else { 1 };
        self.parts[table as usize][index * each..][..each].iter().map(|&it| it as usize)
    }
}

fn least_orientation(shape: Shape) -> Shape {
    let turns = successors(Some(shape), |it| Some(it.turned())).take(4);
    turns.fold(shape, |least, it| least.min(it).min(it.mirrored_about_side()))
}

/// Gives out parameters for a table of shapes, of which those with one `representative` are alike.
fn shared(fresh: &mut impl FnMut() -> u32, representative: fn(Shape) -> Shape) -> Vec<u32> {
    let mut given = vec![[None; PARTS]; Shape::COUNT];
    let mut parts = Vec::with_capacity(PARTS * Shape::COUNT);
    for shape in Shape::all() {
        let views = [shape, shape.without_liberties(), shape.without_corners(), Shape::WALLED_IN];
        for (part, view) in views.into_iter().enumerate() {
            parts.push(*given[representative(view).index()][part].get_or_insert_with(&mut *fresh));
        }
    }
    parts
}
