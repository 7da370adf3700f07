//! Rules and searches, checked through the traits that every game implements.

mod alphabeta;
mod conformance;
mod greedy;
mod mcts;
mod perft;
mod support;
