//! The replies that carry an analysis, with the fields of KataGo's `Analysis_Engine.md`.

use plyboard_core::{Action, Board, Color, Game, MeanValue, NodeSummary, RawEvaluation, Size};
use serde::Serialize;
use serde_json::{Value, json};

use super::outbox::Outbox;
use super::query::Query;
use super::zobrist::PositionHashes;
use crate::katago::Engine;
use crate::player::analysis::{Analysis, Line, Reporting};
use crate::util::text::AsText;

/// Ownership is rounded to this many parts of one, which keeps a reply short.
const OWNERSHIP_STEPS: f32 = 1e4;
/// The policy of an illegal move.
const ILLEGAL_POLICY: f32 = -1.0;
/// What KataGo gives for the errors of a network that is too old to estimate them.
const UNKNOWN_ERROR: f32 = -1.0;

/// The final reply for a position that was terminated before its search began.
pub(super) fn no_results(id: &str, turn: usize) -> Value {
    json!({ "id": id, "turnNumber": turn, "isDuringSearch": false, "noResults": true })
}

/// Words the analyses of one position.
pub(super) struct Responder<'a> {
    query: &'a Query,
    turn: usize,
    size: Size,
    hashes: PositionHashes,
    reporting: Reporting,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Response<'a> {
    id: &'a str,
    turn_number: usize,
    is_during_search: bool,
    move_infos: Vec<MoveInfo<'a>>,
    root_info: RootInfo<'a>,
    #[serde(flatten)]
    ownership: OwnershipInfo,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy: Option<Vec<f32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    human_policy: Option<Vec<f32>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MoveInfo<'a> {
    r#move: AsText<Action>,
    order: usize,
    #[serde(flatten)]
    node: NodeInfo,
    /// The same as `scoreLead`.
    score_mean: f32,
    edge_visits: u64,
    edge_weight: f32,
    prior: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    human_prior: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    is_symmetry_of: Option<AsText<Action>>,
    lcb: f32,
    utility_lcb: f32,
    play_selection_value: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    no_result_value: Option<f32>,
    pv: Vec<AsText<Action>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pv_visits: Option<&'a [u64]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pv_edge_visits: Option<&'a [u64]>,
    #[serde(flatten)]
    ownership: OwnershipInfo,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RootInfo<'a> {
    current_player: &'static str,
    #[serde(flatten)]
    node: NodeInfo,
    raw_winrate: f32,
    raw_lead: f32,
    raw_score_selfplay: f32,
    raw_score_selfplay_stdev: f32,
    raw_no_result_prob: f32,
    raw_st_wr_error: f32,
    raw_st_score_error: f32,
    raw_var_time_left: f32,
    this_hash: &'a str,
    sym_hash: &'a str,
    #[serde(flatten)]
    human: Option<HumanInfo>,
}

/// A human-imitation network's values for the root.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct HumanInfo {
    human_winrate: f32,
    human_score_mean: f32,
    human_score_stdev: f32,
    human_st_wr_error: f32,
    human_st_score_error: f32,
}

/// The fields that the root and the moves share.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct NodeInfo {
    visits: u64,
    weight: f32,
    winrate: f32,
    score_lead: f32,
    score_selfplay: f32,
    score_stdev: f32,
    utility: f32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct OwnershipInfo {
    #[serde(skip_serializing_if = "Option::is_none")]
    ownership: Option<Vec<f32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ownership_stdev: Option<Vec<f32>>,
}

impl<'a> Responder<'a> {
    /// A responder for the position that `engine` has been set up with.
    pub fn new(query: &'a Query, turn: usize, engine: &Engine) -> Self {
        let size = engine.game.board().size();
        Self {
            query,
            turn,
            size,
            hashes: PositionHashes::new(&engine.game),
            reporting: engine.reporting,
        }
    }

    pub fn send(&self, analysis: Analysis, is_during_search: bool, outbox: &Outbox) {
        let analysis = analysis.seen_from(self.reporting.perspective);
        let Query { id, includes, .. } = self.query;
        let Some((root, raw)) = &analysis.root else {
            return outbox.send(&no_results(id, self.turn));
        };
        let visited = analysis.lines().enumerate();
        let mut move_infos: Vec<_> =
            visited.map_while(|(order, line)| self.move_info(order, line, raw)).collect();
        // Moves are ranked by weight, but for the first, which is chosen by its LCB.
        let images = move_infos.iter().skip(1).take_while(|it| it.is_symmetry_of.is_some()).count();
        if let Some((best, others)) = move_infos.split_at_mut_checked(1 + images) {
            let weights = others.iter().map(|it| it.edge_weight.next_up());
            let value = weights.fold(best[0].play_selection_value, f32::max);
            best.iter_mut().for_each(|it| it.play_selection_value = value);
        }
        let policy = |raw: &RawEvaluation| {
            raw.policy.iter().map(|prior| prior.unwrap_or(ILLEGAL_POLICY)).collect()
        };
        outbox.send(&Response {
            id,
            turn_number: self.turn,
            is_during_search,
            move_infos,
            root_info: self.root_info(analysis.mover, root, raw),
            ownership: OwnershipInfo::new(root, includes.ownership, includes.ownership_stdev),
            policy: includes.policy.then(|| policy(raw)),
            human_policy: raw.human.as_deref().filter(|_| includes.policy).map(policy),
        });
    }

