//! The positions that some thread is searching, so that others can turn to something else.
//!
//! This is the simplified form of ABDADA. A wrong answer only costs time.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::table::Key;

const SLOTS: usize = 4096;

pub(super) struct Busy([AtomicU64; SLOTS]);

impl Busy {
    pub fn new() -> Self {
        Self([const { AtomicU64::new(0) }; SLOTS])
    }

    #[inline]
    pub fn contains(&self, key: Key) -> bool {
        self.slot(key).load(Relaxed) == key.0
    }

    #[inline]
    pub fn enter(&self, key: Key) {
        self.slot(key).store(key.0, Relaxed);
    }

    #[inline]
    pub fn leave(&self, key: Key) {
        if self.contains(key) {
            self.slot(key).store(0, Relaxed);
        }
    }

    #[inline]
    fn slot(&self, key: Key) -> &AtomicU64 {
        &self.0[key.0 as usize % SLOTS]
    }
}
