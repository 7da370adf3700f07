//! Simulations of KataGo's search, as one thread runs them: descend, evaluate, expand, back up.
//!
//! A thread may descend several times before it evaluates, and its virtual losses then turn each descent
//! to another leaf.

use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;
use plyboard_core::{Move, Rng};

use super::super::driver::SearchWorker;
use super::super::tree::{Chunk, NodeData};
use super::super::{MAX_PLY, MAX_ROOT_VISITS, MovePrior};
use super::bias::NodeBias;
use super::cache::CacheKey;
use super::stats::{ChildStats, NodeStats, recompute_stats};
use super::utility::Utility;
use super::{AuxiliaryOutputs, LeafEvaluator, LeafOutput, MAX_CHILDREN, NodeValue, Shared};
use crate::threads::SearchThreads;

/// Below the root a less likely move gets no node, since tens of thousands of visits would not get
/// to it.
const MIN_PRIOR: f32 = 0.0003;
/// The likeliest moves that get a node whatever their priors.
const MIN_CHILDREN: usize = 3;
/// A batch has at most one more leaf for every this many visits of the root, since in a small tree
/// each evaluation changes where the next should be.
const VISITS_PER_BATCH_LEAF: u32 = 16;

pub(super) struct Worker<'a> {
    shared: &'a Shared<'a>,
    rng: Rng,
    chunk: Chunk,
    children: Vec<ChildStats>,
    /// The moves of the last descent.
    line: Vec<Move>,
    /// The simulations of a batch, by slot.
    simulations: Vec<Simulation>,
    /// The output for each of the `simulations`.
    outputs: Vec<LeafOutput>,
}

/// A descent, whose virtual losses stay until it is backed up.
#[derive(Clone, Default)]
struct Simulation {
    /// The nodes below the root, down to the leaf.
    path: Vec<usize>,
    key: CacheKey,
    bias: NodeBias,
}

