//! Telling the caller how a search goes.

use std::time::{Duration, Instant};

use plyboard_core::{Move, Report};

/// Passes reports on. One step of a search can take minutes, so meanwhile it repeats the latest with
/// the nodes that have been spent since.
pub(super) struct Observer<'a> {
    tell: &'a mut dyn FnMut(&Report),
    interval: Duration,
    told: Instant,
    latest: Report,
    /// The edge that is being searched.
    edge: Move,
    /// How many of the leading thread's nodes are in the visits of `latest`.
    credited: u64,
}

impl<'a> Observer<'a> {
    pub fn new(tell: &'a mut dyn FnMut(&Report), interval: Duration) -> Self {
        let (told, latest) = (Instant::now(), Report::unsearched(Move::PASS));
        Self { tell, interval, told, latest, edge: Move::PASS, credited: 0 }
    }

    /// `own_nodes`, here and below, are all that the leading thread has searched.
    pub fn show(&mut self, report: Report, own_nodes: u64) {
        (self.tell)(&report);
        (self.latest, self.credited, self.told) = (report, own_nodes, Instant::now());
    }

    /// Notes that the nodes from here on are spent on `edge`.
    pub fn turn_to(&mut self, edge: Move, own_nodes: u64) {
        if let Some(searched) = self.latest.candidates.iter_mut().find(|it| it.mv == self.edge) {
            searched.visits += own_nodes - self.credited;
        }
        (self.edge, self.credited) = (edge, own_nodes);
    }

    /// Repeats the latest report, if it is old.
    pub fn refresh(&mut self, own_nodes: u64, all_nodes: u64) {
        if self.told.elapsed() >= self.interval {
            self.turn_to(self.edge, own_nodes);
            self.show(Report { nodes: all_nodes, ..self.latest.clone() }, own_nodes);
        }
    }
}
