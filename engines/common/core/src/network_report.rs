//! What a search on a network reports besides win rates and leads: the rest of KataGo's analysis.
//!
//! Every value is for the side to move at the root. `!` turns it to the other side.

use std::ops::Not;

use crate::{Move, Ownership};

/// The part of a [`Report`](crate::Report) that only a search on a network can give.
#[derive(Clone, Debug, PartialEq)]
pub struct NetworkReport {
    /// The means over the whole tree.
    pub root: NodeSummary,
    /// What the network says of the root, with no search.
    pub raw: RawEvaluation,
    /// The root's moves that have been visited.
    pub moves: Vec<(Move, MoveSummary)>,
}

/// The weighted means over a node and its subtree.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeSummary {
    /// The simulations, with the node's own evaluation.
    pub visits: u64,
    /// The sum of the simulations' weights, which are larger the surer the network is.
    pub weight: f32,
    /// The expected result and score.
    pub value: MeanValue,
    /// What the search maximises: from -1 for a loss to 1 for a win, and a little for the score.
    pub utility: f32,
    /// The means of the auxiliary outputs, if ownership was asked for.
    pub auxiliary: Option<AuxiliaryMeans>,
}

/// The result and the score that a network or its search expects.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MeanValue {
    /// The chance of a win, with a game that has no result as half.
    pub win_rate: f32,
    /// The change in komi that would make the game even.
    pub lead: f32,
    /// The mean final score, where the players care more for winning than for points.
    pub score_mean: f32,
    /// The standard deviation of the final score.
    pub score_stdev: f32,
}

/// The means of the outputs that the search does not steer by.
#[derive(Clone, Debug, PartialEq)]
pub struct AuxiliaryMeans {
    /// Who is likely to own each point.
    pub ownership: Ownership,
    /// The standard deviation of each point's ownership over the subtree.
    pub ownership_stdev: Vec<f32>,
    /// The chance of a cycle that leaves no result.
    pub no_result: f32,
}

/// What the search knows of one of the root's moves.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveSummary {
    /// The node that the move leads to.
    pub node: NodeSummary,
    /// The lower confidence bound (LCB) of the win rate. The best move has the highest.
    pub win_rate_lcb: f32,
    /// The LCB of the utility.
    pub utility_lcb: f32,
    /// The visits of each move of the principal variation, from this one on.
    pub pv_visits: Vec<u64>,
}

/// A network's outputs for one position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RawEvaluation {
    /// The expected result and score.
    pub value: MeanValue,
    /// The chance of a cycle that leaves no result.
    pub no_result: f32,
    /// The network's estimate of its own errors, if it makes one.
    pub errors: Option<ShortTermErrors>,
    /// The playout doubling advantage that the network was told of, always for the side to move.
    pub playout_doubling_advantage: f32,
    /// The policy, row by row from the top and then for the pass, with `None` for an illegal move.
    pub policy: Vec<Option<f32>>,
    /// Who is likely to own each point.
    pub ownership: Ownership,
    /// What a human-imitation network says of the same position, if one is in use beside this.
    pub human: Option<Box<Self>>,
}

/// How far a network expects its values to move in the next few turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShortTermErrors {
    /// The expected change in P(win) - P(loss).
    pub win_loss: f32,
    /// The expected change in the score.
    pub score: f32,
    /// KataGo's variance time: roughly the number of moves until the winner is known.
    pub variance_time: f32,
}

impl Not for MeanValue {
    type Output = Self;

    fn not(self) -> Self {
        let Self { win_rate, lead, score_mean, .. } = self;
        Self { win_rate: 1.0 - win_rate, lead: -lead, score_mean: -score_mean, ..self }
    }
}

impl Not for NodeSummary {
    type Output = Self;

    fn not(self) -> Self {
        let auxiliary = self.auxiliary.map(|it| AuxiliaryMeans { ownership: !it.ownership, ..it });
        Self { value: !self.value, utility: -self.utility, auxiliary, ..self }
    }
}

impl Not for MoveSummary {
    type Output = Self;

    fn not(self) -> Self {
        let (win_rate_lcb, utility_lcb) = (1.0 - self.win_rate_lcb, -self.utility_lcb);
        Self { node: !self.node, win_rate_lcb, utility_lcb, ..self }
    }
}

impl Not for RawEvaluation {
    type Output = Self;

    fn not(self) -> Self {
        let human = self.human.map(|it| Box::new(!*it));
        Self { value: !self.value, ownership: !self.ownership, human, ..self }
    }
}
