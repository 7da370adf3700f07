//! What a search has found, during it and at its end.

use std::fmt;

use crate::Move;

/// A move's worth to the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// The expected reward, from 0 for a loss to 1 for a win.
    WinRate(f32),
    /// A heuristic score, in the game's own units.
    Estimate(i32, Bound),
    /// A final margin that the search has reached by force.
    Margin(i32, Bound),
}

/// How a score relates to the move's true score at the depth searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// They are equal.
    Exact,
    /// The move is no better than this.
    AtMost,
    /// The move is no worse than this.
    AtLeast,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, amount, bound) = match *self {
            Self::WinRate(rate) => return write!(f, "winrate {rate:.3}"),
            Self::Estimate(score, bound) => ("score", score, bound),
            Self::Margin(margin, bound) => ("margin", margin, bound),
        };
        let relation = match bound {
            Bound::Exact => "",
            Bound::AtMost => "<= ",
            Bound::AtLeast => ">= ",
        };
        write!(f, "{kind} {relation}{amount}")
    }
}

/// A move that a search has looked at.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The move.
    pub mv: Move,
    /// The nodes or simulations spent on it.
    pub visits: u64,
    /// Its worth.
    pub value: Value,
    /// The play expected after it.
    pub continuation: Vec<Move>,
}

/// The state of a search.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The move to play.
    pub best: Move,
    /// The moves looked at, best first. A strategy that does not search has none.
    pub candidates: Vec<Candidate>,
    /// The nodes or simulations of this search, over all threads.
    pub nodes: u64,
    /// The plies searched in full, or the length of the main line.
    pub depth: u8,
}

impl Report {
    /// A move that was chosen without a search.
    pub fn unsearched(best: Move) -> Self {
        Self { best, candidates: Vec::new(), nodes: 0, depth: 0 }
    }
}
