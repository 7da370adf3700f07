//! The linear evaluation: a sum of weights, one for the configuration of each of 46 sets of cells
//! and one for each side's mobility.
//!
//! A file holds them for every fifth number of empties, the *anchors*. A
//! search reads them from a table for each *stage* of two plies, interpolated between anchors.

use std::sync::OnceLock;

use plyboard_nn::{FileError, Tensors};
use plyboard_search::policy::FromTensors;

use super::{Indexes, SLOTS, SigmaModel, WeightSharing};
use crate::Othello;
use crate::score::Score;

const TENSOR: &str = "weights";
/// The empties from one anchor to the next. The first anchor is for a full board.
const ANCHOR_SPACING: usize = 5;
pub(crate) const ANCHORS: usize = 13;
/// The plies that share a stage's table. Sharing between both parities halves the memory and the
/// cache that a search needs.
const PLIES_PER_STAGE: usize = 2;
const STAGES: usize = ANCHOR_SPACING * (ANCHORS - 1) / PLIES_PER_STAGE;
/// The length of a stage's table. It has room for any 16-bit index after any first slot, so that a
/// lookup needs no bounds check.
const PADDED_SLOTS: usize = SLOTS + (1 << u16::BITS);

/// The two anchors between which a stage lies.
#[derive(Clone, Copy)]
pub(crate) struct Interpolation {
    pub first: usize,
    /// The weight, from 0 to 1, of the anchor after `first`.
    pub fraction: f32,
}

impl Interpolation {
    pub fn at(empties: f32) -> Self {
        let place = empties / ANCHOR_SPACING as f32;
        let first = (place as usize).min(ANCHORS - 2);
        Self { first, fraction: place - first as f32 }
    }
}

/// The linear evaluation's weights, and ProbCut's error model for them.
pub(crate) struct Patterns {
    /// The weights in hundredths of a disc, anchor by anchor.
    anchors: Vec<i16>,
    /// Each stage's table, built when a search first reaches that stage.
    stages: [OnceLock<Stage>; STAGES],
    pub(crate) sigma_model: SigmaModel,
}

impl Patterns {
    pub(crate) fn new(anchors: Vec<i16>, sigma_model: SigmaModel) -> Self {
        Self { anchors, stages: [const { OnceLock::new() }; STAGES], sigma_model }
    }

    /// The tensors of a weights file.
    pub fn to_tensors(&self) -> Tensors {
        let mut tensors = Tensors::default();
        tensors.put_matrix(TENSOR, WeightSharing::get().weight_count, self.anchors.iter().copied());
        self.sigma_model.write_tensors(&mut tensors);
        tensors
    }

    #[inline(always)]
    pub(crate) fn stage(&self, empties: u32) -> &Stage {
        let stage = (empties as usize / PLIES_PER_STAGE).min(STAGES - 1);
        self.stages[stage].get_or_init(|| self.build_stage(stage))
    }

    #[cold]
    fn build_stage(&self, stage: usize) -> Stage {
        const WHOLE: i32 = 1 << 10;
        let middle = (stage * PLIES_PER_STAGE) as f32 + (PLIES_PER_STAGE - 1) as f32 / 2.0;
        let Interpolation { first, fraction } = Interpolation::at(middle);
        let WeightSharing { weight_of, weight_count } = WeightSharing::get();
        let (before, after) = self.anchors[first * weight_count..].split_at(*weight_count);
        let fraction = (fraction * WHOLE as f32).round() as i32;
        let blend = |(&before, &after): (&i16, &i16)| {
            let sum = i32::from(before) * (WHOLE - fraction) + i32::from(after) * fraction;
            (sum + WHOLE / 2).div_euclid(WHOLE) as i16
        };
        let blended: Vec<_> = before.iter().zip(after).map(blend).collect();
        let mut slots: Box<[i16; PADDED_SLOTS]> = bytemuck::zeroed_box();
        for (slot, &weight) in slots.iter_mut().zip(weight_of) {
            *slot = blended[weight as usize];
        }
        Stage(slots)
    }
}

impl FromTensors<Othello> for Patterns {
    fn from_tensors(tensors: &Tensors, _: &Othello) -> Result<Self, FileError> {
        let anchors = tensors.get(TENSOR, &[ANCHORS, WeightSharing::get().weight_count])?;
        Ok(Self::new(anchors, SigmaModel::from_tensors(tensors)?))
    }
}

/// The weight of every slot, for one stage.
pub(crate) struct Stage(Box<[i16; PADDED_SLOTS]>);

impl Stage {
    /// The static evaluation. `moves` are those of the side to move, which must have some, and of
    /// its opponent.
    #[inline(always)]
    pub fn evaluate(&self, indexes: &Indexes, empties: u32, moves: [u64; 2]) -> Score {
        let mut sum = 0;
        indexes.for_each_slot(empties, moves, |slot| sum += i32::from(self.0[slot]));
        Score(sum).clamp(-Score::MAX_ESTIMATED, Score::MAX_ESTIMATED)
    }
}

#[cfg(test)]
mod tests {
    use plyboard_core::Position;
    use proptest::prelude::*;

    use super::*;
    use crate::discs::Discs;
    use crate::evaluation::{Evaluator, Weights};
    use crate::kernel::Portable;
    use crate::symmetry::Symmetry;
    use crate::test_support::{cases, random_game};

    proptest! {
        #![proptest_config(cases(20))]

        #[test]
        fn every_mirror_image_has_the_same_evaluation(seed: u64) {
            let Weights { patterns, .. } = Weights::built_in_patterns();
            for position in random_game(8, seed) {
                let empties = position.empties();
                let stage = patterns.stage(empties);
                let score_under = |symmetry| {
                    let discs = Discs::from_position(&position).image(symmetry);
                    let moves = [discs, discs.after_pass()].map(|it| it.moves(Portable));
                    stage.evaluate(&Indexes::from_discs(Evaluator::Patterns, discs), empties, moves)
                };
                let scores = Symmetry::ALL.map(score_under);
                assert_eq!(scores, [scores[0]; 8]);
            }
        }
    }

    #[test]
    fn a_stage_lies_between_its_anchors() {
        let weights = WeightSharing::get().weight_count;
        let anchors = (0..ANCHORS * weights).map(|at| (at / weights * 10 * ANCHOR_SPACING) as i16);
        let patterns = Patterns::new(anchors.collect(), SigmaModel::default());
        let weight_at = |empties| patterns.stage(empties).0[SLOTS - 1];
        assert_eq!([0, 1, 2, 37, 59, 60].map(weight_at), [5, 5, 25, 365, 585, 585]);
    }
}
