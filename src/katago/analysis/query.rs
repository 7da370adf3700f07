//! A query for the analysis of some turns of one game.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::time::Duration;

use plyboard_core::{Color, Size};
use serde::Deserialize;
use serde_json::{Map, Number, Value};

use super::fields::{FieldError, Fields};
use super::position::{GameRecord, location};
use super::scheduler::Priority;
use crate::games::go::kata_params::ParamError;
use crate::katago::Engine;
use crate::katago::startup::{Mode, is_idle};
use crate::player::analysis::{Extras, FilterKind, MoveFilter, Region};
use crate::util::text::{AsText, joined, json_text};

const OVERRIDES: &str = "overrideSettings";
/// The parameters that a query can also set by a field of its own.
const PARAMETER_FIELDS: [&str; 4] =
    ["maxVisits", "analysisPVLen", "rootPolicyTemperature", "rootFpuReductionMax"];
/// The visits of a search that has no limit at all, as in KataGo's example config.
const DEFAULT_VISITS: u64 = 500;
/// KataGo's limits on the time between reports, in seconds.
const REPORT_SECONDS: RangeInclusive<f64> = 0.001..=1e6;

/// A query that has passed every check.
pub(super) struct Query {
    pub id: String,
    pub game: GameRecord,
    pub includes: Extras,
    pub filters: Vec<MoveFilter>,
    /// The time until the first report during a search, if there is one.
    pub first_report: Option<Duration>,
    /// The time between later reports, if there are any.
    pub report_interval: Option<Duration>,
    parameters: Parameters,
}

/// An entry of `allowMoves` or `avoidMoves`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MoveList {
    player: AsText<Color>,
    moves: Vec<String>,
    until_depth: NonZeroUsize,
}

/// The parameters that a query sets, with their values.
type Parameters = Vec<(String, String)>;

/// The turns to analyse, each with its priority.
pub(super) type Turns = BTreeMap<usize, Priority>;

impl Query {
    /// Reads a query, and returns it with its turns and any warnings. Its settings are tried on `engine`.
    pub fn parse(
        id: String,
        fields: &mut Fields,
        mut engine: Engine,
    ) -> Result<(Self, Turns, Vec<FieldError>), FieldError> {
        let game = GameRecord::parse(fields)?;
        let turns = turns(fields, game.last_turn())?;
        let (parameters, warning) = parameters(fields, &mut engine)?;
        let includes = Extras {
            ownership: fields.switch("includeOwnership")?,
            ownership_stdev: fields.switch("includeOwnershipStdev")?,
            moves_ownership: fields.switch("includeMovesOwnership")?,
            moves_ownership_stdev: fields.switch("includeMovesOwnershipStdev")?,
            policy: fields.switch("includePolicy")?,
            pv_visits: fields.switch("includePVVisits")?,
            no_result_value: fields.switch("includeNoResultValue")?,
            ..Extras::default()
        };
        let report_interval = report_time(fields, "reportDuringSearchEvery")?;
        let first_report = report_time(fields, "firstReportDuringSearchAfter")?.or(report_interval);
        let mut filters = move_filters(fields, "allowMoves", FilterKind::Allow, game.size)?;
        filters.extend(move_filters(fields, "avoidMoves", FilterKind::Avoid, game.size)?);
        let query = Self { id, game, includes, filters, first_report, report_interval, parameters };
        Ok((query, turns, warning.into_iter().collect()))
    }

    /// Gives an engine the query's settings, and its game at `turn`.
    pub fn set_up(&self, engine: &mut Engine, turn: usize) -> Result<(), FieldError> {
        let set = |(key, value): &(String, String)| Mode::Analysis.set(engine, key, value);
        self.parameters.iter().try_for_each(set).map_err(|it| FieldError::new(OVERRIDES, it))?;
        let limits = &mut engine.player.settings_mut().search;
        if limits.nodes.is_none() && limits.move_time.is_none() {
            limits.visits.get_or_insert(DEFAULT_VISITS);
        }
        engine.game = self.game.game_at(turn)?;
        Ok(())
    }
}

