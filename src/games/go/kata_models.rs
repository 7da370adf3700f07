//! The loaded networks, as KataGo describes its own.

use std::sync::Arc;

use plyboard_core::{Board, Game, SearchKind, StrategyEntry};
use plyboard_go::network_options::BATCH_SIZE;
use plyboard_go::{GoGame, KataGo};
use serde_json::{Value, json};

use crate::player::Engine;

/// The engine's networks, if it has any.
pub(crate) fn current(engine: &Engine<GoGame>) -> Option<KataGo> {
    engine.model().as_deref().and_then(KataGo::from_model).cloned()
}

/// Has the engine play with what `change` makes of its networks. `None` if it plays with none.
pub(crate) fn replace(
    engine: &mut Engine<GoGame>,
    change: impl FnOnce(KataGo) -> KataGo,
) -> Option<()> {
    let StrategyEntry { name, options, search_kind, .. } =
        engine.player.strategy.entry(engine.game.board().size());
    let model = current(engine).filter(|_| search_kind == SearchKind::Evaluations)?;
    let entry = StrategyEntry { name, options, ..KataGo::STRATEGY };
    engine.player.strategy.set_model(entry, Arc::new(change(model)));
    Some(())
}

/// The reply to `kata-get-models` and `query_models`: a list, which is empty without a network.
pub(crate) fn describe(engine: &Engine<GoGame>) -> Value {
    let model = current(engine);
    Value::from_iter(model.iter().flat_map(KataGo::networks).map(|network| {
        json!({
            "name": network.name(),
            "internalName": network.name(),
            "version": network.version(),
            "maxBatchSize": engine.player.strategy.options().get(&BATCH_SIZE) as u32,
            "usesHumanSLProfile": network.imitates_humans(),
            "usingFP16": "false",
        })
    }))
}
