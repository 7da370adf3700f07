//! Monte Carlo tree search on one tree that all threads share (tree parallelism, with virtual
//! loss), and that is reused from move to move.
//!
//! [`Mcts`] is UCT with [`RandomPlayouts`], which is the strategy `mcts`, and PUCT with the
//! networks of [`zero`](crate::zero). Either can run as an MCTS-Solver. [`rave`] and [`katago`]
//! select and back up in their own ways on the same tree.

mod amaf;
mod compaction;
mod driver;
mod evaluator;
pub mod katago;
mod node;
mod proof;
pub mod rave;
mod report;
mod reuse;
mod select;
mod self_play;
mod tree;
mod worker;

use plyboard_core::{
    Board, Limits, OptionRange, OptionSpec, Position, Report, Rng, Root, SearchContext, SearchKind,
    Strategy, StrategyConfig, StrategyEntry,
};

pub use self::evaluator::{Evaluator, MovePrior, RandomPlayouts, normalise, reward_for, softmax};
use self::node::Node;
use self::proof::Proof;
use self::report::Reporter;
pub use self::self_play::{RootExploration, SearchTarget, SelfPlayParams};
use self::tree::Tree;
use self::worker::Worker;
use crate::threads::SearchThreads;

/// The depth limit of the tree, which bounds the recursion. Only Go and MuZero have longer lines.
const MAX_PLY: usize = 128;
/// A search ends at this many visits, which leaves room in a `u32` for the batches in flight.
const MAX_ROOT_VISITS: u32 = u32::MAX - (1 << 24);

pub(crate) const EXPLORATION: OptionSpec = OptionSpec {
    name: "exploration",
    summary: "c in the bound, winrate + c * sqrt(ln(parent visits) / visits)",
    default: 0.7,
    range: OptionRange::Numbers(0.0, 100.0),
};

/// The strategy table's entry for `mcts`.
pub const fn entry<B: Board>() -> StrategyEntry<B> {
    let summary = "Monte Carlo tree search (UCT) with random playouts";
    StrategyEntry {
        options: &[EXPLORATION],
        search_kind: SearchKind::Simulations,
        ..StrategyEntry::new("mcts", summary, |config| with_random_playouts(config, false))
    }
}

/// UCT with random playouts. With `solver`, it also proves results.
pub fn with_random_playouts<B: Board>(
    config: &StrategyConfig,
    solver: bool,
) -> Box<dyn Strategy<B>> {
    let params = MctsParams { exploration: config.options.get(&EXPLORATION) as f32, solver };
    Box::new(Mcts::new(RandomPlayouts, params, config.memory.bytes()))
}

/// The parameters of an [`Mcts`].
#[derive(Clone, Copy, Debug)]
pub struct MctsParams {
    /// The constant of UCT, or of PUCT if the evaluator has priors.
    pub exploration: f32,
    /// Whether this is an MCTS-Solver: proven results are marked, and not searched again.
    pub solver: bool,
}

/// UCT or PUCT with leaf evaluator `E`, and the tree that it keeps between moves.
pub struct Mcts<P, E> {
    evaluator: E,
    params: MctsParams,
    tree: Tree,
    /// The position that the tree was grown for.
    previous: Option<P>,
}

impl<P: Position, E: Evaluator<P>> Mcts<P, E> {
    /// A search whose tree fits in `bytes`.
    pub fn new(evaluator: E, params: MctsParams, bytes: usize) -> Self {
        Self { evaluator, params, tree: Tree::new(bytes), previous: None }
    }

    /// Makes the next search start with an empty tree.
    pub(crate) fn clear_tree(&mut self) {
        self.previous = None;
    }

    /// Moves the tree's root to `root`, with its moves in a random order, and keeps its subtree.
    fn set_root(&mut self, root: &Root<P>, limits: &Limits, rng: &mut Rng) {
        let previous = self.previous.replace(root.position.clone());
        let mut moves = root.moves.clone();
        rng.shuffle(&mut moves);
        reuse::reroot(&mut self.tree, previous.as_ref(), root, moves.into_iter(), limits);
        if let Some(proof) = Proof::from_children(self.tree.children(self.tree.root())) {
            self.tree.root().prove(proof);
        }
    }

    /// Evaluates the root, which counts as a visit, and gives its moves their priors after
    /// `adjust`. Returns the mover's expected reward.
    fn evaluate_root(
        &self,
        position: &P,
        rng: &mut Rng,
        adjust: impl FnOnce(&mut [MovePrior], &mut Rng),
    ) -> f32 {
        let root = self.tree.root();
        let scratch = &mut E::Scratch::default();
        let moves = self.tree.children(root);
        let mut priors: Vec<_> = moves.iter().map(Node::mv).map(MovePrior::unrated).collect();
        let black = self.evaluator.evaluate(&mut position.clone(), &mut priors, scratch, rng);
        adjust(&mut priors, rng);
        moves.iter().zip(priors).for_each(|(node, rated)| node.set_prior(rated.prior));
        let value = reward_for(position.to_move(), black, 1);
        root.add_visits(1);
        root.add_reward(value);
        value
    }
}

impl<P: Position, E: Evaluator<P>> Strategy<P> for Mcts<P, E> {
    fn choose(&mut self, root: &Root<P>, search: SearchContext<'_>) -> Report {
        let limits = search.limits;
        self.set_root(root, &limits, search.rng);
        if E::HAS_PRIORS {
            self.evaluate_root(&root.position, search.rng, |_, _| {});
        }

        let tree = &self.tree;
        let reporter = Reporter::new(tree, E::HAS_PRIORS, search.analysis);
        driver::run(
            search,
            (tree, &SearchThreads::new(limits)),
            &mut &root.position,
            || &root.position,
            |rng| Worker::new(tree, &self.evaluator, self.params, rng),
            |_| limits.has_spent(1.0) && report::is_stable(tree),
            |_| reporter.report(),
        )
    }
}
