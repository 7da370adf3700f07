//! A review as JSON, for scripts.

use std::path::Path;

use plyboard_core::{Board, Color};
use serde_json::{Value, json};

use super::{GameReview, MoveReview, Outputs, Phase, Statistics, annotation_name};
use crate::games::SupportedGame;
use crate::rules::records::{GameRecord, InfoField};
use crate::tool::evaluation::{Amount, MoveValue};

impl GameReview {
    /// The review of game `number` of `file`.
    pub(super) fn json<G: SupportedGame>(
        &self,
        record: &GameRecord<G>,
        (file, number): (&Path, usize),
        outputs: &Outputs,
    ) -> Value {
        let [black, white] =
            Color::BOTH.map(|color| self.statistics(color).json(self.names[color].as_deref()));
        json!({
            "file": file.to_string_lossy(),
            "number": number,
            "game": G::Board::ID,
            "size": record.start().board().size().to_string(),
            "result": record.info.get(&InfoField::Result),
            "unit": self.scale.title.to_lowercase(),
            "black": black,
            "white": white,
            "moves": self.moves.iter().map(MoveReview::json).collect::<Value>(),
            "mistakes": self.mistakes().map(|it| it.number.0).collect::<Value>(),
            "outputs": outputs.paths().map(Path::to_string_lossy),
        })
    }
}

impl MoveReview {
    fn json(&self) -> Value {
        let Self { played, best, loss, .. } = self;
        let score = |it: &MoveValue| Amount { value: it.score - self.banked_margin, ..it.amount() };
        json!({
            "number": self.number.0,
            "color": self.color.to_string(),
            "phase": self.phase,
            "move": played.action.to_string(),
            "score": score(played),
            "win_rate": Amount::estimate(played.win_rate),
            "best": best.action.to_string(),
            "best_score": score(best),
            "best_win_rate": Amount::estimate(best.win_rate),
            "best_pv": best.pv.iter().map(|(_, action)| action.to_string()).collect::<Value>(),
            "loss": loss.score,
            "win_rate_loss": Amount::estimate(loss.win_rate),
            "exact": loss.score.is_exact,
            "annotation": self.annotation.map(annotation_name),
        })
    }
}

impl Statistics {
    pub fn json(&self, name: Option<&str>) -> Value {
        let rounded = |mean: Option<f32>| mean.map(Amount::estimate);
        let [opening, middle_game, endgame] = Phase::ALL.map(|it| rounded(self.mean_loss_in(it)));
        let bins = [0.0].iter().chain(self.scale.bin_edges).zip(&self.histogram);
        json!({
            "player": name,
            "games": self.games,
            "move_count": self.moves(),
            "mistake_count": self.mistakes,
            "mean_loss": rounded(self.mean_loss()),
            "mean_loss_by_phase": {"opening": opening, "middle_game": middle_game, "endgame": endgame},
            "mean_win_rate_loss": rounded(self.mean_win_rate_loss()),
            "best_move_rate": rounded(self.best_move_rate()),
            "histogram": bins.map(|(from, count)| json!({"from": from, "count": count})).collect::<Value>(),
        })
    }
}
