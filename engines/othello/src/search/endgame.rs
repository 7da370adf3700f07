//! Searching to the end of the game, where the table and the patterns pay for themselves.
//!
//! Every board has an even number of cells, so every final margin is even. A search asks only on
//! which side of an odd *bar* the margin lies, and returns a bound that is on that side.

use arrayvec::ArrayVec;

use super::agenda::Agenda;
use super::entry::Entry;
use super::last_cells::odd_quadrants;
use super::midgame::Node;
use super::searcher::Searcher;
use super::{Confidence, Level, Stopped};
use crate::cells::Cell;
use crate::discs::Discs;
use crate::kernel::Kernel;
use crate::score::{Score, Window};

// The vacancies from which each technique saves more than it costs.
const TABLE_FROM: u32 = 10;
const PATTERNS_FROM: u32 = 11;
const TRANSPOSITION_CUTS_FROM: u32 = 12;
const SHARING_FROM: u32 = 13;

/// A bound on a margin.
#[derive(Clone, Copy)]
struct Verdict {
    margin: i32,
    /// Whether no ProbCut had a part in it.
    is_certain: bool,
}

impl Verdict {
    #[inline(always)]
    fn certain(margin: i32) -> Self {
        Self { margin, is_certain: true }
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        Self { margin: -self.margin, ..self }
    }
}

#[inline(always)]
fn window_at(bar: i32) -> Window {
    Window { alpha: Score::of_margin(bar - 1), beta: Score::of_margin(bar + 1) }
}

impl<K: Kernel> Searcher<'_, K> {
    /// A bound on the final margin that shows whether it exceeds `alpha`.
    pub fn bound_margin(&mut self, discs: Discs, alpha: Score) -> Result<Score, Stopped> {
        let empty = discs.empty() & self.cells;
        let verdict = self.prove(discs, empty.count_ones(), alpha.margin() | 1)?;
        Ok(Score::of_margin(verdict.margin))
    }

    #[inline(always)]
    fn prove(&mut self, discs: Discs, vacancies: u32, bar: i32) -> Result<Verdict, Stopped> {
        if vacancies < TABLE_FROM {
            let odd = odd_quadrants(discs.empty() & self.cells);
            return Ok(Verdict::certain(self.prove_near_end(discs, vacancies, odd, bar)));
        }
        with_kernel!(self, self.prove_with_table(discs, vacancies, bar))
    }

    /// What the table says of a position.
    #[inline(always)]
    fn verdict(&self, known: Option<Entry>, vacancies: u32, bar: i32) -> Option<Verdict> {
        let (known, wanted) =
            (known?, Level { depth: vacancies, confidence: self.endgame_confidence });
        let margin = known.answer(wanted, window_at(bar))?.margin();
        Some(Verdict { margin, is_certain: known.level.confidence == Confidence::Certain })
    }

    #[inline(always)]
    fn prove_with_table(
        &mut self,
        discs: Discs,
        vacancies: u32,
        bar: i32,
    ) -> Result<Verdict, Stopped> {
        self.visit()?;
        let key = discs.margin_key(self.cells);
        self.table.prefetch(key);
        if let Some(most) = self.stable_bound(discs, vacancies, bar) {
            return Ok(Verdict::certain(most));
        }
        let moves = discs.moves(self.kernel) & self.cells;
        if moves == 0 {
            if discs.after_pass().moves(self.kernel) & self.cells == 0 {
                return Ok(Verdict::certain(discs.final_margin(vacancies)));
            }
            return Ok(self.prove(discs.after_pass(), vacancies, -bar)?.reversed());
        }
        let known = self.table.get::<Entry>(key);
        if let Some(verdict) = self.verdict(known, vacancies, bar) {
            return Ok(verdict);
        }
        if vacancies >= TRANSPOSITION_CUTS_FROM
            && let Some(verdict) = self.refutation_in_table(discs, moves, vacancies, bar)
        {
            return Ok(verdict);
        }
        let has_patterns = self.cells == u64::MAX && vacancies >= PATTERNS_FROM;
        let level = Level { depth: vacancies, confidence: self.endgame_confidence };
        if has_patterns && level.confidence != Confidence::Certain {
            let bar_score = Score::of_margin(bar);
            if let Some(end) = self.probcut(&Node::of(discs), level, Window::above(bar_score))? {
                let margin = if end > bar_score { bar + 1 } else { bar - 1 };
                return Ok(Verdict { margin, is_certain: false });
            }
        }

        let crowd =
            Some(&self.shared.crowd).filter(|it| vacancies >= SHARING_FROM && it.is_shared());
        let _seat = crowd.map(|crowd| crowd.occupy(key.bits()));
        let (mut agenda, mut unlisted) = Agenda::beginning_with(known, moves);
        let (mut best, mut best_cell) = (Verdict::certain(i32::MIN), None);
        while best.margin < bar {
            let Some(item) = agenda.next() else {
                match std::mem::take(&mut unlisted) {
                    0 => break,
                    moves if has_patterns && !moves.is_power_of_two() => {
                        self.list_for_endgame(&Node::of(discs), moves, bar, &mut agenda)?;
                    }
                    moves => {
                        let odd = odd_quadrants(discs.empty() & self.cells);
                        self.list_by_mobility(discs, moves, odd, &mut agenda);
                    }
                }
                continue;
            };
            let child = discs.after(item.cell(), discs.flips(self.kernel, item.cell()));
            if let (Some(crowd), Some(_)) = (crowd, best_cell) {
                if let Some(verdict) = self.verdict(self.table.get(key), vacancies, bar) {
                    return Ok(verdict);
                }
                if crowd.contains(child.margin_key(self.cells).bits()) && agenda.put_off(item) {
                    continue;
                }
            }
            let found = self.prove(child, vacancies - 1, -bar)?.reversed();
            // A lower bound rests on one move, and an upper bound on all.
            if found.margin > bar {
                (best, best_cell) = (found, Some(item.cell()));
            } else {
                best.margin = best.margin.max(found.margin);
                best.is_certain &= found.is_certain;
                best_cell.get_or_insert(item.cell());
            }
        }
        let level = if best.is_certain { Level::full_width(vacancies) } else { level };
        let (score, cell) =
            (Score::of_margin(best.margin), best_cell.unwrap_or(Cell::first_of(moves)));
        self.table.put(key, Entry::new(known, level, window_at(bar), score, cell));
        self.stores += 1;
        Ok(best)
    }

    /// A move that is already known to exceed `bar`: an enhanced transposition cut-off.
    #[inline(always)]
    fn refutation_in_table(
        &mut self,
        discs: Discs,
        moves: u64,
        vacancies: u32,
        bar: i32,
    ) -> Option<Verdict> {
        let mut keys = ArrayVec::<_, 64>::new();
        for cell in Cell::each_of(moves) {
            let key = discs.after(cell, discs.flips(self.kernel, cell)).margin_key(self.cells);
            self.table.prefetch(key);
            keys.push(key);
        }
        let verdicts =
            keys.iter().filter_map(|&key| self.verdict(self.table.get(key), vacancies - 1, -bar));
        verdicts.map(Verdict::reversed).find(|verdict| verdict.margin > bar)
    }
}
