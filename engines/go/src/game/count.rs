//! The final count, with dead stones estimated or agreed.

use plyboard_core::{Board, Color, Game, Outcome, Position, Size, Vertex};

use super::GoGame;
use crate::closing::Closing;
use crate::life::{Status, Statuses};
use crate::ownership::Ownership;
use crate::patterns::Knowledge;
use crate::point::Point;
use crate::rules::Scoring;
use crate::scoring::{area_komi, area_lead, sign, territory_lead};

/// The playouts behind the estimate of dead stones.
const SCORING_PLAYOUTS: usize = 1000;
/// With dame on more than one point in so many, a game is far from over.
const OPEN_SHARE: usize = 4;

/// How a game is likely to end.
#[derive(Clone, Debug)]
pub struct Forecast {
    /// From the top left, who will own each point: from -1, surely White, to 1, surely Black.
    pub rows: Vec<Vec<f32>>,
    /// The mean result, to a tenth of a point.
    pub outcome: Outcome,
}

impl GoGame {
    /// The chains whose estimated status is `status`.
    pub fn chains_with_status(&self, status: Status) -> Vec<Vec<Vertex>> {
        let (goban, statuses) = (&self.position.goban, self.statuses());
        let heads = goban.points().filter(|&at| statuses.is(at, status) && goban.head(at) == at);
        let mut chains: Vec<Vec<_>> =
            heads.map(|head| goban.chain(head).map(Point::vertex).collect()).collect();
        chains.iter_mut().for_each(|chain| chain.sort_unstable());
        chains.sort_unstable();
        chains
    }

    /// The stones of the chain at `vertex`, if a stone is there.
    pub fn chain_at(&self, vertex: Vertex) -> Option<Vec<Vertex>> {
        let goban = &self.position.goban;
        let stone = goban.size().contains(vertex).then(|| Point::from_vertex(vertex))?;
        goban.cell(stone).color().map(|_| goban.chain(stone).map(Point::vertex).collect())
    }

    /// The result if exactly the stones that are `dead` are lifted.
    pub fn count_without(&self, dead: impl Fn(Vertex) -> bool) -> Option<Outcome> {
        Some(self.count(&Statuses::agreed(&self.position.goban, |head| dead(head.vertex()))))
    }

    /// The result of a game whose last `steps` were played only to show which stones are dead.
    ///
    /// By area, the board is counted as it stands. By territory those moves would cost points, so
    /// the board from before them is counted, without the chains of which no stone is left.
    pub fn count_after_dispute(&self, steps: usize) -> Option<Outcome> {
        if self.rules().scoring == Scoring::Area {
            return self.count_without(|_| false);
        }
        let mut before = self.clone();
        (0..steps).for_each(|_| before.undo());
        let (then, now) = (&before.position.goban, &self.position.goban);
        before.count_without(|vertex| {
            then.chain(Point::from_vertex(vertex)).all(|stone| now.cell(stone) != then.cell(stone))
        })
    }

    /// Who is likely to own each point, and by how much Black is likely to win.
    pub fn forecast(&self) -> Forecast {
        let (Size { width, height }, ownership) = (self.position.size(), self.prospects());
        let share = |column, row| ownership.share(Point::from_vertex(Vertex::new(column, row)));
        let row = |row| (0..width).map(|column| share(column, row)).collect();
        let margin = self.expected_margin(&ownership);
        let margin =
            Some((10.0 * margin).round() / 10.0).filter(|it| it.is_finite()).unwrap_or(margin);
        let rows = (0..height).rev().map(row).collect();
        Forecast { rows, outcome: Outcome::new(Color::Black, margin) }
    }

    /// The result, with an estimate of all that the players have left undone.
    pub(super) fn count_by_estimate(&self) -> Outcome {
        let (position, goban) = (&self.position, &self.position.goban);
        if !self.rules().removes_dead {
            return self.count(&self.statuses());
        }
        let ownership = &self.ownership();
        let statuses = &Statuses::estimated(goban, ownership);
        let closing = Closing { position, statuses, ownership };
        let (dame, unfenced) = closing.open_points();
        let is_open = dame * OPEN_SHARE > goban.size().area();
        let goes_on = position.outcome().is_none();
        let needs_closing = self.rules().scoring == Scoring::Territory || goes_on && unfenced > 0;
        match (goban.is_sparse(), is_open) {
            (false, false) if needs_closing => self.outcome(closing.lead()),
            (false, true) if goes_on => {
                let lead = (self.expected_margin(&self.prospects()) + self.compensation()).round();
                Outcome::new(Color::Black, lead - self.compensation())
            }
            _ => self.count(statuses),
        }
    }

    fn ownership(&self) -> Ownership<'static> {
        completed(Ownership::new(&self.position, &Knowledge::built_in().policy))
    }

    fn prospects(&self) -> Ownership<'static> {
        completed(Ownership::in_turn(&self.position, &Knowledge::built_in().policy))
    }

    fn expected_margin(&self, ownership: &Ownership) -> f64 {
        f64::from(ownership.lead()) - area_komi(&self.root(self.position.to_move()).position)
    }

    fn statuses(&self) -> Statuses {
        let goban = &self.position.goban;
        if self.rules().removes_dead {
            Statuses::estimated(goban, &self.ownership())
        } else {
            Statuses::agreed(goban, |_| false)
        }
    }

    /// The result on the board as it stands.
    fn count(&self, statuses: &Statuses) -> Outcome {
        let goban = &self.position.goban;
        let cleared = statuses.cleared(goban);
        self.outcome(match self.rules().scoring {
            Scoring::Area => area_lead(&cleared),
            Scoring::Territory => {
                let dead = goban.stones().filter(|&(_, stone)| statuses.is(stone, Status::Dead));
                territory_lead(&cleared, |point| statuses.is(point, Status::Seki))
                    + dead.map(|(owner, _)| sign(!owner)).sum::<i32>()
            }
        })
    }

    /// Adds the prisoners, if they count, and the komi to Black's lead on the board.
    fn outcome(&self, mut lead: i32) -> Outcome {
        if self.rules().scoring == Scoring::Territory {
            lead += self.prisoners(Color::Black) as i32 - self.prisoners(Color::White) as i32;
        }
        Outcome::new(Color::Black, f64::from(lead) - self.compensation())
    }
}

fn completed(mut ownership: Ownership) -> Ownership {
    ownership.extend_to(SCORING_PLAYOUTS, || true);
    ownership
}
