//! Go's [`Board`] implementation: sizes, notation, the table of strategies and what they need.

use plyboard_core::time::MovesLeft;
use plyboard_core::{
    Action, Board, Limits, Mark, Move, Options, Ownership, Position, Root, SearchKind, Size,
    StrategyEntry, Vertex,
};
use plyboard_search::one_ply::{self, GreedyRule};

use crate::board::point::{MAX_SIDE, Point};
use crate::endgame::ownership::{OwnershipSampler, ownership_for};
use crate::katago::built_in;
use crate::katago::options::CONSERVATIVE_PASS;
use crate::policy::patterns::PatternWeights;
use crate::{Go, GoGame, generic_search, katago, naive, rave};

const MIN_SIDE: u8 = 2;
/// A lead of this many points, times the square root of the number of empty points, multiplies the
/// odds of winning by e.
const MARGIN_SCALE: f32 = 0.95;
/// The playouts behind an estimate of ownership.
const OWNERSHIP_PLAYOUTS: usize = 256;
/// The playouts that are run for such an estimate even when time has run out.
const MIN_OWNERSHIP_PLAYOUTS: usize = 8;

static STRATEGIES: &[StrategyEntry<Go>] = &[
    naive::RANDOM,
    one_ply::greedy(),
    generic_search::MCTS,
    rave::ENTRY,
    built_in::ENTRY,
    katago::ENTRY,
    naive::CONNECTION,
    naive::LIFE_DEATH,
    naive::HIGH_LOW,
    naive::BLEND,
    generic_search::ALPHAZERO,
    generic_search::EXACT_WIN,
    generic_search::MUZERO,
];

impl Board for Go {
    const ID: &str = "go";
    const TITLE: &str = "Go";
    const DEFAULT_SIZE: Size = Size::square(19);
    const SIZES: &str = "2x2 to 25x25, rectangles included";
    const STRATEGIES: &[StrategyEntry<Self>] = STRATEGIES;

    fn strongest(size: Size) -> StrategyEntry<Self> {
        if built_in::is_strongest_on(size) { built_in::ENTRY } else { rave::ENTRY }
    }

    fn start(size: Size) -> Option<Self> {
        let fits = |side| (MIN_SIDE..=MAX_SIDE).contains(&side);
        (fits(size.width) && fits(size.height)).then(|| Self::new(size))
    }

    fn size(&self) -> Size {
        self.board.size()
    }

    fn action(&self, mv: Move) -> Action {
        Point::from_move(mv).map_or(Action::Pass, |point| Action::Place(point.vertex()))
    }

    fn mark(&self, vertex: Vertex) -> Mark {
        self.board.cell(Point::from_vertex(vertex)).color().map_or(Mark::Empty, Mark::Stone)
    }

    fn margin_scale(&self) -> Option<f32> {
        Some(MARGIN_SCALE * (self.empties().max(1) as f32).sqrt())
    }

    /// Captures free points again, so neither figure falls to zero as the board fills.
    fn moves_left(&self) -> MovesLeft {
        let area = self.size().area() as u32;
        MovesLeft { expected: self.empties() / 3 + area / 16, max: self.empties() / 2 + area / 5 }
    }
}

impl Go {
    /// The strategy that evaluates a move which was chosen without a search. A network would need
    /// the history of the game, and more time than there may be.
    pub const FALLBACK_EVALUATOR: StrategyEntry<Self> = rave::ENTRY;

    /// A quick estimate, by playouts, of who will own each point.
    pub fn estimate_ownership(&self, limits: &Limits) -> Ownership {
        let mut sampler =
            OwnershipSampler::from_side_to_move(self, &PatternWeights::built_in().playout_policy);
        sampler.extend_to(MIN_OWNERSHIP_PLAYOUTS, || true);
        sampler.extend_to(OWNERSHIP_PLAYOUTS, || !limits.must_stop());
        ownership_for(self.size(), self.to_move(), |point| sampler.ownership_at(point))
    }
}

impl GoGame {
    /// The root that `strategy` needs, if that differs from the one that `Game::turn` gives.
    pub fn root_for(
        &self,
        root: &Root<Go>,
        strategy: &StrategyEntry<Go>,
        options: &Options,
    ) -> Option<Box<Root<Go>>> {
        let extend = if strategy.search_kind == SearchKind::Evaluations {
            Self::extend_root_for_network
        } else if strategy.options.contains(&naive::FILL_EYES) && options.is_on(&naive::FILL_EYES) {
            Self::add_own_eyes
        } else {
            return None;
        };
        let mut root = Box::new(root.clone());
        extend(self, &mut root);
        let is_conservative =
            strategy.options.contains(&CONSERVATIVE_PASS) && options.is_on(&CONSERVATIVE_PASS);
        if is_conservative && !root.position.rules.removes_dead {
            root.position.state.passes = 0;
        }
        Some(root)
    }
}

impl GreedyRule for Go {
    const SUMMARY: &str =
        "capture or escape from atari, the most stones first, else play at random";

    fn greedy_score(&self, mv: Move) -> i32 {
        let board = &self.board;
        let mover = self.to_move();
        Point::from_move(mv).map_or(0, |point| {
            let captured = board.in_atari_at(!mover, point).count();
            let rescued = match board.in_atari_at(mover, point).count() {
                1.. if board.is_self_atari(mover, point) => 0,
                stones => stones,
            };
            (captured + rescued) as i32
        })
    }
}
