//! Weaker opponents, made from any strategy that searches.
//!
//! A level does little work, and then picks among the moves that it has found good. So it goes wrong
//! as people do, by not seeing far enough and by misjudging, and never plays a move at random.

use plyboard_core::{Candidate, Detail, Limits, Mebibytes, Move, Report, Rng, Value, Work};

use crate::values::Within;

pub(crate) const FULL_STRENGTH: u64 = 10;
pub(crate) type Level = Within<1, FULL_STRENGTH>;

/// The visits that the priors count for, so that a few simulations do not rule out all other moves.
const PRIOR_VISITS: f32 = 2.0;

/// What a level below full strength may do.
#[derive(Clone, Copy)]
pub(super) struct Rung {
    deepening: Deepening,
    tree: Tree,
}

#[derive(Clone, Copy)]
struct Deepening {
    depth: u8,
    /// Holds the work down in a game with many moves.
    nodes: u64,
    /// The loss in log-odds that makes a move e times less likely, in an even game.
    temperature: f32,
}

#[derive(Clone, Copy)]
struct Tree {
    simulations: u64,
    /// A move is played in proportion to its visits, raised to the inverse of this.
    temperature: f32,
}

const fn rung(
    (depth, nodes, blur): (u8, u64, f32),
    (simulations, temperature): (u64, f32),
) -> Rung {
    Rung {
        deepening: Deepening { depth, nodes, temperature: blur },
        tree: Tree { simulations, temperature },
    }
}

const LADDER: [Rung; FULL_STRENGTH as usize - 1] = [
    rung((1, 1_000, 1.0), (2, 3.0)),
    rung((2, 4_000, 0.8), (6, 1.5)),
    rung((2, 4_000, 0.25), (16, 1.0)),
    rung((3, 10_000, 0.2), (45, 0.75)),
    rung((4, 25_000, 0.15), (120, 0.6)),
    rung((6, 100_000, 0.08), (300, 0.5)),
    rung((8, 250_000, 0.04), (700, 0.4)),
    rung((10, 600_000, 0.02), (1_600, 0.3)),
    rung((14, 1_500_000, 0.005), (4_000, 0.2)),
];

impl Rung {
    /// It chooses among so many of the best moves, all of which the search has to value.
    pub const DETAIL: Detail = Detail::of_lines(6);
    /// Ample for the work, and little enough to be set up afresh for every move.
    pub const MEMORY: Mebibytes = Mebibytes(16);

    /// `None` at full strength, and for a strategy that has no work to limit.
    pub fn of(Within(level): Level, work: Work) -> Option<Self> {
        LADDER.get(level as usize - 1).copied().filter(|_| work != Work::Glance)
    }

    /// `limits`, or this level's wherever they are tighter.
    pub fn restrain<'a>(&self, work: Work, limits: Limits<'a>) -> Limits<'a> {
        let Deepening { depth, nodes, .. } = self.deepening;
        let nodes = if work == Work::Simulations { self.tree.simulations } else { nodes };
        Limits {
            nodes: Some(limits.nodes.map_or(nodes, |own| own.min(nodes))),
            depth: Some(limits.depth.map_or(depth, |own| own.min(depth))),
            ..limits
        }
    }

    /// The move to play, given a search within this level's limits.
    pub fn pick(&self, work: Work, report: &Report, rng: &mut Rng) -> Move {
        let all_priors: f32 = report.candidates.iter().filter_map(|it| it.prior).sum();
        // `None` for a move that is not a matter of judgement. A level that has seen a forced win
        // takes it, and one that has seen a trap keeps out of it.
        let merit = |candidate: &Candidate| match (work, candidate.value) {
            _ if candidate.mv == Move::PASS => None,
            (Work::Simulations, Value::WinRate(_)) => {
                let prior = candidate.prior.map_or(0.0, |prior| prior / all_priors);
                Some((candidate.visits as f32 + PRIOR_VISITS * prior).ln() / self.tree.temperature)
            }
            (Work::Deepening, value @ (Value::Estimate(..) | Value::Margin(0, _))) => {
                // The same loss is harder to see in a lopsided position.
                let worth = candidate.outlook.log_odds().asinh();
                value.is_exact().then_some(worth / self.deepening.temperature)
            }
            _ => None,
        };
        if report.candidates.first().and_then(merit).is_none() {
            return report.best;
        }
        // The largest of these sums is a draw from the softmax of the merits.
        let in_mind = report.candidates.iter().take(Self::DETAIL.lines);
        let draws = in_mind.filter_map(|it| Some((merit(it)? + rng.gumbel(), it)));
        draws.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(report.best, |(_, picked)| picked.mv)
    }
}

#[cfg(test)]
mod tests {
    use plyboard_core::{Bound, Outlook};

    use super::*;

    fn estimate(index: usize, log_odds: f32, bound: Bound) -> Candidate {
        let (value, outlook) = (Value::Estimate(0, bound), Outlook::of_log_odds(log_odds));
        Candidate { value, outlook, ..Candidate::solved(Move::new(index), 0) }
    }

    /// How often each of the first four moves is played at level 1, in a thousand tries.
    fn picks(candidates: Vec<Candidate>) -> [usize; 4] {
        let report = Report { candidates, ..Report::unsearched(Move::new(0)) };
        let (mut rng, mut counts) = (Rng::new(1), [0; 4]);
        for _ in 0..1000 {
            counts[LADDER[0].pick(Work::Deepening, &report, &mut rng).index()] += 1;
        }
        counts
    }

    #[test]
    fn a_worse_move_is_rarer_and_a_known_blunder_is_never_played() {
        let [best, worse, unvalued, losing] = picks(vec![
            estimate(0, 0.0, Bound::Exact),
            estimate(1, -0.3, Bound::Exact),
            estimate(2, -0.3, Bound::AtMost),
            Candidate::solved(Move::new(3), -1),
        ]);
        assert!(best > worse && worse > 300, "{best} {worse}");
        assert_eq!([unvalued, losing], [0, 0]);
    }

    #[test]
    fn a_win_that_is_seen_is_taken() {
        let candidates = vec![Candidate::solved(Move::new(0), 1), estimate(1, 19.0, Bound::Exact)];
        assert_eq!(picks(candidates), [1000, 0, 0, 0]);
    }
}
