//! Dead stones, ownership and the score, as playouts or a network see them.

use plyboard_core::{Board, Color, Outcome, Position, Size, Vertex};

use super::GoGame;
use crate::KataGo;
use crate::closing::Closing;
use crate::katago::Estimate;
use crate::life::{Status, Statuses};
use crate::ownership::Ownership;
use crate::patterns::Knowledge;
use crate::point::{Grid, Point};
use crate::rules::Scoring;

/// The playouts behind the estimate of dead stones.
const SCORING_PLAYOUTS: usize = 1000;
/// With dame on more than one point in so many, a game is far from over.
const OPEN_SHARE: usize = 4;
/// A network's lead may differ from the sum of its ownership by this much for each undecided point.
/// The lead is the better guide in an ordinary game, but not with a komi or a board that is strange to it.
const LEEWAY: f64 = 0.25;

/// How a game is likely to end.
#[derive(Clone, Debug)]
pub struct Forecast {
    /// From the top left, who will own each point: from -1, surely White, to 1, surely Black.
    pub rows: Vec<Vec<f32>>,
    /// The mean result, to a tenth of a point.
    pub outcome: Outcome,
}

/// Answers for a game. The same position always gets the same answers.
#[derive(Clone)]
pub struct Estimator<'a> {
    game: &'a GoGame,
    network: Option<KataGo>,
}

impl GoGame {
    /// Estimates by a network if there is one, and otherwise by playouts.
    pub fn estimator(&self, network: Option<&KataGo>) -> Estimator<'_> {
        Estimator { game: self, network: network.cloned() }
    }
}

impl Estimator<'_> {
    /// The chains whose status is `status`.
    pub fn chains_with_status(&self, status: Status) -> Vec<Vec<Vertex>> {
        let (goban, statuses) = (&self.game.position.goban, self.statuses());
        let heads = goban.points().filter(|&at| statuses.is(at, status) && goban.head(at) == at);
        let mut chains: Vec<Vec<_>> =
            heads.map(|head| goban.chain(head).map(Point::vertex).collect()).collect();
        chains.iter_mut().for_each(|chain| chain.sort_unstable());
        chains.sort_unstable();
        chains
    }

    /// Who is likely to own each point, and by how much Black is likely to win.
    pub fn forecast(&self) -> Forecast {
        let (Size { width, height }, (shares, margin)) =
            (self.game.position.size(), self.prospects());
        let share = |column, row| shares[Point::from_vertex(Vertex::new(column, row))];
        let row = |row| (0..width).map(|column| share(column, row)).collect();
        let margin =
            Some((10.0 * margin).round() / 10.0).filter(|it| it.is_finite()).unwrap_or(margin);
        let rows = (0..height).rev().map(row).collect();
        Forecast { rows, outcome: Outcome::new(Color::Black, margin) }
    }

    /// The result, with an estimate of all that the players have left undone.
    pub fn score(&self) -> Outcome {
        let (game, position) = (self.game, &self.game.position);
        if !game.rules().removes_dead {
            return game.count(&self.statuses());
        }
        let (goban, ownership) = (&position.goban, &self.ownership());
        let statuses = &Statuses::estimated(goban, ownership);
        let closing = Closing { position, statuses, ownership };
        let (dame, unfenced) = closing.open_points();
        let is_open = dame * OPEN_SHARE > goban.size().area();
        let goes_on = position.outcome().is_none();
        let needs_closing = game.rules().scoring == Scoring::Territory || goes_on && unfenced > 0;
        match (goban.is_sparse(), is_open) {
            (false, false) if needs_closing => game.outcome(closing.lead()),
            (false, true) if goes_on => {
                let lead = (self.prospects().1 + game.compensation()).round();
                Outcome::new(Color::Black, lead - game.compensation())
            }
            _ => game.count(statuses),
        }
    }

    /// For a game that is to be counted now.
    fn ownership(&self) -> Ownership<'static> {
        let mut ownership =
            completed(Ownership::new(&self.game.position, &Knowledge::built_in().policy));
        self.network
            .as_ref()
            .inspect(|network| ownership.defer_to(&network.estimate(self.game).shares));
        ownership
    }

    /// For a game that goes on: each point's share from -1 for White to 1, and Black's margin.
    fn prospects(&self) -> (Box<Grid<f32>>, f64) {
        let position = &self.game.position;
        let komi = self.game.root(position.to_move()).position.area_komi();
        if let Some(Estimate { shares, lead }) =
            self.network.as_ref().map(|it| it.estimate(self.game))
        {
            let all = || position.goban.points().map(|point| f64::from(shares[point]));
            let owned = all().sum::<f64>() - komi;
            let leeway = LEEWAY * all().map(|share| 1.0 - share.abs()).sum::<f64>();
            let margin = f64::from(lead).max(owned - leeway).min(owned + leeway);
            return (shares, margin);
        }
        let ownership = completed(Ownership::in_turn(position, &Knowledge::built_in().policy));
        let mut shares = Box::new(Grid::filled(0.0));
        position.goban.points().for_each(|point| shares[point] = ownership.share(point));
        (shares, f64::from(ownership.lead()) - komi)
    }

    fn statuses(&self) -> Statuses {
        let goban = &self.game.position.goban;
        if self.game.rules().removes_dead {
            Statuses::estimated(goban, &self.ownership())
        } else {
            Statuses::agreed(goban, |_| false)
        }
    }
}

fn completed(mut ownership: Ownership) -> Ownership {
    ownership.extend_to(SCORING_PLAYOUTS, || true);
    ownership
}
