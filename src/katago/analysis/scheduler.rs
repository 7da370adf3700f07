//! Shares the search threads among the positions that are waiting.
//!
//! Threads in one tree get in each other's way, so the most urgent positions get one thread each, and
//! only spare threads are added to those. A search asks at intervals how many it is to have, and if
//! that has changed it stops and resumes in the same tree. So a more urgent position takes over within
//! a moment, and long searches of equal priority take turns.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use thiserror::Error;

/// The limit on the positions that are waiting.
const MAX_WAITING: usize = 1_000_000;
/// The limit on the text of the queries that those are from.
const MAX_WAITING_BYTES: usize = 256 << 20;
/// The limit on `numAnalysisThreads`, since each position that is under way has a tree.
const MAX_POSITIONS: usize = 256;
/// A search that has run for this long lets others of its priority have a turn.
const TIME_SLICE: Duration = Duration::from_secs(3);

/// How urgent a position is. The highest is analysed first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Priority(pub i64);

#[derive(Debug, Error)]
#[error("The queue is full: it holds {MAX_WAITING} positions, or {} MiB of queries", MAX_WAITING_BYTES >> 20)]
pub(super) struct QueueFull;

/// How much may be under way at once.
#[derive(Clone, Copy)]
pub(super) struct Capacity {
    threads: usize,
    /// The positions that may have been started. As many again may overtake them by priority.
    positions: usize,
}

impl Capacity {
    pub fn new(threads: usize, positions: Option<usize>) -> Self {
        Self { threads, positions: positions.unwrap_or(2 * threads).min(MAX_POSITIONS) }
    }
}

/// A position's place in the order in which threads are given out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    priority: Reverse<Priority>,
    /// The position's place in the round robin. It goes to the back after each [`TIME_SLICE`].
    place: u64,
}

struct Position<Q> {
    query: Arc<Q>,
    turn: usize,
    /// This position's share of its query's text.
    bytes: usize,
}

/// A position that has left the queue.
struct Started<Q> {
    /// The place that the position arrived in, by which its job finds it.
    number: u64,
    rank: Rank,
    /// The [`TIME_SLICE`]s that the search has used up.
    slices: u64,
    position: Position<Q>,
    /// The threads that the search is to have now.
    threads: usize,
    interrupt: Arc<AtomicBool>,
    is_terminated: bool,
    is_dispatched: bool,
}

struct State<Q> {
    waiting: BTreeMap<Rank, Position<Q>>,
    waiting_bytes: usize,
    /// In order of rank.
    started: Vec<Started<Q>>,
    next_place: u64,
    is_closed: bool,
}

/// The queue of the positions of queries `Q`.
pub(super) struct Scheduler<Q> {
    capacity: Capacity,
    state: Mutex<State<Q>>,
    changed: Condvar,
}

/// A position that one thread is to analyse. Dropping it gives its threads to others.
pub(super) struct Job<'a, Q> {
    pub query: Arc<Q>,
    pub turn: usize,
    /// Raised when the search is to stop, for now or for good.
    pub interrupt: Arc<AtomicBool>,
    number: u64,
    scheduler: &'a Scheduler<Q>,
}

/// While this lives, more queries may come.
pub(super) struct KeepOpen<'a, Q>(&'a Scheduler<Q>);

impl<Q> Scheduler<Q> {
    pub fn new(capacity: Capacity) -> Self {
        let (waiting, started) = Default::default();
        let state = State { waiting, waiting_bytes: 0, started, next_place: 0, is_closed: false };
        Self { capacity, state: Mutex::new(state), changed: Condvar::new() }
    }

