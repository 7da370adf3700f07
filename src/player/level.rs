//! Weaker opponents, made from any strategy that searches.
//!
//! A level makes a small search, and then samples one of its best moves with a softmax temperature.
//! So it goes wrong as people do, by not seeing far enough and by misjudging, and never plays a move
//! at random.

use plyboard_core::{
    AnalysisOptions, Candidate, Limits, Mebibytes, Move, Options, Report, Rng, SearchKind,
    StrategyEntry, Value,
};

use super::Level;

const WEAK_LEVELS: usize = Level::FULL_STRENGTH.index();
/// Lower levels play the ending of a game with the search of this level.
const ENDING_LEVEL: Level = Level::new(8);
/// The visits that the priors count for, so that a few simulations do not rule out all other moves.
const PRIOR_VISITS: f32 = 2.0;

/// The search limits and the temperature of a level below full strength.
#[derive(Clone, Copy)]
pub(super) enum LevelParams {
    Deepening(DeepeningParams),
    Tree(TreeParams),
}

#[derive(Clone, Copy)]
pub(super) struct DeepeningParams {
    depth: u8,
    /// A node limit, which holds the work down in a game with many moves.
    nodes: u64,
    /// The loss in log-odds that makes a move e times less likely, in an even game.
    temperature: f32,
}

#[derive(Clone, Copy)]
pub struct TreeParams {
    pub simulations: u64,
    /// A move is played in proportion to its visits, raised to the inverse of this.
    pub temperature: f32,
}

/// A level whose strength has been measured, and which therefore brings its own strategy.
pub struct RankedOpponent<B> {
    pub strategy: StrategyEntry<B>,
    /// The strategy's options until the ending, which it plays with the user's.
    pub options: Options,
    pub params: TreeParams,
}

const DEEPENING: [DeepeningParams; WEAK_LEVELS] = [
    DeepeningParams { depth: 1, nodes: 1_000, temperature: 1.0 },
    DeepeningParams { depth: 2, nodes: 4_000, temperature: 0.8 },
    DeepeningParams { depth: 2, nodes: 4_000, temperature: 0.3 },
    DeepeningParams { depth: 4, nodes: 10_000, temperature: 0.2 },
    DeepeningParams { depth: 5, nodes: 25_000, temperature: 0.11 },
    DeepeningParams { depth: 6, nodes: 100_000, temperature: 0.065 },
    DeepeningParams { depth: 8, nodes: 150_000, temperature: 0.055 },
    DeepeningParams { depth: 10, nodes: 600_000, temperature: 0.012 },
    DeepeningParams { depth: 14, nodes: 1_500_000, temperature: 0.005 },
];

const TREES: [TreeParams; WEAK_LEVELS] = [
    TreeParams { simulations: 2, temperature: 3.0 },
    TreeParams { simulations: 6, temperature: 1.5 },
    TreeParams { simulations: 16, temperature: 1.0 },
    TreeParams { simulations: 45, temperature: 0.75 },
    TreeParams { simulations: 120, temperature: 0.6 },
    TreeParams { simulations: 300, temperature: 0.5 },
    TreeParams { simulations: 700, temperature: 0.4 },
    TreeParams { simulations: 1_600, temperature: 0.3 },
    TreeParams { simulations: 4_000, temperature: 0.2 },
];

/// A network's raw policy already plays well, so the lowest levels only raise the temperature.
const NETWORKS: [TreeParams; WEAK_LEVELS] = [
    TreeParams { simulations: 1, temperature: 30.0 },
    TreeParams { simulations: 1, temperature: 5.0 },
    TreeParams { simulations: 1, temperature: 2.5 },
    TreeParams { simulations: 1, temperature: 1.5 },
    TreeParams { simulations: 1, temperature: 0.9 },
    TreeParams { simulations: 4, temperature: 0.6 },
    TreeParams { simulations: 16, temperature: 0.5 },
    TreeParams { simulations: 50, temperature: 0.35 },
    TreeParams { simulations: 150, temperature: 0.2 },
];

impl LevelParams {
    /// A level chooses among the six best moves, so the search needs a MultiPV of six.
    pub const ANALYSIS: AnalysisOptions = AnalysisOptions::with_multi_pv(6);
    /// Memory that is ample for a level's search, and small enough to allocate for every move.
    pub const MEMORY: Mebibytes = Mebibytes(16);

