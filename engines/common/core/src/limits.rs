//! What a search may spend.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crate::time::TimeBudget;

/// An amount of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mebibytes(pub u32);

impl Mebibytes {
    /// The amount in bytes, or as much as this platform can address.
    pub fn bytes(self) -> usize {
        (self.0 as usize).saturating_mul(1 << 20)
    }
}

/// When a search ends. Whichever limit is reached first applies.
#[derive(Clone, Copy, Debug)]
pub struct Limits<'a> {
    /// When the move was asked for.
    pub started: Instant,
    /// The time limit, counted from `started`.
    pub time: Option<TimeBudget>,
    /// The limit on nodes or simulations, over all threads.
    pub nodes: Option<u64>,
    /// A limit on the root's visits, with those kept from earlier searches: KataGo's `maxVisits`.
    /// Only a search on a Go network heeds it, so `nodes` should be no higher.
    pub visits: Option<u64>,
    /// The depth limit in plies, for iterative deepening.
    pub depth: Option<u8>,
    /// Raised from outside to end the search with its best move so far.
    pub interrupt: &'a AtomicBool,
}

impl Limits<'static> {
    /// No limit at all, starting now.
    pub fn none() -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self {
            started: Instant::now(),
            time: None,
            nodes: None,
            visits: None,
            depth: None,
            interrupt: &NEVER,
        }
    }
}

impl Limits<'_> {
    /// Whether the search must end at once: it was interrupted, or has reached the hard bound.
    pub fn must_stop(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
            || self.time.is_some_and(|time| self.started.elapsed() >= time.hard)
    }

    /// Whether `share` of the soft bound has gone.
    pub fn has_spent(&self, share: f64) -> bool {
        self.time.is_some_and(|time| self.started.elapsed() >= time.soft.mul_f64(share))
    }
}
