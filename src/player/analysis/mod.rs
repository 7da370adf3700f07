//! A search's report in terms that are the same for every game and strategy.

mod calibration;
mod fallback;
mod reporting;
mod request;
mod restriction;
mod symmetry;

use std::ops::Not;

use plyboard_core::{
    Action, Board, Bound, Candidate, Color, Limits, Move, MoveSummary, NodeSummary, Ownership,
    Position, RawEvaluation, Report, Root, SearchKind, StrategyEntry, Value, WinEstimate,
};
use plyboard_stats::Estimate;

pub use self::calibration::Calibration;
pub(crate) use self::reporting::{Extras, Perspective, Reporting};
pub(crate) use self::request::AnalysisRequest;
pub(crate) use self::restriction::{FilterKind, MoveFilter, Region, Restriction};
pub(super) use self::symmetry::RootSymmetries;
use super::Playable;

/// With playouts, a move's win rate is noise until the move has this many visits.
const MIN_VISITS: u64 = 10;
/// A move that seems better than the best one is hidden until the best has at most this many times
/// its visits, since GUIs graph the highest win rate that they are given.
const MAX_VISIT_RATIO: u64 = 20;
/// The log-odds are clamped to this when a lead is inferred from them.
const MAX_LOG_ODDS: f32 = 5.0;

/// A move, and what is expected of it for the side that plays it.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub action: Action,
    pub visits: u64,
    /// The move's value on the strategy's own scale.
    pub value: Value,
    pub win_rate: f32,
    /// The lower confidence bound (LCB) of the win rate.
    pub lcb: f32,
    /// The final margin. In a game that is only won or lost, that is from -1 to 1.
    pub lead: f32,
    /// The move's share of the priors.
    pub prior: f32,
    /// Whether these figures are good enough to be shown unasked.
    pub is_reliable: bool,
    /// Whether the search has reached this result by force.
    pub is_solved: bool,
    /// The principal variation, from the move itself on, with a pass for each skipped turn.
    pub pv: Vec<(Color, Action)>,
    /// What else a search on a network knows of the move, if it has visited it.
    pub summary: Option<MoveSummary>,
    /// The move that was searched in this one's place, on a symmetric board.
    pub symmetry_of: Option<Action>,
}

impl Line {
    /// The same figures for the other side. As in KataGo, the LCB becomes an upper bound.
    fn for_opponent(self) -> Self {
        let Self { win_rate, lcb, lead, .. } = self;
        let summary = self.summary.map(Not::not);
        Self { win_rate: 1.0 - win_rate, lcb: 1.0 - lcb, lead: -lead, summary, ..self }
    }
}

/// What a search has found about a position.
#[derive(Clone, Debug)]
pub(crate) struct Analysis {
    pub mover: Color,
    pub best: Line,
    /// The other moves, best first.
    pub others: Vec<Line>,
    /// The plies that were searched in full, by a search that deepens.
    pub depth: Option<u8>,
    /// All the nodes or simulations of the search, with those of an unfinished iteration.
    pub nodes: u64,
    pub ownership: Option<Ownership>,
    /// With a network, the means over the whole tree and the position's own evaluation.
    pub root: Option<(NodeSummary, RawEvaluation)>,
}

impl Analysis {
    /// The analysis in `report`. If the report names a move but gives it no value, this runs a small
    /// search of that move, within the time of `limits`.
    pub fn evaluate<G: Playable>(
        root: &Root<G::Board>,
        report: &Report,
        strategy: &StrategyEntry<G::Board>,
        limits: &Limits,
    ) -> Self {
        let position = &root.position;
        Self::from_candidates::<G>(position, report, strategy).unwrap_or_else(|| {
            let mv = report.best;
            let mut report = report.clone();
            let only_move = Root { moves: vec![mv], ..root.clone() };
            let (fallback, strategy) = fallback::search::<G>(&only_move, limits);
            report.depth = fallback.depth;
            report.candidates.extend(fallback.candidates.into_iter().find(|it| it.mv == mv));
            let even = || Self::from_estimate(position, position.to_move(), mv, WinEstimate::EVEN);
            Self::from_candidates::<G>(position, &report, &strategy).unwrap_or_else(even)
        })
    }

    /// The analysis for a side that can only pass. If its turn is skipped, this runs a small search
    /// for the opponent.
    pub fn evaluate_pass<G: Playable>(position: &G::Board, color: Color, limits: &Limits) -> Self {
        if let Some(outcome) = position.outcome() {
            let estimate = WinEstimate::proven(outcome.margin(color) as f32);
            let mut analysis = Self::from_estimate(position, color, Move::PASS, estimate);
            analysis.best.is_solved = true;
            return analysis;
        }
        let root = Root::new(position.clone());
        let (report, strategy) = fallback::search::<G>(&root, limits);
        let reply = Self::evaluate::<G>(&root, &report, &strategy, limits).best;
        let win_rate = 1.0 - reply.win_rate;
        let best = Line {
            action: Action::Pass,
            value: Value::WinRate(win_rate),
            win_rate,
            lcb: win_rate,
            lead: -reply.lead,
            prior: 1.0,
            pv: [(color, Action::Pass)].into_iter().chain(reply.pv).collect(),
            ..reply
        };
        let nodes = report.nodes;
        Self {
            mover: color,
            best,
            others: Vec::new(),
            depth: None,
            nodes,
            ownership: None,
            root: None,
        }
    }

    /// The analysis with its win rates, leads and ownership for the side that `perspective` names.
    pub fn seen_from(self, perspective: Perspective) -> Self {
        if perspective != Perspective::Fixed(!self.mover) {
            return self;
        }
        Self {
            best: self.best.for_opponent(),
            others: self.others.into_iter().map(Line::for_opponent).collect(),
            ownership: self.ownership.map(Not::not),
            root: self.root.map(|(means, raw)| (!means, !raw)),
            ..self
        }
    }

