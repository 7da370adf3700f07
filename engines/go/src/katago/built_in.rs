//! `network`: the KataGo search on the built-in network.

use std::sync::{Arc, LazyLock};

use plyboard_core::{
    Model, SearchKind, Size, Strategy, StrategyConfig, StrategyEntry, WeightsSource,
};
use plyboard_nn::katago::Network;

use super::{KataGo, options};
use crate::Go;
use crate::policy::patterns::PatternWeights;

pub(crate) const ENTRY: StrategyEntry<Go> = StrategyEntry {
    options: options::NETWORK,
    search_kind: SearchKind::Evaluations,
    weights: WeightsSource::BuiltIn(|| Arc::new(KataGo::built_in().clone())),
    ..StrategyEntry::new("network", "PUCT search on the built-in network", build)
};

fn build(config: &StrategyConfig) -> Box<dyn Strategy<Go>> {
    KataGo::built_in().strategy(config)
}

/// Whether `network` beat `rave` in matches on boards of this size.
pub(crate) fn is_strongest_on(size: Size) -> bool {
    size.width.min(size.height) >= 3 && size.area() >= 49
}

impl KataGo {
    /// Our own network, which is in KataGo's format. It is unpacked when it is first asked for.
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<KataGo> = LazyLock::new(|| {
            // `rave` moves when a clock leaves no time for an evaluation, and so none to unpack its
            // patterns. If no thread can be had, they are unpacked when they are needed.
            let _ = std::thread::Builder::new().spawn(|| _ = PatternWeights::built_in());
            let network = Network::read(&include_bytes!("../../weights/network.bin.gz")[..]);
            KataGo::without_patterns(network.expect("the built-in network is sound"))
        });
        &BUILT_IN
    }
}
