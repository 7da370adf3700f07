//! The evaluation of the heuristic search, which sees what the solver sees without a search.

use plyboard_core::{Move, Outlook, Position, Precision};
use plyboard_search::alphabeta::{DECISIVE, Evaluation, Heuristic};

use crate::Connect4;
use crate::solver::{Node, Score};

pub(super) struct Judgement;

impl Evaluation<Connect4> for Judgement {
    /// Plays out forced moves, since a threat that is about to be blocked is worth nothing.
    #[inline]
    fn evaluate(&self, position: &Connect4) -> i32 {
        let (layout, mut node) = (position.layout, Node::of(position));
        let (mut quiet, mut sign) = (position.clone(), 1);
        loop {
            let bounds = node.evident_bounds(layout);
            if let Some(Score(result)) = bounds.settled(Precision::Sign) {
                return sign * result * DECISIVE;
            } else if !node.is_forced() {
                let most = if bounds.upper > Score::DRAW { DECISIVE } else { 0 };
                return sign * quiet.evaluate().min(most);
            }
            quiet.play(Move::new(node.moves.trailing_zeros() as usize));
            (node, sign) = (node.after(layout, node.moves), -sign);
        }
    }

    fn outlook(&self, root: &Connect4, evaluation: i32) -> Outlook {
        root.outlook(evaluation)
    }
}
