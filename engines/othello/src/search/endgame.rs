//! The upper plies of the endgame search, where the transposition table and the patterns pay for
//! themselves.
//!
//! Every board has an even number of cells, so every final margin is even. The endgame therefore
//! uses only null windows, each given by an odd `threshold`: alpha is `threshold - 1` and beta is
//! `threshold + 1`. A search returns a fail-soft bound, which lies on the same side of the
//! threshold as the margin.

use arrayvec::ArrayVec;
use plyboard_search::node_counter::Stopped;

use super::entry::Entry;
use super::last_empties::odd_quadrants;
use super::midgame::Node;
use super::move_picker::MovePicker;
use super::searcher::Searcher;
use super::{Level, Selectivity};
use crate::cells::Cell;
use crate::discs::Discs;
use crate::evaluation::Evaluator;
use crate::kernel::Kernel;
use crate::score::{Score, Window};

/// The fewest empties at which the shared transposition table saves more than it costs.
const MIN_TT_EMPTIES: u32 = 10;
/// The fewest empties at which the pattern evaluation is used, to order moves and for ProbCut.
const MIN_PATTERN_EMPTIES: u32 = 11;
/// The fewest empties at which the network does that work, in place of the patterns.
const MIN_NETWORK_EMPTIES: u32 = 18;
/// The fewest empties at which enhanced transposition cut-offs are tried.
const MIN_ETC_EMPTIES: u32 = 12;
/// The fewest empties at which a node is marked busy for other threads.
const MIN_ABDADA_EMPTIES: u32 = 13;

/// A bound on the final margin.
#[derive(Clone, Copy)]
struct MarginBound {
    margin: i32,
    /// Whether the bound is free of ProbCut, and so certain.
    is_proven: bool,
}

impl MarginBound {
    #[inline(always)]
    fn proven(margin: i32) -> Self {
        Self { margin, is_proven: true }
    }

    #[inline(always)]
    fn negated(self) -> Self {
        Self { margin: -self.margin, ..self }
    }
}

/// The null window that an odd `threshold` stands for.
#[inline(always)]
fn window_at(threshold: i32) -> Window {
    Window { alpha: Score::from_margin(threshold - 1), beta: Score::from_margin(threshold + 1) }
}

