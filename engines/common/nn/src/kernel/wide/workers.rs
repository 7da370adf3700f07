//! The threads that share the layers of one evaluation, each with its own scratch buffers.

use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::Vector;
use super::attention::AttentionScratch;

/// One thread's buffers. They grow to fit, and after that nothing is allocated.
#[derive(Debug, Default)]
pub(crate) struct ThreadScratch {
    /// The matrix products of a few blocks of outputs.
    pub(super) products: Vec<Vector>,
    /// One block of outputs, after Winograd's output transform.
    pub(super) sums: Vec<Vector>,
    pub(super) attention: AttentionScratch,
}

/// The calling thread, and any helpers.
#[derive(Debug, Default)]
pub(crate) struct Workers {
    main: ThreadScratch,
    helpers: Option<(ThreadPool, Vec<ThreadScratch>)>,
}

impl Workers {
    /// Starts or ends the helpers. If the system has no threads to give, the caller works alone.
    pub fn set_threads(&mut self, threads: NonZeroUsize) {
        let count = threads.get() - 1;
        let pool = (count > 0).then(|| ThreadPoolBuilder::new().num_threads(count).build().ok());
        let scratches = || (0..count).map(|_| ThreadScratch::default()).collect();
        self.helpers = pool.flatten().map(|pool| (pool, scratches()));
    }

    /// The calling thread's buffers.
    pub fn main(&mut self) -> &mut ThreadScratch {
        &mut self.main
    }

    /// Does every task, each on whichever thread is free first.
    pub fn for_each<T>(
        &mut self,
        tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(T, &mut ThreadScratch) + Sync,
    ) {
        let tasks = Mutex::new(tasks);
        let next_task = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
        self.on_every_thread(&|scratch| {
            while let Some(task) = next_task() {
                work(task, scratch);
            }
        });
    }

    fn on_every_thread(&mut self, work: &(dyn Fn(&mut ThreadScratch) + Sync)) {
        let Some((pool, scratches)) = &mut self.helpers else { return work(&mut self.main) };
        pool.in_place_scope(|scope| {
            for scratch in scratches {
                scope.spawn(move |_| work(scratch));
            }
            work(&mut self.main);
        });
    }
}
