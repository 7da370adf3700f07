//! The shapes of the linear evaluation, and the layout of their weights. Slots that mirror each
//! other share a *weight*.

use std::sync::LazyLock;

use super::layout::{Layout, Shape};
use crate::symmetry::Symmetry;

const ROTATIONS: &[Symmetry] = &Symmetry::ROTATIONS;

/// The shapes. Stored weights depend on them, and on their order.
///
/// They are the customary ones since Logistello, and all but the 2x5 corner are in Edax too. The
/// weights are trained by this project's self-play.
const SHAPES: [Shape; 11] = [
    // The 3x3 corner, and the 2x5 corner both ways.
    Shape { cells: &[18, 17, 10, 16, 2, 9, 8, 1, 0], symmetries: ROTATIONS },
    Shape { cells: &[12, 11, 10, 4, 3, 2, 8, 9, 1, 0], symmetries: &Symmetry::ALL },
    // Edge+2X, and an edge's corners with the 2x4 block at its middle.
    Shape { cells: &[3, 4, 2, 5, 1, 6, 9, 14, 0, 7], symmetries: ROTATIONS },
    Shape { cells: &[11, 12, 10, 13, 3, 4, 2, 5, 0, 7], symmetries: ROTATIONS },
    // The inner rows.
    Shape { cells: &[8, 9, 10, 11, 12, 13, 14, 15], symmetries: ROTATIONS },
    Shape { cells: &[16, 17, 18, 19, 20, 21, 22, 23], symmetries: ROTATIONS },
    Shape { cells: &[24, 25, 26, 27, 28, 29, 30, 31], symmetries: ROTATIONS },
    // The diagonals of five cells or more.
    Shape { cells: &[0, 9, 18, 27, 36, 45, 54, 63], symmetries: Symmetry::ALL.split_at(2).0 },
    Shape { cells: &[1, 10, 19, 28, 37, 46, 55], symmetries: ROTATIONS },
    Shape { cells: &[2, 11, 20, 29, 38, 47], symmetries: ROTATIONS },
    Shape { cells: &[3, 12, 21, 30, 39], symmetries: ROTATIONS },
];

/// The number of instances: all shapes in all their places.
pub(super) const INSTANCES: usize = LAYOUT.instances;
/// The number of terms in an evaluation: the instances, and each side's mobility.
pub(crate) const FEATURES: usize = INSTANCES + 2;
/// The cap on a side's mobility.
pub(super) const MAX_MOVES: usize = 31;
/// Where the mobility slots begin. They are ordered by the parity of the empties, the side, and its
/// number of moves.
pub(super) const FIRST_MOBILITY_SLOT: usize = LAYOUT.slots;
pub(crate) const SLOTS: usize = FIRST_MOBILITY_SLOT + 4 * (MAX_MOVES + 1);

pub(super) const LAYOUT: Layout = Layout::new(&SHAPES);

impl Shape {
    /// For each index, that of its mirror image, or itself if the shape is not symmetric.
    fn mirrored_indexes(&self) -> Vec<usize> {
        let digits_under = |symmetry: Symmetry| -> Option<Vec<usize>> {
            let digit = |&cell| self.cells.iter().position(|&it| it == symmetry.cell(cell));
            self.cells.iter().map(digit).collect()
        };
        let mirror =
            Symmetry::ALL.into_iter().filter_map(digits_under).find(|digits| !digits.is_sorted());
        let digits = mirror.unwrap_or_else(|| (0..self.cells.len()).collect());
        digits.into_iter().fold(vec![0], |lower, digit| {
            let power = 3_usize.pow(digit as u32);
            (0..3).flat_map(|value| lower.iter().map(move |it| it + value * power)).collect()
        })
    }
}

/// The map from slots to weights, by which mirror images share a weight.
pub(crate) struct WeightSharing {
    /// The weight of each slot. Weights are numbered in the order of their first slots.
    pub weight_of: Vec<u32>,
    /// The number of distinct weights.
    pub weight_count: usize,
}

impl WeightSharing {
    pub fn get() -> &'static Self {
        static FOLDING: LazyLock<WeightSharing> = LazyLock::new(WeightSharing::new);
        &FOLDING
    }

    fn new() -> Self {
        let mut weight_of = Vec::with_capacity(SLOTS);
        let mut weights = 0;
        let mobilities = (0..SLOTS - FIRST_MOBILITY_SLOT).collect();
        for mirrored in SHAPES.iter().map(Shape::mirrored_indexes).chain([mobilities]) {
            let first = weight_of.len();
            for (index, twin) in mirrored.into_iter().enumerate() {
                weight_of.push(if twin < index { weight_of[first + twin] } else { weights });
                weights += u32::from(twin >= index);
            }
        }
        Self { weight_of, weight_count: weights as usize }
    }
}