    pub fn keep_open(&self) -> KeepOpen<'_, Q> {
        KeepOpen(self)
    }

    /// Queues all of a query's turns, or none of them. Its text took so many `bytes`.
    pub fn add(
        &self,
        query: Q,
        turns: BTreeMap<usize, Priority>,
        bytes: usize,
    ) -> Result<(), QueueFull> {
        let query = Arc::new(query);
        self.change(|state| {
            if state.waiting.len() + turns.len() > MAX_WAITING
                || state.waiting_bytes + bytes > MAX_WAITING_BYTES
            {
                return Err(QueueFull);
            }
            let bytes = bytes.div_ceil(turns.len().max(1));
            for (turn, priority) in turns {
                let rank = Rank { priority: Reverse(priority), place: state.take_place() };
                state.waiting.insert(rank, Position { query: Arc::clone(&query), turn, bytes });
                state.waiting_bytes += bytes;
            }
            Ok(())
        })
    }

    /// Ends the searches of the positions that are `named`, and returns those that were still waiting.
    pub fn terminate(&self, named: impl Fn(&Q, usize) -> bool) -> Vec<(Arc<Q>, usize)> {
        let is_named = |position: &Position<Q>| named(&position.query, position.turn);
        self.change(|State { waiting, waiting_bytes, started, .. }| {
            for started in started.iter_mut().filter(|it| is_named(&it.position)) {
                started.is_terminated = true;
                started.interrupt.store(true, Ordering::Relaxed);
            }
            let dropped =
                waiting.extract_if(.., |_, position| is_named(position)).map(|(_, it)| {
                    *waiting_bytes -= it.bytes;
                    (it.query, it.turn)
                });
            dropped.collect()
        })
    }

    /// Waits for a position to be started. `None` once no more ever will be.
    pub fn next_job(&self) -> Option<Job<'_, Q>> {
        let mut state = self.state.lock();
        loop {
            if let Some(started) = state.started.iter_mut().find(|it| !it.is_dispatched) {
                started.is_dispatched = true;
                return Some(Job {
                    query: Arc::clone(&started.position.query),
                    turn: started.position.turn,
                    interrupt: Arc::clone(&started.interrupt),
                    number: started.number,
                    scheduler: self,
                });
            } else if state.is_closed && state.waiting.is_empty() {
                return None;
            }
            self.changed.wait(&mut state);
        }
    }

    fn change<T>(&self, change: impl FnOnce(&mut State<Q>) -> T) -> T {
        let mut state = self.state.lock();
        let result = change(&mut state);
        state.start_positions(self.capacity);
        state.share_threads(self.capacity);
        self.changed.notify_all();
        result
    }
}

impl<Q> State<Q> {
    fn take_place(&mut self) -> u64 {
        self.next_place += 1;
        self.next_place
    }

    /// Starts each waiting position that would get a thread, as far as there is room.
    fn start_positions(&mut self, capacity: Capacity) {
        while let Some(next) = self.waiting.first_entry() {
            let rank = *next.key();
            let ahead = self.started.iter().filter(|it| it.rank < rank).count();
            let as_urgent =
                self.started.iter().filter(|it| it.rank.priority <= rank.priority).count();
            if ahead >= capacity.threads
                || as_urgent >= capacity.positions
                || self.started.len() >= 2 * capacity.positions
            {
                break;
            }
            let position = next.remove();
            self.waiting_bytes -= position.bytes;
            let interrupt = Arc::default();
            self.started.push(Started {
                number: rank.place,
                slices: 0,
                rank,
                position,
                threads: 0,
                interrupt,
                is_terminated: false,
                is_dispatched: false,
            });
        }
    }

    fn share_threads(&mut self, Capacity { threads, positions }: Capacity) {
        self.started.sort_by_key(|it| it.rank);
        let running = self.started.len().min(threads).min(positions);
        for (index, started) in self.started.iter_mut().enumerate() {
            started.threads = if index < running { (threads - index).div_ceil(running) } else { 0 };
        }
    }

    fn started(&mut self, number: u64) -> &mut Started<Q> {
        let started = self.started.iter_mut().find(|it| it.number == number);
        started.expect("a position stays started until its job is dropped")
    }
}

