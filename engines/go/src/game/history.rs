//! The steps of a game, with what is needed to answer for them quickly at every turn.

use std::collections::HashMap;

use plyboard_core::{Color, Move};

use crate::point::{Grid, Point};
use crate::position::TurnState;

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub color: Color,
    pub mv: Move,
    pub before: TurnState,
    /// Of the stones before it.
    pub hash: u64,
    pub removed: Vec<(Color, Point)>,
}

#[derive(Clone, Debug)]
pub(super) struct History {
    steps: Vec<Step>,
    /// Their moves, with a pass wherever one colour moved twice.
    line: Vec<Move>,
    /// By the hash of the stones: how often each side has moved from there.
    seen: HashMap<u64, [u32; 2], foldhash::fast::FixedState>,
    /// How many stones have been taken off each point.
    removals: Box<Grid<u32>>,
}

impl History {
    pub fn new() -> Self {
        let (seen, removals) = (HashMap::default(), Box::new(Grid::filled(0)));
        Self { steps: Vec::new(), line: Vec::new(), seen, removals }
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn push(&mut self, step: Step) {
        self.line.extend(self.skipped_turn(step.color).into_iter().chain([step.mv]));
        self.seen.entry(step.hash).or_default()[step.color] += 1;
        step.removed.iter().for_each(|&(_, point)| self.removals[point] += 1);
        self.steps.push(step);
    }

    pub fn pop(&mut self) -> Option<Step> {
        let step = self.steps.pop()?;
        let moves = 1 + usize::from(self.skipped_turn(step.color).is_some());
        self.line.truncate(self.line.len() - moves);
        self.seen.entry(step.hash).or_default()[step.color] -= 1;
        step.removed.iter().for_each(|&(_, point)| self.removals[point] -= 1);
        Some(step)
    }

    /// The moves so far, alternating so that `color` is next.
    pub fn line_before(&self, color: Color) -> Vec<Move> {
        [&self.line, self.skipped_turn(color).as_slice()].concat()
    }

    /// How often each side has moved from the stones with this hash.
    #[inline]
    pub fn times_seen(&self, hash: u64) -> [u32; 2] {
        self.seen.get(&hash).copied().unwrap_or_default()
    }

    /// Whether an empty point has ever had a stone. If not, no earlier position has one there.
    #[inline]
    pub fn was_vacated(&self, point: Point) -> bool {
        self.removals[point] > 0
    }

    /// The opponent's pass, if `color` is to move twice in a row.
    fn skipped_turn(&self, color: Color) -> Option<Move> {
        self.steps.last().filter(|last| last.color == color).map(|_| Move::PASS)
    }
}
