//! The midgame search: principal variation search (PVS) down to the static evaluation, with
//! Multi-ProbCut and late move reductions.

use plyboard_search::node_counter::Stopped;

use super::entry::Entry;
use super::move_picker::MovePicker;
use super::searcher::Searcher;
use super::{Level, Selectivity};
use crate::cells::Cell;
use crate::discs::Discs;
use crate::evaluation::network::Features;
use crate::evaluation::{Evaluator, Indexes};
use crate::kernel::Kernel;
use crate::score::{Score, Window};

/// The least depth at which a node is marked busy. A shallower one is done too soon to be worth
/// telling other threads of.
const MIN_ABDADA_DEPTH: u32 = 5;
/// Late move reductions: in a selective search, the moves after this many get a search two plies
/// shallower first.
const LMR_FULL_DEPTH_MOVES: u32 = 2;
/// The least depth at which late moves are reduced.
const MIN_LMR_DEPTH: u32 = 4;
/// A reduced move is searched again at full depth unless it scores at least this far below alpha.
const LMR_MARGIN: Score = Score::from_margin(1);

/// A position on the 8x8 board, ready to be evaluated.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub indexes: Indexes,
    pub discs: Discs,
    pub empties: u32,
    /// The evaluation that `indexes` are for, which serves the whole search below this node.
    pub evaluator: Evaluator,
}

impl Node {
    #[inline(always)]
    pub fn from_discs(evaluator: Evaluator, discs: Discs) -> Self {
        let indexes = Indexes::from_discs(evaluator, discs);
        Self { indexes, discs, empties: discs.empty().count_ones(), evaluator }
    }

    #[inline(always)]
    pub fn after(&self, cell: Cell, flips: u64) -> Self {
        Self {
            indexes: self.indexes.after(self.evaluator, cell, flips),
            discs: self.discs.after(cell, flips),
            empties: self.empties - 1,
            evaluator: self.evaluator,
        }
    }

    #[inline(always)]
    fn after_pass(&self) -> Self {
        Self {
            indexes: self.indexes.after_pass(self.evaluator),
            discs: self.discs.after_pass(),
            ..*self
        }
    }

    #[inline(always)]
    fn final_score(&self) -> Score {
        Score::from_margin(self.discs.final_margin(self.empties))
    }
}

