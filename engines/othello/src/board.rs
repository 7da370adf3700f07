//! Sizes, notation and the table of strategies.

use std::sync::atomic::AtomicBool;

use plyboard_core::perft::Interrupted;
use plyboard_core::{
    Action, Board, Color, Encode, Mark, Move, Size, Solver, SolverConfig, StrategyEntry, Vertex,
};
use plyboard_search::zero::{self, Method};
use plyboard_search::{alphabeta, mcts, one_ply};

use crate::cells::ROW;
use crate::heuristic::MARGIN_SCALE;
use crate::kernel::dispatch;
use crate::perft::Perft;
use crate::solver::EndgameSolver;
use crate::{Othello, Weights, genetic, patterns};

impl Encode for Othello {}

static STRATEGIES: &[StrategyEntry<Othello>] = &[
    one_ply::random(),
    one_ply::greedy(),
    alphabeta::entry(),
    mcts::entry(),
    genetic::ENTRY,
    patterns::ENTRY,
    zero::entry(Method::AlphaZero),
    zero::entry(Method::ExactWin),
    zero::entry(Method::MuZero),
];

impl Board for Othello {
    const ID: &str = "othello";
    const TITLE: &str = "Othello";
    const DEFAULT_SIZE: Size = Size::square(8);
    const SIZES: &str = "4x4, 6x6 and 8x8";
    const FIRST_ROW_ON_TOP: bool = true;
    const STRATEGIES: &[StrategyEntry<Self>] = STRATEGIES;

    fn strongest(size: Size) -> StrategyEntry<Self> {
        if size == Self::DEFAULT_SIZE { patterns::ENTRY } else { alphabeta::entry() }
    }

    fn solver(config: SolverConfig) -> Option<Box<dyn Solver<Self>>> {
        Some(Box::new(EndgameSolver::new(Weights::built_in_patterns(), config)))
    }

    fn start(size: Size) -> Option<Self> {
        (size.width == size.height && matches!(size.width, 4 | 6 | 8))
            .then(|| Self::new(size.width.into()))
    }

    fn with_stones(&self, stones: &[(Color, Vertex)], to_move: Color) -> Option<Self> {
        let mut discs = [0; 2];
        for &(color, vertex) in stones {
            discs[color] |= self.size().contains(vertex).then(|| 1 << bit(vertex))?;
        }
        (discs[Color::Black] & discs[Color::White] == 0).then(|| self.with_discs(discs, to_move))
    }

    #[inline]
    fn size(&self) -> Size {
        Size::square((self.cells as u8).trailing_ones() as u8)
    }

    fn action(&self, mv: Move) -> Action {
        Action::Place(Vertex::new((mv.index() % ROW) as u8, (mv.index() / ROW) as u8))
    }

    fn margin_scale(&self) -> Option<f32> {
        Some(MARGIN_SCALE)
    }

    fn mark(&self, vertex: Vertex) -> Mark {
        Mark::of_bit(Color::BOTH.map(|color| self.discs(color)), bit(vertex))
    }

    fn perft(&self, depth: u8, interrupt: &AtomicBool) -> Result<u64, Interrupted> {
        dispatch(Perft { own: self.own, other: self.other, cells: self.cells, depth, interrupt })
    }
}

fn bit(vertex: Vertex) -> usize {
    ROW * usize::from(vertex.row) + usize::from(vertex.column)
}
