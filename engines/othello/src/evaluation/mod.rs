//! The two learned evaluations, both of the configurations of sets of cells.
//!
//! `patterns` is a plain sum of weights, after Michael Buro's Logistello. `network` is an NNUE,
//! which is slower and more accurate. `layout` and `indexes` number the configurations for both,
//! and `sigma` is ProbCut's model of their errors.

mod indexes;
mod layout;
pub(crate) mod network;
mod patterns;
mod shapes;
mod sigma;

use std::sync::{Arc, LazyLock};

use plyboard_nn::{FileError, Tensors};
use plyboard_search::policy::FromTensors;

pub(crate) use self::indexes::Indexes;
pub(crate) use self::network::Network;
pub(crate) use self::patterns::{ANCHORS, Interpolation, Patterns};
pub(crate) use self::shapes::{FEATURES, SLOTS, WeightSharing};
pub(crate) use self::sigma::{DepthPair, SigmaModel};
use crate::Othello;

/// Which of the two evaluations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Evaluator {
    Patterns,
    Network,
}

/// The weights that a search evaluates with. The network serves the midgame. The patterns order
/// the endgame's moves, and serve the midgame too if there is no network.
#[derive(Clone)]
pub struct Weights {
    pub(crate) patterns: Arc<Patterns>,
    pub(crate) network: Option<Arc<Network>>,
}

impl Weights {
    /// The weights that `patterns` plays with unless it is given others.
    pub fn built_in() -> Self {
        static NETWORK: LazyLock<Arc<Network>> = LazyLock::new(|| {
            Arc::new(FromTensors::built_in(include_bytes!("../../weights/nnue.safetensors")))
        });
        Self { network: Some(Arc::clone(&NETWORK)), ..Self::built_in_patterns() }
    }

    /// The built-in patterns, without a network.
    pub(crate) fn built_in_patterns() -> Self {
        static PATTERNS: LazyLock<Arc<Patterns>> = LazyLock::new(|| {
            Arc::new(FromTensors::built_in(include_bytes!("../../weights/patterns.safetensors")))
        });
        Self { patterns: Arc::clone(&PATTERNS), network: None }
    }
}

/// A file holds patterns, which then play alone, or a network, which takes the built-in patterns.
impl FromTensors<Othello> for Weights {
    fn from_tensors(tensors: &Tensors, start: &Othello) -> Result<Self, FileError> {
        Ok(if Network::is_in(tensors) {
            let network = Some(Arc::new(Network::from_tensors(tensors, start)?));
            Self { network, ..Self::built_in_patterns() }
        } else {
            Self { patterns: Arc::new(Patterns::from_tensors(tensors, start)?), network: None }
        })
    }
}
