//! The loop that runs every tree search: threads, warm-up, pruning, early stop and progress reports.

use std::time::Instant;

use plyboard_core::{Report, Rng, SearchContext};

use super::compaction::prune;
use super::tree::{NodeData, Tree};
use crate::threads::SearchThreads;

/// One thread's simulations in a tree search. `B` is the thread's board, in whatever form the
/// search needs it.
pub(super) trait SearchWorker<B> {
    /// The main thread's steps between two checks for an early stop or a report.
    const STEPS_PER_CHECK: u32 = 1;
    /// Whether a search for a move warms up too. An analysis always does.
    const ALWAYS_WARMS_UP: bool = false;

    /// Runs a few simulations even if there is no time, so that there is something to report.
    fn warm_up(&mut self, _board: &mut B, _threads: &SearchThreads) {}

    /// Runs one simulation or one batch of them. Returns false if the search is over.
    fn step(&mut self, board: &mut B, threads: &SearchThreads) -> bool;
}

/// Runs a worker on each thread until the search is over, and returns the last report.
///
/// The calling thread searches on `main_board`, and every other on a board from `new_board`. Only
/// the calling thread reports, and asks `can_stop`, with the time at which it started, whether the
/// search may end before its hard limits. When the tree is full the threads end, it is pruned, and
/// new workers go on.
pub(super) fn run<B, W: SearchWorker<B>>(
    search: SearchContext<'_>,
    (tree, threads): (&Tree<impl NodeData>, &SearchThreads),
    main_board: &mut B,
    new_board: impl Fn() -> B + Sync,
    new_worker: impl Fn(Rng) -> W + Sync,
    can_stop: impl Fn(Instant) -> bool,
    report: impl Fn(&B) -> Report,
) -> Report {
    let interval = search.report_interval();
    let SearchContext { analysis, threads: thread_count, rng, progress, .. } = search;
    let started = Instant::now();
    let mut reported = started;
    let mut warms_up = W::ALWAYS_WARMS_UP || analysis.is_some();
    // Returns whether it has stopped only because the tree is full.
    let mut main = |rng| {
        let mut worker = new_worker(rng);
        if std::mem::take(&mut warms_up) {
            worker.warm_up(main_board, threads);
        }
        while (0..W::STEPS_PER_CHECK).all(|_| worker.step(main_board, threads)) {
            if can_stop(started) {
                break;
            }
            if reported.elapsed() >= interval {
                progress(&report(main_board));
                reported = Instant::now();
            }
            if tree.is_full() {
                return true;
            }
        }
        false
    };
    let helper = |rng| {
        let mut worker = new_worker(rng);
        let mut board = new_board();
        while worker.step(&mut board, threads) {}
    };
    while threads.run(thread_count, rng, &mut main, helper) {
        prune(tree, &threads.limits);
    }
    report(main_board)
}
