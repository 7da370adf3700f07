//! Giving every legal move a value.

use plyboard_core::{Action, AnalysisOptions, Board, Limits, Position, Root, SearchKind, Turn};

use crate::games::SupportedGame;
use crate::tool::evaluation::{Evaluator, MoveValue};

/// The evaluations for a move that a network's search has left out: the root's, and the move's own.
const EVALUATIONS_PER_MOVE: u64 = 2;
/// Likewise for a search with playouts.
const SIMULATIONS_PER_MOVE: u64 = 100;

/// A position's legal moves, best first.
pub(super) struct Ranking<'a, G: SupportedGame> {
    pub position: &'a G::Board,
    pub moves: Vec<MoveValue>,
    /// How many of the first moves the solver or the main search has valued. Each later one has had
    /// only a brief search of its own.
    pub searched: usize,
}

impl<'a, G: SupportedGame> Ranking<'a, G> {
    pub fn new(game: &'a G, evaluator: &mut Evaluator<G>) -> anyhow::Result<Self> {
        let position = game.board();
        let (moves, searched) = match evaluator.solve(position, None, Limits::none()) {
            Some(moves) => {
                let count = moves.len();
                (moves, count)
            }
            None => match game.turn(position.to_move())? {
                Turn::Choose(root) => search(game, &root, evaluator),
                Turn::Pass => (Vec::new(), 0),
            },
        };
        Ok(Self { position, moves, searched })
    }
}

/// The moves, and how many of them the main search has valued.
fn search<G: SupportedGame>(
    game: &G,
    root: &Root<G::Board>,
    evaluator: &mut Evaluator<G>,
) -> (Vec<MoveValue>, usize) {
    let position = &root.position;
    let legal = game.legal_vertices(position.to_move()).into_iter().map(Action::Place);
    let mut left: Vec<_> = legal.chain(G::IS_GO.then_some(Action::Pass)).collect();
    let limits = evaluator.limits(position, G::DEFAULT_MOVE_TIME, 1);
    let analysis = evaluator.search(game, root, AnalysisOptions::with_multi_pv(left.len()), limits);
    let reliable = analysis.lines().filter(|line| line.is_reliable);
    let mut moves: Vec<_> =
        reliable.map(|line| MoveValue::from_line::<G>(line, &analysis, position)).collect();
    left.retain(|&action| moves.iter().all(|it| it.action != action));

    let share = left.len().max(1) as u32;
    let brief = match evaluator.search_kind() {
        SearchKind::Evaluations => Limits { nodes: Some(EVALUATIONS_PER_MOVE), ..Limits::none() },
        SearchKind::Simulations => Limits { nodes: Some(SIMULATIONS_PER_MOVE), ..Limits::none() },
        SearchKind::Deepening | SearchKind::NoSearch => Limits {
            time: limits.time.map(|time| time.capped(time.hard / share)),
            nodes: limits.nodes.map(|nodes| nodes.div_ceil(share.into())),
            ..limits
        },
    };
    let searched = moves.len();
    moves.extend(left.into_iter().filter_map(|it| evaluator.search_move(game, root, it, brief)));

    // A tree search knows its first moves best, and its order allows for that.
    let is_tree = evaluator.search_kind().grows_a_tree();
    let has_lead = position.margin_scale().is_some();
    let key = |it: &MoveValue| (if has_lead { 0.0 } else { it.win_rate }, it.score);
    let searched = if is_tree { searched } else { moves.len() };
    moves[if is_tree { searched } else { 0 }..]
        .sort_by(|a, b| key(b).partial_cmp(&key(a)).unwrap_or(std::cmp::Ordering::Equal));
    (moves, searched)
}
