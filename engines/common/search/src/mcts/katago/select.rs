//! PUCT selection as in KataGo: dynamic variance-scaled cPUCT, first-play urgency (FPU) reduction,
//! virtual loss and wide root noise.

use std::sync::atomic::Ordering::Relaxed;

use plyboard_core::Rng;

use super::super::tree::NodeData;
use super::Shared;
use super::stats::{ChildStats, NodeStats, visited_children};
use super::utility::Utility;

/// cPUCT grows by `CPUCT_LOG * ln(1 + weight / CPUCT_BASE)`: KataGo's `cpuctExplorationLog`.
const CPUCT_LOG: f32 = 0.45;
/// The weight of children at which cPUCT starts to grow: KataGo's `cpuctExplorationBase`.
const CPUCT_BASE: f32 = 500.0;
/// The standard deviation of a node's utilities at which cPUCT is not scaled. A wider one explores
/// more. KataGo's `cpuctUtilityStdevPrior`.
const UTILITY_STDEV_PRIOR: f32 = 0.4;
/// The weight of [`UTILITY_STDEV_PRIOR`] in a node's estimate: KataGo's
/// `cpuctUtilityStdevPriorWeight`.
const UTILITY_STDEV_PRIOR_WEIGHT: f32 = 2.0;
/// The factor on cPUCT at a node whose utilities all agree: 1 less KataGo's
/// `cpuctUtilityStdevScale`.
const MIN_STDEV_FACTOR: f32 = 0.15;
/// How far below its parent an unvisited move starts, once all the policy is visited: KataGo's
/// `fpuReductionMax`.
const FPU_REDUCTION: f32 = 0.2;

impl Shared<'_> {
    /// The visited children of a node. At the root, their utilities are less their penalties.
    #[inline]
    pub(super) fn visited_children(
        &self,
        index: usize,
        utility: Utility,
    ) -> impl Iterator<Item = ChildStats> {
        visited_children(self.tree, index, utility).map(move |mut child| {
            if let (0, Some(&penalty @ 0.01..)) = (index, self.root_penalties.get(child.index)) {
                child.utility = utility.of(&child.mean.plus_points(-penalty));
            }
            child
        })
    }

    /// The index among a node's children of the one with the highest
    /// `utility + explore_scaling * prior / (1 + weight)`. `None` if other threads are evaluating
    /// them all.
    pub(super) fn select(
        &self,
        index: usize,
        utility: Utility,
        buffer: &mut Vec<ChildStats>,
        rng: &mut Rng,
    ) -> Option<usize> {
        let children = self.tree.node(index).children();
        let nodes = self.tree.block(children);
        let data = self.tree.block_data(children);
        let stats = self.tree.data(index).get();
        let virtual_losses = |sibling: usize| data[sibling].virtual_losses.load(Relaxed);
        buffer.clear();
        buffer.extend(self.visited_children(index, utility));
        let explore_scaling =
            self.explore_scaling(&stats, buffer.iter().map(|it| it.mean.weight).sum());

        let visited = buffer.iter().map(|child| {
            // Each simulation in flight is a virtual loss, which turns other threads elsewhere.
            let losses = virtual_losses(child.index) as f32;
            let weight = child.mean.weight + losses;
            let value = child.utility - (child.utility + utility.radius()) * losses / weight;
            (child.index, value, child.prior, weight)
        });
        let is_new =
            |&sibling: &usize| nodes[sibling].visits() == 0 && virtual_losses(sibling) == 0;
        let unvisited = (0..nodes.len()).find(is_new).map(|sibling| {
            let visited_policy: f32 = buffer.iter().map(|child| child.prior).sum();
            let reduction = if index == 0 { self.params.root_fpu_reduction } else { FPU_REDUCTION };
            // Until most of the policy has been visited, the mean says more of those moves than of
            // this one, so it is blended with the raw value: KataGo's
            // `fpuParentWeightByVisitedPolicy`, with its power of 2.
            let raw = utility.of(&stats.raw);
            let mean = utility.of(&stats.mean);
            let parent_utility = raw + visited_policy.powi(2).min(1.0) * (mean - raw);
            let fpu = parent_utility - reduction * visited_policy.sqrt();
            (sibling, fpu, nodes[sibling].prior(), 0.0)
        });
        let noise = if index == 0 { self.params.wide_root_noise } else { 0.0 };
        let scored = visited.chain(unvisited).map(|(sibling, value, prior, weight)| {
            let (value, prior) =
                if noise > 0.0 { widen(value, prior, noise, rng) } else { (value, prior) };
            (value + explore_scaling * prior / (1.0 + weight), sibling)
        });
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, sibling)| sibling)
    }

    /// The factor on `prior / (1 + weight)` at a node whose children have this `weight` between
    /// them: KataGo's `getExploreScaling`, with its offset of 0.01.
    fn explore_scaling(&self, stats: &NodeStats, weight: f32) -> f32 {
        let squares = stats.variance * stats.mean.weight
            + UTILITY_STDEV_PRIOR.powi(2) * UTILITY_STDEV_PRIOR_WEIGHT;
        let stdev =
            (squares / (stats.mean.weight.max(1.0) + UTILITY_STDEV_PRIOR_WEIGHT - 1.0)).sqrt();
        let stdev_factor =
            MIN_STDEV_FACTOR + (1.0 - MIN_STDEV_FACTOR) * stdev / UTILITY_STDEV_PRIOR;
        let cpuct = self.params.cpuct + CPUCT_LOG * (weight / CPUCT_BASE).ln_1p();
        cpuct * stdev_factor * (weight + 0.01).sqrt()
    }
}

/// KataGo's wide root noise on a move's utility and prior. The prior is flattened, and half the time
/// the utility gets a random bonus, so that visits spread over more moves.
fn widen(utility: f32, prior: f32, noise: f32, rng: &mut Rng) -> (f32, f32) {
    let bonus = if rng.below(2) == 0 { noise * rng.normal().abs() } else { 0.0 };
    (utility + bonus, prior.powf((4.0 * noise + 1.0).recip()))
}
