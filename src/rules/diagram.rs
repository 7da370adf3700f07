//! Boards as plain text, as `showboard` prints them.

use plyboard_core::{Board, Color, Mark, Size, Vertex};

/// The letter that every diagram uses for a colour's stones.
pub(crate) fn stone_letter(color: Color) -> char {
    ['X', 'O'][color]
}

/// A colour's name at the start of a sentence.
pub(crate) fn title(color: Color) -> &'static str {
    ["Black", "White"][color]
}

/// The square board on which a Go GUI shows another game's board.
pub(crate) fn square(board: &impl Board) -> Size {
    Size::square(board.grid().longer_side())
}

/// The indexes of the rows, in the order in which the game's diagrams show them.
pub(crate) fn rows_from_top<B: Board>(board: &B) -> impl Iterator<Item = u8> {
    let height = board.grid().height;
    (0..height).map(move |line| if B::FIRST_ROW_ON_TOP { line } else { height - 1 - line })
}

/// The board with its coordinates.
pub(crate) fn diagram<B: Board>(board: &B) -> String {
    let grid = board.grid();
    let line = |label: &str, symbol: &dyn Fn(u8) -> char| {
        let cells: String = (0..grid.width).flat_map(|column| [' ', symbol(column)]).collect();
        format!("{label:>2}{cells} {label}").trim_end().to_owned()
    };
    let row = |row: u8| {
        line(&(row + 1).to_string(), &|column| symbol(board.mark(Vertex::new(column, row))))
    };
    let rows: Vec<_> = rows_from_top(board).map(row).collect();
    let letters = line("", &Vertex::column_letter);
    format!("{letters}\n{}\n{letters}", rows.join("\n"))
}

pub(crate) fn symbol(mark: Mark) -> char {
    match mark {
        Mark::Empty => '.',
        Mark::Stone(color) => stone_letter(color),
        Mark::Dot => '+',
        Mark::HorizontalEdge => '-',
        Mark::VerticalEdge => '|',
        Mark::Blank => ' ',
    }
}
