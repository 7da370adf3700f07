//! How hard a search looks.

/// How sure a search must be before it lets a shallow search stand for a deep one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Confidence {
    Least,
    Low,
    Fair,
    High,
    /// It never does.
    Certain,
}

impl Confidence {
    pub const ALL: [Self; 5] = [Self::Least, Self::Low, Self::Fair, Self::High, Self::Certain];

    /// The standard deviations by which the shallow score must clear the window.
    #[inline(always)]
    pub fn deviations(self) -> Option<f32> {
        [1.1, 1.5, 2.0, 2.7].get(self as usize).copied()
    }

    /// The next higher one.
    pub fn next(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }
}

/// A later level is worth more than an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Level {
    /// The moves looked ahead, of which a pass is not one. As many as the vacancies reach the end.
    pub depth: u32,
    pub confidence: Confidence,
}

impl Level {
    /// Every line is searched to this depth.
    pub fn full_width(depth: u32) -> Self {
        Self { depth, confidence: Confidence::Certain }
    }

    /// Whether what was found at this level will do for `wanted`.
    #[inline(always)]
    pub fn covers(self, wanted: Self) -> bool {
        self.depth >= wanted.depth && self.confidence >= wanted.confidence
    }
}
