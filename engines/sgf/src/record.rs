//! One game, along its main line.

use std::collections::BTreeMap;

use plyboard_core::{Action, Color, Size, Vertex};

/// A game's main line, in the controller's coordinates. `Display` writes it as SGF.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The game that it says it is of.
    pub kind: Kind,
    /// The board that the controller shows.
    pub grid: Size,
    /// What it says about the game, as text.
    pub info: BTreeMap<Field, String>,
    /// What happens on the board, in order. No rules have been checked.
    pub steps: Vec<Step>,
}

/// How a record names its game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `GM[1]` or nothing: Go, or any game that a Go program saved.
    Go,
    /// `GM[2]`, in which row 1 is at the top.
    Othello,
    /// `XG[id:size]` and no `GM`, since Go programs refuse a record that says it is not Go.
    Named {
        /// The word that names the game on command lines.
        id: String,
        /// The size in the game's own units.
        size: Size,
    },
}

/// A change to the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A move or a pass.
    Move(Color, Action),
    /// A stone that is put on the board, or with `None` a point that is emptied.
    Set(Option<Color>, Vertex),
    /// Whose turn it is.
    Turn(Color),
}

/// A fact about a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "SGF defines them")]
pub enum Field {
    Application,
    Name,
    Black,
    White,
    Rules,
    Komi,
    Handicap,
    MainTime,
    Overtime,
    Result,
    GameComment,
}

impl Field {
    pub(crate) const PROPERTIES: [(Self, &str); 11] = [
        (Self::Application, "AP"),
        (Self::Name, "GN"),
        (Self::Black, "PB"),
        (Self::White, "PW"),
        (Self::Rules, "RU"),
        (Self::Komi, "KM"),
        (Self::Handicap, "HA"),
        (Self::MainTime, "TM"),
        (Self::Overtime, "OT"),
        (Self::Result, "RE"),
        (Self::GameComment, "GC"),
    ];
}
