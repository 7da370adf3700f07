//! The order in which a thread takes a node's moves.

use arrayvec::ArrayVec;

use super::entry::Entry;
use crate::cells::Cell;

/// Moves, handed out most promising first. They are not sorted, since most nodes need only one.
pub(super) struct Agenda {
    /// `promise (26) | cell (6)`.
    items: ArrayVec<i32, 64>,
}

const CELL_BITS: u32 = 6;
/// Below every promise.
const PUT_OFF: i32 = -(1 << 24);

/// A move that an [`Agenda`] has handed out.
#[derive(Clone, Copy)]
pub(super) struct Item(i32);

impl Item {
    #[inline(always)]
    pub fn cell(self) -> Cell {
        Cell::new(self.0 as usize % (1 << CELL_BITS))
    }

    #[inline(always)]
    fn promise(self) -> i32 {
        self.0 >> CELL_BITS
    }
}

impl Agenda {
    #[inline(always)]
    pub fn new() -> Self {
        Self { items: ArrayVec::new() }
    }

    /// With only the table's move, if that is one of `moves`, and the moves that are left to list.
    #[inline(always)]
    pub fn beginning_with(known: Option<Entry>, moves: u64) -> (Self, u64) {
        let (mut agenda, mut unlisted) = (Self::new(), moves);
        if let Some(known) = known.filter(|known| moves & known.best.bit() != 0) {
            agenda.add(known.best, 0);
            unlisted ^= known.best.bit();
        }
        (agenda, unlisted)
    }

    #[inline(always)]
    pub fn add(&mut self, cell: Cell, promise: i32) {
        self.items.push(promise << CELL_BITS | cell.index() as i32);
    }

    #[inline(always)]
    pub fn next(&mut self) -> Option<Item> {
        // One pass of a bubble sort, which has no branch to mispredict.
        let mut best = self.items.pop()?;
        for item in &mut self.items {
            (best, *item) = (best.max(*item), best.min(*item));
        }
        Some(Item(best))
    }

    /// Takes a move back, to hand it out after the others, unless it has been put off before.
    #[inline(always)]
    pub fn put_off(&mut self, item: Item) -> bool {
        let is_first_time = item.promise() > PUT_OFF / 2;
        if is_first_time {
            self.add(item.cell(), item.promise() + PUT_OFF);
        }
        is_first_time
    }
}
