//! Which moves are mistakes, and which of those are the worst.

use super::{GameReview, MoveReview};
use crate::games::ScoreScale;
use crate::rules::records::MoveAnnotation;
use crate::tool::evaluation::Loss;

const ANNOTATIONS: [MoveAnnotation; 3] =
    [MoveAnnotation::Doubtful, MoveAnnotation::Bad, MoveAnnotation::VeryBad];
/// The least loss of win rate that earns each of the [`ANNOTATIONS`].
const WIN_RATE_THRESHOLDS: [f32; 3] = [0.05, 0.1, 0.2];
/// In the ranking, this loss of win rate counts for as much as the least score that a blunder loses.
const WIN_RATE_PER_BLUNDER: f32 = 0.4;
/// To miss the same move again is a new mistake if it is this many times as severe.
const MIN_WORSENING: f32 = 1.5;

/// The worse of the annotations that the score and the win rate earn.
pub(super) fn annotation(loss: Loss, scale: &ScoreScale) -> Option<MoveAnnotation> {
    let is_earned = |&index: &usize| {
        loss.score.value >= scale.thresholds[index] || loss.win_rate >= WIN_RATE_THRESHOLDS[index]
    };
    (0..ANNOTATIONS.len()).rfind(is_earned).map(|index| ANNOTATIONS[index])
}

impl GameReview {
    /// The indexes of the `max_count` worst mistakes that are `eligible`, worst first.
    ///
    /// Where a player misses one move for several turns, the later misses teach nothing new, and are
    /// taken only if there is room.
    pub(super) fn worst_mistakes(
        &self,
        max_count: usize,
        eligible: impl Fn(&MoveReview) -> bool,
    ) -> Vec<usize> {
        let severity = |&index: &usize| self.severity(&self.moves[index]);
        let worst_first = |a: &usize, b: &usize| severity(b).total_cmp(&severity(a));
        let is_mistake = |it: &MoveReview| it.annotation.is_some() && eligible(it);
        let mut worst: Vec<_> =
            (0..self.moves.len()).filter(|&index| is_mistake(&self.moves[index])).collect();
        worst.sort_by(worst_first);
        worst.sort_by_cached_key(|&index| self.is_repeated(index));
        worst.truncate(max_count);
        worst.sort_by(worst_first);
        worst
    }

    fn severity(&self, MoveReview { loss, .. }: &MoveReview) -> f32 {
        let [.., blunder] = self.scale.thresholds;
        loss.score.value / blunder + loss.win_rate / WIN_RATE_PER_BLUNDER
    }

    fn is_repeated(&self, index: usize) -> bool {
        let this = &self.moves[index];
        self.moves[..index].iter().rfind(|it| it.color == this.color).is_some_and(|last| {
            last.annotation.is_some()
                && last.best.action == this.best.action
                && self.severity(this) < MIN_WORSENING * self.severity(last)
        })
    }
}