    /// `None` for a move that has not been visited.
    fn move_info<'l>(
        &self,
        order: usize,
        line: &'l Line,
        raw: &RawEvaluation,
    ) -> Option<MoveInfo<'l>> {
        let includes = self.query.includes;
        let summary = line.summary.as_ref()?;
        let node = &summary.node;
        let Size { width, height } = self.size;
        let policy_index = line.action.vertex().map_or(self.size.area(), |at| {
            usize::from(height - 1 - at.row) * usize::from(width) + usize::from(at.column)
        });
        let pv = self.reporting.shortened(&line.pv);
        let pv_visits = includes.pv_visits.then(|| self.reporting.shortened(&summary.pv_visits));
        let auxiliary = node.auxiliary.as_ref().filter(|_| includes.no_result_value);
        Some(MoveInfo {
            r#move: AsText(line.action),
            order,
            node: NodeInfo::new(node),
            score_mean: node.value.lead,
            edge_visits: node.visits,
            edge_weight: node.weight,
            prior: raw.policy[policy_index].unwrap_or_default(),
            human_prior: raw.human.as_ref().map(|it| it.policy[policy_index].unwrap_or_default()),
            is_symmetry_of: line.symmetry_of.map(AsText),
            lcb: line.lcb,
            utility_lcb: summary.utility_lcb,
            play_selection_value: node.weight,
            no_result_value: auxiliary.map(|means| means.no_result),
            pv: pv.iter().map(|&(_, action)| AsText(action)).collect(),
            pv_visits,
            pv_edge_visits: pv_visits,
            ownership: OwnershipInfo::new(
                node,
                includes.moves_ownership,
                includes.moves_ownership_stdev,
            ),
        })
    }

    fn root_info(&self, mover: Color, root: &NodeSummary, raw: &RawEvaluation) -> RootInfo<'_> {
        let [win_rate_error, score_error, variance_time] = errors(raw);
        RootInfo {
            current_player: ["B", "W"][mover],
            node: NodeInfo::new(root),
            raw_winrate: raw.value.win_rate,
            raw_lead: raw.value.lead,
            raw_score_selfplay: raw.value.score_mean,
            raw_score_selfplay_stdev: raw.value.score_stdev,
            raw_no_result_prob: raw.no_result,
            raw_st_wr_error: win_rate_error,
            raw_st_score_error: score_error,
            raw_var_time_left: variance_time,
            this_hash: &self.hashes.this,
            sym_hash: &self.hashes.symmetric,
            human: raw.human.as_deref().map(HumanInfo::new),
        }
    }
}

/// The short-term errors of the win rate and of the score, and the variance time.
fn errors(raw: &RawEvaluation) -> [f32; 3] {
    let errors = raw.errors.map(|it| [it.win_loss, it.score, it.variance_time]);
    let [win_loss, score, variance_time] = errors.unwrap_or([UNKNOWN_ERROR; 3]);
    [win_loss / 2.0, score, variance_time]
}

impl HumanInfo {
    fn new(raw: &RawEvaluation) -> Self {
        let [human_st_wr_error, human_st_score_error, _] = errors(raw);
        Self {
            human_winrate: raw.value.win_rate,
            human_score_mean: raw.value.score_mean,
            human_score_stdev: raw.value.score_stdev,
            human_st_wr_error,
            human_st_score_error,
        }
    }
}

impl NodeInfo {
    fn new(&NodeSummary { visits, weight, value, utility, .. }: &NodeSummary) -> Self {
        let MeanValue {
            win_rate: winrate,
            lead: score_lead,
            score_mean: score_selfplay,
            score_stdev,
        } = value;
        Self { visits, weight, winrate, score_lead, score_selfplay, score_stdev, utility }
    }
}

impl OwnershipInfo {
    fn new(node: &NodeSummary, wants_mean: bool, wants_stdev: bool) -> Self {
        let rounded = |shares: &[f32]| {
            shares.iter().map(|it| (it * OWNERSHIP_STEPS).round() / OWNERSHIP_STEPS).collect()
        };
        let means = node.auxiliary.as_ref();
        Self {
            ownership: means.filter(|_| wants_mean).map(|means| rounded(&means.ownership.0)),
            ownership_stdev: means
                .filter(|_| wants_stdev)
                .map(|means| rounded(&means.ownership_stdev)),
        }
    }
}
