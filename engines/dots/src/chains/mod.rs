//! `chains`: search on the theory of chains and loops, and the solver that is part of it.
//!
//! Both search [graphs](crate::theory::Graph) and not boards, so a move is a whole chain and no
//! node is spent on taking boxes. One transposition table holds bounds, estimates and nimbers,
//! under different keys.
//!
//! `proof` is the exact null-window search, and `negamax` the depth-limited one, whose `evaluation`
//! runs the network or solves `nimstring`. They share `move_picker`, `ordering` and the thread's
//! state in `worker`. `root` drives them for the strategy, `solver` drives the proof alone, and
//! `self_play` plays the games that the network learns from.

mod bounds;
mod evaluation;
mod move_picker;
mod negamax;
mod nimstring;
mod ordering;
mod progress;
mod proof;
mod report;
mod root;
mod root_move;
mod self_play;
mod solver;
#[cfg(test)]
mod tests;
mod traps;
mod worker;

use std::sync::Arc;

use plyboard_core::{
    Goal, Model, Move, Report, Root, SearchContext, SearchKind, Size, Strategy, StrategyConfig,
    StrategyEntry, TrainedWeights, WeightsSource,
};
use plyboard_search::alphabeta::{MULTI_PV, variety};
use plyboard_search::policy::FromTensors;
use plyboard_search::transposition::TranspositionTable;

use self::progress::ProgressReporter;
use self::root::{RootSearch, RootTask};
use self::root_move::RootMove;
pub use self::self_play::{ScoredGraph, SelfPlayer};
pub(crate) use self::solver::ChainSolver;
use self::worker::{Shared, Worker};
use crate::Dots;
use crate::network::Network;

/// The table row for `chains`.
pub(crate) const CHAINS: StrategyEntry<Dots> = StrategyEntry {
    options: &[MULTI_PV, variety::<Dots>()],
    search_kind: SearchKind::Deepening,
    weights: WeightsSource::Trained(TrainedWeights {
        fits_every_board: true,
        ..TrainedWeights::new(|bytes, start| Ok(Arc::new(Network::from_file(bytes, start)?)))
    }),
    ..StrategyEntry::new(
        "chains",
        "search on the theory of chains and loops, exact as soon as it can be",
        |config| Box::new(Chains::new(Evaluator::BuiltInNetwork, config)),
    )
};

impl Model<Dots> for Network {
    fn strategy(&self, config: &StrategyConfig) -> Box<dyn Strategy<Dots>> {
        Box::new(Chains::new(Evaluator::Network(self.clone()), config))
    }
}

/// `chains` as it plays on boards that the network does not fit.
pub fn chains_without_network(config: &StrategyConfig) -> Box<dyn Strategy<Dots>> {
    Box::new(Chains::new(Evaluator::ChainTheory, config))
}

enum Evaluator {
    /// It is unpacked only once there is a board that it fits.
    BuiltInNetwork,
    Network(Network),
    ChainTheory,
}

impl Evaluator {
    fn network(&self, size: Size) -> Option<&Network> {
        match self {
            Self::BuiltInNetwork => Network::fits(size).then(Network::built_in),
            Self::Network(network) => Some(network),
            Self::ChainTheory => None,
        }
    }
}

struct Chains {
    evaluator: Evaluator,
    table: TranspositionTable,
    multi_pv: usize,
    variety: usize,
}

impl Chains {
    fn new(evaluator: Evaluator, config: &StrategyConfig) -> Self {
        let [multi_pv, variety] =
            [MULTI_PV, variety::<Dots>()].map(|it| config.options.get(&it) as usize);
        Self {
            evaluator,
            table: TranspositionTable::on_huge_pages(config.memory),
            multi_pv,
            variety,
        }
    }
}

impl Strategy<Dots> for Chains {
    fn choose(&mut self, root: &Root<Dots>, search: SearchContext<'_>) -> Report {
        let interval = search.report_interval();
        let SearchContext { limits, goal, analysis, threads, rng, progress, .. } = search;
        let position = &root.position;
        let multi_pv = self.multi_pv.max(analysis.map_or(1, |it| it.multi_pv));
        let mut edges = root.moves.clone();
        rng.shuffle(&mut edges);
        let wants_only_an_edge = goal == Goal::Move && analysis.is_none() && multi_pv == 1;
        match position.free_capture(&edges) {
            Some(edge) if wants_only_an_edge => return Report::unsearched(edge),
            None if edges.is_empty() => return Report::unsearched(Move::PASS),
            _ => {}
        }

        let variety = if goal == Goal::Analysis { 0 } else { self.variety };
        let root_move = |edge| RootMove {
            noise: rng.below(variety + 1) as i32,
            ..RootMove::new(position, edge)
        };
        let root_moves: Vec<_> = edges.into_iter().map(root_move).collect();
        self.table.new_search();
        let shared = Shared::new(&self.table, position.size, threads, limits)
            .with_network(self.evaluator.network(position.size));
        let task = RootTask { position, goal, multi_pv };
        let run_main = |_| {
            let mut worker = Worker::new(&shared);
            worker.reporter = Some(ProgressReporter::new(progress, interval));
            RootSearch::new(worker, task, root_moves.clone()).run()
        };
        let run_helper =
            |_| _ = RootSearch::new(Worker::new(&shared), task, root_moves.clone()).run();
        let report = shared.threads.run(threads, rng, run_main, run_helper);
        Report { nodes: shared.nodes(), ..report }
    }
}