    /// A level's parameters. `None` at full strength, and for a strategy that does not search.
    pub fn new(level: Level, kind: SearchKind) -> Option<Self> {
        match kind {
            SearchKind::NoSearch => None,
            SearchKind::Deepening => DEEPENING.get(level.index()).copied().map(Self::Deepening),
            SearchKind::Simulations => TREES.get(level.index()).copied().map(Self::Tree),
            SearchKind::Evaluations => NETWORKS.get(level.index()).copied().map(Self::Tree),
        }
    }

    /// The parameters of at least [`ENDING_LEVEL`], which fills the dame without losing a point.
    pub fn for_ending(self, kind: SearchKind) -> Self {
        Self::new(ENDING_LEVEL, kind).filter(|it| it.work().0 > self.work().0).unwrap_or(self)
    }

    /// The limits on nodes and on depth.
    fn work(self) -> (u64, Option<u8>) {
        match self {
            Self::Deepening(DeepeningParams { nodes, depth, .. }) => (nodes, Some(depth)),
            Self::Tree(TreeParams { simulations, .. }) => (simulations, None),
        }
    }

    /// `limits`, or this level's wherever they are tighter.
    pub fn tighten<'a>(self, limits: Limits<'a>) -> Limits<'a> {
        let (nodes, depth) = self.work();
        Limits {
            nodes: limits.nodes.into_iter().chain([nodes]).min(),
            depth: limits.depth.into_iter().chain(depth).min(),
            ..limits
        }
    }

    /// The move to play, given a search within this level's limits.
    pub fn sample_move(self, report: &Report, rng: &mut Rng) -> Move {
        let prior_sum: f32 = report.candidates.iter().filter_map(|it| it.prior).sum();
        let logit = |candidate| self.logit(candidate, prior_sum);
        if report.candidates.first().and_then(logit).is_none() {
            return report.best;
        }
        // The Gumbel-max trick: the largest of these sums is a sample from the softmax.
        let considered = report.candidates.iter().take(Self::ANALYSIS.multi_pv);
        let draws = considered.filter_map(|it| Some((logit(it)? + rng.gumbel(), it.mv)));
        draws.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(report.best, |(_, mv)| mv)
    }

    /// A move's logit for sampling. `None` for a pass and for a proven win or loss, which are never
    /// left to chance.
    fn logit(self, candidate: &Candidate, prior_sum: f32) -> Option<f32> {
        match (self, candidate.value) {
            _ if candidate.mv == Move::PASS => None,
            (Self::Tree(tree), Value::WinRate(_)) => {
                let prior = candidate.prior.map_or(0.0, |prior| prior / prior_sum);
                Some((candidate.visits as f32 + PRIOR_VISITS * prior).ln() / tree.temperature)
            }
            (Self::Deepening(it), value @ (Value::Estimate(..) | Value::Margin(0, _))) => {
                // The same loss is harder to see in a lopsided position.
                value.is_exact().then(|| candidate.estimate.log_odds().asinh() / it.temperature)
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use plyboard_core::{Bound, WinEstimate};

    use super::*;

    fn estimate(index: usize, log_odds: f32, bound: Bound) -> Candidate {
        let value = Value::Estimate(0, bound);
        let estimate = WinEstimate::from_log_odds(log_odds);
        Candidate { value, estimate, ..Candidate::solved(Move::new(index), 0) }
    }

    /// How often each of the first four moves is played at level 1, in a thousand tries.
    fn picks(candidates: Vec<Candidate>) -> [usize; 4] {
        let report = Report { candidates, ..Report::unsearched(Move::new(0)) };
        let (mut rng, mut counts) = (Rng::new(1), [0; 4]);
        for _ in 0..1000 {
            counts[LevelParams::Deepening(DEEPENING[0]).sample_move(&report, &mut rng).index()] +=
                1;
        }
        counts
    }

    #[test]
    fn a_worse_move_is_rarer_and_a_known_blunder_is_never_played() {
        let [best, worse, unvalued, losing] = picks(vec![
            estimate(0, 0.0, Bound::Exact),
            estimate(1, -0.3, Bound::Exact),
            estimate(2, -0.3, Bound::Upper),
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
