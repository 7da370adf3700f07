//! The order in which a thread takes a node's cuts, and how threads keep out of each other's way.
//!
//! All threads search a node's first cut together, since it is often the only one needed. Each puts
//! off any later cut that another is in, and mostly finds it in the table on coming back (ABDADA).

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;
use plyboard_core::Key;

use super::worker::Node;
use crate::theory::MAX_CUTS;

/// A smaller graph is solved too soon to be worth telling other threads of.
const LEAST_BRANCHES: u32 = 14;
const SEATS_PER_THREAD: usize = 128;

/// The keys of the large graphs that some thread is searching. It is only a hint, so they may
/// overwrite each other.
pub(super) struct Crowd(Box<[AtomicU64]>);

impl Crowd {
    pub fn new(threads: NonZeroUsize) -> Self {
        let seats = (threads.get() - 1) * SEATS_PER_THREAD;
        Self((0..seats).map(|_| AtomicU64::new(0)).collect())
    }

    /// Shows `node` as taken for as long as `search` runs.
    #[inline(always)]
    pub fn occupy<T>(&self, node: &Node, search: impl FnOnce() -> T) -> T {
        let seat = self.seat(node.key).filter(|_| node.graph.branches() >= LEAST_BRANCHES);
        seat.inspect(|seat| seat.store(node.key.bits(), Relaxed));
        let result = search();
        seat.inspect(|seat| seat.store(0, Relaxed));
        result
    }

    #[inline(always)]
    fn is_in(&self, key: Key) -> bool {
        self.seat(key).is_some_and(|seat| seat.load(Relaxed) == key.bits())
    }

    /// `None` if there is only one thread.
    #[inline(always)]
    fn seat(&self, key: Key) -> Option<&AtomicU64> {
        self.0.get((((key.bits() >> 32) * self.0.len() as u64) >> 32) as usize)
    }
}

/// Places in a list of cuts, most promising first.
pub(super) struct Agenda {
    /// `promise (16) | place (8)`. Those before `taken` have been handed out.
    items: ArrayVec<i32, MAX_CUTS>,
    taken: usize,
}

impl Agenda {
    #[inline(always)]
    pub fn new() -> Self {
        Self { items: ArrayVec::new(), taken: 0 }
    }

    #[inline(always)]
    pub fn add(&mut self, place: usize, promise: i16) {
        self.items.push(i32::from(promise) << u8::BITS | place as i32);
    }

    /// The next place to search. `key` gives that of the graph which the cut at a place leaves.
    ///
    /// It is picked and not sorted, since the first is so often enough.
    #[inline(always)]
    pub fn next(&mut self, crowd: &Crowd, key: impl Fn(usize) -> Key) -> Option<usize> {
        let (is_first, left) = (self.taken == 0, &mut self.items[self.taken..]);
        let mut item = *left.iter().max()?;
        if !is_first && crowd.is_in(key(place(item))) {
            let free = left.iter().filter(|&&item| !crowd.is_in(key(place(item))));
            item = free.max().map_or(item, |&free| free);
        }
        left.swap(0, left.iter().position(|&other| other == item)?);
        self.taken += 1;
        Some(place(item))
    }

    /// The places that were handed out before the latest.
    #[inline(always)]
    pub fn earlier(&self) -> impl Iterator<Item = usize> {
        self.items[..self.taken.saturating_sub(1)].iter().map(|&item| place(item))
    }
}

#[inline(always)]
fn place(item: i32) -> usize {
    (item as u8).into()
}
