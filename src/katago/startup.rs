//! The engine that KataGo's flags and config describe.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use plyboard_core::{Board, Game, Size};
use plyboard_go::{Go, KataGo, Rules};
use plyboard_nn::OpenFile;
use plyboard_nn::katago::{Network, is_network};
use serde_json::Map;
use sha2::{Digest, Sha256};

use super::Engine;
use super::command_line::EngineArgs;
use super::config::{Config, canonical_key};
use crate::games::go::kata_params::{self, ParamError};
use crate::games::go::{kata_models, kata_rules};
use crate::player::{AUTO, open_engine, parse_value};
use crate::util::exit::eprint_line;
use crate::util::logging;
use crate::util::numbers::Threads;
use crate::util::text::{joined, sanitized};

/// How the keys begin that only say how KataGo runs, on which device and with what log. They change
/// no answer.
const IDLE_KEY_PREFIXES: [&str; 23] = [
    "log",
    "cuda",
    "opencl",
    "trt",
    "metal",
    "coreml",
    "eigen",
    "gpu",
    "deviceToUse",
    "useFP16",
    "useNHWC",
    "inputsUseNHWC",
    "nnMaxBatchSize",
    "nnCacheSize",
    "nnMutexPoolSize",
    "numNNServerThreads",
    "numEigenThreads",
    "homeDataDir",
    "nodeTableShards",
    "startupPrintMessage",
    "maxBoard",
    "requireMaxBoardSize",
    "gtpForceMaxNNSize",
];
/// The keys that set one rule each, with that rule's field in the JSON form.
const RULE_KEYS: [(&str, &str); 7] = [
    ("koRule", "ko"),
    ("scoringRule", "scoring"),
    ("taxRule", "tax"),
    ("multiStoneSuicideLegal", "suicide"),
    ("hasButton", "hasButton"),
    ("whiteHandicapBonus", "whiteHandicapBonus"),
    ("friendlyPassOk", "friendlyPassOk"),
];
/// KataGo's default for the wide root noise of an analysis.
const DEFAULT_WIDE_ROOT_NOISE: &str = "0.04";

/// The subcommand, on which some keys' meanings and defaults depend.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Gtp,
    Analysis,
}

impl Mode {
    /// Sets a parameter. The analysis engine makes no moves, so there every key is for analysis.
    pub(super) fn set(self, engine: &mut Engine, key: &str, value: &str) -> Result<(), ParamError> {
        let name = match (self, key) {
            (Self::Analysis, "wideRootNoise") => "analysisWideRootNoise",
            (Self::Analysis, "ignorePreRootHistory") => "analysisIgnorePreRootHistory",
            _ => canonical_key(key),
        };
        kata_params::set(engine, name, value)
    }

    /// The values that apply unless `config` has others.
    fn defaults(self, config: &Config) -> Vec<(&str, &str)> {
        let noise = config.get("wideRootNoise").unwrap_or(DEFAULT_WIDE_ROOT_NOISE);
        let mut defaults = vec![
            ("analysisWideRootNoise", noise),
            ("analysisIgnorePreRootHistory", "true"),
            ("conservativePass", "true"),
        ];
        match self {
            Self::Gtp => defaults.extend([("analysisPVLen", "13"), ("ogsChatToStderr", "true")]),
            Self::Analysis => defaults.push(("analysisPVLen", "15")),
        }
        defaults
    }
}

/// Opens the engine, and says on standard error which network it has and which keys it cannot use.
///
/// GUIs take a line that begins with `play`, `info` or `=` for a reply, and KaTrain shows its user
/// those that have the word "error", and no others.
pub(super) fn open(args: EngineArgs, mut config: Config, mode: Mode) -> anyhow::Result<Engine> {
    let EngineArgs { model, human_model, flags, given_flags, .. } = args;
    ensure!(!flags.list_strategies, "--list-strategies takes no subcommand");
    let log_file = config.take("logFile").map(Into::into);
    logging::start(flags.log_file.clone().or(log_file).as_deref())?;
    let strategy_flags = flags.strategy.clone();
    let mut engine: Engine = open_engine(*flags)?;
    let is_given = |flag| given_flags.iter().any(|(name, _)| name == flag);
    choose_network(&mut engine, model.as_deref(), is_given("weights"))?;
    if let Some(network) = human_model.as_deref().map(read_network).transpose()? {
        let replaced = kata_models::replace(&mut engine, |it| it.with_human_network(network));
        replaced.context("-human-model needs a strategy with a network")?;
    }

    apply(&mut engine, config, mode)?.iter().for_each(eprint_line);
    for (name, value) in &given_flags {
        if name == "size" {
            engine.resize(parse_value(value)?)?;
        }
        engine.set_flag(name, value).transpose()?;
    }
    strategy_flags.set_options(&mut engine.player.strategy, engine.game.board().size())?;
    let model = kata_models::current(&engine);
    let networks = model.iter().flat_map(KataGo::networks);
    for (title, network) in ["Model name", "Human SL model name"].into_iter().zip(networks) {
        eprint_line(format_args!("{title}: {}", sanitized(network.name())));
    }
    Ok(engine)
}

