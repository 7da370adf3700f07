//! The NNUE evaluation: a small network whose inputs are the configurations of patterns.
//!
//! Each corner of the board has an accumulator, which adds up a row of weights for each of twelve
//! patterns, one for the number of empties and one for the two sides' mobility. The four corners
//! share their rows, since they differ only by a rotation.

use std::array;

use plyboard_nn::nnue::{Input, Nnue};
use plyboard_nn::{FileError, Tensors};
use plyboard_search::policy::FromTensors;

use super::layout::{Layout, Shape};
use super::{Indexes, SigmaModel};
use crate::Othello;
use crate::score::Score;
use crate::symmetry::Symmetry;

pub(crate) const CORNERS: usize = Symmetry::ROTATIONS.len();
/// The blocks of 16 pairs in an accumulator.
pub(crate) const BLOCKS: usize = 1;
/// The discs that an output of 1 stands for.
pub(crate) const OUTPUT_DISCS: i32 = 16;
const EMPTIES_PER_BUCKET: usize = 6;
const MAX_EMPTIES: usize = 60;
/// The cap on a side's mobility.
const MAX_MOVES: usize = 23;

const fn rotated(cells: &'static [u8]) -> Shape {
    Shape { cells, symmetries: &Symmetry::ROTATIONS }
}

/// The shapes. Stored weights depend on them, and on their order. The cells that change most often
/// come first, which keeps the rows that a search needs near each other.
const SHAPES: [Shape; 12] = [
    // The 3x3 corner, and the 2x4 corner both ways.
    rotated(&[18, 17, 10, 16, 2, 9, 8, 1, 0]),
    rotated(&[11, 10, 3, 2, 8, 9, 1, 0]),
    rotated(&[25, 17, 24, 16, 1, 9, 8, 0]),
    // Edge+2X, and the 2x4 block at the middle of an edge.
    rotated(&[3, 4, 2, 5, 1, 6, 9, 14, 0, 7]),
    rotated(&[11, 12, 10, 13, 3, 4, 2, 5]),
    // The inner rows.
    rotated(&[11, 12, 10, 13, 9, 14, 8, 15]),
    rotated(&[19, 20, 18, 21, 17, 22, 16, 23]),
    rotated(&[27, 28, 26, 29, 25, 30, 24, 31]),
    // The diagonals of five cells or more.
    rotated(&[27, 36, 18, 45, 9, 54, 0, 63]),
    rotated(&[28, 19, 37, 10, 46, 1, 55]),
    rotated(&[20, 29, 11, 38, 2, 47]),
    rotated(&[21, 12, 30, 3, 39]),
];

pub(super) const LAYOUT: Layout = Layout::new(&SHAPES);
const FIRST_EMPTIES_FEATURE: usize = LAYOUT.slots;
const FIRST_MOBILITY_FEATURE: usize = FIRST_EMPTIES_FEATURE + MAX_EMPTIES + 1;

/// A position, as the network sees it.
pub(crate) struct Features {
    indexes: Indexes,
    empties: usize,
    mobility: usize,
}

impl Features {
    /// The features of which each corner has exactly one.
    pub const BIASES: std::ops::Range<usize> = FIRST_EMPTIES_FEATURE..FIRST_MOBILITY_FEATURE;

    /// `moves` are those of the side to move and of its opponent.
    #[inline(always)]
    pub fn new(indexes: Indexes, empties: u32, moves: [u64; 2]) -> Self {
        let count = |moves: u64| MAX_MOVES.min(moves.count_ones() as usize);
        let mobility = count(moves[0]) * (MAX_MOVES + 1) + count(moves[1]);
        Self { indexes, empties: MAX_EMPTIES.min(empties as usize), mobility }
    }
}

impl Input for Features {
    const FEATURES: usize = FIRST_MOBILITY_FEATURE + (MAX_MOVES + 1).pow(2);
    const BUCKETS: usize = MAX_EMPTIES / EMPTIES_PER_BUCKET;

    #[inline(always)]
    fn bucket(&self) -> usize {
        self.empties.saturating_sub(1) / EMPTIES_PER_BUCKET
    }

    #[inline(always)]
    fn features(&self, corner: usize) -> impl AsRef<[u32]> {
        let feature = |at: usize| match at.checked_sub(SHAPES.len()) {
            None => LAYOUT.first_slots[CORNERS * at] + self.indexes.get(CORNERS * at + corner),
            Some(0) => FIRST_EMPTIES_FEATURE + self.empties,
            Some(_) => FIRST_MOBILITY_FEATURE + self.mobility,
        };
        array::from_fn::<_, { SHAPES.len() + 2 }, _>(|at| feature(at) as u32)
    }
}

type PatternNnue = Nnue<Features, CORNERS, BLOCKS>;

/// The network's weights, and ProbCut's error model for them.
pub(crate) struct Network {
    nnue: PatternNnue,
    pub sigma_model: SigmaModel,
}

impl Network {
    /// Whether a file holds a network.
    pub fn is_in(tensors: &Tensors) -> bool {
        PatternNnue::is_in(tensors)
    }

    /// The static evaluation. The side to move must have a move.
    #[inline(always)]
    pub fn evaluate(&self, features: &Features) -> Score {
        /// Cancelling this from both scales keeps the product within 32 bits.
        const COMMON_FACTOR: i32 = 64;
        let score = self.nnue.evaluate(features) * (OUTPUT_DISCS * Score::DISC / COMMON_FACTOR);
        Score(score / (PatternNnue::ONE / COMMON_FACTOR))
            .clamp(-Score::MAX_ESTIMATED, Score::MAX_ESTIMATED)
    }
}

impl FromTensors<Othello> for Network {
    fn from_tensors(tensors: &Tensors, _: &Othello) -> Result<Self, FileError> {
        let nnue = Nnue::from_tensors(tensors)?;
        Ok(Self { nnue, sigma_model: SigmaModel::from_tensors(tensors)? })
    }
}
