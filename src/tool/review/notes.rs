//! A review as comments and variations in a game record.

use std::collections::BTreeMap;

use super::{GameReview, MoveReview, percent};
use crate::rules::records::{MoveAnnotation, MoveNumber, Note, Variation};
use crate::tool::evaluation::{Loss, MoveValue};
use crate::util::text::joined;

impl GameReview {
    pub(super) fn notes(&self) -> BTreeMap<MoveNumber, Note> {
        self.moves.iter().map(|it| (it.number, self.note(it))).collect()
    }

    fn note(&self, review: &MoveReview) -> Note {
        let MoveReview { played, best, loss, .. } = review;
        let (win_rate, score) = review.for_black(played);
        let note = Note {
            comment: self.evaluation_text(review, played),
            black_win_rate: Some(win_rate),
            black_lead: Some(score.value),
            ..Note::default()
        };
        let Some(annotation) = review.annotation else { return note };
        let kind = match annotation {
            MoveAnnotation::Doubtful => "Doubtful",
            MoveAnnotation::Bad => "A mistake",
            MoveAnnotation::VeryBad => "A blunder",
        };
        Note {
            comment: format!(
                "{kind}: it loses {}. {} is better.\n{}",
                self.loss_text(*loss),
                best.action,
                note.comment
            ),
            annotation: Some(annotation),
            variation: Variation {
                moves: best.pv.clone(),
                comment: self.evaluation_text(review, best),
            },
            ..note
        }
    }

    /// Names only the losses that are large enough to show.
    fn loss_text(&self, Loss { score, win_rate }: Loss) -> String {
        let exactly = if score.is_exact { "exactly " } else { "" };
        let has_score = score.value >= 0.05 && (self.has_lead || score.is_exact);
        let score = has_score.then(|| format!("{exactly}{}", self.with_unit(score)));
        let win_rate = (win_rate >= 0.005).then(|| format!("{} of win rate", percent(win_rate)));
        joined(score.into_iter().chain(win_rate), " and ")
    }

    fn evaluation_text(&self, review: &MoveReview, value: &MoveValue) -> String {
        let (win_rate, score) = review.for_black(value);
        let name = if self.has_lead { "lead" } else { "score" };
        let score = (self.has_lead || score.is_exact).then(|| format!(", {name} {score:+}"));
        format!("Black's win rate {}{}", percent(win_rate), score.unwrap_or_default())
    }
}
