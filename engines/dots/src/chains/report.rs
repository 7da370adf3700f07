//! Turns the root moves' estimates and proven bounds into the candidates of a report.

use plyboard_core::{Bound, Candidate, Move, Position, Value, WinEstimate};

use super::root_move::RootMove;
use super::worker::Shared;
use crate::Dots;
use crate::strategies::BOX;
use crate::theory::EdgeEffect;

impl RootMove {
    /// `estimate`, or the nearest that agrees with what has been proved.
    fn clamp_to_bounds(&self, estimate: i32) -> i32 {
        estimate.max(BOX * self.proven.lower).min(BOX * self.proven.upper)
    }

    /// The key by which root moves are ranked, highest first, for a mover that is `lead` boxes
    /// ahead. A proven win comes before any estimate, and a margin that is assured before the same
    /// one that is not.
    pub fn sort_key(&self, lead: i32) -> (bool, i32, bool) {
        let score = self.clamp_to_bounds(self.estimate + self.noise);
        (lead + self.proven.lower > 0, score, score == BOX * self.proven.lower)
    }

    /// The move as a report's candidate. `is_solved` says that the best edge's margin is known, so
    /// that estimates no longer matter.
    pub fn candidate(&self, position: &Dots, is_solved: bool) -> Candidate {
        let lead = position.lead(position.to_move());
        let (lower, upper) = (lead + self.proven.lower, lead + self.proven.upper);
        let proven =
            |margin, bound| (Value::Margin(margin, bound), WinEstimate::proven(margin as f32));
        let (value, estimate) = if lower == upper {
            proven(lower, Bound::Exact)
        } else if is_solved || upper < 0 {
            proven(upper, Bound::Upper)
        } else if lower > 0 {
            proven(lower, Bound::Lower)
        } else {
            let score = BOX * lead + self.clamp_to_bounds(self.estimate);
            let mut estimate =
                WinEstimate::from_lead(score as f32 / BOX as f32, position.logistic_scale());
            // The network's score is a chance of winning, which can stand for more boxes than are left.
            let left = position.open.count_ones() as i32;
            estimate.lead =
                estimate.lead.map(|it| it.clamp((lead - left) as f32, (lead + left) as f32));
            (Value::Estimate(score, self.bound), estimate)
        };
        let mv = self.edge;
        let visits = self.nodes.max(1);
        let pv = self.pv.clone();
        Candidate { mv, visits, value, estimate, prior: None, pv }
    }
}

impl Shared<'_> {
    /// The principal variation after an edge that has `margin`, as far as the table proves it.
    pub fn proven_pv(&self, position: &Dots, mut edge: Move, mut margin: i32) -> Vec<Move> {
        let mut position = position.clone();
        let mut pv = Vec::new();
        loop {
            let completed = EdgeEffect::new(&position, edge).completed;
            margin = if completed == 0 { -margin } else { margin - completed };
            position.play(edge);
            let keeps_margin = |&edge: &Move| {
                let effect = EdgeEffect::new(&position, edge);
                let rest = self.known_bounds(&effect.rest, self.node(effect.rest).key);
                effect.bounds(effect.offer.bounds(rest)).lower >= margin
            };
            let edges: Vec<_> = position.legal_moves().collect();
            let next =
                position.free_capture(&edges).or_else(|| edges.into_iter().find(keeps_margin));
            let Some(next) = next else { return pv };
            pv.push(next);
            edge = next;
        }
    }
}
