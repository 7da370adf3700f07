//! The NNUE evaluation of a graph on a board of up to 5x5 boxes: the log-odds that the side to move
//! wins the game.
//!
//! `features` says what the network sees, and `trainer` fits it to self-play.

mod features;
mod trainer;

use std::sync::{Arc, LazyLock};

use plyboard_core::Size;
use plyboard_nn::nnue::Nnue;
use plyboard_nn::{FileError, Tensors};
use plyboard_search::policy::FromTensors;

use self::features::{BLOCKS, Features, ROTATIONS, SIDE};
pub use self::trainer::NetworkTrainer;
use crate::Dots;
use crate::theory::Graph;

/// The score of log-odds of 1, where a box is [`BOX`](crate::strategies::BOX). It is the lead that
/// multiplies the odds of winning by e in the middle of a game on 5x5.
pub(crate) const LOG_ODDS: i32 = 22;
/// The greatest log-odds, which keep a score within the search's infinities.
const MAX_LOG_ODDS: i32 = 10;

type GraphNnue = Nnue<Features, ROTATIONS, BLOCKS>;

/// The network's weights, which any number of players may share.
#[derive(Clone)]
pub struct Network(Arc<GraphNnue>);

impl Network {
    /// The weights that `chains` plays with unless it is given others.
    pub(crate) fn built_in() -> &'static Self {
        static NETWORK: LazyLock<Network> = LazyLock::new(|| {
            FromTensors::built_in(include_bytes!("../../weights/nnue.safetensors"))
        });
        &NETWORK
    }

    /// Whether a network can evaluate the graphs of a board.
    pub(crate) fn fits(size: Size) -> bool {
        usize::from(size.width.max(size.height)) <= SIDE
    }

    /// The log-odds of winning, times [`LOG_ODDS`], for a side to move that is `lead` boxes ahead.
    #[inline]
    pub(crate) fn evaluate(&self, graph: &Graph, lead: i32) -> i32 {
        let limit = MAX_LOG_ODDS * GraphNnue::ONE;
        self.0.evaluate(&Features::new(graph, lead)).clamp(-limit, limit) * LOG_ODDS
            / GraphNnue::ONE
    }
}

impl Dots {
    /// Whether `chains` evaluates with its network on this board.
    pub fn fits_network(&self) -> bool {
        Network::fits(self.size)
    }
}

impl FromTensors<Dots> for Network {
    fn from_tensors(tensors: &Tensors, _: &Dots) -> Result<Self, FileError> {
        Ok(Self(Arc::new(Nnue::from_tensors(tensors)?)))
    }
}
