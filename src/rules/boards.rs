//! A game's starting position and its solver, with the errors that users see when it has none.

use plyboard_core::{Board, Size, Solver, SolverConfig};
use thiserror::Error;

#[derive(Debug, Error)]
#[error("{title} is not played on {size}; the sizes are {sizes}")]
pub(crate) struct BadSize {
    title: &'static str,
    size: Size,
    sizes: &'static str,
}

pub(crate) fn start_position<B: Board>(size: Size) -> Result<B, BadSize> {
    B::start(size).ok_or(BadSize { title: B::TITLE, size, sizes: B::SIZES })
}

/// How far a game has gone, from 0 at its start to 1 when no cell is empty.
pub(crate) fn filled_share<B: Board>(board: &B) -> f32 {
    let filled = filled(board);
    filled as f32 / (filled + board.empties()).max(1) as f32
}

/// How many fewer places are empty than at the start.
pub(crate) fn filled<B: Board>(board: &B) -> u32 {
    B::start(board.size()).map_or(0, |start| start.empties()).saturating_sub(board.empties())
}

#[derive(Debug, Error)]
#[error("{0} has no solver")]
pub(crate) struct NoSolver(&'static str);

pub(crate) fn solver<B: Board>(config: SolverConfig) -> Result<Box<dyn Solver<B>>, NoSolver> {
    B::solver(config).ok_or(NoSolver(B::TITLE))
}
