//! Amateur ranks, in kyu and dan.

use std::fmt;
use std::str::FromStr;

use plyboard_core::Expected;

/// A rank from 20 kyu to 9 dan, as its steps from the top: 1 for 9 dan, 10 for 1 kyu and 29 for 20 kyu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rank(u8);

impl Rank {
    /// 20 kyu.
    pub const WEAKEST: Self = Self(Self::FIRST_KYU + 19);
    /// 9 dan.
    pub const STRONGEST: Self = Self(1);
    const FIRST_KYU: u8 = 10;

    /// Every rank, from the weakest.
    pub fn all() -> impl Iterator<Item = Self> {
        (Self::STRONGEST.0..=Self::WEAKEST.0).rev().map(Self)
    }

    /// 1 for 9 dan, and one more for each rank below.
    pub(crate) fn steps_from_top(self) -> u8 {
        self.0
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.checked_sub(Self::FIRST_KYU) {
            Some(below) => write!(f, "{}k", below + 1),
            None => write!(f, "{}d", Self::FIRST_KYU - self.0),
        }
    }
}

/// Reads `10k` and `2d`, and also `10 kyu` and `2-Dan`.
impl FromStr for Rank {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let text = text.to_ascii_lowercase();
        let (number, unit) = text.split_at(text.find(|it: char| !it.is_ascii_digit()).unwrap_or(0));
        let letter = match unit.trim_start_matches([' ', '-']) {
            "k" | "kyu" => "k",
            "d" | "dan" => "d",
            _ => "",
        };
        Expected("a rank from 20k to 9d").among(Self::all(), &format!("{number}{letter}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rank_is_read_as_people_write_it() {
        let read = |text: &str| text.parse::<Rank>().ok().map(|rank| rank.to_string());
        for (text, rank) in [("20k", "20k"), ("1 Kyu", "1k"), ("1D", "1d"), ("9-dan", "9d")] {
            assert_eq!(read(text).as_deref(), Some(rank));
        }
        for text in ["", "k", "10", "0k", "21k", "10d", "-1k", "1p", "1kk", "1級"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
