//! Grows a book by drop-out expansion (Thomas Lincke, 2000).
//!
//! Each position has a *leaf*: the best of its moves that leave the book, as a search values them.
//! A line costs something for each ply, and for what each move loses beside the best. The cheapest
//! leaves become positions, so good lines grow long, and a bad one only until it is refuted.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use plyboard_core::{Color, Limits, Mebibytes};
use plyboard_nn::{FileError, Tensors};
use plyboard_search::policy::FromTensors;

use super::{Book, BookMove, children};
use crate::cells::{Cell, ROW};
use crate::discs::Discs;
use crate::kernel::Portable;
use crate::score::Score;
use crate::search::{Dispatcher, Level, RootMoves, SearchTables, Selectivity};
use crate::{Othello, Weights};

const LEAF_CELLS: &str = "leaves.cells";
const LEAF_SCORES: &str = "leaves.scores";
/// Stands in a checkpoint for the cell of a position whose moves are all in the book.
const NO_LEAF: u8 = u8::MAX;

const MEMORY: Mebibytes = Mebibytes(64);
/// The cost of a ply, as a loss of the opponent's.
const PLY_COST: Score = Score(Score::DISC / 2);
/// How many times more a loss costs if it is of the side that plays from the book, which can avoid
/// it, than if it is the opponent's.
const OWN_LOSS_FACTOR: i32 = 3;
/// Lines end at this many empties, from where a search soon solves the game.
const MIN_EMPTIES: u32 = 30;

#[derive(Clone, Copy)]
struct Node {
    value: Score,
    leaf: Option<BookMove>,
}

/// A book while it grows.
pub struct BookBuilder {
    /// By the canonical position.
    nodes: BTreeMap<Discs, Node>,
    depth: u8,
}

/// A position whose leaf has to be searched for.
pub struct LeafQuery {
    discs: Discs,
    /// The moves that leave the book.
    cells: Vec<Cell>,
    depth: u32,
}

/// The answer to a [`LeafQuery`].
pub struct Leaf(Discs, Option<BookMove>);

impl BookBuilder {
    /// An empty book, whose leaves are searched to `depth`.
    pub fn new(depth: u8) -> Self {
        Self { nodes: BTreeMap::new(), depth }
    }

    /// How many positions the book has, not counting their mirror images.
    pub fn position_count(&self) -> usize {
        self.nodes.len()
    }

    /// The share of the positions whose best move stays in the book.
    pub fn playable_share(&self) -> f64 {
        let is_playable = |node: &&Node| node.leaf.is_none_or(|leaf| leaf.score < node.value);
        self.nodes.values().filter(is_playable).count() as f64 / self.nodes.len().max(1) as f64
    }

    /// Adds the positions of up to `count` of the cheapest leaves. Returns the queries that have to
    /// be answered and [recorded](Self::record) before anything else is done.
    pub fn expand(&mut self, count: usize) -> Vec<LeafQuery> {
        let added = match self.nodes.is_empty() {
            true => vec![start()],
            false => self.leaves_by_cost().into_iter().take(count).collect(),
        };
        self.nodes.extend(added.iter().map(|&it| (it, Node { value: Score(0), leaf: None })));
        // By a transposition, a new position may be the leaf of several others.
        let is_outdated = |discs: Discs, node: &Node| match node.leaf {
            Some(leaf) => self.nodes.contains_key(&canonical_child(discs, leaf.cell)),
            None => added.contains(&discs),
        };
        let query = |discs: Discs| {
            let outside =
                children(discs).filter(|(_, it)| !self.nodes.contains_key(&it.canonical()));
            LeafQuery { discs, cells: outside.map(|it| it.0).collect(), depth: self.depth.into() }
        };
        let outdated = self.nodes.iter().filter(|&(&discs, node)| is_outdated(discs, node));
        outdated.map(|(&discs, _)| query(discs)).collect()
    }

    /// Takes the answers to the latest queries, and backs the values up.
    pub fn record(&mut self, leaves: Vec<Leaf>) {
        for Leaf(discs, leaf) in leaves {
            self.nodes.insert(discs, Node { value: Score(0), leaf });
        }
        for discs in self.positions_by_ply().into_iter().rev() {
            let Node { value, leaf } = self.nodes[&discs];
            let inside = self.book_children(discs).map(|(_, score)| score);
            let value = inside.chain(leaf.map(|it| it.score)).max().unwrap_or(value);
            self.nodes.insert(discs, Node { value, leaf });
        }
    }

    fn positions_by_ply(&self) -> Vec<Discs> {
        let mut positions: Vec<_> = self.nodes.keys().copied().collect();
        positions.sort_by_key(|it| it.empty().count_zeros());
        positions
    }

