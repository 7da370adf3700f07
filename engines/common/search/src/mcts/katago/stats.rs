//! A node's stats, and how they are recomputed from its children's: KataGo's `recomputeNodeStats`,
//! with its noise pruning and value weighting.

use std::ops::Not;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable};
use plyboard_core::MeanValue;

use super::super::tree::{NodeData, Tree};
use super::bias::{BiasTable, NodeBias};
use super::cache::CacheKey;
use super::utility::Utility;

/// A child may have this many times its prior's share of the weight before any is pruned as noise,
/// as in KataGo's `pruneNoiseWeight`.
const NOISE_PRUNE_LENIENCE: f32 = 2.0;
/// The utility gap at which all but 1/e of a child's excess weight is pruned: KataGo's
/// `noisePruneUtilityScale`.
const NOISE_PRUNE_UTILITY_SCALE: f32 = 0.15;
/// How strongly the better children count for more, from 0 for not at all: KataGo's
/// `valueWeightExponent`.
const VALUE_WEIGHT_EXPONENT: f32 = 0.25;

/// A position's value for the side to move: one evaluation, or a weighted mean of many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct NodeValue {
    /// The expected reward, from 0 for a loss to 1 for a win.
    pub reward: f32,
    /// The expected final margin.
    pub score: f32,
    /// The expected square of the final margin, which gives its variance.
    pub score_squared: f32,
    /// The points that the side to move could give away and still be even. This is only reported.
    pub lead: f32,
    /// The weight in a mean. One evaluation has about 1, and more the surer it is (KataGo's
    /// uncertainty weighting).
    pub weight: f32,
}

/// The same value, for the other side.
impl Not for NodeValue {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self { reward: 1.0 - self.reward, score: -self.score, lead: -self.lead, ..self }
    }
}

impl NodeValue {
    /// The value of a finished game with this margin.
    pub fn from_margin(score: f32, weight: f32) -> Self {
        let reward = if score == 0.0 { 0.5 } else { f32::from(score > 0.0) };
        Self { reward, score, score_squared: score * score, lead: score, weight }
    }

    /// The variance of the final margin.
    #[inline]
    pub(super) fn score_variance(&self) -> f32 {
        (self.score_squared - self.score.powi(2)).max(0.0)
    }

    /// The value as it is reported.
    pub fn reported(&self) -> MeanValue {
        let Self { reward: win_rate, lead, score: score_mean, .. } = *self;
        MeanValue { win_rate, lead, score_mean, score_stdev: self.score_variance().sqrt() }
    }

    /// This value with the margin greater by `points`, and the same chance of winning.
    pub(super) fn plus_points(self, points: f32) -> Self {
        let score_squared = self.score_squared + points * (2.0 * self.score + points);
        Self { score: self.score + points, score_squared, lead: self.lead + points, ..self }
    }

    /// Becomes the weighted mean of itself and `other`, with their total weight.
    pub(super) fn merge(&mut self, other: Self) {
        self.weight += other.weight;
        let share = other.weight / self.weight;
        self.reward += share * (other.reward - self.reward);
        self.score += share * (other.score - self.score);
        self.score_squared += share * (other.score_squared - self.score_squared);
        self.lead += share * (other.lead - self.lead);
    }
}

/// What the search knows of a node, for the side to move there.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct NodeStats {
    /// The evaluator's value for the position itself, with no bias correction.
    pub raw: NodeValue,
    /// The variance of the utility within `raw`, once that stands for a pruned subtree too.
    pub raw_variance: f32,
    /// The mean of the node's own value and its subtree's, with their total weight.
    pub mean: NodeValue,
    /// The variance of the utilities in the subtree, for the LCB and for scaling cPUCT.
    pub variance: f32,
    /// The node's contribution to the subtree value bias table.
    pub bias: NodeBias,
    /// The position's key in the evaluation cache.
    pub key: CacheKey,
}

impl NodeStats {
    pub fn from_leaf(raw: NodeValue) -> Self {
        Self { raw, mean: raw, ..Self::default() }
    }
}

const WORDS: usize = size_of::<NodeStats>() / size_of::<u32>();

/// A [`NodeStats`] that threads write without a lock. A reader may get a mix of two updates, which
/// are close to each other, and the next simulation through the node recomputes it.
#[derive(Zeroable)]
pub(super) struct AtomicStats {
    words: [AtomicU32; WORDS],
    /// The simulations that have gone down through the node, and not yet come back.
    pub virtual_losses: AtomicU32,
}

impl NodeData for AtomicStats {
    type Value = NodeStats;

    #[inline]
    fn get(&self) -> NodeStats {
        bytemuck::cast(self.words.each_ref().map(|word| word.load(Relaxed)))
    }

