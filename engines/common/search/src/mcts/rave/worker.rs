//! RAVE simulations, as one thread runs them: descend, expand, play out, and back up with AMAF.

use plyboard_core::{Color, Move, Rng};

use super::super::amaf::SharedAmaf;
use super::super::driver::SearchWorker;
use super::super::tree::{Chunk, Tree};
use super::super::{MAX_PLY, MAX_ROOT_VISITS, MovePrior, reward_for};
use super::Simulator;
use super::select::{Parent, select};
use crate::threads::SearchThreads;

/// The most children that a node below the root has. The likeliest moves are kept.
const MAX_CHILDREN: usize = 48;
/// The visits that a leaf needs to be expanded. Ranking its moves costs about as much as a playout.
const EXPANSION_THRESHOLD: u32 = 3;
/// The AMAF weight of a move that was played at once. It falls linearly with the delay: the idea of
/// Pachi's `distance_rave`.
const FIRST_AMAF_WEIGHT: f32 = 1.6;
/// The AMAF weight of a move that was played at the end of the playout.
const LAST_AMAF_WEIGHT: f32 = 0.4;
const WARM_UP_SIMULATIONS: u32 = 8;
const NEVER_PLAYED: u16 = u16::MAX;

pub(super) struct Worker<'a> {
    tree: &'a Tree<SharedAmaf>,
    exploration: f32,
    /// The side to move at the root.
    mover: Color,
    rng: Rng,
    chunk: Chunk,
    priors: Vec<MovePrior>,
    /// The nodes of this simulation, from the root.
    path: Vec<usize>,
    /// The moves of this simulation, in the tree and in the playout.
    moves: Vec<Move>,
    /// By move: the first ply at which it was played, among the plies backed up so far.
    first_played: [u16; Move::LIMIT],
}

impl<S: Simulator> SearchWorker<S> for Worker<'_> {
    const STEPS_PER_CHECK: u32 = 32;

    fn warm_up(&mut self, simulator: &mut S, threads: &SearchThreads) {
        (0..threads.claim_nodes_ignoring_time(WARM_UP_SIMULATIONS))
            .for_each(|_| self.run(simulator));
    }

    fn step(&mut self, simulator: &mut S, threads: &SearchThreads) -> bool {
        if self.tree.root().visits() > MAX_ROOT_VISITS || threads.claim_nodes(1) == 0 {
            return false;
        }
        self.run(simulator);
        true
    }
}

impl<'a> Worker<'a> {
    pub fn new(tree: &'a Tree<SharedAmaf>, exploration: f32, mover: Color, rng: Rng) -> Self {
        let (chunk, priors, path, moves) = Default::default();
        let first_played = [NEVER_PLAYED; Move::LIMIT];
        Self { tree, exploration, mover, rng, chunk, priors, path, moves, first_played }
    }

    fn run(&mut self, simulator: &mut impl Simulator) {
        simulator.rewind();
        self.descend(simulator);
        let black = simulator.playout(&mut self.moves, &mut self.rng);
        self.back_up(reward_for(self.mover, black, 1));
    }

    fn descend(&mut self, simulator: &mut impl Simulator) {
        self.path.clear();
        self.moves.clear();
        let threshold = EXPANSION_THRESHOLD * self.tree.expansion_factor();
        let threshold = threshold.max(self.tree.pruned_below());
        let mut index = 0;
        loop {
            let node = self.tree.node(index);
            let visits = node.visits();
            let rate = (node.total_reward() + 0.5) / (visits + 1) as f32;
            node.add_visits(1);
            self.path.push(index);
            if node.children().is_empty() && visits >= threshold && self.moves.len() < MAX_PLY {
                self.expand(index, simulator);
            }
            let children = node.children();
            if children.is_empty() {
                return;
            }
            // A node's reward is for the side that moved into it, but the root's for its mover.
            let expected = if index == 0 { rate } else { 1.0 - rate };
            let siblings = self.tree.block(children);
            let amafs = self.tree.block_data(children);
            let chosen = select(siblings, amafs, Parent { visits, expected }, self.exploration);
            simulator.play(siblings[chosen].mv());
            self.moves.push(siblings[chosen].mv());
            index = children.range().start + chosen;
        }
    }

    fn expand(&mut self, index: usize, simulator: &mut impl Simulator) {
        if self.tree.is_full() {
            return;
        }
        self.priors.clear();
        simulator.rank_moves(&mut self.priors);
        self.priors.truncate(MAX_CHILDREN);
        self.tree.expand(&mut self.chunk, index, &self.priors);
    }

    /// Backs up a playout whose `reward` is for the side to move at the root.
    fn back_up(&mut self, reward: f32) {
        let rewards = [reward, 1.0 - reward];
        self.tree.root().add_reward(reward);
        for ply in (0..self.moves.len()).rev() {
            self.first_played[self.moves[ply].index()] = ply as u16;
            if let Some(&[parent, child]) = self.path.get(ply..ply + 2) {
                self.tree.node(child).add_reward(rewards[ply % 2]);
                self.update_amaf(parent, ply, rewards[ply % 2]);
            }
        }
        self.moves.iter().for_each(|mv| self.first_played[mv.index()] = NEVER_PLAYED);
    }

    /// Updates the AMAF statistics of each child whose move the same side was the first to play,
    /// with more weight the sooner it did. A pass gets no AMAF update, since its value depends on
    /// when it is played.
    #[inline]
    fn update_amaf(&self, parent: usize, ply: usize, reward: f32) {
        let children = self.tree.node(parent).children();
        let fading = (FIRST_AMAF_WEIGHT - LAST_AMAF_WEIGHT) / (self.moves.len() - ply) as f32;
        for (child, amaf) in self.tree.block(children).iter().zip(self.tree.block_data(children)) {
            let mv = child.mv();
            let first = self.first_played[mv.index()];
            let delay = usize::from(first) - ply;
            let counts = (first != NEVER_PLAYED) & delay.is_multiple_of(2) & (mv != Move::PASS);
            let weight = FIRST_AMAF_WEIGHT - fading * delay as f32;
            amaf.add(std::hint::select_unpredictable(counts, weight, 0.0), reward);
        }
    }
}
