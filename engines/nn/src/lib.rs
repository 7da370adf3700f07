//! Small networks, and the files that hold whatever a trainer has made.
//!
//! This crate is internal to Plyboard: its API may change in any release.

mod error;
mod file;
mod mlp;
mod tensors;

pub use error::FileError;
pub use file::{Contents, Label, TrainedFile};
pub use mlp::{Activation, Layer, Mlp, Trace};
pub use tensors::{Element, Tensors};