impl<Q> Job<'_, Q> {
    /// Waits until the search may run, lowers its interrupt, and returns its threads. `None` if it has
    /// been terminated.
    pub fn wait_for_threads(&self) -> Option<NonZeroUsize> {
        let mut state = self.scheduler.state.lock();
        loop {
            let started = state.started(self.number);
            if started.is_terminated {
                return None;
            } else if let Some(threads) = NonZeroUsize::new(started.threads) {
                self.interrupt.store(false, Ordering::Relaxed);
                return Some(threads);
            }
            self.scheduler.changed.wait(&mut state);
        }
    }

    /// The threads that the search is to have, now that it has run for `time` in all.
    pub fn threads_after(&self, time: Duration) -> usize {
        let slices = time.div_duration_f64(TIME_SLICE) as u64;
        if self.scheduler.state.lock().started(self.number).slices != slices {
            self.scheduler.change(|state| {
                let place = state.take_place();
                let started = state.started(self.number);
                (started.slices, started.rank.place) = (slices, place);
            });
        }
        self.scheduler.state.lock().started(self.number).threads
    }
}

impl<Q> Drop for Job<'_, Q> {
    fn drop(&mut self) {
        self.scheduler.change(|state| state.started.retain(|it| it.number != self.number));
    }
}

impl<Q> Drop for KeepOpen<'_, Q> {
    fn drop(&mut self) {
        self.0.change(|state| state.is_closed = true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(scheduler: &Scheduler<char>, name: char, priority: i64) {
        scheduler.add(name, BTreeMap::from([(0, Priority(priority))]), 1).unwrap();
    }

    /// Each started position's name and threads, the most urgent first.
    fn shares(scheduler: &Scheduler<char>) -> String {
        let state = scheduler.state.lock();
        state.started.iter().map(|it| format!("{}{}", it.position.query, it.threads)).collect()
    }

    #[test]
    fn threads_go_to_as_many_positions_as_there_are_and_come_back() {
        let scheduler = Scheduler::new(Capacity::new(3, None));
        let after_adding = ['a', 'b', 'c', 'd'].map(|name| {
            add(&scheduler, name, 0);
            shares(&scheduler)
        });
        assert_eq!(after_adding, ["a3", "a2b1", "a1b1c1", "a1b1c1"]);
        let after_finishing = [(); 3].map(|()| {
            drop(scheduler.next_job());
            shares(&scheduler)
        });
        assert_eq!(after_finishing, ["b1c1d1", "c2d1", "d3"]);
    }

    #[test]
    fn a_higher_priority_takes_over_and_long_searches_take_turns() {
        let scheduler = Scheduler::new(Capacity::new(1, Some(2)));
        add(&scheduler, 'a', 0);
        let first = scheduler.next_job().unwrap();
        assert_eq!(first.threads_after(TIME_SLICE * 9), 1);
        "bc".chars().for_each(|name| add(&scheduler, name, 0));
        assert_eq!(first.threads_after(TIME_SLICE * 19 / 2), 1);
        assert_eq!(first.threads_after(TIME_SLICE * 10), 0);
        let second = scheduler.next_job().unwrap();
        assert_eq!(shares(&scheduler), "b1a0");
        assert_eq!(second.threads_after(TIME_SLICE), 0);
        assert_eq!(shares(&scheduler), "a1b0");
        add(&scheduler, 'd', 1);
        assert_eq!(shares(&scheduler), "d1a0b0");
    }

    #[test]
    fn a_full_queue_refuses_a_whole_query_until_there_is_room_again() {
        let scheduler = Scheduler::new(Capacity::new(1, None));
        let turns = |count| (0..count).map(|turn| (turn, Priority(0))).collect();
        add(&scheduler, 'a', 1);
        assert!(scheduler.add('b', turns(MAX_WAITING + 1), 1).is_err());
        scheduler.add('c', turns(2), MAX_WAITING_BYTES).unwrap();
        assert!(scheduler.add('d', turns(1), 1).is_err());
        assert_eq!(scheduler.terminate(|&name, _| name != 'a').len(), 2);
        assert!(scheduler.add('d', turns(1), 1).is_ok());
    }
}
