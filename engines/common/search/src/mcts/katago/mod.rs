//! KataGo's search: PUCT for a strong, slow evaluator that also predicts the score.
//!
//! The formulas and constants are those of KataGo (David Wu, MIT licence), as described in Wu
//! (2019) and in its `docs/KataGoMethods.md`. The comment on each borrowed constant names KataGo's
//! parameter. Unlike KataGo, this searches a tree and not a graph: transpositions share values
//! through a cache.
//!
//! A visit costs little beside its evaluation, so each node's stats are recomputed from its
//! children's whenever one of them changes. The sides must alternate.

mod auxiliary;
mod bias;
mod cache;
mod lcb;
mod report;
mod select;
mod stats;
mod utility;
mod worker;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use plyboard_core::time::TimeBudget;
use plyboard_core::{Key, Limits, Move, Position, RawEvaluation, Report, Rng, Root, SearchContext};

pub use self::auxiliary::AuxiliaryOutputs;
use self::bias::BiasTable;
pub use self::cache::EvalCache;
pub use self::stats::NodeValue;
use self::stats::{AtomicStats, NodeStats};
use self::utility::Utility;
use self::worker::Worker;
use super::report::is_out_of_time;
use super::tree::{NodeData, Tree};
use super::{MovePrior, driver, reuse};
use crate::threads::SearchThreads;

/// The most children that a node below the root has. The likeliest moves are kept.
const MAX_CHILDREN: usize = 48;
/// One part in this many of the memory goes to the evaluation cache.
const CACHE_SHARE: usize = 6;
/// One part in this many of the memory goes to the subtree value bias table.
const BIAS_SHARE: usize = 128;

/// One thread's board and network, which evaluate the leaves of a [`KataGoSearch`].
pub trait LeafEvaluator {
    /// Goes to the position after these moves from the root, and returns its cache key, which
    /// covers all that its evaluation mainly depends on.
    fn go_to(&mut self, line: &[Move]) -> Key;

    /// The current position's key for subtree value bias: the last moves and their surroundings,
    /// which positions with the same local fight share.
    fn bias_key(&self) -> Option<Key>;

    /// Adds the current position to the next batch.
    fn enqueue(&mut self, rng: &mut Rng);

    /// Evaluates the batch, in order, into `outputs` that start empty. Gives up, with `None`, once
    /// `keep_going` returns false. Either way the next batch starts empty.
    fn evaluate(&mut self, outputs: &mut [LeafOutput], keep_going: &dyn Fn() -> bool)
    -> Option<()>;
}

/// What a [`LeafEvaluator`] says of one position.
pub struct LeafOutput {
    /// The value for the side to move.
    pub value: NodeValue,
    /// The position's moves, or none if it is terminal.
    pub priors: Vec<MovePrior>,
    /// The outputs that are only reported.
    pub auxiliary: AuxiliaryOutputs,
}

/// The caller's evaluation of the root, which counts as the search's first simulation.
#[derive(Clone, Debug)]
pub struct RootEvaluation {
    /// The root's raw value.
    pub value: NodeValue,
    /// The moves to choose from, the likeliest first, each with a penalty in points for playing it,
    /// like KataGo's `rootEndingBonusPoints`.
    pub moves: Vec<(MovePrior, f32)>,
    /// The points that make a large difference on this board: the square root of its area, in
    /// KataGo.
    pub score_scale: f32,
    /// The network's own outputs, which an analysis reports.
    pub raw: RawEvaluation,
}

/// The parameters of a [`KataGoSearch`] that users can set.
#[derive(Clone, Copy, Debug)]
pub struct KataGoParams {
    /// The constant of PUCT, for a utility from -1 (a loss) to 1 (a win): KataGo's
    /// `cpuctExploration`.
    pub cpuct: f32,
    /// The most that the score adds to the utility or takes from it: the sum of KataGo's
    /// `staticScoreUtilityFactor` and `dynamicScoreUtilityFactor`.
    pub score_utility_factor: f32,
    /// How far below the root an unvisited move starts, once all the policy is visited: KataGo's
    /// `rootFpuReductionMax`.
    pub root_fpu_reduction: f32,
    /// How strongly the root's visits are spread over more moves: KataGo's `wideRootNoise`.
    pub wide_root_noise: f32,
    /// The most leaves that a thread evaluates together.
    pub max_batch_size: NonZeroUsize,
}

/// KataGo's search, with the tree and the evaluation cache that it keeps between moves.
pub struct KataGoSearch<P> {
    tree: Tree<AtomicStats>,
    cache: Arc<EvalCache>,
    bias_bytes: usize,
    searches: u32,
    /// The position that the tree was grown for.
    previous: Option<P>,
}