    /// Every line, best first.
    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        [&self.best].into_iter().chain(&self.others)
    }

    /// At most `max` reliable lines, and after them as many others as it takes to make `min`.
    pub fn shown(&self, min: usize, max: usize) -> Vec<&Line> {
        let (mut shown, rough): (Vec<_>, Vec<_>) = self.lines().partition(|line| line.is_reliable);
        shown.extend(rough.into_iter().take(min.saturating_sub(shown.len())));
        shown.truncate(max);
        shown
    }

    /// The visits of the moves that were searched.
    pub fn visits(&self) -> u64 {
        self.lines().filter(|line| line.symmetry_of.is_none()).map(|line| line.visits).sum()
    }

    fn from_estimate(position: &impl Board, mover: Color, mv: Move, estimate: WinEstimate) -> Self {
        let action = action_of(position, mv);
        let win_rate = estimate.win_rate();
        let best = Line {
            action,
            visits: 1,
            value: Value::WinRate(win_rate),
            win_rate,
            lcb: win_rate,
            lead: lead(position, estimate),
            prior: 1.0,
            is_reliable: true,
            is_solved: false,
            pv: vec![(mover, action)],
            summary: None,
            symmetry_of: None,
        };
        Self { mover, best, others: Vec::new(), depth: None, nodes: 0, ownership: None, root: None }
    }

    fn from_candidates<G: Playable>(
        position: &G::Board,
        report: &Report,
        strategy: &StrategyEntry<G::Board>,
    ) -> Option<Self> {
        let kind = strategy.search_kind;
        let factor = calibration::factor::<G>(strategy, position);
        let estimate = |it: &Candidate| match it.value {
            Value::Estimate(..) | Value::Book { .. } => it.estimate.scaled(factor),
            _ => it.estimate,
        };
        let (best, others) = report.candidates.split_first()?;
        let weight = |it: &Candidate| it.prior.unwrap_or(1.0).max(f32::MIN_POSITIVE);
        let weight_sum: f32 = report.candidates.iter().map(weight).sum();
        let summaries = report.network.as_ref().map_or(&[][..], |network| &network.moves);
        let summary = |mv| summaries.iter().find(|it| it.0 == mv).map(|(_, it)| it);
        let line = |it: &Candidate, is_reliable| Line {
            action: position.action(it.mv),
            visits: it.visits,
            value: it.value,
            win_rate: estimate(it).win_rate(),
            lcb: lcb(it, estimate(it), summary(it.mv)),
            lead: lead(position, estimate(it)),
            prior: weight(it) / weight_sum,
            is_reliable,
            is_solved: it.value.is_solved(),
            pv: pv_of(position, it),
            summary: summary(it.mv).cloned(),
            symmetry_of: None,
        };
        Some(Self {
            mover: position.to_move(),
            best: line(best, true),
            others: others.iter().map(|it| line(it, is_reliable(it, best, kind))).collect(),
            depth: (kind == SearchKind::Deepening).then_some(report.depth),
            nodes: report.nodes,
            ownership: report.ownership.clone(),
            root: report.network.as_ref().map(|it| (it.root.clone(), it.raw.clone())),
        })
    }
}

fn action_of(position: &impl Board, mv: Move) -> Action {
    if mv == Move::PASS { Action::Pass } else { position.action(mv) }
}

fn is_reliable(candidate: &Candidate, best: &Candidate, kind: SearchKind) -> bool {
    let is_believable = candidate.visits >= best.visits / MAX_VISIT_RATIO
        || candidate.estimate.log_odds() <= best.estimate.log_odds();
    let min_visits = if kind == SearchKind::Evaluations { 1 } else { MIN_VISITS };
    // A GUI has nowhere to draw a pass.
    candidate.mv != Move::PASS
        && candidate.value.is_exact()
        && (!kind.grows_a_tree() || candidate.visits >= min_visits && is_believable)
}

fn lead(position: &impl Board, estimate: WinEstimate) -> f32 {
    estimate.lead.unwrap_or_else(|| match position.margin_scale() {
        Some(scale) => {
            let max = (MAX_LOG_ODDS * scale).min(position.size().area() as f32);
            (scale * estimate.log_odds()).clamp(-max, max)
        }
        None => 2.0 * estimate.win_rate() - 1.0,
    })
}

fn lcb(candidate: &Candidate, estimate: WinEstimate, summary: Option<&MoveSummary>) -> f32 {
    match candidate.value {
        Value::WinRate(rate) if let Some(summary) = summary => summary.win_rate_lcb.min(rate),
        Value::WinRate(rate) => {
            let visits = candidate.visits as f64;
            Estimate::wilson(rate.into(), visits).low.min(rate.into()) as f32
        }
        Value::Margin(1.., Bound::Lower) => 1.0,
        value if value.is_exact() => estimate.win_rate(),
        _ => 0.0,
    }
}

/// A candidate's principal variation. It ends before any illegal move, which a search in a learned
/// model may expect.
fn pv_of<B: Board>(position: &B, candidate: &Candidate) -> Vec<(Color, Action)> {
    let mut pv = vec![(position.to_move(), position.action(candidate.mv))];
    if candidate.pv.is_empty() {
        return pv;
    }
    let mut last_mover = position.to_move();
    let mut position = position.after(candidate.mv);
    for &mv in &candidate.pv {
        if !position.legal_moves().any(|legal| legal == mv) {
            break;
        }
        let mover = position.to_move();
        pv.extend((mover == last_mover).then_some((!mover, Action::Pass)));
        pv.push((mover, position.action(mv)));
        position.play(mv);
        last_mover = mover;
    }
    pv
}
