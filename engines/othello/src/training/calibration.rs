//! Measures how far deep searches differ from shallow ones, to fit ProbCut's error model.

use plyboard_core::{Color, Position, Rng};
use plyboard_nn::Tensors;
use plyboard_search::td::SelfPlayParams;

use super::SelfPlayer;
use super::self_play::best_move;
use crate::Othello;
use crate::cells::ROW;
use crate::evaluation::{DepthPair, SigmaModel};
use crate::score::{FULL_WINDOW, Score};
use crate::search::{Level, Task};

const MAX_DEPTH: u32 = 10;
const MAX_SOLVED_EMPTIES: u32 = 22;
/// The fewest empties of a sampled position. ProbCut prunes nothing with fewer.
const MIN_EMPTIES: u32 = 6;
/// The largest lead of a sampled position, in discs. A more lopsided one is far from any window
/// that matters.
const MAX_LEAD: f32 = 24.0;

/// Differences between the scores of a deep and a shallow search, in discs.
#[derive(Clone, Debug, Default)]
pub struct ProbCutSamples(Vec<(DepthPair, f32)>);

impl ProbCutSamples {
    /// Plays a game, and measures the differences at one of its positions, picked at random. The
    /// result is empty if no position is suitable.
    pub fn measure(player: &mut SelfPlayer, params: SelfPlayParams, rng: &mut Rng) -> Self {
        let mut samples = player.play(params, rng);
        samples.retain(|it| {
            it.target.abs() <= MAX_LEAD && it.position.empty().count_ones() >= MIN_EMPTIES
        });
        let Some(sample) = rng.pick(&samples) else { return Self::default() };
        let position = Othello::new(ROW)
            .with_discs([sample.position.own, sample.position.other], Color::Black);
        let empties = position.empties();
        let scores: Vec<(u32, Score)> = player.with_dispatcher(|dispatcher| {
            let task =
                Task { discs: sample.position, level: Level::full_width(0), window: FULL_WINDOW };
            let mut scores = Vec::from_iter(dispatcher.search(task).map(|score| (0, score)));
            let solved = Some(empties).filter(|&it| it <= MAX_SOLVED_EMPTIES);
            for depth in (1..=MAX_DEPTH.min(empties - 1)).chain(solved) {
                let expected = scores.last().map_or(Score(0), |&(_, score)| score);
                scores.push((
                    depth,
                    best_move(dispatcher, &position, Level::full_width(depth), expected).1,
                ));
            }
            scores
        });
        let pairs =
            scores.iter().flat_map(|deep| scores.iter().map(move |shallow| (shallow, deep)));
        let is_used = |&(&(shallow, _), &(deep, _)): &(&(u32, Score), &(u32, Score))| {
            shallow % 2 == deep % 2 && shallow < deep && 3 * shallow <= 2 * deep
        };
        let difference = |(&(shallow, first), &(deep, second)): (&(u32, Score), &(u32, Score))| {
            (DepthPair { empties, shallow, deep }, (second - first).discs())
        };
        Self(pairs.filter(is_used).map(difference).collect())
    }

    /// Fits ProbCut's margins to all that has been measured, and writes them into `weights`.
    pub fn apply(measured: impl IntoIterator<Item = Self>, weights: &mut Tensors) {
        let samples: Vec<_> = measured.into_iter().flat_map(|it| it.0).collect();
        SigmaModel::fit(&samples).write_tensors(weights);
    }
}
