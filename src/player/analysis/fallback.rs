//! A small search that evaluates a move which was chosen without one.

use plyboard_core::{
    AnalysisOptions, Board, Goal, Limits, Mebibytes, Options, Position, Report, Rng, Root,
    SearchContext, SearchKind, StrategyConfig, StrategyEntry,
};

use crate::player::Playable;

/// The node limit of an alpha-beta search, which takes some milliseconds.
const MAX_NODES: u64 = 20_000;
/// The limit of a tree search, which takes about as long as [`MAX_NODES`].
const MAX_SIMULATIONS: u64 = 64;
const MEMORY: Mebibytes = Mebibytes(1);

/// Searches `root` briefly, within the time of `limits`. It has a random generator of its own, so
/// asking for analysis does not change how a seeded game goes.
pub(super) fn search<G: Playable>(
    root: &Root<G::Board>,
    limits: &Limits,
) -> (Report, StrategyEntry<G::Board>) {
    let entry = G::fallback_evaluator(root.position.size());
    let kind = entry.search_kind;
    let nodes = if kind == SearchKind::Simulations { MAX_SIMULATIONS } else { MAX_NODES };
    let limits = Limits { nodes: Some(nodes), depth: None, ..*limits };
    let rng = &mut Rng::new(root.position.key().bits());
    let progress = &mut |_: &Report| {};
    let search = SearchContext {
        goal: Goal::Analysis,
        analysis: Some(AnalysisOptions::with_multi_pv(1)),
        ..SearchContext::new(limits, rng, progress)
    };
    let config = StrategyConfig { memory: MEMORY, options: Options::default() };
    ((entry.build)(&config).choose(root, search), entry)
}
