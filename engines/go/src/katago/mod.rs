//! PUCT search on a network in KataGo's format: a user's file for `katago`, and ours for `network`.
//!
//! The tree search is in `plyboard_search`. This module has the parts that know Go, from the bottom
//! up:
//!
//! - `symmetry`, `search_state`, `ladders` and `inputs` make KataGo's input features.
//! - `nn_evaluator` runs the network, and `raw_output` shows its output with no search.
//! - `ownership_count` and `pass_policy` decide when a game is over and when to pass.
//! - `avoided` holds the moves that a search may not make.
//! - `pattern_blend` weakens the root's priors as a weak player's would be.
//! - `leaf_evaluator` gives the search its values and priors, and `root` those of the root.
//! - `human_profile` and `human` serve the networks that imitate human players.
//! - `player` is the strategy, with its `options`.
//! - `built_in` embeds our network, and `sampler` makes the positions that it is trained on.

mod avoided;
pub(crate) mod built_in;
mod human;
mod human_profile;
mod inputs;
mod ladders;
mod leaf_evaluator;
mod nn_evaluator;
pub mod options;
mod ownership_count;
mod pass_policy;
mod pattern_blend;
mod player;
mod raw_output;
mod root;
mod sampler;
mod search_state;
mod symmetry;
#[cfg(test)]
mod tests;

use std::any::Any;
use std::sync::Arc;

use plyboard_core::{
    Importer, Mebibytes, Model, SearchKind, Strategy, StrategyConfig, StrategyEntry,
    SupportedBoards, WeightsSource,
};
use plyboard_nn::Instructions;
use plyboard_nn::katago::{self, Network};
use plyboard_search::mcts::katago::{EvalCache, KataGoSearch};

pub use self::human_profile::HumanProfile;
use self::player::NetworkPlayer;
pub use self::raw_output::RawOutput;
pub use self::sampler::{BoardClass, Sampler, SamplerConfig, SamplerEvaluation};
pub use self::symmetry::NnSymmetry;
use crate::policy::patterns::PatternWeights;
use crate::{Go, rave};

pub(crate) const ENTRY: StrategyEntry<Go> = StrategyEntry {
    options: options::KATAGO,
    search_kind: SearchKind::Evaluations,
    weights: WeightsSource::Imported(Importer {
        what: "a KataGo network, such as those at katagotraining.org/networks",
        recognises: katago::is_network,
        read: |file| Ok(Arc::new(KataGo::new(Network::read(file)?))),
    }),
    boards: SupportedBoards::NoneWithoutWeights,
    ..StrategyEntry::new(
        "katago",
        "PUCT search on a KataGo network, which --weights names",
        rave::ENTRY.build,
    )
};

/// A network in KataGo's format.
#[derive(Clone)]
pub struct KataGo {
    network: Arc<Network>,
    /// The cache of every strategy that is built on this, unless each has its own.
    shared_cache: Option<Arc<EvalCache>>,
    /// A second network, whose policy is reported beside the search: KataGo's `-human-model`.
    human_network: Option<Arc<Network>>,
    human_profile: Option<HumanProfile>,
}

impl KataGo {
    /// The strategy that plays with such a network.
    pub const STRATEGY: StrategyEntry<Go> = ENTRY;
    /// The strategy that plays with the built-in network.
    pub const BUILT_IN_STRATEGY: StrategyEntry<Go> = built_in::ENTRY;

    /// Wraps a network. It also unpacks `rave`'s patterns now, since they are needed only when a
    /// move has no time to unpack them.
    pub fn new(network: Network) -> Self {
        PatternWeights::built_in();
        Self::without_patterns(network)
    }

    fn without_patterns(network: Network) -> Self {
        network.prepare(Instructions::best().fastest_precision());
        let network = Arc::new(network);
        Self { network, shared_cache: None, human_network: None, human_profile: None }
    }

    /// The same network, with a human-imitation network beside it.
    pub fn with_human_network(&self, network: Network) -> Self {
        Self { human_network: Some(Arc::new(network)), ..self.clone() }
    }

    /// The same networks, with another profile to imitate or none.
    pub fn with_human_profile(&self, human_profile: Option<HumanProfile>) -> Self {
        Self { human_profile, ..self.clone() }
    }

    /// The profile that has been set.
    pub fn human_profile(&self) -> Option<HumanProfile> {
        self.human_profile
    }

    /// The second network as a model of its own. `None` if there is none, or it lacks a profile.
    pub fn human_model(&self) -> Option<Self> {
        let is_ready = |it: &Arc<Network>| self.human_profile.is_some() || !it.imitates_humans();
        let network = self.human_network.clone().filter(is_ready)?;
        Some(Self { network, shared_cache: None, human_network: None, ..*self })
    }

    /// The profile among the first network's inputs, if it needs one.
    fn input_profile(&self) -> Option<HumanProfile> {
        self.network.imitates_humans().then(|| self.human_profile.unwrap_or_default())
    }

    /// The network that searches, and then any human-imitation network beside it.
    pub fn networks(&self) -> impl Iterator<Item = &Network> {
        [&*self.network].into_iter().chain(self.human_network.as_deref())
    }

    /// The same network with an empty cache, which the strategies that are built on it share. It is
    /// as large as that of one strategy with this `memory`.
    pub fn with_shared_cache(&self, memory: Mebibytes) -> Self {
        Self { shared_cache: Some(KataGoSearch::<Go>::new_cache(memory.bytes())), ..self.clone() }
    }

    /// Downcasts loaded weights, if they are a KataGo network.
    pub fn from_model(model: &dyn Model<Go>) -> Option<&Self> {
        (model as &dyn Any).downcast_ref()
    }

    /// The network itself.
    pub fn network(&self) -> &Network {
        &self.network
    }
}

impl Model<Go> for KataGo {
    fn strategy(&self, config: &StrategyConfig) -> Box<dyn Strategy<Go>> {
        let bytes = config.memory.bytes();
        let search = match &self.shared_cache {
            Some(cache) => KataGoSearch::with_cache(bytes, Arc::clone(cache)),
            None => KataGoSearch::new(bytes),
        };
        Box::new(NetworkPlayer::new(self.clone(), search, config.options.clone()))
    }
}
