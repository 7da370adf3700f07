//! The state of one search thread, and the tables that all threads share.

use plyboard_core::Mebibytes;
use plyboard_search::node_counter::{NodeCounter, Stopped};
use plyboard_search::transposition::TranspositionTable;

use super::dispatcher::Shared;
use super::ordering::History;
use super::probcut::ProbCutTable;
use super::shallow::LocalTable;
use super::{Selectivity, SquareValues, Task};
use crate::evaluation::{Evaluator, Network, Patterns, Weights};
use crate::kernel::Kernel;
use crate::score::Score;

/// The nodes between two looks at the limits: some tens of microseconds.
const NODES_PER_POLL: u32 = 1024;

/// What lasts from one search to the next: the weights, ProbCut's parameters and the transposition
/// table.
pub(crate) struct SearchTables {
    pub(super) weights: Weights,
    /// ProbCut's parameters for each [`Evaluator`].
    pub(super) probcut: [ProbCutTable; 2],
    /// The built-in values, except while others are being fitted.
    pub square_values: SquareValues,
    pub table: TranspositionTable,
}

impl SearchTables {
    pub fn new(weights: Weights, memory: Mebibytes) -> Self {
        let for_patterns = &weights.patterns.sigma_model;
        let for_network = weights.network.as_ref().map_or(for_patterns, |it| &it.sigma_model);
        let probcut = [for_patterns, for_network].map(ProbCutTable::new);
        Self {
            weights,
            probcut,
            square_values: SquareValues::BUILT_IN,
            table: TranspositionTable::on_huge_pages(memory),
        }
    }
}

/// One thread's search state.
pub(super) struct Searcher<'a, K> {
    pub kernel: K,
    pub shared: &'a Shared<'a>,
    pub table: &'a TranspositionTable,
    pub patterns: &'a Patterns,
    pub network: Option<&'a Network>,
    /// The cells that exist. The patterns are used only if all 64 do.
    pub cells: u64,
    /// The number of cells that exist.
    pub area: i32,
    /// The selectivity of searches that stop short of the end, including those that order an
    /// endgame's moves.
    pub midgame_selectivity: Selectivity,
    pub endgame_selectivity: Selectivity,
    /// The square value of each cell.
    pub square_values: [u8; 64],
    pub history: History,
    pub local_table: LocalTable,
    /// The epoch of the task that this thread is running.
    epoch: u64,
    pub nodes: NodeCounter<NODES_PER_POLL>,
    /// The stores since the transposition table was last given the chance to grow.
    pub stores: usize,
}

impl<'a, K: Kernel> Searcher<'a, K> {
    pub fn new(kernel: K, shared: &'a Shared<'a>) -> Self {
        let side = shared.cells.count_ones().isqrt() as usize;
        let square_values = shared.tables.square_values.by_cell(side);
        Self {
            kernel,
            shared,
            table: &shared.tables.table,
            patterns: &shared.tables.weights.patterns,
            network: shared.tables.weights.network.as_deref(),
            cells: shared.cells,
            area: shared.cells.count_ones() as i32,
            midgame_selectivity: Selectivity::FullWidth,
            endgame_selectivity: Selectivity::FullWidth,
            square_values,
            history: History::new(&square_values),
            local_table: LocalTable::new(),
            epoch: 0,
            nodes: NodeCounter::default(),
            stores: 0,
        }
    }

    /// Runs a task. Gives up when a limit is reached, or when `epoch` is no longer current.
    pub fn run_task(&mut self, task: Task, epoch: u64) -> Result<Score, Stopped> {
        let Task { discs, level, window } = task;
        self.epoch = epoch;
        let empties = (discs.empty() & self.cells).count_ones();
        let score = if level.depth >= empties {
            (self.midgame_selectivity, self.endgame_selectivity) =
                (Selectivity::Percent73, level.selectivity);
            self.search_endgame(discs, window.alpha)
        } else {
            self.midgame_selectivity = level.selectivity;
            self.search_midgame(discs, level.depth, window)
        };
        self.shared.add_nodes(self.nodes.take_unpublished());
        score
    }

    /// The more accurate of the evaluations that there are weights for.
    #[inline(always)]
    pub fn best_evaluator(&self) -> Evaluator {
        if self.network.is_some() { Evaluator::Network } else { Evaluator::Patterns }
    }

    /// Counts a node, and now and then asks whether to go on.
    #[inline(always)]
    pub fn visit(&mut self) -> Result<(), Stopped> {
        self.nodes.add(1);
        if self.nodes.allows(0) { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        self.table.grow(std::mem::take(&mut self.stores));
        if !self.shared.is_current(self.epoch) {
            return Err(Stopped);
        }
        self.nodes.poll(&self.shared.threads, 0)
    }
}
