//! UCT and PUCT simulations, as one thread runs them.
//!
//! Playouts go down the tree in batches. One more visit barely moves the bound of a node that has
//! thousands, so such a node is chosen once for a whole batch, which splits into single simulations
//! as the counts get small. Each still ends in its own evaluation. The top of the tree is then
//! written once a batch, which is what lets threads share it at microseconds a simulation. A
//! network is slower, by an amount that is not known, so its simulations go one at a time.

use plyboard_core::{Color, Position, Rng};

use super::driver::SearchWorker;
use super::evaluator::{Evaluator, MovePrior, reward_for};
use super::node::Node;
use super::proof::Proof;
use super::report::MoveStats;
use super::tree::{Chunk, Tree};
use super::{MAX_PLY, MAX_ROOT_VISITS, MctsParams, select};
use crate::threads::SearchThreads;

/// A batch adds at most one visit to a node for every this many visits that the node has.
const VISITS_PER_BATCH_STEP: u32 = 32;
/// Roughly the playout moves in a batch, which keeps the clock read every millisecond or sooner.
const MOVES_PER_BATCH: u32 = 8192;
const MAX_BATCH: u32 = 256;
/// Without priors, a node is expanded after one visit for every this many siblings. Until then its
/// children would all be unvisited, and a playout picks among those just as well.
const SIBLINGS_PER_VISIT: usize = 8;

pub(super) struct Worker<'a, P, E: Evaluator<P>> {
    tree: &'a Tree,
    evaluator: &'a E,
    params: MctsParams,
    rng: Rng,
    scratch: E::Scratch,
    chunk: Chunk,
    /// [`Tree::expansion_factor`], as of the start of the batch.
    expansion_factor: u32,
    priors: Vec<MovePrior>,
    /// Positions to copy into, boxed because a Go board is too large to have in every frame.
    spares: Vec<Box<P>>,
}

/// Where a batch is in the tree.
#[derive(Clone, Copy)]
struct Cursor {
    index: usize,
    ply: usize,
    siblings: usize,
    /// The side that the node's reward and proof are for.
    owner: Color,
    /// The child to go to, if the caller has chosen it.
    forced: Option<usize>,
}

impl<P: Position, E: Evaluator<P>> SearchWorker<&P> for Worker<'_, P, E> {
    /// With playouts, a warm-up of one full batch sees a win in one. With priors none is needed: if
    /// there is no time, the likeliest move is played.
    const ALWAYS_WARMS_UP: bool = !E::HAS_PRIORS;

    fn warm_up(&mut self, position: &mut &P, threads: &SearchThreads) {
        self.run(position, threads.claim_nodes_ignoring_time(Self::max_batch(position)), None);
    }

    fn step(&mut self, position: &mut &P, threads: &SearchThreads) -> bool {
        self.run_batch(position, threads)
    }
}

impl<'a, P: Position, E: Evaluator<P>> Worker<'a, P, E> {
    pub fn new(tree: &'a Tree, evaluator: &'a E, params: MctsParams, rng: Rng) -> Self {
        let (scratch, chunk, priors, spares) = Default::default();
        Self { tree, evaluator, params, rng, scratch, chunk, expansion_factor: 1, priors, spares }
    }

    /// Runs a batch from the root, unless the search is over.
    pub fn run_batch(&mut self, position: &P, threads: &SearchThreads) -> bool {
        let wanted = self.tree.root().visits() / VISITS_PER_BATCH_STEP;
        self.run(position, threads.claim_nodes(wanted.clamp(1, Self::max_batch(position))), None)
    }

    /// Runs one simulation through the root's child with this index. It checks no limits, and
    /// returns false only if the root is proven or has [`MAX_ROOT_VISITS`].
    pub fn run_through(&mut self, position: &P, child: usize) -> bool {
        self.run(position, 1, Some(child))
    }

    fn max_batch(position: &P) -> u32 {
        let playouts = || (MOVES_PER_BATCH / position.empties().max(1)).clamp(1, MAX_BATCH);
        if E::HAS_PRIORS { 1 } else { playouts() }
    }

    fn run(&mut self, position: &P, count: u32, forced: Option<usize>) -> bool {
        let root = self.tree.root();
        if count == 0 || root.visits() > MAX_ROOT_VISITS || root.proof().is_some() {
            return false;
        }
        self.expansion_factor = self.tree.expansion_factor();
        root.add_visits(count);
        let cursor = Cursor { index: 0, ply: 0, siblings: 0, owner: position.to_move(), forced };
        let black = self.on_copy(position, |worker, copy| worker.simulate(cursor, copy, count));
        if E::HAS_PRIORS {
            root.add_reward(reward_for(cursor.owner, black, count));
        }
        true
    }

