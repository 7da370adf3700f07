//! What a search has found, during it and at its end.

use std::fmt;
use std::ops::Not;

use crate::{Move, NetworkReport, WinEstimate};

/// A move's value to the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// The expected reward, from 0 for a loss to 1 for a win.
    WinRate(f32),
    /// A heuristic score, in the game's own units.
    Estimate(i32, Bound),
    /// A heuristic score from an opening book, in the game's own units.
    Book {
        /// The score.
        score: i32,
        /// The depth of the searches that the book's values come from.
        depth: u8,
    },
    /// A final margin that the search has reached by force.
    Margin(i32, Bound),
    /// Proven bounds on the move's score on the scale of a [`Solver`](crate::Solver), in a game
    /// that is only won or lost.
    Proven {
        /// The lower bound.
        lower: i32,
        /// The upper bound.
        upper: i32,
    },
}

/// How a score relates to the move's true score at the depth searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The score is exact.
    Exact,
    /// The search failed low: the true score is at most this.
    Upper,
    /// The search failed high: the true score is at least this.
    Lower,
}

impl Value {
    /// Whether this is the move's value, and not only a bound on it.
    pub fn is_exact(self) -> bool {
        match self {
            Self::WinRate(_) | Self::Book { .. } => true,
            Self::Estimate(_, bound) | Self::Margin(_, bound) => bound == Bound::Exact,
            Self::Proven { lower, upper } => lower.signum() == upper.signum(),
        }
    }

    /// Whether this value is an opening book's estimate.
    pub fn is_book(self) -> bool {
        matches!(self, Self::Book { .. })
    }

    /// Whether this value proves how the game ends.
    pub fn is_solved(self) -> bool {
        matches!(self, Self::Margin(..) | Self::Proven { .. }) && self.is_exact()
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, amount, bound) = match *self {
            Self::WinRate(rate) => return write!(f, "winrate {rate:.3}"),
            Self::Proven { lower, upper } if lower == upper => return write!(f, "solved {lower}"),
            Self::Proven { lower, upper } => return write!(f, "proven {lower} to {upper}"),
            Self::Book { score, .. } => ("book", score, Bound::Exact),
            Self::Estimate(score, bound) => ("score", score, bound),
            Self::Margin(margin, bound) => ("margin", margin, bound),
        };
        let relation = match bound {
            Bound::Exact => "",
            Bound::Upper => "<= ",
            Bound::Lower => ">= ",
        };
        write!(f, "{kind} {relation}{amount}")
    }
}

/// A move that a search has looked at.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The move.
    pub mv: Move,
    /// The nodes or simulations spent on the move.
    pub visits: u64,
    /// The move's value on the strategy's own scale.
    pub value: Value,
    /// The move's value as a win rate and a lead, for the side that plays it.
    pub estimate: WinEstimate,
    /// The move's prior, if the strategy has priors. They need not add up to 1.
    pub prior: Option<f32>,
    /// The principal variation after the move, without the move itself.
    pub pv: Vec<Move>,
}

impl Candidate {
    /// A move whose final margin is known without a search.
    pub fn solved(mv: Move, margin: i32) -> Self {
        let value = Value::Margin(margin, Bound::Exact);
        let estimate = WinEstimate::proven(margin as f32);
        Self { mv, visits: 1, value, estimate, prior: None, pv: Vec::new() }
    }
}

/// What a search has found so far, or at its end.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The move to play.
    pub best: Move,
    /// The moves looked at, best first. A strategy that does not search has none.
    pub candidates: Vec<Candidate>,
    /// The nodes or simulations of this search, over all threads.
    pub nodes: u64,
    /// The plies searched in full, or the length of the principal variation.
    pub depth: u8,
    /// Who is likely to own each point, if that was asked for.
    pub ownership: Option<Ownership>,
    /// What else a search on a network knows, if an analysis was asked for.
    pub network: Option<Box<NetworkReport>>,
}

/// Who is likely to own each point, row by row from the top left: from -1, surely the opponent, to
/// 1, surely the side to move.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ownership(pub Vec<f32>);

/// The same ownership, for the other side.
impl Not for Ownership {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.into_iter().map(|share| -share).collect())
    }
}

impl Report {
    /// A move that was chosen without a search.
    pub fn unsearched(best: Move) -> Self {
        Self { best, candidates: Vec::new(), nodes: 0, depth: 0, ownership: None, network: None }
    }
}
