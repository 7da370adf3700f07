//! Asking a network about one position.

use std::fmt;
use std::str::FromStr;

use plyboard_core::{Board, Color, Expected, Game, Move, Position, Rng, Size, Vertex};
use plyboard_nn::Instructions;
use plyboard_nn::katago::{Inputs, Network, Prediction, Prospects, Workspace};
use plyboard_search::mcts::{Choice, softmax};

use super::KataGo;
use super::features::Encoder;
use super::situation::{Reading, Situation};
use crate::point::{Grid, Point};
use crate::rules::{KoRule, Scoring};
use crate::scoring::sign;
use crate::{Go, GoGame};

/// How far the policy leans towards the optimistic one, at a root and in `kata-raw-nn`.
pub(super) const ROOT_OPTIMISM: f32 = 0.2;

/// One of the eight ways to show a network the board, by KataGo's number for it:
/// `swap the axes, last | flip the columns | flip the rows`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation(u8);

impl Orientation {
    const COUNT: u8 = 8;

    /// Each in turn.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self)
    }

    pub(super) fn random(rng: &mut Rng) -> Self {
        Self(rng.below(Self::COUNT.into()) as u8)
    }

    /// Where a vertex is among the network's points. A rectangle's axes are never swapped.
    #[inline]
    pub(super) fn site(self, size: Size, Vertex { column, row }: Vertex) -> usize {
        let y = if self.0 & 1 == 0 { size.height - 1 - row } else { row };
        let x = if self.0 & 2 == 0 { column } else { size.width - 1 - column };
        let (y, x) = if self.0 & 4 != 0 && size.width == size.height { (x, y) } else { (y, x) };
        usize::from(y) * usize::from(size.width) + usize::from(x)
    }
}

impl FromStr for Orientation {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        Expected("a symmetry from 0 to 7, or all").among(Self::all(), text)
    }
}

impl fmt::Display for Orientation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One thread's means of asking a network about positions on one board.
pub(super) struct Oracle<'a> {
    network: &'a Network,
    encoder: Encoder,
    inputs: Inputs,
    workspace: Workspace,
}

/// A network's answer, turned back to the board as it lies.
pub(super) struct Answer<'a> {
    prediction: &'a Prediction,
    position: &'a Go,
    orientation: Orientation,
}

impl<'a> Oracle<'a> {
    pub fn new(network: &'a Network, size: Size) -> Self {
        let encoder = Encoder::new(size, network.assumes_suicide());
        let workspace = network.workspace(Instructions::best(), size);
        Self { network, encoder, inputs: Inputs::default(), workspace }
    }

    /// `None` if `goes_on` has said no.
    pub fn ask<'s>(
        &'s mut self,
        situation: &'s Situation,
        view @ (_, orientation): (Reading, Orientation),
        goes_on: &dyn Fn() -> bool,
    ) -> Option<Answer<'s>> {
        self.encoder.encode(situation, view, &mut self.inputs);
        let prediction = self.network.run(&self.inputs, &mut self.workspace, goes_on)?;
        Some(Answer { prediction, position: &situation.position, orientation })
    }
}

impl Answer<'_> {
    /// For the side to move.
    pub fn prospects(&self) -> Prospects {
        let rules = self.position.rules;
        self.prediction.prospects(rules.ko == KoRule::Simple || rules.scoring == Scoring::Territory)
    }

    /// From -1, surely White's, to 1, surely Black's.
    pub fn share(&self, point: Point) -> f32 {
        sign(self.position.to_move()) as f32 * self.prediction.ownership(self.site(point))
    }

    /// The [`share`](Self::share) of every point.
    pub fn shares(&self) -> Grid<f32> {
        let mut shares = Grid::filled(0.0);
        self.position.goban.points().for_each(|point| shares[point] = self.share(point));
        shares
    }

    /// Shares out the chances among `choices`, as if they were all the legal moves.
    pub fn weigh(&self, choices: &mut [Choice], optimism: f32) {
        let site = |mv| Point::from_move(mv).map(|point| self.site(point));
        softmax(choices, |mv| self.prediction.logit(site(mv), optimism));
    }

    fn site(&self, point: Point) -> usize {
        self.orientation.site(self.position.size(), point.vertex())
    }
}

/// All that a network says of a position, with no search.
#[derive(Clone, Debug)]
pub struct Opinion {
    /// For White.
    pub prospects: Prospects,
    /// Row by row from the top, the chance of each legal move.
    pub policy: Vec<Option<f32>>,
    /// The chance of a pass.
    pub pass: f32,
    /// Row by row from the top: from -1, surely Black's, to 1, surely White's.
    pub ownership: Vec<f32>,
}

/// How a network expects a game to end.
pub(crate) struct Estimate {
    /// From -1, surely White's, to 1, surely Black's.
    pub shares: Box<Grid<f32>>,
    /// Black's, after komi.
    pub lead: f32,
}

impl KataGo {
    /// What it says of the position on the board, shown in each of `orientations`.
    pub fn opinions(&self, game: &GoGame, orientations: &[Orientation]) -> Vec<Opinion> {
        let points = || Point::from_the_top(game.board().size());
        self.survey(game, Reading::Raw, orientations, |situation, answer| {
            let legal = points().filter(|&point| situation.is_legal(point)).map(Point::mv);
            let mut choices: Vec<_> = legal.chain([Move::PASS]).map(Choice::of).collect();
            answer.weigh(&mut choices, ROOT_OPTIMISM);
            let chance = |mv| choices.iter().find(|it| it.mv == mv).map(|it| it.chance);
            let prospects = answer.prospects();
            Opinion {
                prospects: if answer.position.to_move() == Color::White {
                    prospects
                } else {
                    !prospects
                },
                policy: points().map(|point| chance(point.mv())).collect(),
                pass: chance(Move::PASS).unwrap_or_default(),
                ownership: points().map(|point| -answer.share(point)).collect(),
            }
        })
    }

    /// The mean of its answers in every orientation.
    pub(crate) fn estimate(&self, game: &GoGame) -> Estimate {
        let mut estimate = Estimate { shares: Box::new(Grid::filled(0.0)), lead: 0.0 };
        let (all, part) =
            (Vec::from_iter(Orientation::all()), f32::from(Orientation::COUNT).recip());
        self.survey(game, Reading::Play, &all, |_, answer| {
            let Go { goban, state, .. } = answer.position;
            goban.points().for_each(|point| estimate.shares[point] += part * answer.share(point));
            estimate.lead += part * sign(state.to_move) as f32 * answer.prospects().lead;
        });
        estimate
    }

    fn survey<T>(
        &self,
        game: &GoGame,
        reading: Reading,
        orientations: &[Orientation],
        mut read: impl FnMut(&Situation, Answer) -> T,
    ) -> Vec<T> {
        let situation = &Situation::at(&game.position_with_past());
        let mut oracle = Oracle::new(&self.0, game.board().size());
        let ask =
            |&it| oracle.ask(situation, (reading, it), &|| true).map(|it| read(situation, it));
        orientations.iter().filter_map(ask).collect()
    }
}
