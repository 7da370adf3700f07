//! The cases for Go's network.

use std::cell::RefCell;
use std::hint::black_box;
use std::path::Path;

use anyhow::Context;
use plyboard_core::{Board, Model, Rng, Root, Size};
use plyboard_go::{Go, GoGame, KataGo};
use plyboard_nn::katago::{Inputs, Network};
use plyboard_nn::{Instructions, OpenFile, Precision};

use super::cases::{Case, Workload, choose, strategy_config};
use crate::games::SupportedGame;
use crate::util::text::sanitized;

/// The cases for the network in a file, or else for the built-in one.
pub(super) fn cases(path: Option<&Path>) -> anyhow::Result<Vec<Case>> {
    let read = |path| anyhow::Ok(KataGo::new(Network::read(OpenFile::open(path)?.into_stream())?));
    let context =
        |path: &Path| format!("cannot measure {}", sanitized(&path.display().to_string()));
    let model = path.map(|path| read(path).with_context(|| context(path))).transpose()?;
    let model = model.unwrap_or_else(|| KataGo::built_in().clone());
    let mut sets = Instructions::all();
    sets.dedup_by_key(|set| set.bits());
    let mut cases = Vec::new();
    for start in GoGame::BENCH_SIZES.iter().copied().filter_map(Go::start) {
        let size = start.size();
        let name = format!("go-{size}-katago");
        let work = search(model.clone(), start);
        cases.push(Case { name, unit: "evaluations", work, peak: None });
        for (&set, precision) in sets.iter().flat_map(|set| Precision::ALL.map(|it| (set, it))) {
            // Integers are measured only where a search could gain from them.
            let suffix = match precision {
                Precision::Float32 => String::new(),
                _ if set.fastest_precision() == Precision::Float32 => continue,
                _ => format!("-{}", precision.name()),
            };
            let peak = move |_: &mut Rng| megaflops(set.multiply_at_peak(precision));
            cases.push(Case {
                name: format!("go-{size}-network-{}{suffix}", set.bits()),
                unit: "megaflops",
                work: network_alone(model.clone(), set, precision, size),
                peak: Some(Workload::Fixed(Box::new(peak))),
            });
        }
    }
    Ok(cases)
}

/// The KataGo search, counted in network evaluations. Simulations that hit the cache are not
/// counted.
fn search(model: KataGo, start: Go) -> Workload {
    let root = Root::new(start);
    Workload::LearnedSearch(Box::new(move |limits, threads| {
        let before = model.network().eval_count();
        choose(&mut *model.strategy(&strategy_config()), &root, limits, threads);
        model.network().eval_count() - before
    }))
}

/// The network's forward pass alone, on a board as full as in a middle game. All of its time is
/// counted, but only the arithmetic of its matrix products.
fn network_alone(
    model: KataGo,
    instructions: Instructions,
    precision: Precision,
    size: Size,
) -> Workload {
    let workspace = RefCell::new(model.network().workspace(instructions, size));
    let points = (0..size.area()).map(|point| [0, 0b10, 0b100][point % 3]).collect();
    let inputs = [Inputs { points, ..Inputs::default() }];
    Workload::Fixed(Box::new(move |_| {
        let network = model.network();
        let workspace = &mut *workspace.borrow_mut();
        black_box(network.run(&inputs, precision, workspace, &|| true));
        megaflops(network.multiplications(size))
    }))
}

/// Converts multiplications to megaflops. Each comes with an addition.
fn megaflops(multiplications: u64) -> f64 {
    2e-6 * multiplications as f64
}
