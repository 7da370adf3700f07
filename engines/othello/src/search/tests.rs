//! The search against plain minimax, on both kernels.

use std::num::NonZeroUsize;

use plyboard_core::{Limits, Mebibytes, Position};
use proptest::prelude::*;

use super::dispatcher::Shared;
use super::searcher::Searcher;
use super::{Level, SearchTables, Selectivity, Task};
use crate::cells::Cell;
use crate::discs::Discs;
use crate::evaluation::network::Features;
use crate::evaluation::{Evaluator, Indexes};
use crate::kernel::{Job, Kernel, Portable, dispatch};
use crate::score::{FULL_WINDOW, Score, Window, window_around};
use crate::test_support::{cases, random_game};
use crate::{Othello, Weights};

/// A search from an empty table, which gives its score and its nodes.
#[derive(Clone, Copy)]
struct FreshSearch<'a>(&'a Othello, Level, Window);

impl Job for FreshSearch<'_> {
    type Output = (Score, u64);

    fn run(self, kernel: impl Kernel) -> Self::Output {
        let Self(position, level, window) = self;
        let tables = SearchTables::new(Weights::built_in(), Mebibytes(1));
        let shared = Shared::new(&tables, position.cells, Limits::none(), NonZeroUsize::MIN);
        let mut searcher = Searcher::new(kernel, &shared);
        let score =
            searcher.run_task(Task { discs: Discs::from_position(position), level, window }, 0);
        (score.expect("no limit"), searcher.nodes.count())
    }
}

fn on_both_kernels(search: FreshSearch) -> Score {
    let found = dispatch(search);
    assert_eq!(Portable.run(search), found);
    found.0
}

fn minimax(discs: Discs, cells: u64, depth: u32) -> Score {
    let empties = (discs.empty() & cells).count_ones();
    let after = |cell| -minimax(discs.after(cell, discs.flips(Portable, cell)), cells, depth - 1);
    match [discs, discs.after_pass()].map(|it| it.moves(Portable) & cells) {
        [0, 0] => Score::from_margin(discs.final_margin(empties)),
        [0, _] => -minimax(discs.after_pass(), cells, depth),
        moves if depth == 0 => {
            let indexes = Indexes::from_discs(Evaluator::Network, discs);
            Weights::built_in().network.unwrap().evaluate(&Features::new(indexes, empties, moves))
        }
        [moves, _] => Cell::iter(moves).map(after).max().expect("a move"),
    }
}

fn position_with(empties: u32, side: usize, seed: u64) -> Option<Othello> {
    random_game(side, seed).into_iter().find(|it| it.empties() == empties)
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn a_full_width_midgame_search_is_minimax(
        empties in 6..=60_u32,
        depth in 0..=4_u32,
        seed: u64,
    ) {
        let Some(position) = position_with(empties, 8, seed) else { return Ok(()) };
        let score = on_both_kernels(FreshSearch(&position, Level::full_width(depth), FULL_WINDOW));
        assert_eq!(score, minimax(Discs::from_position(&position), position.cells, depth));
    }

    #[test]
    fn bounds_from_both_sides_meet_at_the_margin(
        half_side in 2..=4_usize,
        empties in 1..=10_u32,
        seed: u64,
    ) {
        let Some(position) = position_with(empties, 2 * half_side, seed) else { return Ok(()) };
        let truth = minimax(Discs::from_position(&position), position.cells, empties);
        for alpha in [truth - Score::from_margin(2), truth] {
            let search = FreshSearch(&position, Level::full_width(empties), Window::above(alpha));
            assert_eq!(on_both_kernels(search), truth);
        }
    }

    #[test]
    fn the_kernels_agree_on_deep_and_selective_searches(
        empties in 11..=40_u32,
        selectivity in 0..5_usize,
        seed: u64,
    ) {
        let Some(position) = position_with(empties, 8, seed) else { return Ok(()) };
        let depth = if empties <= 15 { empties } else { 6 };
        let level = Level { depth, selectivity: Selectivity::ALL[selectivity] };
        on_both_kernels(FreshSearch(&position, level, window_around(0)));
    }
}
