//! The French federation's WTHOR format, which is little-endian.
//!
//! ```text
//! header: date made (4) | games (u32) | names (u16) | year (u16) | side (1) | kind (1) | other (2)
//! game:   tournament, Black and White (u16 each) | two scores (1 each) | moves (60)
//! ```
//!
//! A move is ten times its row plus its column, both counted from 1. Zeros follow the last.

use anyhow::{Context, ensure};
use plyboard_core::{Board, Move, Size, Vertex};
use plyboard_othello::Othello;

use crate::records::transcript::Line;

const HEADER_BYTES: usize = 16;
const GAME_BYTES: usize = 68;
const MOVES_START: usize = 8;
const SIDE: u8 = 8;

/// Whether a file starts with a date as WTHOR writes it. No text starts with such bytes.
pub(super) fn is_wthor(bytes: &[u8]) -> bool {
    matches!(bytes, [19..=21, _, 0..=12, 0..=31, ..])
}

pub(super) fn read(bytes: &[u8], start: &Othello) -> anyhow::Result<Vec<Vec<Move>>> {
    let (header, records) = bytes.split_first_chunk::<HEADER_BYTES>().context("it is truncated")?;
    let [_, _, _, _, g0, g1, g2, g3, n0, n1, _, _, side, kind, ..] = *header;
    let (games, names) = (u32::from_le_bytes([g0, g1, g2, g3]), u16::from_le_bytes([n0, n1]));
    ensure!(
        games > 0 || names == 0,
        "it is one of WTHOR's lists of names; games are in .wtb files"
    );
    ensure!(kind == 0, "it holds WTHOR's solitaire positions, not games");
    // Old files have a zero for the usual board.
    let size = Size::square(if side == 0 { SIDE } else { side });
    ensure!(size == start.size(), "its games are on {size}, not {}", start.size());

    let (records, _) = records.as_chunks::<GAME_BYTES>();
    let (found, games) = (records.len(), games as usize);
    ensure!(found >= games, "it is truncated, with {found} of its {games} games");
    ensure!(found == games, "it has {found} games, but its header says {games}");
    let game = |(number, record): (usize, &[u8; GAME_BYTES])| {
        replay(&record[MOVES_START..], start).with_context(|| format!("game {number}"))
    };
    (1..).zip(records).map(game).collect()
}

fn replay(codes: &[u8], start: &Othello) -> anyhow::Result<Vec<Move>> {
    let mut game = Line::new(start);
    for (number, &code) in (1..).zip(codes.iter().take_while(|&&code| code != 0)) {
        let (row, column) = (code / 10, code % 10);
        let is_cell = [row, column].iter().all(|line| (1..=SIDE).contains(line));
        ensure!(is_cell, "move {number} is {code}, which is no cell");
        game.play(Vertex::new(column - 1, row - 1))?;
    }
    Ok(game.into_moves())
}
