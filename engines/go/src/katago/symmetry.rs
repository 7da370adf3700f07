//! The eight symmetries in which a network can be shown the board.

use std::fmt;
use std::str::FromStr;

use plyboard_core::{Expected, Rng, Size, Vertex};

/// A board symmetry, by KataGo's number for it. The bits are `transpose, done last (1) | flip the
/// columns (1) | flip the rows (1)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NnSymmetry(u8);

impl NnSymmetry {
    pub(super) const COUNT: u8 = 8;
    pub(crate) const IDENTITY: Self = Self(0);

    /// All eight symmetries, from the identity.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self)
    }

    /// A random symmetry, or else the identity.
    pub(super) fn choose(is_random: bool, rng: &mut Rng) -> Self {
        if is_random { Self(rng.below(Self::COUNT.into()) as u8) } else { Self::IDENTITY }
    }

    /// The index of a vertex in a network's inputs and outputs. A board that is not square is never
    /// transposed.
    #[inline]
    pub(super) fn nn_index(self, size: Size, Vertex { column, row }: Vertex) -> usize {
        let y = if self.0 & 1 == 0 { size.height - 1 - row } else { row };
        let x = if self.0 & 2 == 0 { column } else { size.width - 1 - column };
        let (y, x) = if self.0 & 4 != 0 && size.width == size.height { (x, y) } else { (y, x) };
        usize::from(y) * usize::from(size.width) + usize::from(x)
    }
}

impl FromStr for NnSymmetry {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        Expected("a symmetry from 0 to 7, or all").among(Self::all(), text)
    }
}

impl fmt::Display for NnSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
