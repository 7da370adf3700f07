//! Rules and searches, checked through the traits that every game implements.

mod alphabeta;
mod chains;
mod conformance;
mod encoding;
mod greedy;
mod learned;
mod mcts;
mod naive;
mod patterns;
mod perft;
mod proofs;
mod records;
mod rehearsal;
mod support;
mod zero;
