//! Neural network inference on the CPU, and the files that hold trained weights.
//!
//! From the bottom up:
//!
//! - `tensors`, `file`, `error`: weights and checkpoints in the safetensors format.
//! - `mlp`: a small multi-layer perceptron, for the `neural` strategy.
//! - `kernel`: SIMD dense, convolution (im2col and Winograd) and attention layers, and the backward passes in
//!   [`backprop`].
//! - [`nnue`]: integer networks on sparse inputs for alpha-beta searches, and their trainer.
//! - [`tower`]: the residual networks of AlphaZero and MuZero.
//! - [`katago`]: a reader and evaluator for KataGo's network files.
//!
//! This crate is internal to Plyboard: its API may change in any release.

mod error;
mod file;
pub mod katago;
mod kernel;
mod mlp;
pub mod nnue;
mod tensors;
pub mod tower;

pub use error::FileError;
pub use file::{Contents, FileMetadata, OpenFile, TrainedFile};
pub use kernel::Instructions;
pub use kernel::wide::{Precision, backprop};
pub use mlp::{ForwardCache, Layer, Mlp, MlpActivation};
pub use tensors::{Element, Tensors};