    /// The canonical children that are in the book, each with the value of the move to it.
    fn book_children(&self, discs: Discs) -> impl Iterator<Item = (Discs, Score)> {
        let canonical = children(discs).map(|(_, child)| child.canonical());
        canonical.filter_map(|child| Some((child, -self.nodes.get(&child)?.value)))
    }

    /// The canonical positions that leaves lead to, cheapest first. A pass ends a line.
    fn leaves_by_cost(&self) -> Vec<Discs> {
        // The cheapest line to a position, if the book is its side to move's and if it is the
        // other's.
        let mut costs = BTreeMap::from([(start(), [Score(0); 2])]);
        for discs in self.positions_by_ply() {
            let (Some(&[as_mover, as_other]), node) = (costs.get(&discs), self.nodes[&discs])
            else {
                continue;
            };
            let leaf = node.leaf.map(|it| (canonical_child(discs, it.cell), it.score));
            for (child, score) in self.book_children(discs).chain(leaf) {
                let loss = node.value - score;
                let cost = [as_other + loss, as_mover + Score(OWN_LOSS_FACTOR * loss.0)];
                let cost = cost.map(|it| it + PLY_COST);
                let known = costs.entry(child).or_insert(cost);
                *known = [known[0].min(cost[0]), known[1].min(cost[1])];
            }
        }
        costs.retain(|it, _| {
            !self.nodes.contains_key(it)
                && it.empty().count_ones() >= MIN_EMPTIES
                && it.moves(Portable) != 0
        });
        let mut leaves: Vec<_> = costs.into_iter().map(|(it, [a, b])| (a.min(b), it)).collect();
        leaves.sort();
        leaves.into_iter().map(|(_, discs)| discs).collect()
    }

    /// The book so far, as the tensors of its file.
    pub fn weights(&self) -> Tensors {
        let positions = self.nodes.keys().copied().collect();
        let values = self.nodes.values().map(|node| node.value.0 as i16).collect();
        Book { positions, values, depth: self.depth }.to_tensors()
    }

    /// A checkpoint from which [`restore`](Self::restore) can resume the work.
    pub fn state(&self) -> Tensors {
        let mut tensors = self.weights();
        let leaves = || self.nodes.values().map(|node| node.leaf);
        tensors.put_vector(
            LEAF_CELLS,
            leaves().map(|it| it.map_or(NO_LEAF, |it| it.cell.index() as u8)),
        );
        tensors.put_vector(LEAF_SCORES, leaves().map(|it| it.map_or(0, |it| it.score.0 as i16)));
        tensors
    }

    /// Takes a new builder to a [`state`](Self::state) that was saved with the same depth.
    pub fn restore(&mut self, state: &Tensors) -> Result<(), FileError> {
        let Book { positions, values, .. } = Book::from_tensors(state, &Othello::new(ROW))?;
        let cells: Vec<u8> = state.get(LEAF_CELLS, &[values.len()])?;
        let scores: Vec<i16> = state.get(LEAF_SCORES, &[values.len()])?;
        for (at, discs) in positions.into_iter().enumerate() {
            let leaf =
                BookMove { cell: Cell::new(cells[at].into()), score: Score(scores[at].into()) };
            let leaf = Some(leaf).filter(|_| cells[at] != NO_LEAF);
            if leaf.is_some_and(|it| discs.moves(Portable) & it.cell.bit() == 0) {
                return Err(FileError::damaged("it has a move that is not legal"));
            }
            self.nodes.insert(discs, Node { value: Score(values[at].into()), leaf });
        }
        Ok(())
    }
}

fn start() -> Discs {
    Discs::from_position(&Othello::new(ROW)).canonical()
}

fn canonical_child(discs: Discs, cell: Cell) -> Discs {
    discs.after(cell, discs.flips(Portable, cell)).canonical()
}

/// One thread's search for leaves, with the built-in evaluation.
pub struct LeafSearcher(SearchTables);

impl Default for LeafSearcher {
    fn default() -> Self {
        Self(SearchTables::new(Weights::built_in(), MEMORY))
    }
}

impl LeafSearcher {
    /// Searches from an empty table, so that the answer depends on the query alone.
    pub fn answer(&mut self, &LeafQuery { discs, ref cells, depth }: &LeafQuery) -> Leaf {
        if cells.is_empty() {
            return Leaf(discs, None);
        }
        self.0.table.clear();
        let position = Othello::new(ROW).with_discs([discs.own, discs.other], Color::Black);
        let mut root = RootMoves::new(&position, cells.iter().copied());
        Dispatcher::scope(&self.0, u64::MAX, Limits::none(), NonZeroUsize::MIN, |dispatcher| {
            for depth in (2 - depth % 2..=depth).step_by(2) {
                root.search(dispatcher, Level { depth, selectivity: Selectivity::Percent73 }, 1)
                    .ok();
            }
        });
        Leaf(discs, Some(BookMove { cell: root.best().cell, score: root.best().score }))
    }
}
