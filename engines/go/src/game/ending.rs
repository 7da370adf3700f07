//! When a game has reached its ending, which a weak level plays at a higher one.

use plyboard_core::{Color, Limits, Move, Root};

use super::GoGame;
use crate::endgame::life::{LifeAnalysis, Status};
use crate::endgame::ownership::certainty;
use crate::endgame::settledness::{analyze_for_move, analyze_if_near_end, is_territory_decided};
use crate::policy::patterns::PatternWeights;
use crate::{Go, KataGo, NnSymmetry};

/// For this many plies after a pass, a game is still in its ending.
const ENDING_PLIES: usize = 20;
/// A pass came too early to begin the ending if a network's [`certainty`] is below this.
const MIN_CERTAINTY_AFTER_PASS: f32 = 0.8;

impl GoGame {
    /// Whether only the ending is left at `root`: the opponent has passed, dead stones are to be
    /// captured, or all the territory is decided. A fight soon after a pass also counts.
    ///
    /// The territory is judged by one evaluation of `network`, or else by playouts.
    pub fn is_ending(&self, root: &Root<Go>, network: Option<&KataGo>, limits: &Limits) -> bool {
        let Root { position, history, .. } = root;
        if position.state.passes > 0 || position.rules != self.rules() {
            return true;
        }
        if position.board.is_sparse() {
            return false;
        }
        let follows_a_pass = history.iter().rev().take(ENDING_PLIES).any(|&mv| mv == Move::PASS);
        let Some(network) = network.filter(|_| !limits.must_stop()) else {
            let policy = &PatternWeights::built_in().playout_policy;
            let judge = || analyze_if_near_end(position, policy, limits);
            return follows_a_pass || judge().is_some_and(|it| is_played_out(position, &it));
        };
        let ownership = network.estimate(self, &[NnSymmetry::IDENTITY]).ownership;
        follows_a_pass && certainty(position.board.size(), &ownership) >= MIN_CERTAINTY_AFTER_PASS
            || is_played_out(position, &analyze_for_move(position, &ownership, limits))
    }
}

/// Whether all the territory is decided. A side that has no living stone may still make one against
/// a weak player, as long as half of the board is empty.
fn is_played_out(position: &Go, analysis: &LifeAnalysis) -> bool {
    let board = &position.board;
    let lives = |color| {
        board.stones().any(|(own, at)| own == color && !analysis.statuses.is(at, Status::Dead))
    };
    let has_room = 2 * board.empties().len() > board.size().area();
    (!has_room || Color::BOTH.into_iter().all(lives)) && is_territory_decided(position, analysis)
}
