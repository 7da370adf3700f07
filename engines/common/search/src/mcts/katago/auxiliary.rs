//! A network's auxiliary outputs, which are reported but do not steer the search: ownership, and
//! the chance of no result.
//!
//! They are too large for the nodes, so they are kept in the evaluation cache, and are averaged over
//! the tree only when a report asks for them. That covers reused subtrees and cache hits too.

use std::sync::LazyLock;

use bytemuck::Zeroable;
use plyboard_core::{AuxiliaryMeans, Ownership, RawEvaluation};

use super::super::tree::NodeData;
use super::Shared;
use super::stats::visited_children;

/// The points of the largest board.
const MAX_POINTS: usize = 25 * 25;
/// The steps of a stored ownership logit in one unit. A byte then reaches 0.999.
const LOGIT_SCALE: f32 = 32.0;
/// A subtree of N visits is followed until a node has less than this share of it, divided by N to
/// the power of 0.75. Both figures are from KataGo's `getAverageTreeOwnership`.
const MIN_SHARE: f32 = 0.5;

/// The ownership that each stored logit stands for, by the logit's bits.
static OWNERSHIP: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|bits| (f32::from(bits as i8) / LOGIT_SCALE).tanh()));

/// The auxiliary outputs of one evaluation, for the side to move.
#[derive(Clone, Copy, Zeroable)]
pub struct AuxiliaryOutputs {
    /// The chance of a cycle that leaves no result.
    pub no_result: f32,
    /// Logits, so that a search which reports no ownership computes no `tanh`.
    ownership_logits: [i8; MAX_POINTS],
}

impl AuxiliaryOutputs {
    /// Sets each point's ownership, in the order in which it is reported, to the `tanh` of its logit.
    pub fn set_ownership(&mut self, logits: impl Iterator<Item = f32>) {
        for (slot, logit) in self.ownership_logits.iter_mut().zip(logits) {
            *slot = (logit * LOGIT_SCALE + 0.5_f32.copysign(logit)) as i8;
        }
    }
}

/// Weighted sums of auxiliary outputs, for the side to move at the root.
#[derive(Clone)]
pub(super) struct AuxiliarySums {
    /// For each point, the sum of its ownership and of the squares of that.
    moments: Vec<[f32; 2]>,
    no_result: f32,
    weight: f32,
}

impl AuxiliarySums {
    fn new(points: usize) -> Self {
        Self { moments: vec![[0.0; 2]; points], no_result: 0.0, weight: 0.0 }
    }

    /// The sums of the root's own evaluation alone.
    pub fn of_root(raw: &RawEvaluation, weight: f32) -> Self {
        let mut sums = Self::new(raw.ownership.0.len());
        sums.add(raw.ownership.0.iter().copied(), raw.no_result, weight);
        sums
    }

    /// The sums over the subtree of one of the root's children. `None` if the cache has lost it all.
    pub fn of_move(shared: &Shared, index: usize, points: usize) -> Option<Self> {
        let mut sums = Self::new(points);
        let min_share = MIN_SHARE / (shared.tree.node(index).visits() as f32).powf(0.75);
        // Each node with its share of the subtree, and 1 if the root's side moves there or else -1.
        let mut pending = vec![(index, 1.0, -1.0)];
        while let Some((index, share, sign)) = pending.pop() {
            let stats = shared.tree.data(index).get();
            let outputs = shared.cache.auxiliary(stats.key);
            let mut children: Vec<_> =
                visited_children(shared.tree, index, shared.utility).collect();
            if share < min_share {
                // The node stands for its subtree. If it is lost, its heaviest child does.
                children.sort_by(|a, b| b.mean.weight.total_cmp(&a.mean.weight));
                children.truncate(outputs.is_none().into());
            }
            let own_weight = if outputs.is_some() { stats.raw.weight } else { 0.0 };
            let total = own_weight + children.iter().map(|it| it.mean.weight).sum::<f32>();
            if let Some(AuxiliaryOutputs { no_result, ownership_logits }) = outputs {
                let table = &*OWNERSHIP;
                let shares = ownership_logits.iter().map(|&it| sign * table[usize::from(it as u8)]);
                sums.add(shares, no_result, share * own_weight / total);
            }
            let first = shared.tree.node(index).children().range().start;
            let shares = children.iter().map(|it| (it.index, share * it.mean.weight / total));
            pending.extend(shares.map(|(sibling, share)| (first + sibling, share, -sign)));
        }
        (sums.weight > 0.0).then_some(sums)
    }

    /// Adds the means of `other` with this weight.
    pub fn merge(&mut self, other: &Self, weight: f32) {
        let factor = weight / other.weight;
        let pairs = self.moments.as_flattened_mut().iter_mut().zip(other.moments.as_flattened());
        pairs.for_each(|(own, other)| *own += factor * other);
        self.no_result += factor * other.no_result;
        self.weight += weight;
    }

    pub fn means(&self) -> AuxiliaryMeans {
        let moments = || self.moments.iter().map(|sums| sums.map(|sum| sum / self.weight));
        let stdev = |[mean, square]: [f32; 2]| (square - mean * mean).max(0.0).sqrt();
        AuxiliaryMeans {
            ownership: Ownership(moments().map(|[mean, _]| mean.clamp(-1.0, 1.0)).collect()),
            ownership_stdev: moments().map(stdev).collect(),
            no_result: self.no_result / self.weight,
        }
    }

    fn add(&mut self, ownership: impl Iterator<Item = f32>, no_result: f32, weight: f32) {
        for ([sum, squares], share) in self.moments.iter_mut().zip(ownership) {
            *sum += weight * share;
            *squares += weight * share * share;
        }
        self.no_result += weight * no_result;
        self.weight += weight;
    }
}