fn turns(fields: &mut Fields, last_turn: usize) -> Result<Turns, FieldError> {
    let turns: Option<Vec<usize>> = fields.optional("analyzeTurns")?;
    if let Some(turn) = turns.iter().flatten().find(|&&turn| turn > last_turn) {
        return Err(FieldError::new("analyzeTurns", format!("Invalid turn number: {turn}")));
    }
    match (turns, fields.optional("priority")?, fields.optional::<Vec<_>>("priorities")?) {
        (_, Some(_), Some(_)) => {
            Err(FieldError::new("priority", "Cannot specify both priority and priorities"))
        }
        (turns, priority, None) => {
            let priority = Priority(priority.unwrap_or_default());
            Ok(turns.unwrap_or(vec![last_turn]).into_iter().map(|turn| (turn, priority)).collect())
        }
        (Some(turns), None, Some(priorities)) if turns.len() == priorities.len() => {
            Ok(turns.into_iter().zip(priorities.into_iter().map(Priority)).collect())
        }
        (_, None, Some(_)) => {
            Err(FieldError::new("priorities", "Must have one entry for each of analyzeTurns"))
        }
    }
}

/// The parameters that `engine` has accepted, and a warning that names any which are not supported.
fn parameters(
    fields: &mut Fields,
    engine: &mut Engine,
) -> Result<(Parameters, Option<FieldError>), FieldError> {
    let mut accepted = Vec::new();
    let mut unsupported = Vec::new();
    let overrides: Map<String, Value> = fields.optional(OVERRIDES)?.unwrap_or_default();
    for (key, value) in
        overrides.into_iter().filter(|(key, value)| !is_idle(key) && !value.is_null())
    {
        let value = json_text(&value);
        match Mode::Analysis.set(engine, &key, &value) {
            Ok(()) => accepted.push((key, value)),
            // This one asks for another opponent, and KaTrain does not show its user a warning.
            Err(error @ ParamError::Fixed { name: "antiMirror", .. }) => {
                return Err(refusal(error));
            }
            Err(ParamError::Unknown(_) | ParamError::Fixed { .. }) => unsupported.push(key),
            Err(error) => return Err(refusal(error)),
        }
    }
    for field in PARAMETER_FIELDS {
        if let Some(value) = fields.optional::<Number>(field)?.map(|number| number.to_string()) {
            Mode::Analysis.set(engine, field, &value).map_err(|it| FieldError::new(field, it))?;
            accepted.push((field.to_owned(), value));
        }
    }
    let warning = format!("Not supported, and so not applied: {}", joined(&unsupported, ", "));
    Ok((accepted, (!unsupported.is_empty()).then(|| FieldError::new(OVERRIDES, warning))))
}

fn refusal(error: ParamError) -> FieldError {
    FieldError::new(OVERRIDES, format!("Could not set settings: {error}"))
}

fn report_time(fields: &mut Fields, field: &str) -> Result<Option<Duration>, FieldError> {
    match fields.optional(field)? {
        Some(seconds) if !REPORT_SECONDS.contains(&seconds) => {
            let (min, max) = REPORT_SECONDS.into_inner();
            Err(FieldError::new(field, format!("Must be from {min} to {max} seconds")))
        }
        seconds => Ok(seconds.map(Duration::from_secs_f64)),
    }
}

fn move_filters(
    fields: &mut Fields,
    field: &str,
    kind: FilterKind,
    size: Size,
) -> Result<Vec<MoveFilter>, FieldError> {
    let filter = |MoveList { player: AsText(color), moves, until_depth }| {
        let regions = moves.iter().map(|text| location(field, text, size).map(Region::from));
        let regions = regions.collect::<Result<_, _>>()?;
        Ok(MoveFilter { kind, color, regions, until_depth: until_depth.get() })
    };
    fields.optional::<Vec<_>>(field)?.unwrap_or_default().into_iter().map(filter).collect()
}
