//! A network's outputs for the side to move, and KataGo's post-processing of them.

use std::ops::Not;

use super::desc::ModelFormat;

/// Raw outputs are clamped to this, which no trained network comes near, so that everything
/// computed from them is finite.
const MAX_OUTPUT: f32 = 1e4;

/// The outputs of a network. Points are in the order of its inputs.
#[derive(Clone, Debug)]
pub struct Prediction {
    format: ModelFormat,
    /// For each point, the ordinary policy's logit and the optimistic one's.
    logits: Vec<[f32; 2]>,
    pass_logits: [f32; 2],
    outcome: [f32; 3],
    scores: [f32; 6],
    ownership: Vec<f32>,
}

/// The value head's outputs, as probabilities and points. Scores count a game without a result as
/// zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ValueOutput {
    /// The chance of a win.
    pub win: f32,
    /// The chance of a loss.
    pub loss: f32,
    /// The chance of a cycle that leaves no result.
    pub no_result: f32,
    /// The mean final score in self-play, where the players care more for winning than for points.
    pub score_mean: f32,
    /// The mean of the squared final score.
    pub score_mean_sq: f32,
    /// The lead in points: the change in komi that would make the game even.
    pub lead: f32,
    /// The network's estimate of its own errors, from version 9.
    pub uncertainty: Option<Uncertainty>,
}

/// The same outputs from the opponent's side.
impl Not for ValueOutput {
    type Output = Self;

    fn not(self) -> Self {
        Self {
            win: self.loss,
            loss: self.win,
            score_mean: -self.score_mean,
            lead: -self.lead,
            ..self
        }
    }
}

/// A network's estimate of its own errors, which the search weights playouts by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Uncertainty {
    /// KataGo's variance time: roughly the number of moves until the winner is known.
    pub variance_time: f32,
    /// The short-term win-loss error: how far P(win) - P(loss) is expected to move in the next few
    /// turns.
    pub win_loss_error: f32,
    /// The short-term score error: how far the score is expected to move in the next few turns.
    pub score_error: f32,
}

impl Prediction {
    pub(super) fn blank(format: ModelFormat) -> Self {
        Self {
            format,
            logits: Vec::new(),
            pass_logits: [0.0; 2],
            outcome: [0.0; 3],
            scores: [0.0; 6],
            ownership: Vec::new(),
        }
    }

    /// The logit of a point, or of the pass for `None`. An `optimism` of 1 takes the policy that
    /// favours moves which turn out better than expected, if the network has one.
    #[inline]
    pub fn logit(&self, point: Option<usize>, optimism: f32) -> f32 {
        let [ordinary, optimistic] = point.map_or(self.pass_logits, |it| self.logits[it]);
        ordinary + optimism * (optimistic - ordinary)
    }

    /// The ownership of a point, from -1 for the opponent to 1 for the side to move.
    #[inline]
    pub fn ownership(&self, point: usize) -> f32 {
        self.ownership_logit(point).tanh()
    }

    /// The output whose `tanh` is a point's [`ownership`](Self::ownership).
    #[inline]
    pub fn ownership_logit(&self, point: usize) -> f32 {
        self.ownership[point]
    }

    /// The value head's raw outputs: the logits of a win, a loss and no result, and then the six
    /// for the score and the errors.
    pub fn raw_values(&self) -> impl Iterator<Item = f32> {
        self.outcome.into_iter().chain(self.scores)
    }

    /// Post-processes the value head. Unless the game `may_have_no_result` under its rules, that
    /// outcome is left out of the softmax.
    pub fn value_output(&self, may_have_no_result: bool) -> ValueOutput {
        let [win, loss, cycle] = self.outcome;
        let logits = [win, loss, if may_have_no_result { cycle } else { f32::NEG_INFINITY }];
        let top = logits.into_iter().fold(f32::MIN, f32::max);
        let odds = logits.map(|logit| (logit - top).exp());
        let [win, loss, no_result] = odds.map(|it| it / odds.iter().sum::<f32>());
        let scales = self.format.scales;
        let [score, stdev, lead, ..] = self.scores;
        let score = score * scales.score;
        let stdev = softplus(stdev) * scales.stdev;
        let decided = 1.0 - no_result;
        ValueOutput {
            win,
            loss,
            no_result,
            score_mean: decided * clamp_output(score),
            score_mean_sq: decided * (clamp_output(score).powi(2) + clamp_output(stdev).powi(2)),
            lead: decided * clamp_output(lead * scales.lead),
            uncertainty: self.uncertainty(),
        }
    }

    /// The formulas changed with the model version, as in KataGo's `nneval.cpp`.
    fn uncertainty(&self) -> Option<Uncertainty> {
        let scales = self.format.scales;
        let [.., time, win, score] = self.scores;
        let [win, score] = match self.format.version {
            ..=8 => return None,
            9 => [softplus(win), 10.0 * softplus(score)],
            10..=13 => [softplus(win) * scales.win_error, softplus(score) * scales.score_error]
                .map(f32::sqrt),
            _ => [
                softplus(win / 2.0) * scales.win_error.sqrt(),
                softplus(score / 2.0) * scales.score_error.sqrt(),
            ],
        };

        Some(Uncertainty {
            variance_time: clamp_output(softplus(time) * scales.time),
            win_loss_error: clamp_output(win),
            score_error: clamp_output(score),
        })
    }

    pub(super) fn set_point_logits(&mut self, logits: impl Iterator<Item = [f32; 2]>) {
        self.logits.clear();
        self.logits.extend(logits.map(|pair| pair.map(clamp_output)));
    }

    pub(super) fn set_pass_logits(&mut self, logits: [f32; 2]) {
        self.pass_logits = logits.map(clamp_output);
    }

    pub(super) fn set_outcome(&mut self, logits: &[f32]) {
        self.outcome.iter_mut().zip(logits).for_each(|(slot, &logit)| *slot = clamp_output(logit));
    }

    pub(super) fn set_scores(&mut self, scores: &[f32]) {
        self.scores.iter_mut().zip(scores).for_each(|(slot, &score)| *slot = clamp_output(score));
    }

    pub(super) fn set_ownership(&mut self, logits: impl Iterator<Item = f32>) {
        self.ownership.clear();
        self.ownership.extend(logits.map(clamp_output));
    }
}

#[inline]
fn clamp_output(output: f32) -> f32 {
    if output.is_nan() { 0.0 } else { output.clamp(-MAX_OUTPUT, MAX_OUTPUT) }
}

/// ln(1 + e^x), without overflow.
fn softplus(x: f32) -> f32 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}
