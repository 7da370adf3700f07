//! How a front end words its analyses.

use std::fmt;
use std::str::FromStr;

use plyboard_core::{Color, Expected};

/// The settings that change how an analysis is written, and not what is searched.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reporting {
    pub perspective: Perspective,
    /// The most moves of a principal variation after its first. `None` for all of them.
    pub max_pv_length: Option<usize>,
    /// Whether each move is followed by a line for gtp2ogs' chat on standard error.
    pub has_chat: bool,
}

impl Reporting {
    /// The start of a principal variation, as far as it is reported.
    pub fn shortened<T>(self, pv: &[T]) -> &[T] {
        &pv[..self.max_pv_length.map_or(pv.len(), |max| pv.len().min(max + 1))]
    }
}

/// The optional parts of an analysis, by KataGo's names for them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extras {
    pub root_info: bool,
    pub ownership: bool,
    pub ownership_stdev: bool,
    pub moves_ownership: bool,
    pub moves_ownership_stdev: bool,
    pub policy: bool,
    pub pv_visits: bool,
    pub pv_edge_visits: bool,
    pub no_result_value: bool,
}

impl Extras {
    /// Whether the search has to average a network's auxiliary outputs over its tree.
    pub fn needs_auxiliary_means(self) -> bool {
        self.ownership
            || self.ownership_stdev
            || self.moves_ownership
            || self.moves_ownership_stdev
            || self.no_result_value
    }
}

/// The side that win rates, scores and ownership are given for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Perspective {
    #[default]
    SideToMove,
    Fixed(Color),
}

impl FromStr for Perspective {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        if text.eq_ignore_ascii_case("sidetomove") {
            return Ok(Self::SideToMove);
        }
        text.parse().map(Self::Fixed).map_err(|_| Expected("BLACK, WHITE or SIDETOMOVE"))
    }
}

impl fmt::Display for Perspective {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::SideToMove => "SIDETOMOVE",
            Self::Fixed(color) => ["BLACK", "WHITE"][color],
        })
    }
}
