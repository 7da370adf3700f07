//! How strongly a player is to play, as users name it: a level, or in Go a rank.

use std::fmt;
use std::str::FromStr;

use plyboard_core::Expected;
use plyboard_go::Rank;

const LEVEL_NAMES: [&str; 10] = [
    "beginner",
    "novice",
    "casual",
    "improver",
    "intermediate",
    "club",
    "advanced",
    "expert",
    "master",
    "full",
];

/// A level from 1 to 10, as its index from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level(usize);

impl Level {
    pub(crate) const FULL_STRENGTH: Self = Self(LEVEL_NAMES.len() - 1);

    /// The level with this number, from 1 to 10.
    pub(super) const fn new(number: usize) -> Self {
        Self(number - 1)
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..LEVEL_NAMES.len()).map(Self)
    }

    pub(crate) const fn index(self) -> usize {
        self.0
    }

    pub(crate) fn name(self) -> &'static str {
        LEVEL_NAMES[self.0]
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0 + 1).fmt(f)
    }
}

impl FromStr for Level {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_named =
            |it: &Self| text.eq_ignore_ascii_case(it.name()) || text.parse() == Ok(it.0 + 1);
        Self::all().find(is_named).ok_or_else(|| {
            format!("expected a whole number from 1 to 10, or one of {}", LEVEL_NAMES.join(", "))
        })
    }
}

/// A rank that Go's engine can play at, as its steps up from 20 kyu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpponentRank(usize);

impl OpponentRank {
    /// The ranks from 20 kyu to 5 dan.
    pub(crate) const COUNT: usize = 25;

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self)
    }

    pub(crate) fn index(self) -> usize {
        self.0
    }
}

impl fmt::Display for OpponentRank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Rank::all().nth(self.0).unwrap_or(Rank::STRONGEST).fmt(f)
    }
}

impl FromStr for OpponentRank {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let index = Rank::all().take(Self::COUNT).position(|rank| text.parse() == Ok(rank));
        index.map(Self).ok_or(Expected("a rank from 20k to 1k, or from 1d to 5d"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    Level(Level),
    Rank(OpponentRank),
}

/// A change of strength by one level or one rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Easier,
    Harder,
}

impl Strength {
    /// The flags that set a strength.
    pub(crate) const FLAGS: [&str; 2] = ["--level", "--rank"];

    /// The next strength, if there is one.
    pub(crate) fn stepped(self, step: Step) -> Option<Self> {
        let next = |index: usize| match step {
            Step::Easier => index.checked_sub(1),
            Step::Harder => Some(index + 1),
        };
        match self {
            Self::Level(level) => Level::all().nth(next(level.0)?).map(Self::Level),
            Self::Rank(rank) => OpponentRank::all().nth(next(rank.0)?).map(Self::Rank),
        }
    }

    /// The flag and the value that ask for this strength.
    pub(crate) fn arguments(self) -> [String; 2] {
        let [level_flag, rank_flag] = Self::FLAGS.map(str::to_owned);
        match self {
            Self::Level(level) => [level_flag, level.to_string()],
            Self::Rank(rank) => [rank_flag, rank.to_string()],
        }
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Level(Level::FULL_STRENGTH) => f.write_str("full strength"),
            Self::Level(level) => write!(f, "level {level} ({})", level.name()),
            Self::Rank(rank) => write!(f, "rank {rank}"),
        }
    }
}
