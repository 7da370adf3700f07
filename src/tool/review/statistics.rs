//! How well one player played, in one game or in many.

use serde::Serialize;

use super::MoveReview;
use crate::games::ScoreScale;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Phase {
    Opening,
    MiddleGame,
    Endgame,
}

impl Phase {
    pub const ALL: [Self; 3] = [Self::Opening, Self::MiddleGame, Self::Endgame];

    /// The phase when this share of the board is `filled`.
    pub fn at(filled: f32, scale: &ScoreScale) -> Self {
        Self::ALL[scale.phase_starts.partition_point(|&start| start <= filled)]
    }

    pub fn title(self) -> &'static str {
        ["Opening", "Middle game", "Endgame"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub(super) struct Statistics {
    pub scale: ScoreScale,
    pub games: u64,
    /// The moves that have an annotation.
    pub mistakes: u64,
    /// The moves in each bar of the histogram of losses.
    pub histogram: Vec<u64>,
    /// The moves that lost nothing.
    best_moves: u64,
    moves_by_phase: [u64; Phase::ALL.len()],
    loss_by_phase: [f64; Phase::ALL.len()],
    win_rate_loss: f64,
}

impl Statistics {
    pub fn new(scale: ScoreScale) -> Self {
        Self {
            scale,
            games: 0,
            mistakes: 0,
            histogram: vec![0; scale.bin_edges.len() + 1],
            best_moves: 0,
            moves_by_phase: Default::default(),
            loss_by_phase: Default::default(),
            win_rate_loss: 0.0,
        }
    }

    pub fn add_game<'a>(&mut self, moves: impl Iterator<Item = &'a MoveReview>) {
        self.games += 1;
        for &MoveReview { phase, loss, annotation, .. } in moves {
            self.mistakes += u64::from(annotation.is_some());
            self.histogram[self.scale.bin_edges.partition_point(|&it| it <= loss.score.value)] += 1;
            self.best_moves += u64::from(loss.is_none());
            self.moves_by_phase[phase as usize] += 1;
            self.loss_by_phase[phase as usize] += f64::from(loss.score.value);
            self.win_rate_loss += f64::from(loss.win_rate);
        }
    }

    pub fn moves(&self) -> u64 {
        self.moves_by_phase.iter().sum()
    }

    /// Like the other means, this is `None` if there are no moves.
    pub fn mean_loss(&self) -> Option<f32> {
        mean(self.loss_by_phase.iter().sum(), self.moves())
    }

    pub fn mean_loss_in(&self, phase: Phase) -> Option<f32> {
        mean(self.loss_by_phase[phase as usize], self.moves_by_phase[phase as usize])
    }

    pub fn mean_win_rate_loss(&self) -> Option<f32> {
        mean(self.win_rate_loss, self.moves())
    }

    /// The share of the moves that were the best, or as good.
    pub fn best_move_rate(&self) -> Option<f32> {
        mean(self.best_moves as f64, self.moves())
    }
}

/// What each bar of a histogram holds: `under 1`, `from 1`, `from 2` and so on.
pub(super) fn bin_labels(scale: &ScoreScale) -> Vec<String> {
    let first = scale.bin_edges.first().map(|edge| format!("under {edge}"));
    first.into_iter().chain(scale.bin_edges.iter().map(|edge| format!("from {edge}"))).collect()
}

fn mean(sum: f64, count: u64) -> Option<f32> {
    (count > 0).then(|| (sum / count as f64) as f32)
}
