//! What `set depth` means. It is the depth in the midgame, and the protocol leaves the endgame to
//! the engine.

use crate::util::numbers::BoundedInt;

pub(crate) type Depth = BoundedInt<1, { u8::MAX as u64 }>;

/// A game is solved from this many more empty cells than half of the depth. Solving grows dearer
/// with each cell about twice as fast as the midgame does with each ply.
const SOLVED_BEYOND_HALF_DEPTH: u64 = 14;

/// The plies to search with `empties` cells left: `depth`, or near the end all of them.
pub(super) fn plies(BoundedInt(depth): Depth, empties: u64) -> u64 {
    // The lowest depths are chosen to get a weak opponent, which should not play perfect endgames.
    let solved = (2 * depth).min(depth / 2 + SOLVED_BEYOND_HALF_DEPTH);
    if empties <= solved { depth.max(empties) } else { depth }
}