/// Gives the engine the network at `path`, or else the built-in one on every board, unless its own
/// flags have chosen what plays.
fn choose_network(
    engine: &mut Engine,
    path: Option<&Path>,
    has_weights: bool,
) -> anyhow::Result<()> {
    let strategy = &mut engine.player.strategy;
    if strategy.name() != AUTO && path.is_some() {
        bail!("-model and --strategy cannot both be given");
    }
    // Some GUIs always name a file, which has to exist.
    let is_empty = |path: &Path| path.metadata().is_ok_and(|it| it.is_file() && it.len() == 0);
    if path.is_some_and(is_empty) {
        eprint_line("The -model file is empty, so the built-in network is used");
    }
    match path.filter(|path| !is_empty(path)).map(read_network).transpose()? {
        Some(network) => strategy.set_model(KataGo::STRATEGY, Arc::new(KataGo::new(network))),
        None if strategy.name() != AUTO || has_weights => {}
        None => strategy.select(Some(KataGo::BUILT_IN_STRATEGY), Go::DEFAULT_SIZE)?,
    }
    Ok(())
}

fn read_network(path: &Path) -> anyhow::Result<Network> {
    let read = || {
        let file = OpenFile::open(path)?;
        ensure!(is_network(file.start()), "it is not a KataGo network");
        Ok(Network::read(file.into_stream())?)
    };
    read().with_context(|| format!("cannot play with {}", sanitized(&path.to_string_lossy())))
}

/// Applies a config, and returns the lines that name the keys which were not applied.
pub(crate) fn apply(
    engine: &mut Engine,
    mut config: Config,
    mode: Mode,
) -> anyhow::Result<Vec<String>> {
    // The engine takes one thread if its work is limited, which a config almost always does.
    let threads =
        if mode == Mode::Gtp { Threads(engine.player.threads()) } else { Threads::every_core() };
    engine.player.settings_mut().search.threads.get_or_insert(threads);
    mode.defaults(&config).into_iter().try_for_each(|(key, value)| mode.set(engine, key, value))?;
    apply_board_size(engine, &mut config)?;

    let mut rule_fields = Map::new();
    let mut idle = Vec::new();
    let mut unsupported = Vec::new();
    for (key, value) in config.into_entries() {
        if key == "rules" {
            rule_fields.clear();
            engine.game.set_rules(kata_rules::read(&value, Rules::TROMP_TAYLOR).context("rules")?);
        } else if let Some((_, field)) = RULE_KEYS.iter().find(|(known, _)| *known == key) {
            rule_fields.insert((*field).to_owned(), value.into());
        } else if key == "searchRandSeed" {
            engine.player.set_flag("seed", &seed_from(&value).to_string()).transpose()?;
        } else if is_idle(&key) {
            idle.push(key);
        } else {
            match mode.set(engine, &key, &value) {
                Err(ParamError::Unknown(_) | ParamError::Fixed { .. }) => unsupported.push(key),
                set => set?,
            }
        }
    }
    if !rule_fields.is_empty() {
        engine.game.set_rules(kata_rules::with_fields(&rule_fields, engine.game.rules())?);
    }
    engine.game.set_komi(engine.game.rules().default_komi());
    let lines = [
        ("Config keys that have no meaning here", idle),
        (
            "Warning: config keys that are not supported, so answers may differ from KataGo's",
            unsupported,
        ),
    ];
    let lines = lines.into_iter().filter(|(_, keys)| !keys.is_empty());
    Ok(lines.map(|(what, keys)| format!("{what}: {}", joined(keys, ", "))).collect())
}

/// Whether a key only says how KataGo runs.
pub(super) fn is_idle(key: &str) -> bool {
    IDLE_KEY_PREFIXES.iter().any(|prefix| key.starts_with(prefix))
}

fn apply_board_size(engine: &mut Engine, config: &mut Config) -> anyhow::Result<()> {
    let mut side = |key| config.take(key).map(|side| parse_value(&side).context(key)).transpose();
    let both = side("defaultBoardSize")?;
    match (side("defaultBoardXSize")?.or(both), side("defaultBoardYSize")?.or(both)) {
        (Some(width), Some(height)) => Ok(engine.resize(Size::new(width, height))?),
        (None, None) => Ok(()),
        _ => bail!("defaultBoardXSize and defaultBoardYSize need each other"),
    }
}

/// KataGo's seeds are any text.
fn seed_from(text: &str) -> u64 {
    Sha256::digest(text).iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte))
}
