//! What one thread searches with.

use std::sync::Arc;

use plyboard_core::Mebibytes;
use plyboard_search::table::Table;

use super::dispatcher::Shared;
use super::near_end::Recent;
use super::ordering::History;
use super::probcut::Probes;
use super::{Confidence, Question};
use crate::evaluation::Patterns;
use crate::kernel::Kernel;
use crate::score::Score;

/// The nodes between two looks at the limits: some tens of microseconds.
const NODES_PER_POLL: u32 = 1024;

/// The search was cut short, and has no answer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopped;

/// All that lasts from one search to the next.
pub(crate) struct Knowledge {
    pub(super) patterns: Arc<Patterns>,
    pub(super) probes: Probes,
    pub table: Table,
}

impl Knowledge {
    pub fn new(patterns: Arc<Patterns>, memory: Mebibytes) -> Self {
        let probes = Probes::new(&patterns.deviation);
        Self { patterns, probes, table: Table::on_huge_pages(memory) }
    }
}

pub(super) struct Searcher<'a, K> {
    pub kernel: K,
    pub shared: &'a Shared<'a>,
    pub table: &'a Table,
    pub patterns: &'a Patterns,
    /// The cells that exist. The patterns are used only if all 64 do.
    pub cells: u64,
    pub area: i32,
    /// For searches that stop short of the end.
    pub midgame_confidence: Confidence,
    pub endgame_confidence: Confidence,
    pub history: History,
    pub recent: Recent,
    /// The number of the question that it is working on.
    round: u64,
    pub nodes: u64,
    /// What the table has yet to make room for.
    pub stores: usize,
    /// Those of `nodes` that the limits have allowed, and that the other threads have been told of.
    allowed: u64,
    published: u64,
}

impl<'a, K: Kernel> Searcher<'a, K> {
    pub fn new(kernel: K, shared: &'a Shared<'a>) -> Self {
        Self {
            kernel,
            shared,
            table: &shared.knowledge.table,
            patterns: &shared.knowledge.patterns,
            cells: shared.cells,
            area: shared.cells.count_ones() as i32,
            midgame_confidence: Confidence::Certain,
            endgame_confidence: Confidence::Certain,
            history: History::new(),
            recent: Recent::new(),
            round: 0,
            nodes: 0,
            stores: 0,
            allowed: 0,
            published: 0,
        }
    }

    /// Gives up when a limit is reached, or when `round` is no longer the latest.
    pub fn answer(&mut self, question: Question, round: u64) -> Result<Score, Stopped> {
        let Question { discs, level, window } = question;
        self.round = round;
        let vacancies = (discs.empty() & self.cells).count_ones();
        let score = if level.depth >= vacancies {
            (self.midgame_confidence, self.endgame_confidence) =
                (Confidence::Least, level.confidence);
            self.bound_margin(discs, window.alpha)
        } else {
            self.midgame_confidence = level.confidence;
            self.estimate(discs, level.depth, window)
        };
        self.shared.count(self.nodes - std::mem::replace(&mut self.published, self.nodes));
        score
    }

    /// Counts a node, and now and then asks whether to go on.
    #[inline(always)]
    pub fn visit(&mut self) -> Result<(), Stopped> {
        self.nodes += 1;
        if self.nodes > self.allowed { self.poll() } else { Ok(()) }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        self.table.grow(std::mem::take(&mut self.stores));
        if !self.shared.is_latest(self.round) {
            return Err(Stopped);
        }
        let owed = (self.nodes - self.allowed) as u32;
        self.allowed += u64::from(self.shared.team.claim(owed + NODES_PER_POLL));
        if self.nodes > self.allowed { Err(Stopped) } else { Ok(()) }
    }
}
