//! The transposition table, which threads share without locks.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;
use plyboard_core::{Bound, Key, Mebibytes, Move};

use super::score::Score;
use crate::memory::zeroed_table;

const CACHE_LINE_BYTES: usize = 64;
const SLOTS_PER_BUCKET: usize = CACHE_LINE_BYTES / size_of::<Slot>();

/// What an earlier search of a position found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub score: Score,
    pub bound: Bound,
    pub best: Move,
    pub depth: u8,
}

/// An entry in one word, which is never zero:
///
/// ```text
/// generation (8) | depth (8) | bound (6) | move (10) | score (32)
/// ```
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    #[inline]
    fn new(entry: Entry, generation: u8) -> Self {
        let bound = match entry.bound {
            Bound::Exact => 1,
            Bound::AtMost => 2,
            Bound::AtLeast => 3,
        };
        Self(
            u64::from(generation) << 56
                | u64::from(entry.depth) << 48
                | bound << 42
                | (entry.best.index() as u64) << 32
                | u64::from(entry.score.0 as u32),
        )
    }

    /// `None` for a slot that was never written.
    #[inline]
    fn entry(self) -> Option<Entry> {
        let bound = match (self.0 >> 42) & 3 {
            0 => return None,
            1 => Bound::Exact,
            2 => Bound::AtMost,
            _ => Bound::AtLeast,
        };
        let best = Move::new((self.0 >> 32) as usize);
        Some(Entry { score: Score(self.0 as i32), bound, best, depth: self.depth() })
    }

    #[inline]
    fn depth(self) -> u8 {
        (self.0 >> 48) as u8
    }

    #[inline]
    fn generation(self) -> u8 {
        (self.0 >> 56) as u8
    }
}

/// `check` is the key XOR `data`, so a slot that two threads wrote at once matches no key.
#[derive(Zeroable)]
struct Slot {
    check: AtomicU64,
    data: AtomicU64,
}

impl Slot {
    #[inline]
    fn read(&self) -> (u64, Packed) {
        let data = self.data.load(Relaxed);
        (self.check.load(Relaxed) ^ data, Packed(data))
    }
}

pub(super) struct Table {
    slots: Box<[Slot]>,
    /// The first slot that starts a cache line. An over-aligned allocation would do without this,
    /// but is zeroed eagerly.
    first: usize,
    buckets: usize,
    generation: u8,
}

impl Table {
    pub fn new(memory: Mebibytes) -> Self {
        let slots = zeroed_table::<Slot>(memory.bytes() / size_of::<Slot>(), 2 * SLOTS_PER_BUCKET);
        let first = slots.as_ptr().align_offset(CACHE_LINE_BYTES) % SLOTS_PER_BUCKET;
        Self { buckets: (slots.len() - first) / SLOTS_PER_BUCKET, slots, first, generation: 0 }
    }

    /// Begins a new search. Older entries stay valid, but are the first to be replaced.
    pub fn age(&mut self) {
        self.generation = self.generation.wrapping_add(1);
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<Entry> {
        let found = self.bucket(key).iter().map(Slot::read).find(|&(bits, _)| bits == key.bits());
        found?.1.entry()
    }

    /// Replaces the entry for this key, or else the shallowest of the stalest.
    #[inline]
    pub fn put(&self, key: Key, entry: Entry) {
        let worth = |slot: &&Slot| {
            let (bits, old) = slot.read();
            (bits != key.bits(), old.generation() == self.generation, old.depth())
        };
        if let Some(slot) = self.bucket(key).iter().min_by_key(worth) {
            let Packed(data) = Packed::new(entry, self.generation);
            slot.check.store(key.bits() ^ data, Relaxed);
            slot.data.store(data, Relaxed);
        }
    }

    #[inline]
    fn bucket(&self, key: Key) -> &[Slot] {
        let bucket = ((u128::from(key.bits()) * self.buckets as u128) >> 64) as usize;
        &self.slots[self.first + bucket * SLOTS_PER_BUCKET..][..SLOTS_PER_BUCKET]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(depth: u8) -> Entry {
        Entry { score: Score(-77), bound: Bound::AtMost, best: Move::PASS, depth }
    }

    #[test]
    fn a_full_bucket_gives_up_stale_entries_before_shallow_ones() {
        let mut table = Table::new(Mebibytes(0));
        table.buckets = 1;
        let key = |number: u8| Key::of([number.into()]);
        table.put(key(9), entry(9));
        table.age();
        (1..=5).for_each(|depth| table.put(key(depth), entry(depth)));
        assert_eq!(table.get(key(9)), None);
        assert_eq!(table.get(key(1)), None);
        (2..=5).for_each(|depth| assert_eq!(table.get(key(depth)), Some(entry(depth))));
    }
}
