//! Simulations, as one thread runs them.
//!
//! Simulations go down the tree in batches. One more visit barely moves the bound of a node that
//! has thousands, so such a node is chosen once for a whole batch, which splits into single
//! simulations as the counts get small. Each still ends in its own evaluation. The top of the tree
//! is then written once a batch, which is what lets threads share it at microseconds a simulation.

use plyboard_core::{Color, Move, Position, Rng};

use super::Evaluator;
use super::node::{Block, Node, Record};
use super::tree::{Chunk, Tree};
use crate::team::Team;

/// A batch adds at most one visit to a node for each so many that it has.
const VISITS_PER_BATCHED: u32 = 32;
/// Roughly the playout moves in a batch, which keeps the clock read every millisecond or sooner.
const MOVES_PER_BATCH: u32 = 8192;
const MAX_BATCH: u32 = 256;
/// A node is expanded after one visit for each so many siblings. Until then its children would all
/// be unvisited, and a playout picks among those just as well.
const SIBLINGS_PER_VISIT: usize = 8;
/// Bounds the recursion. Only Go has longer lines.
const MAX_PLY: usize = 128;
/// Leaves room for the batches in flight before a count overflows.
const MAX_ROOT_VISITS: u32 = u32::MAX - (1 << 24);

pub(super) struct Worker<'a, P, E> {
    tree: &'a Tree,
    evaluator: &'a E,
    exploration: f32,
    rng: Rng,
    chunk: Chunk,
    /// Grows as the arena fills, so that what is left goes to the nodes that matter most.
    reluctance: u32,
    moves: Vec<Move>,
    /// Positions to copy into, boxed because a Go board is too large to have in every frame.
    spares: Vec<Box<P>>,
}

fn largest_batch(position: &impl Position) -> u32 {
    (MOVES_PER_BATCH / position.vacancies().max(1)).clamp(1, MAX_BATCH)
}

/// Where a batch is in the tree.
#[derive(Clone, Copy)]
struct Place {
    index: usize,
    ply: usize,
    siblings: usize,
}

impl<'a, P: Position, E: Evaluator<P>> Worker<'a, P, E> {
    pub fn new(tree: &'a Tree, evaluator: &'a E, exploration: f32, rng: Rng) -> Self {
        let (chunk, moves, spares) = Default::default();
        Self { tree, evaluator, exploration, rng, chunk, reluctance: 1, moves, spares }
    }

    /// Runs one full batch's worth of simulations even if there is no time, so that a win in one
    /// is not missed.
    pub fn warm_up(&mut self, position: &P, team: &Team) {
        self.run(position, team.claim_whatever_the_time(largest_batch(position)));
    }

    /// Runs a batch from the root, unless the search is over.
    pub fn run_batch(&mut self, position: &P, team: &Team) -> bool {
        let wanted = self.tree.root().visits() / VISITS_PER_BATCHED;
        self.run(position, team.claim(wanted.clamp(1, largest_batch(position))))
    }

    fn run(&mut self, position: &P, count: u32) -> bool {
        if count == 0 || self.tree.root().visits() > MAX_ROOT_VISITS {
            return false;
        }
        let quarters_used = self.tree.used() / self.tree.capacity().div_ceil(4);
        self.reluctance = 4_u32.pow(quarters_used as u32);
        self.tree.root().add_visits(count);
        let root = Place { index: 0, ply: 0, siblings: 0 };
        self.on_copy(position, |worker, position| worker.simulate(root, position, count));
        true
    }

    /// Runs `count` simulations from a node that has counted them, and returns Black's total.
    fn simulate(&mut self, place: Place, position: &mut P, count: u32) -> f32 {
        let node = self.tree.node(place.index);
        if node.children().is_empty() {
            self.expand(place, position);
        }
        let children = node.children();
        if children.is_empty() {
            return self.evaluate(position, count);
        }

        let siblings = self.tree.block(children);
        let mover = position.to_move();
        let (mut left, mut total) = (count, 0.0);
        while left > 0 {
            let chosen = self.select(siblings, node.visits());
            let child = &siblings[chosen];
            let share = (child.visits() / VISITS_PER_BATCHED).clamp(1, left);
            child.add_visits(share);
            left -= share;

            let index = children.range().start + chosen;
            let below = Place { index, ply: place.ply + 1, siblings: siblings.len() };
            let descend = |worker: &mut Self, position: &mut P| {
                position.play(child.mv());
                worker.simulate(below, position, share)
            };
            let black =
                if left == 0 { descend(self, position) } else { self.on_copy(position, descend) };
            child.add_reward(if mover == Color::Black { black } else { share as f32 - black });
            total += black;
        }
        total
    }

    /// An unvisited sibling, or else the one with the highest upper confidence bound.
    #[inline]
    fn select(&self, siblings: &[Node], parent_visits: u32) -> usize {
        // A shortcut for young nodes. Any unvisited sibling that it misses wins the comparison.
        if siblings.last().is_some_and(|last| last.visits() == 0)
            && let Some(unvisited) = siblings.iter().position(|sibling| sibling.visits() == 0)
        {
            return unvisited;
        }
        let width = self.exploration * (parent_visits as f32).ln().sqrt();
        let mut best = 0;
        for (index, sibling) in siblings.iter().enumerate() {
            let visits = sibling.visits() as f32;
            let bound = (sibling.total_reward() + width * visits.sqrt()) / visits;
            // Floats that are not negative order as their bits do, which avoids a branch. An
            // unvisited sibling gives NaN, whose bits are above every number's.
            best = best.max(u64::from(bound.to_bits()) << 32 | index as u64);
        }
        best as u32 as usize
    }

    /// Gives a leaf its children, in random order, if it has earned them and there is room.
    fn expand(&mut self, place: Place, position: &P) {
        let node = self.tree.node(place.index);
        let patience = (1 + place.siblings / SIBLINGS_PER_VISIT) as u32 * self.reluctance;
        if node.visits() <= patience || place.ply >= MAX_PLY {
            return;
        }
        self.moves.clear();
        self.moves.extend(position.sensible_moves());
        if let Some(children) = self.allocate(place) {
            self.rng.shuffle(&mut self.moves);
            for (child, &mv) in self.tree.block(children).iter().zip(&self.moves) {
                child.reset(Record::unvisited(mv));
            }
            node.adopt(children);
        }
    }

    fn allocate(&mut self, place: Place) -> Option<Block> {
        let length = Some(self.moves.len()).filter(|&length| length > 0)?;
        self.tree.allocate(&mut self.chunk, place.index, length)
    }

    fn evaluate(&mut self, position: &mut P, count: u32) -> f32 {
        let once = |worker: &mut Self, position: &mut P| {
            worker.evaluator.evaluate(position, &mut worker.rng)
        };
        if let Some(outcome) = position.outcome() {
            return outcome.reward(Color::Black) * count as f32;
        }
        let on_copies: f32 = (1..count).map(|_| self.on_copy(position, once)).sum();
        on_copies + once(self, position)
    }

    #[inline]
    fn on_copy(&mut self, position: &P, work: impl FnOnce(&mut Self, &mut P) -> f32) -> f32 {
        let mut copy = self.copy_of(position);
        let result = work(self, &mut copy);
        self.spares.push(copy);
        result
    }

    /// Not inlined, so that the temporary copy is not part of the recursion's frames.
    #[inline(never)]
    fn copy_of(&mut self, position: &P) -> Box<P> {
        let Some(mut spare) = self.spares.pop() else { return Box::new(position.clone()) };
        P::clone_from(&mut spare, position);
        spare
    }
}
