//! A position's moves on a board and in a table, or as JSON.

use std::collections::BTreeMap;

use plyboard_core::{Action, Board, Position};
use serde_json::{Value, json};

use super::Ranking;
use crate::games::SupportedGame;
use crate::rules::diagram::{stone_letter, title};
use crate::tool::evaluation::{Amount, MoveValue};
use crate::tool::output::board::{BoardRenderer, ColorMode, Highlight};
use crate::tool::output::table::{Cell, Table};
use crate::util::text::{Fixed, joined};

/// How many moves of the PV are shown after each move.
const FOLLOW_UP: usize = 7;

impl<G: SupportedGame> Ranking<'_, G> {
    pub fn json(&self) -> Value {
        let entry = |value: &MoveValue| {
            json!({
                "move": value.action.to_string(),
                "score": self.score(value),
                "exact": value.is_exact,
                "book": value.is_book,
                "win_rate": Amount::estimate(value.win_rate),
                "pv": value.pv.iter().map(|(_, action)| action.to_string()).collect::<Value>(),
            })
        };
        json!({
            "game": G::Board::ID,
            "size": self.position.size().to_string(),
            "to_move": self.position.to_move().to_string(),
            "moves": self.moves.iter().map(entry).collect::<Value>(),
        })
    }

    /// The board with a value on each move, and a table of the best `max_rows`.
    pub fn text(&self, color_mode: ColorMode, max_rows: usize) -> String {
        let best = self.moves.first().map(|it| it.action);
        let label = |value: &MoveValue| Some((value.action.vertex()?, self.label(value)));
        let labels: BTreeMap<_, _> = self.moves.iter().filter_map(label).collect();
        let highlight = |at| (Some(Action::Place(at)) == best).then_some(Highlight::Chosen);
        let picture =
            BoardRenderer::new(G::THEME, color_mode).board::<G>(self.position, &labels, highlight);

        let mover = self.position.to_move();
        let side = format!("{} ({})", title(mover), stone_letter(mover));
        let table: Table =
            self.moves.iter().enumerate().take(max_rows).map(|it| self.row(it)).collect();
        format!("{picture}\n{side} to move. {}\n\n{table}", self.legend())
    }

    /// A move's score on the scale of `solve`.
    fn score(&self, value: &MoveValue) -> Amount {
        Amount { value: value.score - G::banked_margin(self.position) as f32, ..value.amount() }
    }

    fn has_score(&self, value: &MoveValue) -> bool {
        value.is_exact || self.position.margin_scale().is_some()
    }

    fn label(&self, value: &MoveValue) -> String {
        let score = self.score(value).value.round();
        match score {
            _ if !self.has_score(value) => format!("{}%", Fixed(100.0 * value.win_rate, 0)),
            0.0 => "0".to_owned(),
            _ => format!("{score:+}"),
        }
    }

    fn legend(&self) -> String {
        let has_banked = G::banked_margin(self.position) != 0;
        let score = match self.position.margin_scale() {
            None => "the solver's score".to_owned(),
            Some(_) if has_banked => format!("the margin on the {} left", G::SCORE_SCALE.unit[1]),
            Some(_) => format!("the margin in {}", G::SCORE_SCALE.unit[1]),
        };
        let has_rates = !self.moves.iter().all(|it| self.has_score(it));
        format!("Each move shows {score}{}.", if has_rates { ", or else a win rate" } else { "" })
    }

    fn row(&self, (rank, value): (usize, &MoveValue)) -> Vec<(&'static str, Cell)> {
        let follow_up = value.pv.iter().skip(1).take(FOLLOW_UP).map(|it| G::usual_notation(it.1));
        let score = self.has_score(value).then(|| format!("{:+}", self.score(value)));
        let kind = match value.is_exact {
            true => "exact",
            false if value.is_book => "book",
            false if rank < self.searched => "estimate",
            false => "rough",
        };
        vec![
            ("Move", Cell::Name(G::usual_notation(value.action))),
            ("Then", Cell::Name(joined(follow_up, " "))),
            ("Win rate", Cell::Formatted(format!("{}%", Fixed(100.0 * value.win_rate, 1)))),
            ("Score", Cell::Formatted(score.unwrap_or_default())),
            ("", Cell::Formatted(kind.to_owned())),
        ]
    }
}
