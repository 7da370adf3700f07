//! A network's raw output for a game, with no search, as `kata-raw-nn` shows it.

use plyboard_core::{Board, Color, Game, Position};
use plyboard_nn::katago::ValueOutput;

use super::KataGo;
use super::nn_evaluator::{NnEvaluator, NnOutput};
use super::search_state::{PassHandling, SearchState};
use super::symmetry::NnSymmetry;
use crate::board::point::{Grid, Point};
use crate::board::scoring::sign;
use crate::endgame::ownership::OwnershipEstimate;
use crate::{Go, GoGame};

/// The value, policy and ownership that a network gives a position, with no search.
#[derive(Clone, Debug)]
pub struct RawOutput {
    /// The value output, from White's side.
    pub value: ValueOutput,
    /// The policy, row by row from the top, with `None` for an illegal move.
    pub policy: Vec<Option<f32>>,
    /// The policy for a pass.
    pub pass: f32,
    /// The ownership, row by row from the top: from -1, surely Black's, to 1, surely White's.
    pub ownership: Vec<f32>,
}

impl KataGo {
    /// The network's output for the current position, in each of `symmetries`.
    pub fn raw_outputs(&self, game: &GoGame, symmetries: &[NnSymmetry]) -> Vec<RawOutput> {
        let points = || Point::all_from_top_left(game.board().size());
        self.evaluate_symmetries(game, PassHandling::Raw, symmetries, |search_state, output| {
            let mut policy = output.policy(search_state);
            let pass = policy.pop().flatten().unwrap_or_default();
            let value = output.value();
            RawOutput {
                value: if output.position.to_move() == Color::White { value } else { !value },
                policy,
                pass,
                ownership: points().map(|point| -output.ownership_at(point)).collect(),
            }
        })
    }

    /// The network's ownership and lead, averaged over `symmetries`.
    pub(crate) fn estimate(&self, game: &GoGame, symmetries: &[NnSymmetry]) -> OwnershipEstimate {
        let mut estimate = OwnershipEstimate { ownership: Box::new(Grid::filled(0.0)), lead: 0.0 };
        let part = (symmetries.len() as f32).recip();
        self.evaluate_symmetries(game, PassHandling::Play, symmetries, |_, output| {
            let Go { board, state, .. } = output.position;
            board
                .points()
                .for_each(|point| estimate.ownership[point] += part * output.ownership_at(point));
            estimate.lead += f64::from(part * sign(state.to_move) as f32 * output.value().lead);
        });
        estimate
    }

    fn evaluate_symmetries<T>(
        &self,
        game: &GoGame,
        pass_handling: PassHandling,
        symmetries: &[NnSymmetry],
        mut read: impl FnMut(&SearchState, NnOutput) -> T,
    ) -> Vec<T> {
        let mut search_state = SearchState::new(&game.position_with_history());
        search_state.settings.human_profile = self.input_profile();
        let search_state = &search_state;
        let mut nn = NnEvaluator::new(&self.network, game.board().size());
        let evaluate = |&it| {
            nn.evaluate(search_state, pass_handling, it, &|| true).map(|it| read(search_state, it))
        };
        symmetries.iter().filter_map(evaluate).collect()
    }
}
