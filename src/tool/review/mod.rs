//! `plyboard review`: what each move of a recorded game lost, and which were its worst mistakes.
//!
//! `reviewer` makes a [`GameReview`], and `statistics` sums up each player's part in it. `summary`,
//! `json`, `notes`, `graph` and `page` present it, and `outputs` writes the files.

pub(super) mod flags;
mod graph;
mod inputs;
mod json;
mod mistakes;
mod notes;
mod outputs;
mod page;
mod reviewer;
mod statistics;
mod summary;

use plyboard_core::{Color, Ownership};

pub(super) use self::outputs::Outputs;
pub(super) use self::reviewer::Effort;
use self::statistics::{Phase, Statistics};
use crate::games::ScoreScale;
use crate::rules::diagram::title;
use crate::rules::records::{MoveAnnotation, MoveNumber};
use crate::tool::evaluation::{Amount, Loss, MoveValue};
use crate::util::text::Fixed;

/// How many mistakes are listed, unless the user says.
pub(super) const DEFAULT_LISTED_MISTAKES: usize = 10;

/// A move that was played, beside the others that were valued in its place.
struct MoveReview {
    number: MoveNumber,
    color: Color,
    phase: Phase,
    played: MoveValue,
    best: MoveValue,
    /// The other moves that have a value, best first.
    others: Vec<MoveValue>,
    loss: Loss,
    annotation: Option<MoveAnnotation>,
    /// The part of the mover's final margin that the solver's score leaves out.
    banked_margin: f32,
    /// Who is likely to own each point before the move, for Black.
    ownership: Option<Ownership>,
    /// Whether the loss is exact, or has been found again by a longer search.
    is_confirmed: bool,
}

impl MoveReview {
    /// Black's win rate and score after one of these moves.
    fn for_black(&self, value: &MoveValue) -> (f32, Amount) {
        match self.color {
            Color::Black => (value.win_rate, value.amount()),
            Color::White => {
                (1.0 - value.win_rate, Amount { value: -value.score, ..value.amount() })
            }
        }
    }
}

pub(super) struct GameReview {
    /// Each side's name, if the record has one.
    names: [Option<String>; 2],
    scale: ScoreScale,
    /// Whether the game is won by a margin.
    has_lead: bool,
    /// The review of every move that was a choice, in order.
    moves: Vec<MoveReview>,
    /// The listed mistakes, worst first, as indexes into `moves`.
    listed: Vec<usize>,
}

impl GameReview {
    fn mistakes(&self) -> impl Iterator<Item = &MoveReview> {
        self.listed.iter().map(|&index| &self.moves[index])
    }

    fn moves_of(&self, color: Color) -> impl Iterator<Item = &MoveReview> {
        self.moves.iter().filter(move |it| it.color == color)
    }

    fn statistics(&self, color: Color) -> Statistics {
        let mut statistics = Statistics::new(self.scale);
        statistics.add_game(self.moves_of(color));
        statistics
    }

    /// A side's colour, with its name if it has one.
    fn player(&self, color: Color) -> String {
        match &self.names[color] {
            Some(name) => format!("{} ({name})", title(color)),
            None => title(color).to_owned(),
        }
    }

    fn heading(&self) -> String {
        Color::BOTH.map(|color| self.player(color)).join(" against ")
    }

    /// An amount with its unit: `4 discs`.
    fn with_unit(&self, amount: Amount) -> String {
        let is_one = amount.is_exact && amount.value == 1.0;
        format!("{amount} {}", self.scale.unit[usize::from(!is_one)])
    }
}

fn annotation_name(annotation: MoveAnnotation) -> &'static str {
    match annotation {
        MoveAnnotation::Doubtful => "doubtful",
        MoveAnnotation::Bad => "mistake",
        MoveAnnotation::VeryBad => "blunder",
    }
}

fn percent(share: f32) -> String {
    format!("{}%", Fixed(100.0 * share, 1))
}