/// What the threads of one search share.
struct Shared<'a> {
    tree: &'a Tree<AtomicStats>,
    cache: &'a EvalCache,
    biases: BiasTable,
    params: KataGoParams,
    /// The utility function of the side to move at the root.
    utility: Utility,
    /// The penalty in points for each of the root's children.
    root_penalties: Vec<f32>,
    simulations: AtomicU32,
}

impl<P: Position> KataGoSearch<P> {
    /// A search whose tree, cache and bias table fit in `bytes`.
    pub fn new(bytes: usize) -> Self {
        Self::with_cache(bytes, Self::new_cache(bytes))
    }

    /// The cache that a search of `bytes` would have, for several searches to share.
    pub fn new_cache(bytes: usize) -> Arc<EvalCache> {
        Arc::new(EvalCache::new(bytes / CACHE_SHARE))
    }

    /// Like [`new`](Self::new), with a cache from [`new_cache`](Self::new_cache).
    pub fn with_cache(bytes: usize, cache: Arc<EvalCache>) -> Self {
        let bias_bytes = bytes / BIAS_SHARE;
        let tree = Tree::new(bytes - bytes / CACHE_SHARE - bias_bytes);
        Self { tree, cache, bias_bytes, searches: 0, previous: None }
    }

    /// Makes the next search start with an empty tree. The cache is kept.
    pub fn clear_tree(&mut self) {
        self.previous = None;
    }

    /// Searches until a limit is reached. The calling thread evaluates with
    /// `main`, and every other with one made by `new_helper`.
    pub fn search<E: LeafEvaluator>(
        &mut self,
        root: &Root<P>,
        root_eval: &RootEvaluation,
        params: KataGoParams,
        search: SearchContext<'_>,
        main: &mut E,
        new_helper: impl Fn() -> E + Sync,
    ) -> Report {
        let SearchContext { limits, analysis, .. } = search;
        let previous = self.previous.replace(root.position.clone());
        let moves = root_eval.moves.iter().map(|(rated, _)| rated.mv);
        reuse::reroot(&mut self.tree, previous.as_ref(), root, moves, &remaining_limits(limits));
        self.searches = self.searches.wrapping_add(1);
        let reused = self.tree.root().visits().into();
        let visits_left = limits.visits.map(|visits| visits.saturating_sub(reused));
        let nodes = limits.nodes.into_iter().chain(visits_left).min();
        let threads = SearchThreads::new(Limits { nodes, ..limits });
        let shared = &self.prepare_root(root_eval, params, &threads);

        let can_stop = |started| {
            is_out_of_time(shared.tree, &limits, started, shared.simulations.load(Relaxed))
                && lcb::is_stable(shared)
        };
        driver::run(
            search,
            (shared.tree, &threads),
            main,
            new_helper,
            |rng| Worker::new(shared, rng),
            can_stop,
            |_| report::report(shared, &root_eval.raw, analysis),
        )
    }

    /// Gives the root its value and its priors, and returns what the threads share.
    fn prepare_root(
        &self,
        root_eval: &RootEvaluation,
        params: KataGoParams,
        threads: &SearchThreads,
    ) -> Shared<'_> {
        let Self { tree, cache, .. } = self;
        for (node, (rated, _)) in tree.children(tree.root()).iter().zip(&root_eval.moves) {
            node.set_prior(rated.prior);
        }
        tree.data(0).set(NodeStats::from_leaf(root_eval.value));
        let biases = BiasTable::new(self.bias_bytes, self.searches);
        let around =
            |score| Utility::around(score, root_eval.score_scale, params.score_utility_factor);
        // A reused subtree knows the score better than the root's one evaluation does.
        stats::recompute_stats(tree, 0, around(root_eval.value.score), &biases, &mut Vec::new());
        Shared {
            tree,
            cache,
            biases,
            params,
            utility: around(tree.data(0).get().mean.score),
            root_penalties: root_eval.moves.iter().map(|&(_, penalty)| penalty).collect(),
            simulations: threads.claim_nodes_ignoring_time(1).into(),
        }
    }
}

/// What is left of `limits`, so that evaluating the root does not use up compaction's share of
/// them.
fn remaining_limits(limits: Limits) -> Limits {
    let left = |time: Duration| time.saturating_sub(limits.started.elapsed());
    let time = limits
        .time
        .map(|time| TimeBudget { soft: time.soft.min(left(time.hard)), hard: left(time.hard) });
    Limits { started: Instant::now(), time, ..limits }
}
