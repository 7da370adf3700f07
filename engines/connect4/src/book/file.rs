//! A book's tensors.
//!
//! `entries` has three unsigned LEB128 numbers for each position: how far its code is above the one
//! before, its score plus 32, and its columns. That takes less than half the room of the other
//! layout that is read, which has a vector of each.

use plyboard_nn::{FileError, Tensors};
use plyboard_search::policy::FromTensors;

use super::Book;
use crate::Connect4;
use crate::layout::Layout;

pub(super) const ENTRIES: &str = "entries";
pub(super) const POSITIONS: &str = "positions";
pub(super) const SCORES: &str = "scores";
pub(super) const MOVES: &str = "moves";

/// Added to a score in an entry, so that it takes one byte.
const SCORE_OFFSET: u8 = 32;

impl Book {
    /// The book as the tensors of its file.
    pub fn to_tensors(&self) -> Tensors {
        let mut bytes = Vec::new();
        let mut last = 0;
        for ((&code, &score), &moves) in self.positions.iter().zip(&self.scores).zip(&self.moves) {
            for number in [code - last, score.wrapping_add(SCORE_OFFSET).into(), moves.into()] {
                leb128::write::unsigned(&mut bytes, number).expect("a vector takes any bytes");
            }
            last = code;
        }
        let mut tensors = Tensors::default();
        tensors.put_vector(ENTRIES, bytes);
        tensors
    }

    fn from_entries(layout: Layout, mut bytes: &[u8]) -> Option<Self> {
        let mut book = Self::new(layout);
        let mut code = 0_u64;
        while !bytes.is_empty() {
            let mut number = || leb128::read::unsigned(&mut bytes).ok();
            code = code.checked_add(number()?)?;
            book.positions.push(code);
            book.scores.push(u8::try_from(number()?).ok()?.wrapping_sub(SCORE_OFFSET));
            book.moves.push(number()?.try_into().ok()?);
        }
        Some(book)
    }

    fn from_vectors(layout: Layout, tensors: &Tensors) -> Result<Self, FileError> {
        let positions = tensors.vector(POSITIONS)?;
        let shape = [positions.len()];
        let (scores, moves) = (tensors.get(SCORES, &shape)?, tensors.get(MOVES, &shape)?);
        Ok(Self { layout, positions, scores, moves })
    }
}

impl FromTensors<Connect4> for Book {
    fn from_tensors(tensors: &Tensors, start: &Connect4) -> Result<Self, FileError> {
        let layout = start.layout;
        let book = match tensors.rows(POSITIONS) {
            Some(_) => Self::from_vectors(layout, tensors)?,
            None => Self::from_entries(layout, &tensors.vector(ENTRIES)?)
                .ok_or_else(|| FileError::damaged("an entry is cut short or too large"))?,
        };
        let is_score = |it: &u8| it.cast_signed().unsigned_abs() as usize <= layout.size.area() / 2;
        let are_columns = |it: &u16| (1..1 << layout.size.width).contains(it);
        if !book.positions.is_sorted_by(|a, b| a < b) {
            Err(FileError::damaged("its positions are out of order"))
        } else if !book.scores.iter().all(is_score) || !book.moves.iter().all(are_columns) {
            Err(FileError::damaged("a score or a move does not fit the board"))
        } else {
            Ok(book)
        }
    }
}
