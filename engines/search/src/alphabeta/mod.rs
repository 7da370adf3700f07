//! `alphabeta`: iterative deepening over a principal-variation search.
//!
//! Threads search the same root independently, and help each other only through the table.

mod deepening;
mod ordering;
mod score;
mod table;
mod worker;

use std::sync::atomic::AtomicU64;

use plyboard_core::{
    Move, OptionSpec, Position, Report, Root, Search, Setup, Strategy, StrategyEntry,
};

use self::deepening::Deepening;
use self::table::Table;
use self::worker::{Shared, Worker};
use crate::team::Team;

/// The evaluation of a position that is as good as won.
pub const DECISIVE: i32 = 10_000;

/// What alpha-beta needs to know about a game. Every move must fill a vacancy.
pub trait Heuristic: Position {
    /// A difference in evaluation that is too small to matter.
    const NEGLIGIBLE: u8;

    /// How good an unfinished position is for the side to move, within [`DECISIVE`] either way.
    fn evaluate(&self) -> i32;

    /// How promising a legal move looks. Higher ones are searched first.
    fn promise(&self, mv: Move) -> i16;
}

const LINES: OptionSpec = OptionSpec {
    name: "lines",
    summary: "moves that get an exact score; the rest get an upper bound",
    default: 1.0,
    range: (1.0, 128.0),
    whole: true,
};

const fn variety<P: Heuristic>() -> OptionSpec {
    OptionSpec {
        name: "variety",
        summary: "evaluation that may be given up to vary the play, never a proven result",
        default: P::NEGLIGIBLE as f64,
        range: (0.0, u8::MAX as f64),
        whole: true,
    }
}

/// The table row for `alphabeta`.
pub const fn entry<P: Heuristic>() -> StrategyEntry<P> {
    StrategyEntry {
        name: "alphabeta",
        summary: "iterative-deepening alpha-beta search on a hand-written evaluation",
        options: const { &[LINES, variety::<P>()] },
        stops_at_depth: true,
        build: |setup| Box::new(AlphaBeta::new::<P>(setup)),
    }
}

struct AlphaBeta {
    table: Table,
    lines: usize,
    variety: u8,
}

impl AlphaBeta {
    fn new<P: Heuristic>(setup: &Setup) -> Self {
        Self {
            table: Table::new(setup.memory),
            lines: setup.options.get(&LINES) as usize,
            variety: setup.options.get(&variety::<P>()) as u8,
        }
    }
}

impl<P: Heuristic> Strategy<P> for AlphaBeta {
    fn choose(&mut self, root: &Root<P>, search: Search<'_>) -> Report {
        self.table.age();
        let team = Team::new(search.limits);
        let shared = Shared { table: &self.table, team: &team, nodes: AtomicU64::new(0) };
        let start = |mut rng| {
            Deepening::new(Worker::new(&shared), root, self.lines, self.variety, &mut rng)
        };
        let mut report = team.run(
            search.threads,
            search.rng,
            |rng| start(rng).lead(search.progress),
            |rng| start(rng).help(),
        );
        report.nodes = shared.nodes.into_inner();
        report
    }
}
