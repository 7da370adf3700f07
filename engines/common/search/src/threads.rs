//! The threads of one search, and the node limit that they share.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread;

use plyboard_core::{Limits, Rng};

/// A main thread, which decides when the search is done, and its helper threads.
pub struct SearchThreads<'a> {
    /// The limits on all the threads together.
    pub limits: Limits<'a>,
    claimed: AtomicU64,
    main_finished: AtomicBool,
}

impl<'a> SearchThreads<'a> {
    /// A search that has claimed no nodes yet.
    pub fn new(limits: Limits<'a>) -> Self {
        Self { limits, claimed: AtomicU64::new(0), main_finished: AtomicBool::new(false) }
    }

    /// Runs `main` on this thread and `helper` on the others, until `main` returns.
    pub fn run<T>(
        &self,
        threads: NonZeroUsize,
        rng: &mut Rng,
        main: impl FnOnce(Rng) -> T,
        helper: impl Fn(Rng) + Sync,
    ) -> T {
        self.main_finished.store(false, Ordering::Relaxed);
        thread::scope(|scope| {
            // Starting many threads takes time, which a short search may not have.
            for _ in (1..threads.get()).take_while(|_| !self.limits.must_stop()) {
                let (rng, helper) = (rng.fork(), &helper);
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, move || helper(rng))
                {
                    log::warn!("searching with fewer threads: {error}");
                    break;
                }
            }
            let result = main(rng.fork());
            self.main_finished.store(true, Ordering::Relaxed);
            result
        })
    }

    /// Claims up to `wanted` nodes of the limit, and returns how many may be searched. Zero means
    /// stop.
    pub fn claim_nodes(&self, wanted: u32) -> u32 {
        if self.main_finished.load(Ordering::Relaxed) || self.limits.must_stop() {
            return 0;
        }
        self.claim_nodes_ignoring_time(wanted)
    }

    /// Like [`claim_nodes`](Self::claim_nodes), but heeds only the node limit. It is for the little
    /// work without which a move would be random.
    pub(crate) fn claim_nodes_ignoring_time(&self, wanted: u32) -> u32 {
        let Some(limit) = self.limits.nodes else { return wanted };
        let taken = self.claimed.fetch_add(wanted.into(), Ordering::Relaxed);
        limit.saturating_sub(taken).min(wanted.into()) as u32
    }
}
