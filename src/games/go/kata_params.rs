//! KataGo's parameters, as its config files, `kata-set-param` and `overrideSettings` name them.
//!
//! Each stands for one of the engine's own settings or options, which hold the only copy of its value.

use std::num::{NonZeroU32, NonZeroUsize};
use std::time::Duration;

use plyboard_core::{Color, OptionRange, OptionSpec};
use plyboard_go::network_options::{
    ADVANTAGE_PLAYER, ANALYSIS_IGNORES_HISTORY, ANALYSIS_WIDE_ROOT_NOISE, CONSERVATIVE_PASS,
    HUMAN_MOVE_SHARE, PLAYOUT_DOUBLING_ADVANTAGE, PUCT, RANDOM_SYMMETRY, ROOT_FPU_REDUCTION,
    ROOT_POLICY_TEMPERATURE, WIDE_ROOT_NOISE,
};
use plyboard_go::{GoGame, HumanProfile, KataGo, NETWORK_RESIGN_WIN_RATE};
use plyboard_nn::katago::Network;
use plyboard_protocol::Failure;
use serde_json::Value;
use thiserror::Error;

use super::kata_models;
use crate::player::{BadValue, parse_value};
use crate::util::numbers::{BoundedFloat, BoundedInt, Seconds, Switch, Threads};
use crate::util::text::{Fixed, quoted};

/// The Go engine.
pub(crate) type Engine = crate::player::Engine<GoGame>;

/// KataGo's number for no limit on visits or playouts.
const UNLIMITED_NODES: u64 = 1 << 50;
/// KataGo's number for no limit on time.
const UNLIMITED_SECONDS: f64 = 1e20;
/// KataGo's limit on `analysisPVLen`, which no search here reaches.
const MAX_PV_LENGTH: u64 = 1000;
type NodeCount = BoundedInt<1, UNLIMITED_NODES>;
/// KataGo's limit on a count of threads.
pub(crate) type ThreadCount = BoundedInt<1, 16384>;

