//! Annotations on a move, as a review writes them.

use plyboard_core::{Action, Color};

/// The annotations on one move. The default writes nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Note {
    /// The move's comment, which may have several lines.
    pub comment: String,
    /// Black's chance of winning after the move, from 0 to 1. Sabaki graphs it.
    pub black_win_rate: Option<f32>,
    /// Black's expected margin after the move. Sabaki graphs it too.
    pub black_lead: Option<f32>,
    /// How bad the move is.
    pub annotation: Option<MoveAnnotation>,
    /// What could have been played in its place.
    pub variation: Variation,
}

/// SGF's move annotations, which viewers show beside a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MoveAnnotation {
    /// `DO[]`
    Doubtful,
    /// `BM[1]`
    Bad,
    /// `BM[2]`
    VeryBad,
}

/// A side line. One without moves is not written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variation {
    /// The moves, from the position before the move that the variation replaces.
    pub moves: Vec<(Color, Action)>,
    /// The comment on the variation's first move.
    pub comment: String,
}
