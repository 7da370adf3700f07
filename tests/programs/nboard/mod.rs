//! NBoard's protocol, from the engine's side and from the referee's.

mod engine;
#[cfg(unix)]
mod referee;
