//! One move in the tree, with its statistics.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use bytemuck::Zeroable;
use plyboard_core::Move;

use super::evaluator::MovePrior;
use super::proof::Proof;

/// Rewards are summed in fixed point, so that one atomic addition does it.
const REWARD_SCALE: f32 = 65536.0;
const PRIOR_SCALE: f32 = u16::MAX as f32;

/// A run of siblings in the arena. It is empty for a node that has not been expanded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Block {
    pub first: u32,
    pub length: u16,
}

impl Block {
    #[inline]
    pub fn new(first: usize, length: usize) -> Self {
        Self { first: first as u32, length: length as u16 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.length)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.length == 0
    }
}

/// A plain copy of a node's contents, apart from its children.
#[derive(Clone, Copy)]
pub(super) struct NodeSnapshot {
    mv: Move,
    visits: u32,
    reward: u64,
    prior: u16,
    proof: u8,
}

impl NodeSnapshot {
    #[inline]
    pub fn unvisited(MovePrior { mv, prior }: MovePrior) -> Self {
        Self { mv, visits: 0, reward: 0, prior: fixed_prior(prior), proof: 0 }
    }
}

/// A prior in fixed point. It is never zero, so that a long enough search tries every move.
#[inline]
fn fixed_prior(prior: f32) -> u16 {
    ((prior * PRIOR_SCALE) as u16).max(1)
}

/// A move and its statistics, which threads update without locks.
#[derive(Zeroable)]
pub(super) struct Node {
    /// `first child (32) | child count (16) | move (16)`, in one word so that it changes at once.
    link: AtomicU64,
    /// The total reward for the side that made the move, in fixed point.
    reward: AtomicU64,
    /// A visit is counted on the way down and rewarded on the way up. In between it is a virtual
    /// loss, which turns other threads to other moves.
    visits: AtomicU32,
    prior: AtomicU16,
    proof: AtomicU8,
}

impl Node {
    #[inline]
    pub fn mv(&self) -> Move {
        Move::new(self.link.load(Relaxed) as usize)
    }

    #[inline]
    pub fn children(&self) -> Block {
        let link = self.link.load(Acquire);
        Block { first: (link >> 32) as u32, length: (link >> 16) as u16 }
    }

    /// Publishes children that are fully written, unless another thread has done so first.
    #[inline]
    pub fn link_children(&self, children: Block) {
        let leaf = self.mv().index() as u64;
        let link = u64::from(children.first) << 32 | u64::from(children.length) << 16 | leaf;
        // Losing the race only wastes the block.
        let _ = self.link.compare_exchange(leaf, link, Release, Relaxed);
    }

    #[inline]
    pub fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    #[inline]
    pub fn total_reward(&self) -> f32 {
        // By way of a signed integer, which x86 converts in one instruction.
        self.reward.load(Relaxed) as i64 as f32 / REWARD_SCALE
    }

    pub fn win_rate(&self) -> f32 {
        self.total_reward() / self.visits().max(1) as f32
    }

    #[inline]
    pub fn add_visits(&self, count: u32) {
        self.visits.fetch_add(count, Relaxed);
    }

    #[inline]
    pub fn add_reward(&self, reward: f32) {
        self.reward.fetch_add(u64::from((reward * REWARD_SCALE) as u32), Relaxed);
    }

    /// Counts the visits and the reward of a child whose move was made by this node's side.
    pub fn add_child_totals(&self, child: NodeSnapshot) {
        self.add_visits(child.visits);
        self.reward.fetch_add(child.reward, Relaxed);
    }

    #[inline]
    pub fn prior(&self) -> f32 {
        f32::from(self.prior.load(Relaxed)) * PRIOR_SCALE.recip()
    }

    pub fn set_prior(&self, prior: f32) {
        self.prior.store(fixed_prior(prior), Relaxed);
    }

    #[inline]
    pub fn proof(&self) -> Option<Proof> {
        Proof::from_code(self.proof.load(Relaxed))
    }

    /// Marks the node as proven. Threads that race to do so have the same proof.
    #[inline]
    pub fn prove(&self, proof: Proof) {
        self.proof.store(proof as u8, Relaxed);
    }

    pub fn snapshot(&self) -> NodeSnapshot {
        let (prior, proof) = (self.prior.load(Relaxed), self.proof.load(Relaxed));
        let reward = self.reward.load(Relaxed);
        NodeSnapshot { mv: self.mv(), visits: self.visits(), reward, prior, proof }
    }

    /// Makes this a leaf. No other thread may be able to reach it.
    #[inline]
    pub fn reset(&self, snapshot: NodeSnapshot) {
        self.link.store(snapshot.mv.index() as u64, Relaxed);
        self.reward.store(snapshot.reward, Relaxed);
        self.visits.store(snapshot.visits, Relaxed);
        self.prior.store(snapshot.prior, Relaxed);
        self.proof.store(snapshot.proof, Relaxed);
    }
}
