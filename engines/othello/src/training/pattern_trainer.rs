//! Fits the pattern weights by stochastic gradient descent on the squared error.
//!
//! Most configurations are rare, so each step is shared with the same configuration at other stages
//! of the game, less the further they are. That speeds learning, and does not change where it
//! leads.

use std::array;

use arrayvec::ArrayVec;
use plyboard_core::Rng;
use plyboard_nn::{FileError, Tensors};
use plyboard_search::td::{EvaluationTrainer, SelfPlayParams};

use super::{Sample, SelfPlayer};
use crate::discs::Discs;
use crate::evaluation::{
    ANCHORS, Evaluator, FEATURES, Indexes, Interpolation, Patterns, SigmaModel, WeightSharing,
};
use crate::kernel::{Job, Kernel, dispatch};
use crate::score::Score;
use crate::search::Selectivity;
use crate::{Othello, Weights};

const VALUES: &str = "fit.values";
const VISITS: &str = "fit.visits";
/// The part of a step that carries over from one anchor to the next.
const ANCHOR_DECAY: f32 = 0.85;
/// After about this many visits, a weight's steps shrink as the square root of their number.
const RATE_DECAY_VISITS: f32 = 500.0;

/// A number for each anchor, and spare ones to fill a cache line.
type Row = [f32; ANCHORS.next_power_of_two()];

/// One weight through the whole game.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Weight {
    /// The weight at each anchor, in discs.
    values: Row,
    /// The sum of the shares of steps that each anchor has taken. The larger, the shorter its
    /// steps.
    visits: Row,
}

impl Weight {
    #[inline(always)]
    fn update(&mut self, shares: &Row, step: f32) {
        for (anchor, share) in shares.iter().enumerate() {
            let damping = (1.0 + self.visits[anchor] * RATE_DECAY_VISITS.recip()).sqrt();
            self.values[anchor] += step * share / damping;
            self.visits[anchor] += share;
        }
    }
}

/// The weights of the linear evaluation while they are learned.
pub struct PatternTrainer {
    weights: Vec<Weight>,
    /// By the empties, the share of a step that each anchor takes.
    shares: [Row; 64],
}

impl Default for PatternTrainer {
    fn default() -> Self {
        let shares = array::from_fn(|empties| {
            let Interpolation { first, fraction } = Interpolation::at(empties as f32);
            let near = |anchor: usize, to: usize| {
                (0..anchor.abs_diff(to)).map(|_| ANCHOR_DECAY).product::<f32>()
            };
            array::from_fn(|anchor| {
                (1.0 - fraction) * near(anchor, first) + fraction * near(anchor, first + 1)
            })
        });
        Self { weights: vec![Weight::default(); WeightSharing::get().weight_count], shares }
    }
}

impl EvaluationTrainer for PatternTrainer {
    type Board = Othello;
    type Weights = Weights;
    type Player = SelfPlayer;
    type Position = Discs;

    fn player(weights: Weights) -> SelfPlayer {
        SelfPlayer::new(weights, Selectivity::FullWidth)
    }

    fn play(player: &mut SelfPlayer, params: SelfPlayParams, rng: &mut Rng) -> Vec<Sample> {
        player.play(params, rng)
    }

    /// At a rate of 1, the first step goes all the way.
    fn learn(&mut self, games: &[Vec<Sample>], rate: &dyn Fn(usize) -> f32, _: &mut Rng) {
        for (game, samples) in games.iter().enumerate() {
            dispatch(Learn { trainer: self, samples, rate: rate(game) });
        }
    }

    fn weights(&self) -> Tensors {
        let mut anchors = vec![0; ANCHORS * self.weights.len()];
        for (index, weight) in self.weights.iter().enumerate() {
            for (anchor, discs) in weight.values.into_iter().take(ANCHORS).enumerate() {
                let rounded = discs * Score::DISC as f32 + 0.5_f32.copysign(discs);
                anchors[anchor * self.weights.len() + index] = rounded as i16;
            }
        }
        Patterns::new(anchors, SigmaModel::default()).to_tensors()
    }

    fn state(&self) -> Tensors {
        let mut tensors = Tensors::default();
        let used = |row: Row| row.into_iter().take(ANCHORS);
        tensors.put_matrix(VALUES, ANCHORS, self.weights.iter().flat_map(|it| used(it.values)));
        tensors.put_matrix(VISITS, ANCHORS, self.weights.iter().flat_map(|it| used(it.visits)));
        tensors
    }

    fn restore(&mut self, state: &Tensors) -> Result<(), FileError> {
        let read = |name| state.get::<f32>(name, &[self.weights.len(), ANCHORS]);
        let values = read(VALUES)?;
        let visits = read(VISITS)?;
        let rows = values.chunks(ANCHORS).zip(visits.chunks(ANCHORS));
        for (weight, (values, visits)) in self.weights.iter_mut().zip(rows) {
            weight.values[..ANCHORS].copy_from_slice(values);
            weight.visits[..ANCHORS].copy_from_slice(visits);
        }
        Ok(())
    }
}

struct Learn<'a> {
    trainer: &'a mut PatternTrainer,
    samples: &'a [Sample],
    rate: f32,
}

impl Job for Learn<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, kernel: impl Kernel) {
        let Self { trainer: PatternTrainer { weights, shares }, samples, rate } = self;
        let weight_of = &WeightSharing::get().weight_of;
        // From the last position to the first, as their targets were found.
        for &Sample { position: discs, target } in samples.iter().rev() {
            let empties = discs.empty().count_ones();
            let moves = [discs.moves(kernel), discs.after_pass().moves(kernel)];
            let mut active = ArrayVec::<usize, FEATURES>::new();
            Indexes::from_discs(Evaluator::Patterns, discs)
                .for_each_slot(empties, moves, |slot| active.push(weight_of[slot] as usize));
            let Interpolation { first, fraction } = Interpolation::at(empties as f32);
            let value = |&index: &usize| {
                let values = &weights[index].values;
                values[first] + fraction * (values[first + 1] - values[first])
            };
            let error = target - active.iter().map(value).sum::<f32>();
            let shares = &shares[empties as usize];
            let step = rate * error / FEATURES as f32;
            for index in active {
                weights[index].update(shares, step);
            }
        }
    }
}
