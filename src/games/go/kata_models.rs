//! The loaded network, as KataGo describes its own.

use plyboard_go::{GoGame, KataGo};
use serde_json::{Value, json};

use crate::player::Engine;

/// The reply to `kata-get-models` and `query_models`: a list, which is empty without a network.
pub(crate) fn describe(engine: &Engine<GoGame>) -> Value {
    let model = engine.model();
    let networks = model.as_deref().and_then(KataGo::from_model).map(KataGo::network).into_iter();
    Value::from_iter(networks.map(|network| {
        json!({
            "name": network.name(),
            "internalName": network.name(),
            "version": network.version(),
            "maxBatchSize": 1,
            "usesHumanSLProfile": false,
            "usingFP16": "false",
        })
    }))
}
