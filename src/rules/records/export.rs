//! Writing a game in a format that the user chooses.

use std::fmt::Write;

use anyhow::{Context, ensure};
use plyboard_core::{Action, Board, Color, Position, Step};
use plyboard_othello::Othello;
use plyboard_sgf::InfoField;

use super::write::alternating;
use super::{GameRecord, MoveNumber, Recordable};
use crate::rules::boards::start_position;

/// The fields that GGF has, with its names for them.
const GGF_PROPERTIES: [(InfoField, &str); 4] = [
    (InfoField::Place, "PC"),
    (InfoField::Date, "DT"),
    (InfoField::Black, "PB"),
    (InfoField::White, "PW"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ExportFormat {
    /// For any game
    Sgf,
    /// For othello
    Ggf,
    /// The moves on one line, such as f5d6c3 or 4453, for any game but go
    Transcript,
}

impl ExportFormat {
    pub fn check_supports<G: Recordable>(self) -> anyhow::Result<()> {
        match self {
            Self::Sgf => {}
            Self::Ggf => ensure!(G::Board::ID == Othello::ID, "GGF is only for Othello"),
            Self::Transcript => ensure!(!G::IS_GO, "{} has no transcripts", G::Board::TITLE),
        }
        Ok(())
    }
}

impl<G: Recordable> GameRecord<G> {
    /// The game as text that ends in a line break, once its moves have been checked.
    pub(crate) fn export(&self, format: ExportFormat) -> anyhow::Result<String> {
        format.check_supports::<G>()?;
        let mut replay = self.replay()?;
        replay.advance_to(MoveNumber::END)?;
        match format {
            ExportFormat::Sgf => Ok(self.main_line_sgf()),
            ExportFormat::Ggf => self.ggf(replay.game()),
            ExportFormat::Transcript => self.transcript(),
        }
    }

    fn moves(&self) -> anyhow::Result<Vec<(Color, Action)>> {
        let moves = alternating::<G>(self.steps.iter().copied()).into_iter().map(Step::as_move);
        moves.collect::<Option<_>>().context("only SGF can hold stones that are set up in mid-game")
    }

    fn transcript(&self) -> anyhow::Result<String> {
        let board = self.start.board();
        let is_usual_start = board.key() == start_position::<G::Board>(board.size())?.key();
        ensure!(is_usual_start, "a transcript cannot hold a position that was set up; use GGF");
        let vertices: Vec<_> = self.moves()?.into_iter().filter_map(|it| it.1.vertex()).collect();
        ensure!(!vertices.is_empty(), "a game without moves has no transcript");
        let moves = G::format_moves(&vertices);
        Ok(match board.size() {
            size if size == G::Board::DEFAULT_SIZE => format!("{moves}\n"),
            size => format!("{size} {moves}\n"),
        })
    }

    fn ggf(&self, end: &G) -> anyhow::Result<String> {
        let mut text = "(;GM[Othello]".to_owned();
        for (field, property) in GGF_PROPERTIES {
            // GGF has no escapes.
            let safe = |c: char| match c {
                '[' => '(',
                ']' => ')',
                _ if c == '\\' || c.is_control() => ' ',
                _ => c,
            };
            if let Some(value) = self.info.get(&field) {
                write!(text, "{property}[{}]", value.chars().map(safe).collect::<String>())?;
            }
        }
        match end.score() {
            Some(outcome) => write!(text, "RE[{:+.3}]", outcome.margin(Color::Black) + 0.0)?,
            None => text.push_str("RE[?]"),
        }
        text += &ggf_start(self.start.board());
        let moves = self.moves()?;
        // Passes after the end of the game are no part of it.
        let length = moves.iter().rposition(|it| it.1 != Action::Pass).map_or(0, |last| last + 1);
        for &(color, action) in &moves[..length] {
            write!(text, "{}[{}]", ["B", "W"][color], ggf_move(action))?;
        }
        Ok(text + ";)\n")
    }
}

/// GGF's properties for a game that starts from `board`.
pub(crate) fn ggf_start(board: &impl Board) -> String {
    let mark = |color: Color| ['*', 'O'][color];
    let mut cells = String::new();
    for vertex in board.grid().vertices() {
        cells.extend((vertex.column == 0).then_some(' '));
        cells.push(board.stone(vertex).map_or('-', mark));
    }
    let side = board.size().width;
    format!("TY[{side}]BO[{side}{cells} {}]", mark(board.to_move()))
}

/// A move as GGF spells it.
pub(crate) fn ggf_move(action: Action) -> String {
    action.vertex().map_or("PA".to_owned(), |vertex| vertex.to_string())
}
