//! The searches and strategies that are written once for every game.
//!
//! From the bottom up:
//!
//! - [`threads`]: the main and helper threads of a search, and their shared node limit.
//! - [`node_counter`]: one thread's node count, and its polling of the limits.
//! - [`bounds`]: alpha-beta windows and proven bounds, on any scale of scores.
//! - [`buckets`] and [`transposition`]: lockless hash memory, and the transposition table on it.
//! - [`abdada`]: the table of positions being searched, for the games' parallel solvers.
//! - [`alphabeta`]: iterative deepening, principal variation search and Lazy SMP.
//! - [`mcts`]: Monte Carlo tree search: UCT, PUCT, MCTS-Solver, RAVE and KataGo's search.
//! - [`zero`]: AlphaZero and MuZero, which are PUCT guided by a network.
//! - [`one_ply`] and [`policy`]: play without a search, by a rule or by a learned policy.
//! - [`q_table`] and [`neural`]: two such policies, a Q-table and a small MLP.
//! - [`td`]: what a game implements to learn its evaluation by TD(λ).
//!
//! This crate is internal to Plyboard: its API may change in any release.

pub mod abdada;
pub mod alphabeta;
pub mod bounds;
pub mod buckets;
pub mod mcts;
pub mod neural;
pub mod node_counter;
pub mod one_ply;
pub mod policy;
pub mod q_table;
pub mod td;
pub mod threads;
pub mod transposition;
pub mod zero;