    /// Stores the stats, and leaves the count of virtual losses as it is.
    #[inline]
    fn set(&self, stats: NodeStats) {
        let bits: [u32; WORDS] = bytemuck::cast(stats);
        self.words.iter().zip(bits).for_each(|(word, bits)| word.store(bits, Relaxed));
    }
}

/// The stats of a visited child, for the side that plays its move.
#[derive(Clone, Copy)]
pub(super) struct ChildStats {
    /// The child's index among its siblings.
    pub index: usize,
    pub visits: u32,
    pub prior: f32,
    pub mean: NodeValue,
    pub utility: f32,
    pub variance: f32,
}

/// The visited children of a node, the likeliest first. `utility` is for the side to move there.
#[inline]
pub(super) fn visited_children(
    tree: &Tree<AtomicStats>,
    index: usize,
    utility: Utility,
) -> impl Iterator<Item = ChildStats> {
    let children = tree.node(index).children();
    let all = tree.block(children).iter().zip(tree.block_data(children)).enumerate();
    all.filter(|(_, (node, _))| node.visits() > 0).filter_map(move |(sibling, (node, data))| {
        let NodeStats { mean, variance, .. } = data.get();
        // Another thread's visit may show before its stats do.
        let mean = Some(!mean).filter(|mean| mean.weight > 0.0)?;
        Some(ChildStats {
            index: sibling,
            visits: node.visits(),
            prior: node.prior(),
            mean,
            utility: utility.of(&mean),
            variance,
        })
    })
}

/// Recomputes a node's mean and variance from its children's.
///
/// The children are reweighted first, since a plain mean would be dragged down by every bad move
/// that the search has had to try.
pub(super) fn recompute_stats(
    tree: &Tree<AtomicStats>,
    index: usize,
    utility: Utility,
    biases: &BiasTable,
    buffer: &mut Vec<ChildStats>,
) {
    buffer.clear();
    buffer.extend(visited_children(tree, index, utility));
    prune_noise(buffer);
    downweight_bad_children(buffer);
    let mut stats = tree.data(index).get();
    let mut subtree = NodeValue::default();
    buffer.iter().for_each(|child| subtree.merge(child.mean));
    let raw = biases.correct(&mut stats.bias, stats.raw, subtree);
    let mut mean = raw;
    mean.merge(subtree);
    let centre = utility.of(&mean);
    let squares = |it: &ChildStats| it.mean.weight * (it.variance + (it.utility - centre).powi(2));
    let raw_squares = raw.weight * (stats.raw_variance + (utility.of(&raw) - centre).powi(2));
    let variance = (raw_squares + buffer.iter().map(squares).sum::<f32>()) / mean.weight;
    tree.data(index).set(NodeStats { mean, variance, ..stats });
}

/// Noise pruning: a child that is both less likely and worse than those before it loses most of the
/// weight that it has beyond its prior's share.
fn prune_noise(children: &mut [ChildStats]) {
    let (mut weight, mut total, mut prior) = (0.0, 0.0, 0.0);
    for child in children {
        let excess = child.mean.weight - NOISE_PRUNE_LENIENCE * weight * child.prior / prior;
        let utility_gap = total / weight - child.utility;
        // For the first child, both are NaN.
        if excess > 0.0 && utility_gap > 0.0 {
            child.mean.weight -= excess * (1.0 - (-utility_gap / NOISE_PRUNE_UTILITY_SCALE).exp());
        }
        weight += child.mean.weight;
        total += child.mean.weight * child.utility;
        prior += child.prior;
    }
}

/// Value weighting: shifts weight towards the children that are likely to be above the mean, and
/// keeps the total.
///
/// The precision and the floor of 0.0001 are KataGo's. Where it looks up Student's t distribution
/// with three degrees of freedom, this uses the closed form for two.
fn downweight_bad_children(children: &mut [ChildStats]) {
    let total = |children: &[ChildStats]| children.iter().map(|it| it.mean.weight).sum::<f32>();
    let before = total(children);
    let mean = children.iter().map(|it| it.mean.weight * it.utility).sum::<f32>() / before;
    for child in children.iter_mut() {
        // Evaluations in one subtree are far from independent, so precision grows only as the
        // square root of the weight.
        let z = (child.utility - mean) * (1.5 * child.mean.weight.sqrt()).sqrt();
        let cdf = 0.5 + 0.5 * z / (z * z + 2.0).sqrt();
        child.mean.weight *= (cdf + 1e-4).powf(VALUE_WEIGHT_EXPONENT);
    }
    let factor = before / total(children);
    children.iter_mut().for_each(|child| child.mean.weight *= factor);
}
