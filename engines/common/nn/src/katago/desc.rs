//! A network as its file describes it, with its nested blocks flattened into a list of layers.
//!
//! KataGo's blocks are pre-activation: a file puts each normalisation before the convolution that
//! reads it. Here it goes with the convolution that feeds it, so that the two can be fused. A
//! transformer's block is one layer: a sublayer, and a 1x1 convolution back to the residual stream.

use super::stage::Norm;
use crate::kernel::Dense;
use crate::kernel::wide::{Activation, AttentionShape, BatchNorm, Convolution, Filters, Rope};

pub(super) struct ModelDesc {
    pub name: String,
    pub format: ModelFormat,
    pub stem: StemDesc,
    pub trunk: Vec<Layer>,
    pub policy: PolicyHeadDesc,
    pub value: ValueHeadDesc,
}

impl ModelDesc {
    /// The number of weights that the convolutions take in the arena, padding included.
    pub fn packed_weights(&self) -> u64 {
        let layers = self.trunk.iter().chain([&self.policy.hidden, &self.value.hidden]);
        let last = [vec![&self.policy.points], vec![&self.value.ownership]];
        let sublayers = self.trunk.iter().flat_map(|it| &it.sublayer).map(SublayerDesc::parts);
        let all = layers.map(Layer::parts).chain(sublayers).chain(last);
        all.map(|it| Convolution::packed_weights(&it)).sum()
    }
}

/// The header's settings, which decide the meaning of the inputs and outputs.
#[derive(Clone, Copy, Debug)]
pub(super) struct ModelFormat {
    pub version: u32,
    pub scales: OutputScales,
    /// Whether pass-alive areas are to be computed as if suicide were legal, whatever the rules.
    pub assumes_suicide: bool,
}

/// The multipliers of the value head's raw outputs: KataGo's post-processing parameters.
#[derive(Clone, Copy, Debug)]
pub(super) struct OutputScales {
    pub score: f32,
    pub stdev: f32,
    pub lead: f32,
    pub time: f32,
    pub win_error: f32,
    pub score_error: f32,
}

/// The input layer: a convolution of the spatial features, plus a bias from the global ones.
pub(super) struct StemDesc {
    pub filters: Filters,
    pub globals: Linear,
    /// The layers from the metadata to another bias, if the network imitates humans.
    pub metadata_encoder: Vec<Linear>,
    pub norm: Norm,
}

/// A convolution, with the skip connection, normalisation and activation after it.
pub(super) struct Layer {
    /// What comes between the last layer and the convolution, in a transformer.
    pub sublayer: Option<SublayerDesc>,
    pub filters: Filters,
    /// The global pooling branch: other filters on the same input, whose pooled outputs become a
    /// bias.
    pub pool: Option<(Filters, GlobalPool)>,
    pub skip_connection: SkipConnection,
    pub norm: Norm,
}

impl Layer {
    /// The pooling branch's filters, if any, and then the layer's own. They run as one convolution.
    pub fn parts(&self) -> Vec<&Filters> {
        self.pool.iter().map(|(filters, _)| filters).chain([&self.filters]).collect()
    }
}

/// A transformer's sublayer: projections of each site's channels, and what is done with them.
pub(super) struct SublayerDesc {
    pub projections: Vec<Filters>,
    pub mixer: Mixer,
}

impl SublayerDesc {
    /// The projections, which run as one convolution.
    pub fn parts(&self) -> Vec<&Filters> {
        self.projections.iter().collect()
    }
}

#[derive(Debug)]
pub(super) enum Mixer {
    /// Mixes the sites. The projections are the queries, the keys and the values.
    Attention(AttentionShape, Rope),
    /// Mixes the channels. The projections are the values, and their gates.
    SwiGlu,
}

/// KataGo's global pooling bias: statistics of each channel over the board, through a dense layer.
#[derive(Debug)]
pub(super) struct GlobalPool {
    pub channels: usize,
    pub norm: BatchNorm,
    pub to_bias: Linear,
}

/// Whether a layer's output starts, or is added to, the residual stream at a depth of nesting.
#[derive(Clone, Copy, Debug)]
pub(super) enum SkipConnection {
    None,
    Start(usize),
    Add(usize),
}

impl SkipConnection {
    pub fn depth(self) -> Option<usize> {
        match self {
            Self::None => None,
            Self::Start(depth) | Self::Add(depth) => Some(depth),
        }
    }
}

/// A dense layer, and the activation after it.
#[derive(Debug)]
pub(super) struct Linear {
    pub dense: Dense,
    pub outputs: usize,
    pub activation: Activation,
}

pub(super) struct PolicyHeadDesc {
    pub hidden: Layer,
    pub points: Filters,
    /// The channel with the optimistic policy, or with the ordinary one if there is no other.
    pub optimistic: usize,
    /// The dense layers from the hidden layer's pooled statistics to the pass logit.
    pub pass: Vec<Linear>,
}

pub(super) struct ValueHeadDesc {
    pub hidden: Layer,
    pub hidden_dense: Linear,
    pub outcome: Linear,
    pub scores: Linear,
    pub ownership: Filters,
}
