//! Whom a human-imitation network is to imitate: KataGo's `humanSLProfile`, and its metadata inputs.
//!
//! The indexes, scales and settings are those of KataGo's `sgfmetadata.cpp`.

use std::f64::consts::TAU;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use plyboard_core::{Color, Expected};
use plyboard_nn::katago::METADATA_FEATURES;

use crate::Rank;

const PROFILES: Expected = Expected(
    "rank_20k to rank_9d, preaz_20k to preaz_9d, two ranks as in rank_5k_1d, or proyear_1800 to proyear_2023",
);
const PRO_YEARS: RangeInclusive<u16> = 1800..=2023;
/// The last year of the GoGoD collection. Later professional games came from Go4Go.
const LAST_GOGOD_YEAR: u16 = 2020;

/// The index of the first input in each group.
#[derive(Clone, Copy)]
enum Feature {
    /// Whether the mover is human, and then the opponent.
    IsHuman = 0,
    /// The mover's rank in unary, and then the opponent's.
    Ranks = 6,
    IsUnrated = 74,
    /// One of seven kinds of clock, from unknown.
    Clock = 75,
    /// The main time, the period, the number of periods and the stones of a Canadian period.
    Times = 82,
    Area = 86,
    /// The cosine and the sine of the date, at periods from a week up.
    Date = 87,
    /// One of sixteen sources of games.
    Source = 151,
}

/// The offset of a game's clock in [`Feature::Clock`].
#[derive(Clone, Copy)]
enum ClockKind {
    Unknown = 0,
    ByoYomi = 4,
}

/// The offset of a game's server or collection in [`Feature::Source`].
#[derive(Clone, Copy)]
enum Source {
    Kgs = 2,
    GoGoD = 5,
    Go4Go = 6,
}

/// January 1970, as [`day_number`] takes it.
const EPOCH: (u16, i32) = (1969, 13);
const RANK_FEATURES: usize = 34;
const DATE_PERIODS: usize = 32;
/// The longest period of the date's inputs, in weeks.
const MAX_DATE_PERIOD: f64 = 80_000.0;

/// The players of a game, and its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HumanProfile {
    /// Amateurs on KGS.
    Amateurs {
        /// Black's rank and White's.
        ranks: [Rank; 2],
        /// Whether the game is of 2016, before AlphaZero changed the openings, or else of 2020.
        is_before_alphazero: bool,
    },
    /// Professionals in this year.
    Professionals(u16),
}

impl Default for HumanProfile {
    /// The strongest amateurs.
    fn default() -> Self {
        Self::Amateurs { ranks: [Rank::STRONGEST; 2], is_before_alphazero: false }
    }
}

impl HumanProfile {
    /// A number that no other profile has, and that is not zero.
    pub(super) fn id(self) -> u64 {
        match self {
            Self::Professionals(year) => year.into(),
            Self::Amateurs { ranks, is_before_alphazero } => {
                let [black, white] = ranks.map(Rank::steps_from_top);
                u32::from_le_bytes([black, white, is_before_alphazero.into(), 1]).into()
            }
        }
    }

    /// Sets the inputs for `mover`, on a board of this `area`.
    pub(super) fn encode(self, mover: Color, area: usize, into: &mut [f32; METADATA_FEATURES]) {
        into.fill(0.0);
        let mut set = |feature: Feature, offset: usize, value: f64| {
            into[feature as usize + offset] = value as f32;
        };
        // Amateurs have 20 minutes and 5 periods of 30 seconds, in a game that may be rated.
        let (ranks, date, source, clock, unrated, [main, period, periods]) = match self {
            Self::Amateurs { ranks, is_before_alphazero } => {
                let date = if is_before_alphazero { (2016, 9) } else { (2020, 3) };
                (ranks, date, Source::Kgs, ClockKind::ByoYomi, 0.5, [1200.0, 30.0, 5.0])
            }
            Self::Professionals(year) => {
                let source = if year <= LAST_GOGOD_YEAR { Source::GoGoD } else { Source::Go4Go };
                ([Rank::STRONGEST; 2], (year, 6), source, ClockKind::Unknown, 0.0, [0.0_f64; 3])
            }
        };
        for (side, rank) in [ranks[mover], ranks[!mover]].into_iter().enumerate() {
            set(Feature::IsHuman, side, 1.0);
            (0..rank.steps_from_top().into())
                .for_each(|step| set(Feature::Ranks, side * RANK_FEATURES + step, 1.0));
        }
        set(Feature::IsUnrated, 0, unrated);
        set(Feature::Clock, clock as usize, 1.0);
        set(Feature::Times, 0, 0.4 * ((main + 60.0).ln() - 6.5));
        set(Feature::Times, 1, 0.3 * (period.ln_1p() - 3.0));
        set(Feature::Times, 2, 0.5 * ((periods + 2.0).ln() - 1.5));
        set(Feature::Times, 3, 0.25 * (2_f64.ln() - 1.5));
        set(Feature::Area, 0, 0.5 * (area as f64 / 361.0).ln());
        let weeks = f64::from(day_number(date) - day_number(EPOCH)) / 7.0;
        for index in 0..DATE_PERIODS {
            let period = MAX_DATE_PERIOD.powf(index as f64 / (DATE_PERIODS - 1) as f64);
            let (sine, cosine) = (TAU * weeks / period).sin_cos();
            set(Feature::Date, 2 * index, cosine);
            set(Feature::Date, 2 * index + 1, sine);
        }
        set(Feature::Source, source as usize, 1.0);
    }
}

/// The days to the first of a month, from a fixed day. Months run from 3 for March to 14 for the next
/// February, which puts a leap day at the end of its year.
fn day_number((year, month): (u16, i32)) -> i32 {
    let year = i32::from(year);
    365 * year + year / 4 - year / 100 + year / 400 + (153 * (month - 3) + 2) / 5
}

impl FromStr for HumanProfile {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let (kind, rest) = text.split_once('_').ok_or(PROFILES)?;
        if kind == "proyear" {
            let year = rest.parse().ok().filter(|year| PRO_YEARS.contains(year));
            return year.map(Self::Professionals).ok_or(PROFILES);
        }
        let is_before_alphazero = PROFILES.among(["rank", "preaz"], kind)? == "preaz";
        let (black, white) = rest.split_once('_').unwrap_or((rest, rest));
        let ranks = [PROFILES.among(Rank::all(), black)?, PROFILES.among(Rank::all(), white)?];
        Ok(Self::Amateurs { ranks, is_before_alphazero })
    }
}

impl fmt::Display for HumanProfile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Professionals(year) => write!(f, "proyear_{year}"),
            Self::Amateurs { ranks: [black, white], is_before_alphazero } => {
                write!(f, "{}_{black}", if is_before_alphazero { "preaz" } else { "rank" })?;
                if white == black { Ok(()) } else { write!(f, "_{white}") }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_is_written_as_it_was_read() {
        for text in ["rank_9d", "rank_1d", "preaz_1k", "preaz_20k_3d", "proyear_1800"] {
            assert_eq!(text.parse::<HumanProfile>().unwrap().to_string(), text);
        }
        for text in ["", "rank_", "rank_21k", "rank_10d", "rank_1k_2k_3k", "proyear_2024", "pro_5k"]
        {
            assert!(text.parse::<HumanProfile>().is_err(), "{text}");
        }
    }

    #[test]
    fn days_are_counted_from_1970() {
        let days = |date| day_number(date) - day_number(EPOCH);
        assert_eq!([(1970, 3), (2020, 3), (1800, 6)].map(days), [59, 18_322, -61_940]);
    }
}
