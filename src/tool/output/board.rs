//! A board for the terminal. All that colour shows is shown by shape too.

use std::collections::BTreeMap;
use std::io;

use anstream::{AutoStream, ColorChoice};
use anstyle::{Ansi256Color, Style};
use plyboard_core::{Board, Color, Mark, Vertex};

use crate::games::{SupportedGame, Theme};
use crate::rules::diagram::{rows_from_top, stone_letter};

const PIECE_COLORS: [Ansi256Color; 2] = [Ansi256Color(16), Ansi256Color(231)];
const LINE_COLOR: Ansi256Color = Ansi256Color(16);
/// A piece and the brackets around it. Labels make the cells wider.
const MIN_CELL_WIDTH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColorMode {
    Plain,
    Colored,
}

/// Standard output, and whether it is to have colour. This is where `NO_COLOR` and its relatives are
/// read.
pub(crate) fn terminal() -> (AutoStream<io::Stdout>, ColorMode) {
    let choice = AutoStream::choice(&io::stdout());
    let mode = if choice == ColorChoice::Never { ColorMode::Plain } else { ColorMode::Colored };
    (AutoStream::new(io::stdout(), choice), mode)
}

/// Why a cell is highlighted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Highlight {
    Legal,
    /// The cell is that of the last move, or its label is that of the best one.
    Chosen,
    /// The cell's stone would be flipped or captured, or is dead.
    Taken,
}

#[derive(Clone, Copy)]
pub(crate) struct BoardRenderer {
    theme: Theme,
    color_mode: ColorMode,
    cell_width: usize,
}

impl BoardRenderer {
    pub fn new(theme: Theme, color_mode: ColorMode) -> Self {
        Self { theme, color_mode, cell_width: MIN_CELL_WIDTH }
    }

    /// The board with its coordinates. A cell that has one of the `labels` shows only that.
    pub fn board<G: SupportedGame>(
        mut self,
        board: &G::Board,
        labels: &BTreeMap<Vertex, String>,
        highlight: impl Fn(Vertex) -> Option<Highlight>,
    ) -> String {
        let width = labels.values().map(|it| it.len() + 1).fold(MIN_CELL_WIDTH, usize::max);
        self.cell_width = width;
        let stars = G::star_points(board.size());
        let cell = |at: Vertex| match (labels.get(&at), board.mark(at), highlight(at)) {
            (Some(label), _, None) => self.paint(&format!("{label:^width$}"), LINE_COLOR),
            (Some(label), _, _) => self.paint(&format!("{label:^width$}"), self.theme.accent),
            (None, Mark::Empty, None) if stars.contains(&at) => self.glyph('+', self.theme.faint),
            (None, _, highlight) => self.cell(board, at, highlight),
        };
        let columns = 0..board.grid().width;
        let row = |row: u8| {
            let cells: String =
                columns.clone().map(|column| cell(Vertex::new(column, row))).collect();
            format!("{0:>2} {cells} {0}", G::row_label(row)).trim_end().to_owned()
        };
        let rows: Vec<_> = rows_from_top(board).map(row).collect();
        let names: String = columns.map(|it| format!("{:^width$}", G::column_label(it))).collect();
        format!("   {0}\n{1}\n   {0}", names.trim_end(), rows.join("\n"))
    }

    /// A piece on its own patch of board, for use in a line of text.
    pub fn swatch(self, color: Color) -> String {
        match self.color_mode {
            ColorMode::Plain => format!("({})", stone_letter(color)),
            ColorMode::Colored => self.piece(color, [' '; 2]),
        }
    }

    fn cell(self, board: &impl Board, at: Vertex, highlight: Option<Highlight>) -> String {
        let Theme { faint, accent, .. } = self.theme;
        let line = highlight.map_or(LINE_COLOR, |_| accent);
        let is_chosen = highlight == Some(Highlight::Chosen);
        match (board.mark(at), highlight) {
            (Mark::Stone(color), Some(Highlight::Chosen)) => self.piece(color, ['(', ')']),
            (Mark::Stone(color), Some(Highlight::Taken)) => self.piece(color, ['[', ']']),
            (Mark::Stone(color), _) => self.piece(color, [' '; 2]),
            (Mark::Empty, Some(Highlight::Legal)) => self.glyph('*', accent),
            (Mark::Empty, Some(Highlight::Taken)) => self.between(['[', ']'], " ", accent),
            (Mark::Empty, _) => self.glyph('·', faint),
            (Mark::HorizontalEdge, _) => {
                self.paint(&if is_chosen { "═" } else { "─" }.repeat(self.cell_width), line)
            }
            (Mark::VerticalEdge, _) => self.glyph(if is_chosen { '║' } else { '│' }, line),
            (Mark::Blank, _) => self.glyph(' ', faint),
            (Mark::Dot, _) => {
                // The edges beside a dot reach into its cell.
                let reach = |column, count| {
                    let beside = Vertex::new(column, at.row);
                    let is_drawn =
                        board.grid().contains(beside) && board.mark(beside) == Mark::HorizontalEdge;
                    if is_drawn { "─" } else { " " }.repeat(count)
                };
                let left = reach(at.column.wrapping_sub(1), (self.cell_width - 1) / 2);
                let right = reach(at.column + 1, self.cell_width / 2);
                self.paint(&format!("{left}•{right}"), LINE_COLOR)
            }
        }
    }

    fn piece(self, color: Color, brackets: [char; 2]) -> String {
        let glyph = match self.color_mode {
            ColorMode::Colored => self.theme.pieces[color],
            ColorMode::Plain => stone_letter(color),
        };
        self.between(brackets, &glyph.to_string(), PIECE_COLORS[color])
    }

    /// A cell with one character between two brackets.
    fn between(self, [open, close]: [char; 2], middle: &str, color: Ansi256Color) -> String {
        let (before, after) = ((self.cell_width - 1) / 2, self.cell_width / 2);
        let sides = [format!("{open:>before$}"), format!("{close:<after$}")];
        let [left, right] = sides.map(|side| self.paint(&side, self.theme.accent));
        format!("{left}{}{right}", self.paint(middle, color))
    }

    /// A cell with one character.
    fn glyph(self, glyph: char, color: Ansi256Color) -> String {
        self.paint(&format!("{glyph:^0$}", self.cell_width), color)
    }

    fn paint(self, text: &str, color: Ansi256Color) -> String {
        let style = match self.color_mode {
            ColorMode::Plain => Style::new(),
            ColorMode::Colored => color.on(self.theme.board),
        };
        format!("{style}{text}{style:#}")
    }
}
