//! Running a network on positions.

use std::num::NonZeroUsize;

use plyboard_core::{Board, Move, Position, Size};
use plyboard_nn::katago::{Inputs, Network, Prediction, ValueOutput, Workspace};
use plyboard_nn::{Instructions, Precision};
use plyboard_search::mcts::{MovePrior, softmax};

use super::inputs::InputEncoder;
use super::search_state::{PassHandling, SearchState};
use super::symmetry::NnSymmetry;
use crate::Go;
use crate::board::point::{Grid, Point};
use crate::board::rules::{KoRule, Scoring};
use crate::board::scoring::sign;

/// The weight of the optimistic policy at a root and in `kata-raw-nn`. The value is the default of
/// KataGo's `rootPolicyOptimism`.
pub(super) const ROOT_POLICY_OPTIMISM: f32 = 0.2;
/// A thread joins in one evaluation only for this many of its multiplications: some milliseconds.
const MULTIPLICATIONS_PER_THREAD: u64 = 100_000_000;

/// One thread's encoder and buffers for running a network on boards of one size.
pub(super) struct NnEvaluator<'a> {
    network: &'a Network,
    size: Size,
    encoder: InputEncoder,
    /// The inputs of a batch, by slot.
    inputs: Vec<Inputs>,
    workspace: Workspace,
}

/// A network's output, with the symmetry of its input undone.
pub(super) struct NnOutput<'a> {
    pub prediction: &'a Prediction,
    pub position: &'a Go,
    pub symmetry: NnSymmetry,
}

impl<'a> NnEvaluator<'a> {
    pub fn new(network: &'a Network, size: Size) -> Self {
        let encoder = InputEncoder::new(size, network.assumes_suicide());
        let workspace = network.workspace(Instructions::best(), size);
        Self { network, size, encoder, inputs: Vec::new(), workspace }
    }

    /// Shares each evaluation among as many of these threads as it is large enough for.
    pub fn set_threads(&mut self, threads: NonZeroUsize) {
        let useful = self.network.multiplications(self.size) / MULTIPLICATIONS_PER_THREAD;
        let useful = NonZeroUsize::new(useful as usize).unwrap_or(NonZeroUsize::MIN);
        self.workspace.set_threads(threads.min(useful));
    }

    /// Runs the network exactly. Returns `None` if `keep_going` returned false before it had finished.
    pub fn evaluate<'s>(
        &'s mut self,
        search_state: &'s SearchState,
        pass_handling: PassHandling,
        symmetry: NnSymmetry,
        keep_going: &dyn Fn() -> bool,
    ) -> Option<NnOutput<'s>> {
        self.encode(0, search_state, pass_handling, symmetry);
        let prediction = self.run(1, Precision::Float32, keep_going)?.first()?;
        Some(NnOutput { prediction, position: &search_state.position, symmetry })
    }

    /// Puts a position in a slot of the next batch.
    pub fn encode(
        &mut self,
        slot: usize,
        search_state: &SearchState,
        pass_handling: PassHandling,
        symmetry: NnSymmetry,
    ) {
        self.inputs.resize_with(self.inputs.len().max(slot + 1), Inputs::default);
        self.encoder.encode(search_state, pass_handling, symmetry, &mut self.inputs[slot]);
    }

    /// Runs the network on the first `count` slots.
    pub fn run(
        &mut self,
        count: usize,
        precision: Precision,
        keep_going: &dyn Fn() -> bool,
    ) -> Option<&[Prediction]> {
        self.network.run(&self.inputs[..count], precision, &mut self.workspace, keep_going)
    }
}

impl NnOutput<'_> {
    /// The value output, for the side to move.
    pub fn value(&self) -> ValueOutput {
        let rules = self.position.rules;
        self.prediction
            .value_output(rules.ko == KoRule::Simple || rules.scoring == Scoring::Territory)
    }

    /// The ownership of a point: from -1, surely White's, to 1, surely Black's.
    pub fn ownership_at(&self, point: Point) -> f32 {
        sign(self.position.to_move()) as f32 * self.prediction.ownership(self.nn_index(point))
    }

    /// The [`ownership_at`](Self::ownership_at) every point.
    pub fn ownership(&self) -> Grid<f32> {
        let mut ownership = Grid::filled(0.0);
        self.position.board.points().for_each(|point| ownership[point] = self.ownership_at(point));
        ownership
    }

    /// The logit of each point's ownership for the side to move, row by row from the top left.
    pub fn ownership_logits(&self) -> impl Iterator<Item = f32> {
        let points = Point::all_from_top_left(self.position.size());
        points.map(|point| self.prediction.ownership_logit(self.nn_index(point)))
    }

    /// The policy at a root, row by row from the top left and then for the pass, with `None` for an
    /// illegal move.
    pub fn policy(&self, search_state: &SearchState) -> Vec<Option<f32>> {
        let points = Point::all_from_top_left(self.position.size());
        let moves = points.map(|point| search_state.is_legal(point).then(|| point.mv()));
        let moves: Vec<_> = moves.chain([Some(Move::PASS)]).collect();
        let mut legal: Vec<_> = moves.iter().flatten().copied().map(MovePrior::unrated).collect();
        self.set_priors(&mut legal, ROOT_POLICY_OPTIMISM);
        let mut priors = legal.iter().map(|it| it.prior);
        moves.iter().map(|mv| mv.and_then(|_| priors.next())).collect()
    }

    /// Sets the priors of `choices` by a softmax of the policy, as if they were all the legal
    /// moves.
    pub fn set_priors(&self, choices: &mut [MovePrior], optimism: f32) {
        let nn_index = |mv| Point::from_move(mv).map(|point| self.nn_index(point));
        softmax(choices, |mv| self.prediction.logit(nn_index(mv), optimism));
    }

    fn nn_index(&self, point: Point) -> usize {
        self.symmetry.nn_index(self.position.size(), point.vertex())
    }
}
