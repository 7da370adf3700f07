//! Boards as text.

use plyboard_core::{Board, Color, Mark, Vertex};

/// The letter that every diagram uses for a colour's stones.
pub(crate) fn stone_letter(color: Color) -> char {
    ['X', 'O'][color]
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
    let mut rows: Vec<_> = (0..grid.height).map(row).collect();
    if !B::FIRST_ROW_ON_TOP {
        rows.reverse();
    }
    let letters = line("", &Vertex::column_letter);
    format!("{letters}\n{}\n{letters}", rows.join("\n"))
}

fn symbol(mark: Mark) -> char {
    match mark {
        Mark::Empty => '.',
        Mark::Stone(color) => stone_letter(color),
        Mark::Dot => '+',
        Mark::HorizontalEdge => '-',
        Mark::VerticalEdge => '|',
        Mark::Blank => ' ',
    }
}
