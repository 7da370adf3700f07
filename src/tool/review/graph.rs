//! A review as an SVG graph.

use super::GameReview;
use crate::tool::output::plot::{Panel, timeline};

impl GameReview {
    /// Black's win rate and lead after each move, with the listed mistakes marked.
    pub(super) fn graph(&self) -> anyhow::Result<String> {
        let start = self.moves.first().map(|it| (it.number.0 - 1, it.for_black(&it.best)));
        let moves = self.moves.iter().map(|it| (it.number.0, it.for_black(&it.played)));
        let (rates, leads): (Vec<_>, Vec<_>) = (start.into_iter().chain(moves))
            .map(|(number, (rate, lead))| {
                ((number, 100.0 * f64::from(rate)), (number, lead.value.into()))
            })
            .unzip();
        let widest = leads.iter().map(|&(_, lead)| f64::abs(lead)).fold(1.0, f64::max);
        let mut panels =
            vec![Panel { name: "Black's win rate, %", range: 0.0..100.0, points: rates }];
        if self.has_lead {
            panels.push(Panel { name: "Black's lead", range: -widest..widest, points: leads });
        }
        let marked: Vec<_> = self.mistakes().map(|it| it.number.0).collect();
        timeline(&self.heading(), "Move", &panels, &marked)
    }
}
