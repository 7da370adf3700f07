//! Points as SGF writes them: a letter for the column, and one for the row from the top.

use plyboard_core::{Action, Size, Vertex};

use crate::GameType;

/// Up to this size, `tt` is off the board and means a pass.
const MAX_SIZE_WITH_TT_PASS: u8 = 19;

/// Converts between vertices and SGF points, for one record's board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Coordinates {
    pub grid: Size,
    first_row_on_top: bool,
}

impl Coordinates {
    pub fn new(kind: &GameType, grid: Size) -> Self {
        Self { grid, first_row_on_top: *kind == GameType::Othello }
    }

    pub fn action(self, text: &str) -> Option<Action> {
        let text = text.trim();
        let is_pass = text.is_empty()
            || text.eq_ignore_ascii_case("pass")
            || text.eq_ignore_ascii_case("tt") && self.grid.longer_side() <= MAX_SIZE_WITH_TT_PASS;
        if is_pass { Some(Action::Pass) } else { self.vertex(text).map(Action::Place) }
    }

    /// The points of `aa`, or of the rectangle `aa:cc`.
    pub fn rectangle(self, text: &str) -> Option<impl Iterator<Item = Vertex> + use<>> {
        let (from, to) = text.split_once(':').unwrap_or((text, text));
        let (from, to) = (self.vertex(from.trim())?, self.vertex(to.trim())?);
        let span = |a: u8, b: u8| a.min(b)..=a.max(b);
        Some(span(from.row, to.row).flat_map(move |row| {
            span(from.column, to.column).map(move |column| Vertex::new(column, row))
        }))
    }

    pub fn letters(self, vertex: Vertex) -> String {
        let letter = |index: u8| char::from(b'a'.saturating_add(index));
        [vertex.column, self.flip_row(vertex.row)].map(letter).into_iter().collect()
    }

    /// Parses a point such as `pd`, or a vertex such as `Q16`. Case is ignored: capitals would be
    /// for boards beyond 26, which no game here has.
    fn vertex(self, text: &str) -> Option<Vertex> {
        let index = |letter: u8| letter.to_ascii_lowercase() - b'a';
        let vertex = match *text.as_bytes() {
            [column, row] if column.is_ascii_alphabetic() && row.is_ascii_alphabetic() => {
                Vertex::new(index(column), self.flip_row(index(row)))
            }
            _ => text.parse().ok()?,
        };
        self.grid.contains(vertex).then_some(vertex)
    }

    /// From a row to its letter's index, and back. What is off the board stays so.
    fn flip_row(self, row: u8) -> u8 {
        if self.first_row_on_top { row } else { self.grid.height.wrapping_sub(row).wrapping_sub(1) }
    }
}
