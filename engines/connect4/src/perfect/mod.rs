//! `perfect`: the opening book, then the solver, with alpha-beta for as long as nothing is proven.
//!
//! `root` divides the work between them, `evaluation` is what alpha-beta uses at its leaves,
//! `traps` chooses among equal moves, and `report` ranks the moves for the caller.

mod evaluation;
mod report;
mod root;
#[cfg(test)]
mod tests;
mod traps;

use std::sync::Arc;

use fearless_simd::Level;
use plyboard_core::{
    Board, Goal, Loaded, Mebibytes, Model, OptionSpec, Report, Root, SearchContext, SearchKind,
    Strategy, StrategyConfig, StrategyEntry, WeightsSource,
};
use plyboard_search::alphabeta::{self, AlphaBeta, MULTI_PV};
use plyboard_search::policy::FromTensors;

use self::evaluation::ThreatEvaluator;
use self::root::{RootOptions, RootSearch};
use crate::solver::{Prover, TranspositionTable};
use crate::{Book, Connect4};

const VARIETY: OptionSpec = alphabeta::variety::<Connect4>();
/// The heuristic search gets the memory divided by this, and the solver the rest.
const HEURISTIC_MEMORY_DIVISOR: u32 = 4;

pub(crate) const ENTRY: StrategyEntry<Connect4> = StrategyEntry {
    options: &[MULTI_PV, VARIETY],
    search_kind: SearchKind::Deepening,
    weights: WeightsSource::trained(load),
    ..StrategyEntry::new(
        "perfect",
        "solved play from a book and an exact solver, or a heuristic search if time is short",
        |config| BookModel(Book::built_in()).strategy(config),
    )
};

/// An opening book, as the weights that `perfect` is built from.
struct BookModel(Arc<Book>);

impl Model<Connect4> for BookModel {
    fn strategy(&self, config: &StrategyConfig) -> Box<dyn Strategy<Connect4>> {
        let book = Arc::clone(&self.0);
        Box::new(Perfect { book, config: config.clone(), shallow: None, deep: None })
    }
}

fn load(bytes: &[u8], start: &Connect4) -> Loaded<Connect4> {
    Ok(Arc::new(BookModel(Arc::new(Book::from_file(bytes, start)?))))
}

/// The `perfect` strategy. Only one of `shallow` and `deep` exists at a time, since each may use
/// all the memory.
struct Perfect {
    book: Arc<Book>,
    config: StrategyConfig,
    /// Plain alpha-beta, for moves under a depth limit, which rules out the book and the solver.
    shallow: Option<Box<dyn Strategy<Connect4>>>,
    /// The solver's table and the heuristic search, for every other search.
    deep: Option<(TranspositionTable, AlphaBeta<ThreatEvaluator>)>,
}

impl Strategy<Connect4> for Perfect {
    fn choose(&mut self, root: &Root<Connect4>, mut search: SearchContext<'_>) -> Report {
        let config = &self.config;
        search.limits.depth.take_if(|depth| usize::from(*depth) >= root.position.size().area());
        let is_shallow = match search.goal {
            Goal::Move => search.limits.depth.is_some(),
            Goal::Ponder => self.shallow.is_some(),
            Goal::Analysis => false,
        };
        if is_shallow {
            self.deep = None;
            let shallow = self.shallow.get_or_insert_with(|| (alphabeta::entry().build)(config));
            return shallow.choose(root, search);
        }
        self.shallow = None;
        let (table, heuristic) = self.deep.get_or_insert_with(|| {
            let memory = Mebibytes(config.memory.0 / HEURISTIC_MEMORY_DIVISOR);
            let heuristic = AlphaBeta::new::<Connect4>(
                ThreatEvaluator(Level::new()),
                &StrategyConfig { memory, ..config.clone() },
            );
            (TranspositionTable::new(Mebibytes(config.memory.0 - memory.0)), heuristic)
        });
        table.set_layout(root.position.layout);
        let book = Some(&*self.book).filter(|_| search.uses_book);
        let prover = Prover::new(table, book, search.threads, search.limits);
        let multi_pv = config.options.get(&MULTI_PV) as usize;
        let options = RootOptions { multi_pv, randomize: config.options.get(&VARIETY) > 0.0 };
        RootSearch::new(root, prover, heuristic, search, options).run()
    }
}