/// Why a parameter was not read or set.
#[derive(Debug, Error)]
pub(crate) enum ParamError {
    #[error("{} is not supported", quoted(.0))]
    Unknown(String),
    #[error("{name} is not supported, except as {value}")]
    Fixed { name: &'static str, value: &'static str },
    #[error("humanSLProfile needs a human-imitation network, which -human-model names")]
    NeedsHumanModel,
    #[error("{name} = {}: {reason}", quoted(.value))]
    BadValue { name: &'static str, value: String, reason: String },
}

impl From<ParamError> for Failure {
    fn from(error: ParamError) -> Self {
        Self::Other { kind: "invalid parameter", cause: error.to_string() }
    }
}

/// What a parameter stands for.
enum Meaning {
    /// An option of the strategies that search on a network.
    Option(OptionSpec),
    /// A setting of the engine, with the functions that read it and set it.
    Setting(fn(&Engine) -> Value, fn(&mut Engine, &str) -> Result<(), BadValue>),
    /// Whom the human-imitation network imitates.
    HumanProfile,
    /// Something that the search always does as KataGo's does at this value.
    Fixed(&'static str),
}

const PARAMS: &[(&str, Meaning)] = &[
    ("maxVisits", Meaning::Setting(|it| as_count(it.player.settings().search.visits), set_visits)),
    ("maxPlayouts", Meaning::Setting(playouts, set_playouts)),
    ("maxTime", Meaning::Setting(max_time, set_max_time)),
    ("lagBuffer", Meaning::Setting(|it| it.player.settings().lag.as_f64().into(), set_lag)),
    ("numSearchThreads", Meaning::Setting(|it| it.player.threads().get().into(), set_threads)),
    ("ponderingEnabled", Meaning::Setting(|it| it.player.settings().ponder.into(), set_ponder)),
    ("maxTimePondering", Meaning::Setting(ponder_time, set_ponder_time)),
    (
        "maxVisitsPondering",
        Meaning::Setting(|it| as_count(it.player.max_ponder_visits), set_ponder_visits),
    ),
    (
        "maxPlayoutsPondering",
        Meaning::Setting(|it| as_count(it.player.max_ponder_nodes), set_ponder_nodes),
    ),
    ("allowResignation", Meaning::Setting(|it| it.player.may_resign.into(), set_may_resign)),
    ("resignThreshold", Meaning::Setting(resign_threshold, set_resign_threshold)),
    ("resignConsecTurns", Meaning::Setting(|it| it.player.resign_turns.get().into(), set_turns)),
    ("reportAnalysisWinratesAs", Meaning::Setting(perspective, set_perspective)),
    ("analysisPVLen", Meaning::Setting(pv_length, set_pv_length)),
    ("ogsChatToStderr", Meaning::Setting(|it| it.reporting.has_chat.into(), set_chat)),
    ("playoutDoublingAdvantage", Meaning::Option(PLAYOUT_DOUBLING_ADVANTAGE)),
    ("playoutDoublingAdvantagePla", Meaning::Option(ADVANTAGE_PLAYER)),
    ("wideRootNoise", Meaning::Option(WIDE_ROOT_NOISE)),
    ("analysisWideRootNoise", Meaning::Option(ANALYSIS_WIDE_ROOT_NOISE)),
    ("analysisIgnorePreRootHistory", Meaning::Option(ANALYSIS_IGNORES_HISTORY)),
    ("cpuctExploration", Meaning::Option(PUCT)),
    ("rootPolicyTemperature", Meaning::Option(ROOT_POLICY_TEMPERATURE)),
    ("rootFpuReductionMax", Meaning::Option(ROOT_FPU_REDUCTION)),
    ("nnRandomize", Meaning::Option(RANDOM_SYMMETRY)),
    (
        "rootSymmetryPruning",
        Meaning::Setting(|it| it.player.prunes_symmetric_moves.into(), set_pruning),
    ),
    ("conservativePass", Meaning::Option(CONSERVATIVE_PASS)),
    ("humanSLProfile", Meaning::HumanProfile),
    ("humanSLChosenMoveProp", Meaning::Option(HUMAN_MOVE_SHARE)),
    ("humanSLChosenMoveIgnorePass", Meaning::Fixed("true")),
    ("antiMirror", Meaning::Fixed("false")),
    ("genmoveAntiMirror", Meaning::Fixed("false")),
    ("ignorePreRootHistory", Meaning::Fixed("false")),
    ("assumeMultipleStartingBlackMovesAreHandicap", Meaning::Fixed("true")),
    ("preventCleanupPhase", Meaning::Fixed("true")),
    ("dynamicPlayoutDoublingAdvantageCapPerOppLead", Meaning::Fixed("0")),
    ("rootNumSymmetriesToSample", Meaning::Fixed("1")),
    ("rootNoiseEnabled", Meaning::Fixed("false")),
    ("chosenMoveTemperature", Meaning::Fixed("0")),
    ("chosenMoveTemperatureEarly", Meaning::Fixed("0")),
];

/// The names of the parameters that [`get`] knows.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    PARAMS.iter().map(|&(name, _)| name)
}

pub(super) fn get(engine: &Engine, name: &str) -> Result<Value, ParamError> {
    Ok(match &find(name)?.1 {
        Meaning::Option(spec) => {
            let value = engine.player.strategy.options().get(spec);
            match spec.range {
                OptionRange::Numbers(..) => value.into(),
                range => from_text(&range.format(value)),
            }
        }
        Meaning::Setting(get, _) => get(engine),
        Meaning::HumanProfile => {
            let profile = kata_models::current(engine).and_then(|model| model.human_profile());
            profile.map(|it| it.to_string()).unwrap_or_default().into()
        }
        Meaning::Fixed(value) => from_text(value),
    })
}

pub(crate) fn set(engine: &mut Engine, name: &str, text: &str) -> Result<(), ParamError> {
    let &(name, ref meaning) = find(name)?;
    let bad_value = |reason| ParamError::BadValue { name, value: text.to_owned(), reason };
    match *meaning {
        Meaning::Option(spec) => {
            // KataGo also takes a colour's initial.
            let color = text.parse::<Color>().map(|color| color.to_string());
            let set =
                engine.player.strategy.set_option_of_any(&spec, color.as_deref().unwrap_or(text));
            set.map_err(|error| bad_value(error.to_string()))
        }
        Meaning::Setting(_, set) => set(engine, text).map_err(|error| bad_value(error.to_string())),
        Meaning::HumanProfile => {
            // KataGo takes each of these for no profile.
            let text = Some(text).filter(|it| !["", "_", "\"\""].contains(it));
            let profile = text.map(parse_value).transpose();
            set_human_profile(engine, profile.map_err(|error| bad_value(error.to_string()))?)
        }
        Meaning::Fixed(value) if is_same(value, text) => Ok(()),
        Meaning::Fixed(value) => Err(ParamError::Fixed { name, value }),
    }
}

fn set_human_profile(engine: &mut Engine, profile: Option<HumanProfile>) -> Result<(), ParamError> {
    let model = kata_models::current(engine);
    if model.as_ref().and_then(KataGo::human_profile) == profile {
        return Ok(());
    }
    let imitates = model.iter().flat_map(KataGo::networks).any(Network::imitates_humans);
    let replace = || kata_models::replace(engine, |model| model.with_human_profile(profile));
    imitates.then(replace).flatten().ok_or(ParamError::NeedsHumanModel)
}

fn from_text(text: &str) -> Value {
    text.parse().unwrap_or_else(|_| text.into())
}

fn is_same(value: &str, text: &str) -> bool {
    value.eq_ignore_ascii_case(text) || value.parse::<f64>().is_ok_and(|it| Ok(it) == text.parse())
}

fn find(name: &str) -> Result<&'static (&'static str, Meaning), ParamError> {
    PARAMS.iter().find(|(known, _)| *known == name).ok_or_else(|| ParamError::Unknown(name.into()))
}

/// A limit on visits or playouts, or `None` for no limit.
fn node_limit(text: &str) -> Result<Option<u64>, BadValue> {
    let BoundedInt(nodes): NodeCount = parse_value(text)?;
    Ok(Some(nodes).filter(|&nodes| nodes < UNLIMITED_NODES))
}

