//! `mcts`: UCT on one tree that all threads share, kept from move to move.

mod node;
mod reuse;
mod summary;
mod tree;
mod worker;

use std::time::{Duration, Instant};

use plyboard_core::{
    Color, Domain, OptionSpec, Position, Report, Rng, Root, Search, Setup, Strategy, StrategyEntry,
};

use self::tree::Tree;
use self::worker::Worker;
use crate::team::Team;

const REPORT_INTERVAL: Duration = Duration::from_millis(100);

const EXPLORATION: OptionSpec = OptionSpec {
    name: "exploration",
    summary: "c in the bound, winrate + c * sqrt(ln(parent visits) / visits)",
    default: 0.7,
    domain: Domain::Numbers(0.0, 100.0),
};

/// The table row for `mcts`.
pub const fn entry<P: Position>() -> StrategyEntry<P> {
    let summary = "Monte Carlo tree search (UCT) with random playouts";
    StrategyEntry {
        options: &[EXPLORATION],
        stops_at_depth: false,
        ..StrategyEntry::new("mcts", summary, |setup| Box::new(Mcts::new(Playouts, setup)))
    }
}

/// Judges the positions at the edge of the tree.
pub trait Evaluator<P>: Send + Sync {
    /// Black's expected reward, from 0 to 1. The position is unspecified afterwards.
    fn evaluate(&self, position: &mut P, rng: &mut Rng) -> f32;
}

/// Judges a position by one random game from it.
pub struct Playouts;

impl<P: Position> Evaluator<P> for Playouts {
    #[inline]
    fn evaluate(&self, position: &mut P, rng: &mut Rng) -> f32 {
        position.playout(rng).reward(Color::Black)
    }
}

/// Tree search with evaluator `E`.
pub struct Mcts<P, E> {
    evaluator: E,
    exploration: f32,
    tree: Tree,
    /// The position that the tree was grown for.
    previous: Option<P>,
}

impl<P, E> Mcts<P, E> {
    /// A search whose tree fits in the setup's memory.
    pub fn new(evaluator: E, setup: &Setup) -> Self {
        let exploration = setup.options.get(&EXPLORATION) as f32;
        Self { evaluator, exploration, tree: Tree::new(setup.memory), previous: None }
    }
}

impl<P: Position, E: Evaluator<P>> Strategy<P> for Mcts<P, E> {
    fn choose(&mut self, root: &Root<P>, search: Search<'_>) -> Report {
        let Search { limits, threads, rng, progress } = search;
        let previous = self.previous.replace(root.position.clone());
        reuse::replant(&mut self.tree, previous.as_ref(), root, &limits, rng);

        let tree = &self.tree;
        let inherited = tree.root().visits();
        let team = Team::new(limits);
        let worker = |rng| Worker::new(tree, &self.evaluator, self.exploration, rng);
        let lead = |rng| {
            let mut worker = worker(rng);
            worker.warm_up(&root.position, &team);
            let mut reported = Instant::now();
            while worker.run_batch(&root.position, &team) {
                if limits.has_spent(1.0) && summary::is_stable(tree) {
                    break;
                }
                if reported.elapsed() >= REPORT_INTERVAL {
                    progress(&summary::report(tree, inherited));
                    reported = Instant::now();
                }
            }
        };
        let help = |rng| {
            let mut worker = worker(rng);
            while worker.run_batch(&root.position, &team) {}
        };
        team.run(threads, rng, lead, help);
        summary::report(tree, inherited)
    }
}
