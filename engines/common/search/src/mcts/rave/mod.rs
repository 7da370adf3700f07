//! Tree search with RAVE (Gelly and Silver, 2011), progressive bias and progressive widening.
//!
//! It is for games in which the sides alternate, and a move is worth much the same whenever it is
//! played. A node's children lie in the order of their priors, and its visits decide how many of
//! them compete.

mod select;
mod worker;

use plyboard_core::{Move, Position, Report, Rng, Root, SearchContext};

use self::worker::Worker;
use super::amaf::SharedAmaf;
use super::report::{self, Reporter};
use super::tree::Tree;
use super::{MovePrior, driver, reuse};
use crate::threads::SearchThreads;

/// One thread's board, with the game's priors and playout policy.
pub trait Simulator {
    /// Goes back to the root.
    fn rewind(&mut self);

    /// Makes one of the moves that [`rank_moves`](Self::rank_moves) listed.
    fn play(&mut self, mv: Move);

    /// Lists the moves that are worth a node, the likeliest first. With none, the node stays a
    /// leaf.
    fn rank_moves(&mut self, priors: &mut Vec<MovePrior>);

    /// Plays to the end, adds those moves to `moves`, and returns Black's reward.
    fn playout(&mut self, moves: &mut Vec<Move>, rng: &mut Rng) -> f32;

    /// Converts the mean rewards in a report to what they mean in the game, such as win rates and
    /// leads.
    fn interpret(&self, report: Report) -> Report;
}

/// The RAVE search, with the tree that it keeps between moves.
pub struct Rave<P> {
    exploration: f32,
    tree: Tree<SharedAmaf>,
    /// The position that the tree was grown for.
    previous: Option<P>,
}

impl<P: Position> Rave<P> {
    /// A search whose tree fits in `bytes`.
    pub fn new(exploration: f32, bytes: usize) -> Self {
        Self { exploration, tree: Tree::new(bytes), previous: None }
    }

    /// Makes the next search start with an empty tree.
    pub fn clear_tree(&mut self) {
        self.previous = None;
    }

    /// Chooses among `ranked`, which stands for the root's moves and has the likeliest first. The
    /// calling thread plays on `main`, and every other on a simulator made by `new_helper`.
    pub fn search<S: Simulator>(
        &mut self,
        root: &Root<P>,
        ranked: &[MovePrior],
        search: SearchContext<'_>,
        main: &mut S,
        new_helper: impl Fn() -> S + Sync,
    ) -> Report {
        let limits = search.limits;
        let previous = self.previous.replace(root.position.clone());
        let moves = ranked.iter().map(|rated| rated.mv);
        reuse::reroot(&mut self.tree, previous.as_ref(), root, moves, &limits);
        let tree = &self.tree;
        let children = tree.children(tree.root());
        children.iter().zip(ranked).for_each(|(node, rated)| node.set_prior(rated.prior));

        let mover = root.position.to_move();
        let reporter = Reporter::new(tree, true, search.analysis);
        let can_stop = |started| {
            report::is_out_of_time(tree, &limits, started, reporter.simulations())
                && report::is_stable(tree)
        };
        driver::run(
            search,
            (tree, &SearchThreads::new(limits)),
            main,
            new_helper,
            |rng| Worker::new(tree, self.exploration, mover, rng),
            can_stop,
            |simulator| simulator.interpret(reporter.report()),
        )
    }
}