/// A limit on time, or `None` for one that is too long to matter.
fn time_limit(text: &str) -> Result<Option<Seconds>, BadValue> {
    let is_unlimited = text.parse().is_ok_and(|seconds: f64| seconds > u32::MAX.into());
    if is_unlimited { Ok(None) } else { parse_value(text).map(Some) }
}

fn as_count(limit: Option<u64>) -> Value {
    limit.unwrap_or(UNLIMITED_NODES).into()
}

fn set_visits(engine: &mut Engine, text: &str) -> Result<(), BadValue> {
    parse_value(text)
        .map(|visits: NodeCount| engine.player.settings_mut().search.visits = Some(visits.0))
}

fn playouts(engine: &Engine) -> Value {
    as_count(engine.player.settings().search.nodes.map(|nodes| nodes.0))
}

fn set_playouts(engine: &mut Engine, text: &str) -> Result<(), BadValue> {
    node_limit(text).map(|nodes| engine.player.settings_mut().search.nodes = nodes.map(BoundedInt))
}

fn max_time(engine: &Engine) -> Value {
    engine.player.settings().search.move_time.map_or(UNLIMITED_SECONDS, Seconds::as_f64).into()
}

fn set_max_time(engine: &mut Engine, text: &str) -> Result<(), BadValue> {
    time_limit(text).map(|time| engine.player.settings_mut().search.move_time = time)
}

fn set_lag(engine: &mut Engine, text: &str) -> Result<(), BadValue> {
    parse_value(text).map(|lag| engine.player.settings_mut().lag = lag)
}

/// Configs for a GPU ask for far more threads than there are cores, which would only weaken a search.
fn set_threads(engine: &mut Engine, text: &str) -> Result<(), BadValue> {
    let wanted = NonZeroUsize::new(parse_value::<ThreadCount>(text)?.count());
    let threads = wanted.map(|wanted| Threads(wanted.min(Threads::every_core().0)));
    engine.player.settings_mut().search.threads = threads;
    Ok(())
}

fn set_ponder(engine: &mut Engine, text: &str) -> Result<(), BadValue> {
    parse_value(text).map(|Switch(ponders)| engine.player.settings_mut().ponder = ponders)
}

fn ponder_time(engine: &Engine) -> Value {
    Seconds(engine.player.max_ponder_time).as_f64().into()
}

fn set_ponder_time(engine: &mut Engine, text: &str) -> Result<(), BadValue> {
    let unlimited = Duration::from_secs(u32::MAX.into());
    time_limit(text).map(|time| engine.player.max_ponder_time = time.map_or(unlimited, |it| it.0))
}

fn set_ponder_visits(engine: &mut Engine, text: &str) -> Result<(), BadValue> {
    node_limit(text).map(|visits| engine.player.max_ponder_visits = visits)
}

fn set_ponder_nodes(engine: &mut Engine, text: &str) -> Result<(), BadValue> {
    node_limit(text).map(|nodes| engine.player.max_ponder_nodes = nodes)
}

fn set_may_resign(engine: &mut Engine, text: &str) -> Result<(), BadValue> {
    parse_value(text).map(|Switch(may_resign)| engine.player.may_resign = may_resign)
}

/// KataGo's threshold runs from -1 for a loss to 1 for a win.
fn resign_threshold(engine: &Engine) -> Value {
    let win_rate = engine.player.resign_threshold.unwrap_or(NETWORK_RESIGN_WIN_RATE);
    from_text(&Fixed(2.0 * win_rate - 1.0, 6).to_string())
}

fn set_resign_threshold(engine: &mut Engine, text: &str) -> Result<(), BadValue> {
    let BoundedFloat::<-1, 0>(threshold) = parse_value(text)?;
    engine.player.resign_threshold = Some((1.0 + threshold) / 2.0);
    Ok(())
}

fn set_turns(engine: &mut Engine, text: &str) -> Result<(), BadValue> {
    parse_value::<NonZeroU32>(text).map(|turns| engine.player.resign_turns = turns)
}

fn perspective(engine: &Engine) -> Value {
    engine.reporting.perspective.to_string().into()
}

fn set_perspective(engine: &mut Engine, text: &str) -> Result<(), BadValue> {
    parse_value(text).map(|perspective| engine.reporting.perspective = perspective)
}

fn pv_length(engine: &Engine) -> Value {
    engine.reporting.max_pv_length.unwrap_or(MAX_PV_LENGTH as usize).into()
}

fn set_pv_length(engine: &mut Engine, text: &str) -> Result<(), BadValue> {
    let length: BoundedInt<1, MAX_PV_LENGTH> = parse_value(text)?;
    engine.reporting.max_pv_length = Some(length.count());
    Ok(())
}

fn set_pruning(engine: &mut Engine, text: &str) -> Result<(), BadValue> {
    parse_value(text).map(|Switch(prunes)| engine.player.prunes_symmetric_moves = prunes)
}

fn set_chat(engine: &mut Engine, text: &str) -> Result<(), BadValue> {
    parse_value(text).map(|Switch(has_chat)| engine.reporting.has_chat = has_chat)
}
