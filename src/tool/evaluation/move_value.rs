//! What a move is worth, and what it loses beside a better one.

use std::fmt;

use plyboard_core::{Action, Board, Bound, Color, Position, Value};
use serde::{Serialize, Serializer};

use crate::games::SupportedGame;
use crate::player::analysis::{Analysis, Line};
use crate::util::text::Fixed;

/// The most moves of a PV that are kept. The end of a longer one is seldom more than a guess.
pub(super) const MAX_PV_MOVES: usize = 12;

/// A move's value for the side that plays it.
#[derive(Clone, Debug)]
pub(crate) struct MoveValue {
    pub action: Action,
    /// The final margin. In a game that is only won or lost, it is the solver's score if it is exact,
    /// and otherwise from -1 to 1.
    pub score: f32,
    pub win_rate: f32,
    /// Whether the score is proven.
    pub is_exact: bool,
    /// Whether the score is an opening book's estimate.
    pub is_book: bool,
    /// Whether it is at least proven who wins.
    pub is_result_proven: bool,
    /// The principal variation, from the move itself on, without skipped turns.
    pub pv: Vec<(Color, Action)>,
}

impl MoveValue {
    /// The value of one `line` of an `analysis` of `position`.
    pub fn from_line<G: SupportedGame>(
        line: &Line,
        analysis: &Analysis,
        position: &G::Board,
    ) -> Self {
        // A margin that is forced short of the end need not be the best that can be forced.
        let reaches_end = analysis.depth.is_some_and(|it| u32::from(it) >= position.empties());
        let has_exact_margins = reaches_end && !G::IS_GO && position.margin_scale().is_some();
        let exact = match line.value {
            Value::Proven { lower, upper } if lower == upper => Some(lower),
            Value::Margin(margin, Bound::Exact) if has_exact_margins => Some(margin),
            _ => None,
        };
        let pv = line.pv.iter().copied().filter(|&(_, action)| G::IS_GO || action != Action::Pass);
        Self {
            action: line.action,
            score: exact.map_or(line.lead, |score| score as f32),
            win_rate: line.win_rate,
            is_exact: exact.is_some(),
            is_book: line.value.is_book(),
            is_result_proven: line.is_solved,
            pv: pv.take(MAX_PV_MOVES).collect(),
        }
    }

    /// The value of a move by `color`, given that of the best move after it.
    pub fn from_reply(color: Color, action: Action, reply: &Self) -> Self {
        let is_own = reply.pv.first().is_some_and(|&(mover, _)| mover == color);
        let pv = [(color, action)].into_iter().chain(reply.pv.iter().copied());
        Self {
            action,
            score: if is_own { reply.score } else { -reply.score },
            win_rate: if is_own { reply.win_rate } else { 1.0 - reply.win_rate },
            pv: pv.take(MAX_PV_MOVES).collect(),
            ..*reply
        }
    }

    pub fn amount(&self) -> Amount {
        Amount { value: self.score, is_exact: self.is_exact }
    }
}

/// What a move throws away. Neither figure is negative.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Loss {
    pub score: Amount,
    pub win_rate: f32,
}

impl Loss {
    /// The loss of `played` beside `best`. `has_lead` says that the game is won by a margin.
    pub fn between(best: &MoveValue, played: &MoveValue, has_lead: bool) -> Self {
        // A proven 100% beside an estimate of the same result would look like a loss.
        let is_same_result = best.is_result_proven != played.is_result_proven
            && has_lead
            && best.score * played.score > 0.0;
        let win_rate =
            if is_same_result { 0.0 } else { (best.win_rate - played.win_rate).max(0.0) };
        let is_exact = best.is_exact && played.is_exact;
        // Without a margin, an estimated score is not on the scale of an exact one.
        let score = if has_lead || is_exact { best.score - played.score } else { 2.0 * win_rate };
        Self { score: Amount { value: score.max(0.0), is_exact }, win_rate }
    }

    pub fn is_none(self) -> bool {
        self.score.value == 0.0 && self.win_rate == 0.0
    }
}

/// A score or a loss. It is shown as a whole number if it is exact, and otherwise with one decimal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Amount {
    pub value: f32,
    pub is_exact: bool,
}

impl Amount {
    pub fn estimate(value: f32) -> Self {
        Self { value, is_exact: false }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_exact {
            true if self.value == 0.0 => f.write_str("0"),
            true => Fixed(self.value, 0).fmt(f),
            false => Fixed(self.value, 1).fmt(f),
        }
    }
}

impl Serialize for Amount {
    /// An integer if it is exact, and otherwise a number with at most four decimals.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.is_exact {
            true => serializer.serialize_i32(self.value as i32),
            false => serializer.serialize_f64((f64::from(self.value) * 1e4).round() / 1e4 + 0.0),
        }
    }
}