    /// Runs `count` simulations from a node that has counted them, and returns Black's total.
    fn simulate(&mut self, cursor: Cursor, position: &mut P, count: u32) -> f32 {
        let node = self.tree.node(cursor.index);
        if node.children().is_empty()
            && let Some(black) = self.visit_leaf(cursor, position, count)
        {
            return black;
        }

        let children = node.children();
        let siblings = self.tree.block(children);
        let mover = position.to_move();
        let (mut left, mut total) = (count, 0.0);
        while left > 0 {
            if self.params.solver
                && let Some(proof) = node.proof()
            {
                return total + reward_for(cursor.owner, proof.reward() * left as f32, left);
            }
            let chosen = cursor.forced.unwrap_or_else(|| self.select(cursor, siblings, mover));
            let child = &siblings[chosen];
            let share = (child.visits() / VISITS_PER_BATCH_STEP).clamp(1, left);
            child.add_visits(share);
            left -= share;

            let index = children.range().start + chosen;
            let ply = cursor.ply + 1;
            let below = Cursor { index, ply, siblings: siblings.len(), owner: mover, forced: None };
            let descend = |worker: &mut Self, position: &mut P| {
                position.play(child.mv());
                worker.simulate(below, position, share)
            };
            let mut black =
                if left == 0 { descend(self, position) } else { self.on_copy(position, descend) };
            child.add_reward(reward_for(mover, black, share));
            if self.params.solver {
                // MCTS-Solver: a proven child may prove this node.
                if let Some(proof) = child.proof().and_then(|_| Proof::from_children(siblings)) {
                    node.prove(proof.seen_by(mover, cursor.owner));
                }
                // A draw in hand is not searched, but the mover can always fall back on it.
                let is_draw = |sibling: &Node| sibling.proof() == Some(Proof::Draw);
                if MoveStats::new(child).win_rate < 0.5 && siblings.iter().any(is_draw) {
                    black = share as f32 / 2.0;
                }
            }
            total += black;
        }
        total
    }

    #[inline]
    fn select(&self, cursor: Cursor, siblings: &[Node], mover: Color) -> usize {
        let node = self.tree.node(cursor.index);
        let MctsParams { exploration, solver } = self.params;
        if E::HAS_PRIORS {
            // The visit that is on its way down has no reward yet.
            let visits = node.visits().saturating_sub(1).max(1);
            let rate = node.total_reward() / visits as f32;
            let expected = if mover == cursor.owner { rate } else { 1.0 - rate };
            select::puct(siblings, visits, expected, exploration)
        } else if solver {
            select::uct::<true>(siblings, node.visits(), exploration)
        } else {
            select::uct::<false>(siblings, node.visits(), exploration)
        }
    }

    /// Evaluates or expands a leaf. Returns Black's total reward, or `None` if the leaf now has
    /// children for the simulations to go on to.
    #[inline]
    fn visit_leaf(&mut self, cursor: Cursor, position: &mut P, count: u32) -> Option<f32> {
        let node = self.tree.node(cursor.index);
        if self.params.solver {
            if let Some(proof) =
                node.proof().or_else(|| Proof::from_position(position, cursor.owner))
            {
                node.prove(proof);
                return Some(reward_for(cursor.owner, proof.reward() * count as f32, count));
            }
        } else if let Some(outcome) = position.outcome() {
            return Some(outcome.reward(Color::Black) * count as f32);
        }

        let threshold = if E::HAS_PRIORS {
            self.expansion_factor - 1
        } else {
            let delay = (1 + cursor.siblings / SIBLINGS_PER_VISIT) as u32;
            (delay * self.expansion_factor).max(self.tree.pruned_below())
        };
        self.priors.clear();
        if node.visits() > threshold && cursor.ply < MAX_PLY {
            self.priors.extend(position.sensible_moves().map(MovePrior::unrated));
        }
        if E::HAS_PRIORS {
            let black = self.evaluate(position);
            self.priors.retain(|rated| rated.prior >= E::MIN_PRIOR);
            self.expand(cursor);
            return Some(black);
        }
        self.expand(cursor);
        node.children().is_empty().then(|| {
            let on_copies: f32 = (1..count).map(|_| self.on_copy(position, Self::evaluate)).sum();
            on_copies + self.evaluate(position)
        })
    }

    /// Makes `priors` a leaf's children, if there are any and there is room.
    #[inline]
    fn expand(&mut self, cursor: Cursor) {
        if !self.priors.is_empty()
            && let Some(children) =
                self.tree.allocate(&mut self.chunk, cursor.index, self.priors.len())
        {
            if !E::HAS_PRIORS {
                self.rng.shuffle(&mut self.priors);
            }
            self.tree.init_children(cursor.index, children, &self.priors);
        }
    }

    #[inline]
    fn evaluate(&mut self, position: &mut P) -> f32 {
        self.evaluator.evaluate(position, &mut self.priors, &mut self.scratch, &mut self.rng)
    }

    #[inline]
    fn on_copy(&mut self, position: &P, work: impl FnOnce(&mut Self, &mut P) -> f32) -> f32 {
        let mut copy = self.copy_of(position);
        let result = work(self, &mut copy);
        self.spares.push(copy);
        result
    }

    /// A boxed copy. Not inlined, so that the temporary is not part of the recursion's frames.
    #[inline(never)]
    fn copy_of(&mut self, position: &P) -> Box<P> {
        let Some(mut spare) = self.spares.pop() else { return Box::new(position.clone()) };
        P::clone_from(&mut spare, position);
        spare
    }
}
