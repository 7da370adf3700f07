//! How a review measures a game's moves.

/// What a game's score counts, and how much of it makes a mistake.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScoreScale {
    /// What the score counts, as a heading.
    pub title: &'static str,
    /// The words after an amount of 1, and after any other.
    pub unit: [&'static str; 2],
    /// The least loss of a doubtful move, of a mistake and of a blunder.
    pub thresholds: [f32; 3],
    /// The least loss in each bar of a histogram after its first.
    pub bin_edges: &'static [f32],
    /// The shares of the board that are filled when the middle game and the endgame begin.
    pub phase_starts: [f32; 2],
}

impl ScoreScale {
    /// The scale of a game that is only won or lost, where the score is the solver's.
    pub const SOLVER: Self = Self {
        title: "Score",
        unit: ["point", "points"],
        thresholds: [1.0, 1.0, 1.0],
        bin_edges: &[1.0, 2.0],
        phase_starts: [1.0 / 3.0, 2.0 / 3.0],
    };
}
