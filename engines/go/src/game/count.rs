//! The final count, with dead stones estimated or agreed.

use plyboard_core::{Color, Game, Outcome, Vertex};

use super::GoGame;
use crate::goban::Goban;
use crate::life::{Ownership, Status, classify};
use crate::point::{Grid, Point};
use crate::rules::Scoring;
use crate::scoring::{area_lead, sign, territory_lead};

/// The playouts behind the estimate of dead stones.
const SCORING_PLAYOUTS: usize = 1000;

impl GoGame {
    /// The chains whose estimated status is `status`.
    pub fn chains_with_status(&self, status: Status) -> Vec<Vec<Vertex>> {
        let (goban, statuses) = (&self.position.goban, self.statuses());
        let heads =
            goban.points().filter(|&at| statuses[at] == Some(status) && goban.head(at) == at);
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
        self.count(&classify(&self.position.goban, |_, head| dead(head.vertex()), |_| true))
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

    pub(super) fn statuses(&self) -> Grid<Option<Status>> {
        let mut ownership = Ownership::new(&self.position);
        // With no playouts, no stone is found dead.
        let playouts = if self.rules().removes_dead { SCORING_PLAYOUTS } else { 0 };
        for _ in 0..playouts {
            if !ownership.sample() {
                break;
            }
        }
        ownership.statuses()
    }

    pub(super) fn count(&self, statuses: &Grid<Option<Status>>) -> Option<Outcome> {
        let goban = &self.position.goban;
        let (dead, alive): (Vec<_>, Vec<_>) =
            goban.stones().partition(|&(_, stone)| statuses[stone] == Some(Status::Dead));
        let cleared = Goban::with_stones(goban.size(), alive.into_iter())?;
        let lead = match self.rules().scoring {
            Scoring::Area => area_lead(&cleared),
            Scoring::Territory => {
                territory_lead(&cleared, |point| statuses[point] == Some(Status::Seki))
                    + dead.iter().map(|&(owner, _)| sign(!owner)).sum::<i32>()
                    + self.prisoners(Color::Black) as i32
                    - self.prisoners(Color::White) as i32
            }
        };
        Some(Outcome::new(Color::Black, f64::from(lead) - self.compensation()))
    }
}
