//! The weights that playouts draw their moves by.

use std::array::from_fn;

use plyboard_core::Color;
use plyboard_nn::{FileError, Tensors};

use super::Tactics;
use crate::field::Shape;
use crate::patterns::{Logit, Table};

/// The urgency of a logit of zero. The highest then fits a `u32` on every point of a board.
const UNIT_URGENCY: f32 = 1024.0;
// Professionals know when a threat can be ignored, and a playout does not. So it plays best when it
// answers more faithfully than they do. These apply to the fitted logits.
const REPLY_SHARPNESS: f32 = 1.2;
const REPLY_BONUS: f32 = 0.5;
const DEFENCE_BONUS: f32 = 1.0;
/// Professionals do not play a dead shape out, so its vital point is all but unknown to the fit.
const NAKADE_BONUS: f32 = 5.0;

/// All that is known of one shape, together so that it costs one cache miss.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub(super) struct Entry {
    pub urgency: [Logit; 2],
    /// For the opponent of the stone at side 0, if that was just played.
    pub beside: Logit,
    /// The same for corner 0.
    pub diagonal: Logit,
}

pub(crate) struct Policy {
    entries: Box<[Entry]>,
    /// By a logit's byte.
    urgencies: [u32; 256],
    /// By a logit's byte.
    factors: [f32; 256],
    tactics: [f32; Tactics::COUNT],
}

impl Policy {
    pub fn new(tensors: &Tensors) -> Result<Self, FileError> {
        let mut urgency = Table::Urgency.read(tensors)?;
        for shape in Shape::all().filter(|shape| !shape.is_playable()) {
            urgency[shape.index()] = Logit::NEVER;
        }
        let (beside, diagonal) = (Table::Beside.read(tensors)?, Table::Diagonal.read(tensors)?);
        let entry = |shape: Shape| {
            let views = Color::BOTH.map(|color| shape.seen_by(color));
            let replier = |last: Option<Color>| views[!last.unwrap_or(Color::White)].index();
            Entry {
                urgency: views.map(|it| urgency[it.index()]),
                beside: beside[replier(shape.sides()[0].color())],
                diagonal: diagonal[replier(shape.first_corner())],
            }
        };
        let (tactics, logit) = (Table::Tactics.read(tensors)?, |byte| Logit::from_byte(byte as u8));
        let urgency = |logit: Logit| match logit {
            Logit::NEVER => 0,
            _ => (logit.value().exp() * UNIT_URGENCY).max(1.0) as u32,
        };
        let bonus = |index| match index {
            _ if Tactics::is_nakade(index) => NAKADE_BONUS,
            _ if Tactics::is_defence(index) => DEFENCE_BONUS,
            _ => 0.0,
        };
        Ok(Self {
            entries: Shape::all().map(entry).collect(),
            urgencies: from_fn(|byte| urgency(logit(byte))),
            factors: from_fn(|byte| (logit(byte).value() * REPLY_SHARPNESS + REPLY_BONUS).exp()),
            tactics: from_fn(|index| (tactics[index].value() + bonus(index)).exp()),
        })
    }

    #[inline]
    pub(super) fn entry(&self, shape: Shape) -> Entry {
        self.entries[shape.index()]
    }

    /// Zero for a move that is never played, and for no other.
    #[inline]
    pub(super) fn urgency(&self, logit: Logit) -> u32 {
        self.urgencies[usize::from(logit.byte())]
    }

    /// What a reply's shape multiplies its urgency by.
    #[inline]
    pub(super) fn reply_factor(&self, logit: Logit) -> f32 {
        self.factors[usize::from(logit.byte())]
    }

    #[inline]
    pub(super) fn tactical_factor(&self, tactics: Tactics) -> f32 {
        tactics.indexes().map(|index| self.tactics[index]).product()
    }
}
