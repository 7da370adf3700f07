//! The moves that an analysis forbids below its root.

use plyboard_core::{AvoidedMove, Color, Key, Move};

use crate::board::point::Point;

/// For each side and move, the first ply at which it is allowed.
pub(super) struct AvoidedMoves {
    until_depth: Box<[[usize; Move::LIMIT]; 2]>,
    /// The first ply at which every move is allowed.
    max_depth: usize,
    key: Key,
}

impl AvoidedMoves {
    /// `None` if no move is avoided.
    pub fn new(avoided: &[AvoidedMove]) -> Option<Self> {
        let max_depth = avoided.iter().map(|it| it.until_depth).max()?;
        let mut until_depth = Box::new([[0; Move::LIMIT]; 2]);
        for it in avoided {
            let mv = Point::to_move(it.action.vertex().map(Point::from_vertex));
            let depth = &mut until_depth[it.color][mv.index()];
            *depth = it.until_depth.max(*depth);
        }
        let key = Key::of(until_depth.as_flattened().iter().map(|&depth| depth as u64));
        Some(Self { until_depth, max_depth, key })
    }

    pub fn allows(&self, color: Color, mv: Move, ply: usize) -> bool {
        ply >= self.until_depth[color][mv.index()]
    }

    /// The cache key of a position at `ply`. If moves are forbidden there or below, its priors and
    /// its subtree's value hold for no other search.
    pub fn cache_key(&self, position: Key, ply: usize) -> Key {
        match ply < self.max_depth {
            true => Key::of([position.bits(), self.key.bits(), ply as u64]),
            false => position,
        }
    }
}
