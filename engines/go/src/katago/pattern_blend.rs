//! Blending a network's policy with the pattern policy, which makes a weak player's mistakes.
//!
//! The patterns know local shape and little else. They answer every move where it was played, take
//! small points, and miss what has to be read. A flatter network policy would instead play moves
//! that no person thinks of.

use plyboard_core::Root;
use plyboard_search::mcts::MovePrior;

use super::pass_policy::SETTLED_OWNERSHIP;
use crate::Go;
use crate::board::point::{Grid, Point};
use crate::board::tactical_board::{LadderReader, TacticalBoard};
use crate::policy::patterns::PatternWeights;

/// Replaces each stone's prior by a weighted geometric mean, in which the patterns have `share`.
/// The stones keep their total, so a pass stays as likely as the network has it.
pub(super) fn blend_priors(
    root: &Root<Go>,
    ownership: &Grid<f32>,
    share: f32,
    choices: &mut [MovePrior],
) {
    let mut by_patterns = choices.to_vec();
    let board = TacticalBoard::from_root(root);
    PatternWeights::built_in().set_priors(&board, &mut LadderReader::default(), &mut by_patterns);
    let mut pattern_priors = Grid::filled(0.0);
    stones(&mut by_patterns).for_each(|(point, prior)| pattern_priors[point] = *prior);

    let total = |choices: &mut [MovePrior]| stones(choices).map(|(_, prior)| *prior).sum::<f32>();
    let before = total(choices);
    for (point, prior) in stones(choices) {
        // The patterns cannot tell that a place is settled, and would fill it with stones.
        let is_settled = ownership[point].abs() > SETTLED_OWNERSHIP;
        let cap = if is_settled { *prior } else { 1.0 };
        *prior = prior.powf(1.0 - share) * pattern_priors[point].min(cap).powf(share);
    }
    let factor = before / total(choices).max(f32::MIN_POSITIVE);
    stones(choices).for_each(|(_, prior)| *prior *= factor);
}

fn stones(choices: &mut [MovePrior]) -> impl Iterator<Item = (Point, &mut f32)> {
    choices.iter_mut().filter_map(|it| Some((Point::from_move(it.mv)?, &mut it.prior)))
}
