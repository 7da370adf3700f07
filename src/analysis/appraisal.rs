//! A quick opinion from a strong strategy, on a move that came without one.

use plyboard_core::{
    Board, Detail, Goal, Limits, Mebibytes, Options, Report, Rng, Root, Search, Setup, Work,
};

/// Each takes some milliseconds.
const NODES: u64 = 20_000;
const SIMULATIONS: u64 = 64;
const MEMORY: Mebibytes = Mebibytes(1);

/// A small search of `root`, within the time of `limits`. It draws on nobody's random stream, so
/// asking for it does not change how a seeded game goes.
pub(super) fn appraise<B: Board>(root: &Root<B>, limits: &Limits) -> (Report, Work) {
    let entry = B::appraiser(root.position.size());
    let nodes = if entry.work == Work::Simulations { SIMULATIONS } else { NODES };
    let limits = Limits { nodes: Some(nodes), depth: None, ..*limits };
    let (rng, progress) = (&mut Rng::new(root.position.key().bits()), &mut |_: &Report| {});
    let (goal, detail) = (Goal::Analysis, Some(Detail::of_lines(1)));
    let search = Search { goal, detail, ..Search::new(limits, rng, progress) };
    let setup = Setup { memory: MEMORY, options: Options::default() };
    ((entry.build)(&setup).choose(root, search), entry.work)
}