impl<K: Kernel> Searcher<'_, K> {
    /// Computes the pattern indexes of `discs`, and [searches](Self::search) them.
    pub fn search_midgame(
        &mut self,
        discs: Discs,
        depth: u32,
        window: Window,
    ) -> Result<Score, Stopped> {
        with_kernel!(
            self,
            self.search(&Node::from_discs(self.best_evaluator(), discs), depth, window)
        )
    }

    /// The score of a search that stops short of the end, or a bound on it outside `window`.
    #[inline(always)]
    pub fn search(&mut self, node: &Node, depth: u32, window: Window) -> Result<Score, Stopped> {
        match depth {
            0 => Ok(self.static_eval(node)),
            1 => Ok(self.search_depth_1(node, window.beta)),
            _ => with_kernel!(self, self.pvs(node, depth, window)),
        }
    }

    /// The static evaluation, out of line, for callers that evaluate few positions.
    pub fn static_eval(&mut self, node: &Node) -> Score {
        with_kernel!(self, self.evaluate(node))
    }

    #[inline(always)]
    fn evaluate(&mut self, node: &Node) -> Score {
        self.nodes.add(1);
        match [node.discs.moves(self.kernel), node.discs.after_pass().moves(self.kernel)] {
            [0, 0] => node.final_score(),
            [0, _] => -self.static_eval(&node.after_pass()),
            moves => match (node.evaluator, self.network) {
                (Evaluator::Network, Some(network)) => {
                    network.evaluate(&Features::new(node.indexes, node.empties, moves))
                }
                _ => self.patterns.stage(node.empties).evaluate(&node.indexes, node.empties, moves),
            },
        }
    }

    /// A search of one ply in history order, without the table. It stops at a move that reaches
    /// `beta`.
    fn search_depth_1(&mut self, node: &Node, beta: Score) -> Score {
        with_kernel!(self, {
            self.nodes.add(1);
            let mut moves = node.discs.moves(self.kernel);
            if moves == 0 {
                if node.discs.after_pass().moves(self.kernel) == 0 {
                    return node.final_score();
                }
                return -self.search_depth_1(&node.after_pass(), Score::INFINITE);
            }
            let mut best = -Score::INFINITE;
            while moves != 0 {
                let cell = self.history.most_recent(node.empties, moves);
                let child = node.after(cell, node.discs.flips(self.kernel, cell));
                best = best.max(-self.evaluate(&child));
                if best >= beta {
                    self.history.record_cutoff(node.empties, cell);
                    break;
                }
                moves ^= cell.bit();
            }
            best
        })
    }

    /// A PVS node of depth 2 or more.
    #[inline(always)]
    fn pvs(&mut self, node: &Node, depth: u32, window: Window) -> Result<Score, Stopped> {
        self.visit()?;
        let key = node.discs.midgame_key();
        self.table.prefetch(key);
        let moves = node.discs.moves(self.kernel);
        if moves == 0 {
            if node.discs.after_pass().moves(self.kernel) == 0 {
                return Ok(node.final_score());
            }
            return Ok(-self.search(&node.after_pass(), depth, -window)?);
        }
        let level = Level { depth, selectivity: self.midgame_selectivity };
        let entry = self.table.probe::<Entry>(key);
        if let Some(score) = entry.and_then(|entry| entry.cutoff(level, window)) {
            return Ok(score);
        }
        if window.is_null()
            && let Some(score) = self.probcut(node, level, window)?
        {
            return Ok(score);
        }

        let busy = Some(&self.shared.busy).filter(|it| depth >= MIN_ABDADA_DEPTH && it.is_shared());
        let _busy_guard = busy.map(|busy| busy.mark_busy(key.bits()));
        let (mut picker, mut unordered) = MovePicker::with_tt_move(entry, moves);
        let uses_lmr = window.is_null()
            && depth >= MIN_LMR_DEPTH
            && level.selectivity != Selectivity::FullWidth;
        let mut best = -Score::INFINITE;
        let mut best_cell = Cell::lowest(moves);
        let mut tried = 0;
        while best < window.beta {
            let Some(picked) = picker.next() else {
                if unordered == 0 {
                    break;
                }
                self.order_midgame(
                    node,
                    std::mem::take(&mut unordered),
                    depth,
                    window,
                    &mut picker,
                )?;
                continue;
            };
            let child = node.after(picked.cell(), node.discs.flips(self.kernel, picked.cell()));
            // ABDADA: after the first move, use another thread's result, or defer a move that
            // another thread is searching.
            if let (Some(busy), 1..) = (busy, tried) {
                let latest = self.table.probe::<Entry>(key);
                if let Some(score) = latest.and_then(|latest| latest.cutoff(level, window)) {
                    return Ok(score);
                }
                if busy.contains(child.discs.midgame_key().bits()) && picker.defer(picked) {
                    continue;
                }
            }
            tried += 1;
            // Late move reduction: a move that fails low by a margin, two plies shallower, is
            // skipped.
            if uses_lmr && tried > LMR_FULL_DEPTH_MOVES {
                let reduced_window = Window::above(window.alpha - LMR_MARGIN);
                if -self.search(&child, depth - 3, -reduced_window)? <= reduced_window.alpha {
                    best = window.alpha;
                    continue;
                }
            }
            // PVS: every move but the first gets a null window, and a re-search if it beats alpha.
            let full_window = Window { alpha: window.alpha.max(best), ..window };
            let first_window =
                if tried == 1 { full_window } else { Window::above(full_window.alpha) };
            let mut score = -self.search(&child, depth - 1, -first_window)?;
            if first_window.beta <= score && score < full_window.beta {
                score = -self.search(&child, depth - 1, -full_window)?;
            }
            if score > best {
                (best, best_cell) = (score, picked.cell());
            }
        }
        if best >= window.beta {
            self.history.record_cutoff(node.empties, best_cell);
        }
        self.table.store(key, Entry::new(entry, level, window, best, best_cell));
        self.stores += 1;
        Ok(best)
    }
}
