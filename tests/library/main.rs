//! Rules and searches, checked through the traits that every game implements.

mod alphabeta;
mod chains;
mod conformance;
mod encoding;
mod expert;
mod greedy;
mod katago;
mod learned;
mod mcts;
mod naive;
#[path = "../programs/networks.rs"]
mod networks;
mod patterns;
mod perft;
mod proofs;
mod records;
mod rehearsal;
mod support;
mod zero;
