//! One game, along its main line.

use std::collections::BTreeMap;

use plyboard_core::{Size, Step};

use crate::Source;

/// Othello's usual board, which is also its largest.
pub(crate) const OTHELLO_GRID: Size = Size::square(8);

/// A game's main line, in the controller's coordinates. `Display` writes it as SGF.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SgfRecord {
    /// The game that the record says it is of.
    pub kind: GameType,
    /// The board that the controller shows.
    pub grid: Size,
    /// The game information: players, komi, result and so on, as text.
    pub info: BTreeMap<InfoField, String>,
    /// What happens on the board, in order. No rules have been checked.
    pub steps: Vec<Step>,
    /// The game's SGF, if that has comments, markup or variations too.
    pub source: Option<Source>,
}

/// How a record names its game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GameType {
    /// `GM[1]` or nothing: Go, or any game that a Go program saved.
    Go,
    /// `GM[2]` or GGF, in which row 1 is at the top.
    Othello,
    /// `XG[id:size]` and no `GM`, since Go programs refuse a record that says it is not Go.
    Named {
        /// The word that names the game on command lines.
        id: String,
        /// The size in the game's own units.
        size: Size,
    },
}

/// A game-info or root property of SGF.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "SGF defines them")]
pub enum InfoField {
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
    BlackRank,
    WhiteRank,
    BlackTeam,
    WhiteTeam,
    Date,
    Event,
    Round,
    Place,
    Opening,
    Source,
    Annotator,
    Recorder,
    Copyright,
    /// The comment on the root node. Only this and `GameComment` keep their line breaks.
    Comment,
}

impl InfoField {
    pub(crate) const PROPERTIES: [(Self, &str); 25] = [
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
        (Self::BlackRank, "BR"),
        (Self::WhiteRank, "WR"),
        (Self::BlackTeam, "BT"),
        (Self::WhiteTeam, "WT"),
        (Self::Date, "DT"),
        (Self::Event, "EV"),
        (Self::Round, "RO"),
        (Self::Place, "PC"),
        (Self::Opening, "ON"),
        (Self::Source, "SO"),
        (Self::Annotator, "AN"),
        (Self::Recorder, "US"),
        (Self::Copyright, "CP"),
        (Self::Comment, "C"),
    ];
}
