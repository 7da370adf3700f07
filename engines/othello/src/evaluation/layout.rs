//! Shapes of cells, and the numbering of their configurations.
//!
//! An *instance* is a shape in one of its places on the board. Its configuration is an *index* in
//! base 3, whose lowest digit is the first cell: 0 for a disc of the side to move, 1 for an empty
//! cell and 2 for the opponent's. Each index of a shape has a *slot* in one table.

use crate::symmetry::Symmetry;

/// The most instances in a layout. Their indexes fill three 256-bit vectors.
pub(super) const LANES: usize = 48;

/// A set of cells, in the first of its places on the board.
pub(super) struct Shape {
    pub cells: &'static [u8],
    /// The symmetries that take it to each of its places.
    pub symmetries: &'static [Symmetry],
}

/// The instances of some shapes, shape by shape.
pub(super) struct Layout {
    /// By cell and instance, the power of 3 of that cell's digit, or 0 if the instance lacks the
    /// cell.
    pub powers: [[u16; LANES]; 64],
    /// Each instance's largest index.
    pub max_indexes: [u16; LANES],
    /// Each instance's slot for index 0.
    pub first_slots: [usize; LANES],
    pub instances: usize,
    pub slots: usize,
}

impl Layout {
    pub const fn new(shapes: &[Shape]) -> Self {
        let mut layout = Self {
            powers: [[0; LANES]; 64],
            max_indexes: [0; LANES],
            first_slots: [0; LANES],
            instances: 0,
            slots: 0,
        };
        let mut shape = 0;
        while shape < shapes.len() {
            let Shape { cells, symmetries } = shapes[shape];
            let index_count = 3_u16.pow(cells.len() as u32);
            let mut at = 0;
            while at < symmetries.len() * cells.len() {
                let (place, digit) = (at / cells.len(), at % cells.len());
                let cell = symmetries[place].cell(cells[digit]) as usize;
                let instance = layout.instances + place;
                layout.powers[cell][instance] = 3_u16.pow(digit as u32);
                layout.max_indexes[instance] = index_count - 1;
                layout.first_slots[instance] = layout.slots;
                at += 1;
            }
            layout.slots += index_count as usize;
            layout.instances += symmetries.len();
            shape += 1;
        }
        layout
    }
}