/// No warm-up is needed, since the root has been evaluated.
impl<E: LeafEvaluator> SearchWorker<E> for Worker<'_> {
    fn step(&mut self, evaluator: &mut E, threads: &SearchThreads) -> bool {
        let (count, goes_on) = self.gather_batch(evaluator, threads);
        let keep_going = || !threads.limits.must_stop();
        let is_evaluated =
            count == 0 || evaluator.evaluate(&mut self.outputs[..count], &keep_going).is_some();
        for slot in 0..count {
            if is_evaluated {
                self.cache_output(slot);
                self.complete(slot);
            }
            self.remove_virtual_losses(slot);
        }
        goes_on && is_evaluated
    }
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared<'a>, rng: Rng) -> Self {
        let (chunk, children, line) = Default::default();
        let slots = shared.params.max_batch_size.get();
        let blank = |_| LeafOutput {
            value: NodeValue::default(),
            priors: Vec::new(),
            auxiliary: AuxiliaryOutputs::zeroed(),
        };
        let (simulations, outputs) =
            (vec![Simulation::default(); slots], (0..slots).map(blank).collect());
        Self { shared, rng, chunk, children, line, simulations, outputs }
    }

    /// Descends until the batch is full, and completes at once the simulations that the cache answers.
    /// Returns the batch's size, and whether the search goes on after it.
    fn gather_batch(
        &mut self,
        evaluator: &mut impl LeafEvaluator,
        threads: &SearchThreads,
    ) -> (usize, bool) {
        let visits = self.shared.tree.root().visits();
        let wanted = self.outputs.len().min(1 + (visits / VISITS_PER_BATCH_LEAF) as usize);
        let mut count = 0;
        // The limit on descents keeps a run of cache hits from holding up the batch.
        for _ in 0..2 * wanted - 1 {
            if self.descend(count).is_none() {
                self.remove_virtual_losses(count);
                std::thread::yield_now();
                return (count, !threads.limits.must_stop());
            }
            if visits > MAX_ROOT_VISITS || threads.claim_nodes(1) == 0 {
                self.remove_virtual_losses(count);
                return (count, false);
            }
            let (simulation, output) = (&mut self.simulations[count], &mut self.outputs[count]);
            simulation.key = CacheKey::new(evaluator.go_to(&self.line));
            simulation.bias = NodeBias::new(evaluator.bias_key());
            output.priors.clear();
            if let Some(value) = self.shared.cache.get(simulation.key, &mut output.priors) {
                output.value = value;
                self.complete(count);
                self.remove_virtual_losses(count);
            } else {
                output.auxiliary = AuxiliaryOutputs::zeroed();
                evaluator.enqueue(&mut self.rng);
                count += 1;
            }
            if count == wanted {
                break;
            }
        }
        (count, true)
    }

    /// Descends to a leaf, adding virtual losses. `None` on a collision: another simulation is
    /// evaluating that leaf.
    fn descend(&mut self, slot: usize) -> Option<()> {
        let tree = self.shared.tree;
        let mut index = 0;
        self.line.clear();
        loop {
            let children = tree.node(index).children();
            if children.is_empty() {
                return Some(());
            }
            let utility = self.utility_at(self.line.len());
            let sibling = self.shared.select(index, utility, &mut self.children, &mut self.rng)?;
            index = children.range().start + sibling;
            self.simulations[slot].path.push(index);
            self.line.push(tree.node(index).mv());
            let others = tree.data(index).virtual_losses.fetch_add(1, Relaxed);
            if others > 0 && tree.node(index).children().is_empty() {
                return None;
            }
        }
    }

    /// Leaves in an output the moves that are worth keeping, the likeliest first, and caches it.
    fn cache_output(&mut self, slot: usize) {
        let LeafOutput { value, priors, auxiliary } = &mut self.outputs[slot];
        let likelier = |a: &MovePrior, b: &MovePrior| b.prior.total_cmp(&a.prior);
        if priors.len() > MAX_CHILDREN {
            priors.select_nth_unstable_by(MAX_CHILDREN, likelier);
            priors.truncate(MAX_CHILDREN);
        }
        priors.sort_unstable_by(likelier);
        self.shared.cache.put(self.simulations[slot].key, *value, priors, *auxiliary);
    }

    fn complete(&mut self, slot: usize) {
        self.expand_leaf(slot);
        self.back_up(slot);
    }

    /// Gives a leaf its stats and its children. A leaf that stays one gains weight with every
    /// visit, as a subtree would.
    fn expand_leaf(&mut self, slot: usize) {
        let tree = self.shared.tree;
        let Simulation { ref path, key, bias } = self.simulations[slot];
        let LeafOutput { value, ref priors, .. } = self.outputs[slot];
        let leaf = path.last().copied().unwrap_or_default();
        let mut stats = NodeStats { bias, key, ..NodeStats::from_leaf(value) };
        let corrected = self.shared.biases.correct(&mut stats.bias, value, NodeValue::default());
        // A terminal value is exact, so it gets no bias correction.
        if !priors.is_empty() {
            stats.mean = corrected;
        }
        let before = tree.data(leaf).get();
        let stays_a_leaf = priors.is_empty() || path.len() >= MAX_PLY;
        if stays_a_leaf {
            stats.mean.weight += before.mean.weight;
        } else if before.mean.weight > 0.0 {
            // The leaf has lost its children. What they found counts as its own value from now on, or
            // the search would spend all its time on growing back what is pruned.
            stats.mean.merge(before.mean);
            let NodeStats { variance, .. } = before;
            stats = NodeStats {
                key,
                variance,
                raw_variance: variance,
                ..NodeStats::from_leaf(stats.mean)
            };
        }
        tree.data(leaf).set(stats);
        if !stays_a_leaf {
            let likely = priors.partition_point(|rated| rated.prior >= MIN_PRIOR);
            tree.expand(
                &mut self.chunk,
                leaf,
                &priors[..likely.max(MIN_CHILDREN).min(priors.len())],
            );
        }
        tree.node(leaf).add_visits(1);
    }

    fn back_up(&mut self, slot: usize) {
        let Shared { tree, cache, biases, .. } = self.shared;
        let path = &self.simulations[slot].path;
        for ply in (0..path.len()).rev() {
            let parent = ply.checked_sub(1).map_or(0, |above| path[above]);
            recompute_stats(tree, parent, self.utility_at(ply), biases, &mut self.children);
            // The root's mean is not cached, since it may have only some of its moves.
            if ply > 0 {
                let stats = tree.data(parent).get();
                cache.refine(stats.key, stats.mean);
            }
            tree.node(parent).add_visits(1);
        }
        self.shared.simulations.fetch_add(1, Relaxed);
    }

    /// Removes the virtual losses that a simulation added on its way down.
    fn remove_virtual_losses(&mut self, slot: usize) {
        for index in self.simulations[slot].path.drain(..) {
            self.shared.tree.data(index).virtual_losses.fetch_sub(1, Relaxed);
        }
    }

    fn utility_at(&self, ply: usize) -> Utility {
        if ply.is_multiple_of(2) { self.shared.utility } else { !self.shared.utility }
    }
}
