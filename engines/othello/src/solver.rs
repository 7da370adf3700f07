//! The exact solver: midgame searches, then selective endgame searches, then a full-width one.

use std::num::NonZeroUsize;

use plyboard_core::{Limits, Position, Precision, Solution, Solver, SolverConfig};
use plyboard_search::node_counter::Stopped;

use crate::Othello;
use crate::cells::Cell;
use crate::evaluation::Weights;
use crate::score::{Score, Window, window_around};
use crate::search::{Dispatcher, Level, RootMoves, SearchTables, Selectivity};

/// The midgame searches that come before a solve deepen until their leaves have this many empties.
const PRESEARCH_LEAF_EMPTIES: u32 = 12;
/// The selective searches to the end, each with the empties from which it pays for itself.
const SELECTIVE_PASSES: [(Selectivity, u32); 3] =
    [(Selectivity::Percent73, 18), (Selectivity::Percent95, 20), (Selectivity::Percent99, 27)];
/// From this midgame score, a wipeout is tried first. It is often there, and is far quicker to
/// prove than any score on the way to it.
const LIKELY_WIPEOUT: Score = Score::from_margin(40);

pub(crate) struct EndgameSolver {
    tables: SearchTables,
    threads: NonZeroUsize,
}

impl EndgameSolver {
    pub fn new(weights: Weights, config: SolverConfig) -> Self {
        Self { tables: SearchTables::new(weights, config.memory), threads: config.threads }
    }
}

impl Solver<Othello> for EndgameSolver {
    fn solve(
        &mut self,
        position: &Othello,
        precision: Precision,
        limits: Limits<'_>,
    ) -> Option<Solution> {
        if position.outcome().is_some() {
            return None;
        }
        self.tables.table.new_search();
        let main = |dispatcher: &mut Dispatcher| solve_root(dispatcher, position, precision);
        let (root, nodes) =
            Dispatcher::scope(&self.tables, position.cells, limits, self.threads, main);
        let best = root.ok()?.moves.swap_remove(0);
        let margin = best.score.margin();
        let score = if precision == Precision::Sign { margin.signum() } else { margin };
        Some(Solution { score, best: best.cell.into(), nodes })
    }
}

/// Solves the root. Cheap searches come first, to find the score and the move order that the exact
/// one should begin with.
pub(crate) fn solve_root(
    dispatcher: &mut Dispatcher,
    position: &Othello,
    precision: Precision,
) -> Result<RootMoves, Stopped> {
    let mut root = RootMoves::new(position, Cell::iter(position.moves));
    let has_patterns = position.cells == u64::MAX;
    let empties = position.empties();
    let deepest = if has_patterns { empties.saturating_sub(PRESEARCH_LEAF_EMPTIES) } else { 0 };
    for depth in (2 - deepest % 2..=deepest).step_by(2) {
        root.search(dispatcher, Level { depth, selectivity: Selectivity::Percent73 }, 1)?;
    }
    if precision == Precision::Sign {
        root.range = window_around(0);
    } else if let Some(wipeout) = prove_wipeout(dispatcher, &root)? {
        return Ok(wipeout);
    }
    for (selectivity, _) in SELECTIVE_PASSES
        .into_iter()
        .filter(|&(_, min_empties)| has_patterns && empties >= min_empties)
    {
        root.search(dispatcher, Level { depth: empties, selectivity }, 1)?;
    }
    root.search(dispatcher, Level::full_width(empties), 1)?;
    Ok(root)
}

/// The solved root, if one side is far ahead and is proven to take the whole board.
fn prove_wipeout(
    dispatcher: &mut Dispatcher,
    root: &RootMoves,
) -> Result<Option<RootMoves>, Stopped> {
    let wipeout = match root.best().score {
        score if score >= LIKELY_WIPEOUT => Score::WIPEOUT,
        score if score <= -LIKELY_WIPEOUT => -Score::WIPEOUT,
        _ => return Ok(None),
    };
    let mut trial = root.clone();
    let Window { alpha, beta } = window_around(wipeout.margin());
    trial.range = Window { alpha: alpha.max(-Score::WIPEOUT), beta: beta.min(Score::WIPEOUT) };
    trial.search(dispatcher, Level::full_width(root.empties), 1)?;
    Ok((trial.best().score == wipeout).then_some(trial))
}