impl<K: Kernel> Searcher<'_, K> {
    /// A bound on the final margin that shows whether it exceeds `alpha`.
    pub fn search_endgame(&mut self, discs: Discs, alpha: Score) -> Result<Score, Stopped> {
        let empty = discs.empty() & self.cells;
        let bound = self.solve(discs, empty.count_ones(), alpha.margin() | 1)?;
        Ok(Score::from_margin(bound.margin))
    }

    /// A null-window search to the end of the game, by the routine that suits the number of
    /// empties.
    #[inline(always)]
    fn solve(
        &mut self,
        discs: Discs,
        empties: u32,
        threshold: i32,
    ) -> Result<MarginBound, Stopped> {
        if empties < MIN_TT_EMPTIES {
            let odd = odd_quadrants(discs.empty() & self.cells);
            return Ok(MarginBound::proven(self.solve_shallow(discs, empties, odd, threshold)));
        }
        with_kernel!(self, self.solve_deep(discs, empties, threshold))
    }

    /// The bound in a transposition table `entry`, if it decides a search at `threshold`.
    #[inline(always)]
    fn tt_cutoff(&self, entry: Option<Entry>, empties: u32, threshold: i32) -> Option<MarginBound> {
        let entry = entry?;
        let wanted = Level { depth: empties, selectivity: self.endgame_selectivity };
        let margin = entry.cutoff(wanted, window_at(threshold))?.margin();
        Some(MarginBound { margin, is_proven: entry.level.selectivity == Selectivity::FullWidth })
    }

    /// A node with the stability, transposition and enhanced transposition cut-offs, and with
    /// ProbCut if the search is selective.
    #[inline(always)]
    fn solve_deep(
        &mut self,
        discs: Discs,
        empties: u32,
        threshold: i32,
    ) -> Result<MarginBound, Stopped> {
        self.visit()?;
        let key = discs.endgame_key(self.cells);
        self.table.prefetch(key);
        if let Some(upper) = self.stability_cutoff(discs, empties, threshold) {
            return Ok(MarginBound::proven(upper));
        }
        let moves = discs.moves(self.kernel) & self.cells;
        if moves == 0 {
            if discs.after_pass().moves(self.kernel) & self.cells == 0 {
                return Ok(MarginBound::proven(discs.final_margin(empties)));
            }
            return Ok(self.solve(discs.after_pass(), empties, -threshold)?.negated());
        }
        let entry = self.table.probe::<Entry>(key);
        if let Some(bound) = self.tt_cutoff(entry, empties, threshold) {
            return Ok(bound);
        }
        if empties >= MIN_ETC_EMPTIES
            && let Some(bound) = self.enhanced_tt_cutoff(discs, moves, empties, threshold)
        {
            return Ok(bound);
        }
        let has_patterns = self.cells == u64::MAX && empties >= MIN_PATTERN_EMPTIES;
        let evaluator = if empties >= MIN_NETWORK_EMPTIES {
            self.best_evaluator()
        } else {
            Evaluator::Patterns
        };
        let level = Level { depth: empties, selectivity: self.endgame_selectivity };
        if has_patterns && level.selectivity != Selectivity::FullWidth {
            let threshold_score = Score::from_margin(threshold);
            if let Some(cutoff) = self.probcut(
                &Node::from_discs(evaluator, discs),
                level,
                Window::above(threshold_score),
            )? {
                let margin = if cutoff > threshold_score { threshold + 1 } else { threshold - 1 };
                return Ok(MarginBound { margin, is_proven: false });
            }
        }

        let busy =
            Some(&self.shared.busy).filter(|it| empties >= MIN_ABDADA_EMPTIES && it.is_shared());
        let _busy_guard = busy.map(|busy| busy.mark_busy(key.bits()));
        let (mut picker, mut unordered) = MovePicker::with_tt_move(entry, moves);
        let mut best = MarginBound::proven(i32::MIN);
        let mut best_cell = None;
        while best.margin < threshold {
            let Some(picked) = picker.next() else {
                match std::mem::take(&mut unordered) {
                    0 => break,
                    moves if has_patterns && !moves.is_power_of_two() => {
                        self.order_endgame(
                            &Node::from_discs(evaluator, discs),
                            moves,
                            threshold,
                            &mut picker,
                        )?;
                    }
                    moves => {
                        let odd = odd_quadrants(discs.empty() & self.cells);
                        self.order_fastest_first(discs, moves, odd, &mut picker);
                    }
                }
                continue;
            };
            let child = discs.after(picked.cell(), discs.flips(self.kernel, picked.cell()));
            // ABDADA: after the first move, use another thread's result, or defer a move that
            // another thread is searching.
            if let (Some(busy), Some(_)) = (busy, best_cell) {
                if let Some(bound) = self.tt_cutoff(self.table.probe(key), empties, threshold) {
                    return Ok(bound);
                }
                if busy.contains(child.endgame_key(self.cells).bits()) && picker.defer(picked) {
                    continue;
                }
            }
            let found = self.solve(child, empties - 1, -threshold)?.negated();
            // A lower bound rests on one move, and an upper bound on all.
            if found.margin > threshold {
                (best, best_cell) = (found, Some(picked.cell()));
            } else {
                best.margin = best.margin.max(found.margin);
                best.is_proven &= found.is_proven;
                best_cell.get_or_insert(picked.cell());
            }
        }
        let level = if best.is_proven { Level::full_width(empties) } else { level };
        let score = Score::from_margin(best.margin);
        let cell = best_cell.unwrap_or(Cell::lowest(moves));
        self.table.store(key, Entry::new(entry, level, window_at(threshold), score, cell));
        self.stores += 1;
        Ok(best)
    }

    /// Enhanced transposition cut-off (ETC): the bound of any move that the table already shows to
    /// exceed `threshold`.
    #[inline(always)]
    fn enhanced_tt_cutoff(
        &mut self,
        discs: Discs,
        moves: u64,
        empties: u32,
        threshold: i32,
    ) -> Option<MarginBound> {
        let mut keys = ArrayVec::<_, 64>::new();
        for cell in Cell::iter(moves) {
            let key = discs.after(cell, discs.flips(self.kernel, cell)).endgame_key(self.cells);
            self.table.prefetch(key);
            keys.push(key);
        }
        let bounds = keys
            .iter()
            .filter_map(|&key| self.tt_cutoff(self.table.probe(key), empties - 1, -threshold));
        bounds.map(MarginBound::negated).find(|bound| bound.margin > threshold)
    }
}
