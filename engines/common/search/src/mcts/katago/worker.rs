//! Simulations of KataGo's search, as one thread runs them: descend, evaluate, expand, back up.

use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;
use plyboard_core::{Limits, Move, Rng};

use super::super::driver::SearchWorker;
use super::super::tree::{Chunk, NodeData};
use super::super::{MAX_PLY, MAX_ROOT_VISITS, MovePrior};
use super::bias::NodeBias;
use super::cache::CacheKey;
use super::stats::{ChildStats, NodeStats, recompute_stats};
use super::utility::Utility;
use super::{AuxiliaryOutputs, LeafEvaluator, MAX_CHILDREN, NodeValue, Shared};
use crate::threads::SearchThreads;

/// Below the root a less likely move gets no node, since tens of thousands of visits would not get
/// to it. The threshold is raised as the tree fills.
const MIN_PRIOR: f32 = 0.0003;
/// The likeliest moves that get a node whatever their priors.
const MIN_CHILDREN: usize = 3;

pub(super) struct Worker<'a> {
    shared: &'a Shared<'a>,
    rng: Rng,
    chunk: Chunk,
    priors: Vec<MovePrior>,
    children: Vec<ChildStats>,
    /// The nodes of this simulation below the root.
    path: Vec<usize>,
    /// The moves of the nodes in `path`.
    line: Vec<Move>,
}

/// No warm-up is needed, since the root has been evaluated.
impl<E: LeafEvaluator> SearchWorker<E> for Worker<'_> {
    fn step(&mut self, evaluator: &mut E, threads: &SearchThreads) -> bool {
        let tree = self.shared.tree;
        if tree.root().visits() > MAX_ROOT_VISITS
            || !tree.has_room(MAX_CHILDREN)
            || threads.claim_nodes(1) == 0
        {
            return false;
        }
        let leaf = loop {
            match self.descend() {
                Some(leaf) => break leaf,
                None => self.remove_virtual_losses(),
            }
            if threads.limits.must_stop() {
                return false;
            }
            std::thread::yield_now();
        };
        let key = CacheKey::new(evaluator.go_to(&self.line));
        let value = self.evaluate_cached(evaluator, key, &threads.limits);
        if let Some(value) = value {
            let bias = NodeBias::new(evaluator.bias_key());
            self.expand_leaf(leaf, NodeStats { bias, key, ..NodeStats::from_leaf(value) });
            self.back_up();
        }
        self.remove_virtual_losses();
        value.is_some()
    }
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared<'a>, rng: Rng) -> Self {
        let (chunk, priors, children, path, line) = Default::default();
        Self { shared, rng, chunk, priors, children, path, line }
    }

    /// Descends to a leaf, adding virtual losses. `None` on a collision: another thread is
    /// evaluating that leaf for the first time.
    fn descend(&mut self) -> Option<usize> {
        let tree = self.shared.tree;
        let mut index = 0;
        self.line.clear();
        loop {
            let children = tree.node(index).children();
            if children.is_empty() {
                return Some(index);
            }
            let utility = self.utility_at(self.path.len());
            let sibling = self.shared.select(index, utility, &mut self.children, &mut self.rng)?;
            index = children.range().start + sibling;
            self.path.push(index);
            self.line.push(tree.node(index).mv());
            let others = tree.data(index).virtual_losses.fetch_add(1, Relaxed);
            if others > 0 && tree.node(index).visits() == 0 {
                return None;
            }
        }
    }

    /// The leaf's value, from the cache or else the evaluator. Also leaves the moves that are worth
    /// keeping in `priors`, the likeliest first.
    fn evaluate_cached(
        &mut self,
        evaluator: &mut impl LeafEvaluator,
        key: CacheKey,
        limits: &Limits,
    ) -> Option<NodeValue> {
        let Self { shared: Shared { cache, .. }, priors, rng, .. } = self;
        priors.clear();
        cache.get(key, priors).or_else(|| {
            let mut auxiliary = AuxiliaryOutputs::zeroed();
            let value = evaluator.evaluate(priors, &mut auxiliary, rng, &|| !limits.must_stop())?;
            let likelier = |a: &MovePrior, b: &MovePrior| b.prior.total_cmp(&a.prior);
            if priors.len() > MAX_CHILDREN {
                priors.select_nth_unstable_by(MAX_CHILDREN, likelier);
                priors.truncate(MAX_CHILDREN);
            }
            priors.sort_unstable_by(likelier);
            cache.put(key, value, priors, auxiliary);
            Some(value)
        })
    }

    /// Gives a leaf its stats and its children. A leaf that stays one gains weight with every
    /// visit, as a subtree would.
    fn expand_leaf(&mut self, leaf: usize, mut stats: NodeStats) {
        let tree = self.shared.tree;
        let corrected =
            self.shared.biases.correct(&mut stats.bias, stats.raw, NodeValue::default());
        // A terminal value is exact, so it gets no bias correction.
        if !self.priors.is_empty() {
            stats.mean = corrected;
        }
        if self.priors.is_empty() || self.line.len() >= MAX_PLY {
            stats.mean.weight += tree.data(leaf).get().mean.weight;
            self.priors.clear();
        } else if tree.node(leaf).visits() > 1 {
            // Compaction has dropped the subtree that these visits stood for.
            tree.node(leaf).clear_visits();
        }
        tree.data(leaf).set(stats);
        let min_prior = MIN_PRIOR * tree.expansion_factor() as f32;
        let likely = self.priors.partition_point(|rated| rated.prior >= min_prior);
        self.priors.truncate(likely.max(MIN_CHILDREN));
        tree.expand(&mut self.chunk, leaf, &self.priors);
        tree.node(leaf).add_visits(1);
    }

    fn back_up(&mut self) {
        for ply in (0..self.path.len()).rev() {
            let parent = ply.checked_sub(1).map_or(0, |above| self.path[above]);
            recompute_stats(
                self.shared.tree,
                parent,
                self.utility_at(ply),
                &self.shared.biases,
                &mut self.children,
            );
            // The root's mean is not cached, since it may have only some of its moves.
            if ply > 0 {
                let stats = self.shared.tree.data(parent).get();
                self.shared.cache.refine(stats.key, stats.mean);
            }
            self.shared.tree.node(parent).add_visits(1);
        }
        self.shared.simulations.fetch_add(1, Relaxed);
    }

    /// Removes the virtual losses that this simulation added on its way down.
    fn remove_virtual_losses(&mut self) {
        for index in self.path.drain(..) {
            self.shared.tree.data(index).virtual_losses.fetch_sub(1, Relaxed);
        }
    }

    fn utility_at(&self, ply: usize) -> Utility {
        if ply.is_multiple_of(2) { self.shared.utility } else { !self.shared.utility }
    }
}
