//! What `set depth` means. It is the depth in the midgame, and the protocol leaves the endgame to
//! the engine.

use plyboard_core::Board;

use crate::util::numbers::BoundedInt;

pub(crate) type Depth = BoundedInt<1, { u8::MAX as u64 }>;

/// The plies to search: `depth`, or every empty cell once
/// `empties <= min(2 * depth, depth / 2 + 14)`.
///
/// The second term keeps a solve about as costly as a midgame search, since one more empty cell
/// costs about as much as two more plies. The first keeps the lowest depths, which are chosen to
/// get a weak opponent, from playing perfect endgames.
pub(super) fn plies(BoundedInt(depth): Depth, board: &impl Board) -> u8 {
    let empties = (board.grid().area() - board.stones().count()) as u64;
    let max_solved_empties = (2 * depth).min(depth / 2 + 14);
    let plies = if empties <= max_solved_empties { depth.max(empties) } else { depth };
    plies.try_into().unwrap_or(u8::MAX)
}
