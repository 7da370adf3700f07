//! Analysis as it is streamed, GoGui's menu, and pondering.

mod arguments;
mod chains;
mod gogui;
mod info;
mod pondering;
mod streams;
mod symmetry;
mod wire;

pub use self::wire::Wire;
