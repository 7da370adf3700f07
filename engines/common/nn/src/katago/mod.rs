//! KataGo's networks, convolutional and transformer: reading their files, and running them. The file format, the
//! architecture and the post-processing of the outputs are KataGo's (David J. Wu, MIT licence).
//!
//! Nothing here knows the rules of Go. The caller gives the input features, and gets the policy,
//! value and ownership for the side to move.
//!
//! A file passes through `tokens`, `layer_reader`, `transformer_reader` and `reader` to become a
//! `desc::ModelDesc`. That is packed into the `stem`, the `stage`s with their `transformer` sublayers,
//! and the `heads` of a [`Network`], whose output is a [`Prediction`].

mod desc;
mod error;
mod heads;
mod layer_reader;
mod network;
mod prediction;
mod reader;
mod stage;
mod stem;
mod tokens;
mod transformer;
mod transformer_reader;

pub use self::error::NetworkError;
pub use self::network::{Network, Workspace};
pub use self::prediction::{Prediction, Uncertainty, ValueOutput};
pub use self::stem::Inputs;
pub use self::tokens::is_network;

/// The number of binary input planes.
pub const SPATIAL_FEATURES: usize = 22;
/// The number of global input features, which describe the whole position.
pub const GLOBAL_FEATURES: usize = 19;
/// The number of inputs that tell a human-imitation network of the players and the game's setting.
pub const METADATA_FEATURES: usize = 192;
