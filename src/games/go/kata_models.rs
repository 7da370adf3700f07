//! The loaded networks, as KataGo describes its own.

use std::sync::Arc;

use plyboard_core::{Board, Game, SearchKind};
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
    let kind = engine.player.strategy.entry(engine.game.board().size()).search_kind;
    let model = current(engine).filter(|_| kind == SearchKind::Evaluations)?;
    engine.player.strategy.select_model(KataGo::STRATEGY, Arc::new(change(model)));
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
            "maxBatchSize": 1,
            "usesHumanSLProfile": network.imitates_humans(),
            "usingFP16": "false",
        })
    }))
}
