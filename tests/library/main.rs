//! Rules and searches, checked through the traits that every game implements.

mod alphabeta;
mod chains;
mod conformance;
mod encoding;
mod greedy;
mod katago_search;
mod layers;
mod learned;
mod mcts;
mod naive;
mod patterns;
mod perft;
mod proofs;
mod records;
mod self_play;
mod support;
mod zero;
