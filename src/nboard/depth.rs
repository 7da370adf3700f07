//! What `set depth` means. It is the depth in the midgame, and the protocol leaves the endgame to
//! the engine.

use crate::util::numbers::BoundedInt;

pub(crate) type Depth = BoundedInt<1, { u8::MAX as u64 }>;

/// An exact search takes about as long as a midgame search when there are this many more empty
/// cells than half of its depth.
const SOLVED_BEYOND_HALF_DEPTH: u64 = 14;

/// The plies to search with `empties` cells left: `depth`, or all if that takes about as long.
pub(super) fn plies(BoundedInt(depth): Depth, empties: u64) -> u64 {
    // The lowest depths are chosen to get a weak opponent, which should not play perfect endgames.
    let solved = (2 * depth).min(depth / 2 + SOLVED_BEYOND_HALF_DEPTH);
    if empties <= solved { depth.max(empties) } else { depth }
}
