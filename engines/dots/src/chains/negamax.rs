//! Depth-limited, fail-soft negamax with alpha-beta pruning, for positions too large to solve.
//!
//! A box is worth [`BOX`] in a score. Depth is counted in edges, so a sacrifice uses up one more
//! for each coin that it gives. A score is for the coins that remain, but the network judges the
//! chance of winning, so the search also keeps track of the side to move's `lead`.

use plyboard_core::{Bound, Key, Move};
use plyboard_search::bounds;
use plyboard_search::node_counter::Stopped;
use plyboard_search::transposition::TableEntry;

use super::move_picker::MovePicker;
use super::worker::{Node, Shared, Worker};
use crate::strategies::BOX;
use crate::theory::{Cut, EdgeEffect, Offer};

/// A bound above every score.
pub(super) const INFINITE: i32 = 1 << 14;

/// The least depth at which the network orders the cuts, if there is one.
const MIN_NETWORK_ORDERING_DEPTH: i32 = 2;
/// The least depth at which late moves are reduced, which needs that order.
const MIN_LMR_DEPTH: i32 = 3;
/// The cuts after this many are late.
const LMR_FULL_DEPTH_MOVES: u32 = 3;

/// An alpha-beta window, where a box is worth [`BOX`].
pub(super) type Window = bounds::Window<i32>;

/// The window that holds every score.
pub(super) const FULL_WINDOW: Window = Window { alpha: -INFINITE, beta: INFINITE };

/// The transposition table's entry for a depth-limited search of a graph.
#[derive(Clone, Copy)]
struct SearchEntry {
    score: i16,
    bound: Bound,
    /// The hash move, as the low bits of the key of the graph that the best cut leaves. Unlike an
    /// edge, that serves for every symmetric image of this graph.
    best: u16,
    depth: u8,
}

/// ```text
/// bound, from 1 (2) | best (16) | score (16)
/// ```
impl TableEntry for SearchEntry {
    fn pack(self) -> u64 {
        (self.bound as u64 + 1) << 32 | u64::from(self.best) << 16 | u64::from(self.score as u16)
    }

    fn unpack(bits: u64, depth: u8) -> Self {
        let bound =
            [Bound::Exact, Bound::Upper].into_iter().find(|&it| it as u64 + 1 == bits >> 32);
        Self {
            score: bits as i16,
            bound: bound.unwrap_or(Bound::Lower),
            best: (bits >> 16) as u16,
            depth,
        }
    }

    fn priority(self) -> u8 {
        self.depth
    }
}

impl Shared<'_> {
    /// The key of a node's [`SearchEntry`]. Only the network's scores depend on the lead.
    fn search_key(&self, node: &Node, lead: i32) -> Key {
        Key::of([node.key.bits() ^ self.network.map_or(0, |_| lead as u64)])
    }

    /// The principal variation from `node`, read from the table for as long as its cuts are safe
    /// edges.
    pub fn table_pv(&self, mut node: Node, mut lead: i32) -> Vec<Move> {
        let mut pv = Vec::new();
        while let Some(SearchEntry { best, .. }) = self.table.probe(self.search_key(&node, lead)) {
            let step = |edge| (edge, self.child(&node, &node.graph.safe_cut(edge).rest));
            let mut steps = node.graph.safe_strings().moves().map(step);
            let Some((edge, next)) = steps.find(|(_, it)| it.key.bits() as u16 == best) else {
                break;
            };
            pv.push(edge);
            (node, lead) = (next, -lead);
        }
        pv
    }
}

impl Worker<'_> {
    /// The score of an edge for the side that draws it, if its graph is searched to `depth`. A
    /// score outside the window is a bound on the true one.
    pub fn search_edge(
        &mut self,
        effect: &EdgeEffect,
        lead: i32,
        depth: i32,
        window: Window,
    ) -> Result<i32, Stopped> {
        let offer = effect.offer;
        let rest = self.shared.node(effect.rest);
        let gain = BOX * effect.completed;
        Ok(match gain {
            0 => -self.search_offer(offer, &rest, -lead, depth, -window)?,
            _ => {
                gain + self.search_offer(
                    offer,
                    &rest,
                    lead + effect.completed,
                    depth,
                    window.minus(gain),
                )?
            }
        })
    }

    /// The score of a cut of `node` that is searched to `depth`, its own edge included.
    pub fn search_cut(
        &mut self,
        node: &Node,
        cut: &Cut,
        lead: i32,
        depth: i32,
        window: Window,
    ) -> Result<i32, Stopped> {
        let rest = self.shared.child(node, &cut.rest);
        Ok(-self.search_offer(cut.offer, &rest, -lead, depth - 1 - cut.offer.taken(), -window)?)
    }

    /// The score for the taker of an offer that leaves `rest`: the better of taking all and
    /// double-dealing.
    pub fn search_offer(
        &mut self,
        offer: Offer,
        rest: &Node,
        lead: i32,
        depth: i32,
        window: Window,
    ) -> Result<i32, Stopped> {
        let taken = BOX * offer.taken();
        let taking =
            taken + self.negamax(rest, lead + offer.taken(), depth, window.minus(taken))?;
        let Some(declined) = offer.declined().filter(|_| taking < window.beta) else {
            return Ok(taking);
        };
        let window = Window { alpha: window.alpha.max(taking), ..window }.minus(BOX * declined);
        Ok(taking.max(BOX * declined - self.negamax(rest, -lead - declined, depth, -window)?))
    }

    fn negamax(
        &mut self,
        node: &Node,
        lead: i32,
        depth: i32,
        window: Window,
    ) -> Result<i32, Stopped> {
        self.count_visit()?;
        if let Some(value) = node.graph.closed_form_value() {
            return Ok(BOX * value);
        } else if depth <= 0 {
            return self.evaluate(node, lead);
        }
        let key = self.shared.search_key(node, lead);
        let known = self.shared.table.probe::<SearchEntry>(key);
        if let Some(known) =
            known.filter(|it| i32::from(it.depth) >= depth + i32::from(self.max_nimstring_branches))
            && [Bound::Exact, window.bound(known.score.into())].contains(&known.bound)
        {
            return Ok(known.score.into());
        }
        let _busy = self.shared.mark_busy(node);
        let (score, best) = self.search_cuts(node, lead, depth, window, known.map(|it| it.best))?;
        let found = SearchEntry {
            score: score as i16,
            bound: window.bound(score),
            best,
            depth: depth as u8 + self.max_nimstring_branches,
        };
        self.store(key, found);
        Ok(score)
    }

    /// Searches a node's cuts. Returns the best score and its cut, in the form of
    /// [`SearchEntry::best`]. `hash_move` is the best cut of an earlier search, and is tried first.
    fn search_cuts(
        &mut self,
        node: &Node,
        lead: i32,
        depth: i32,
        mut window: Window,
        hash_move: Option<u16>,
    ) -> Result<(i32, u16), Stopped> {
        let shared = self.shared;
        let graph = &node.graph;
        let mut cuts = self.take_list();
        let mut picker = MovePicker::new();
        let network = shared.network.filter(|_| depth >= MIN_NETWORK_ORDERING_DEPTH);
        let mut add = |cut: Cut| {
            let key = shared.child(node, &cut.rest).key;
            let order = match network {
                _ if hash_move == Some(key.bits() as u16) => i16::MAX,
                Some(network) => -network.evaluate(&cut.rest, cut.offer.taken() - lead) as i16,
                // Here a sacrifice is seldom best, however little it leaves to search.
                None => {
                    self.ordering.score(&cut) / 2 - i16::from(cut.offer.coins > 0) * (i16::MAX / 2)
                }
            };
            picker.add(cuts.len(), order);
            cuts.push((cut, key));
        };
        graph.safe_cuts(&mut add);
        graph.sacrifices(&mut add);
        let unlisted = BOX * graph.loony_cuts(window.alpha.div_euclid(BOX) + 1, add);
        self.count_nodes(cuts.len())?;

        let uses_lmr = network.is_some() && depth >= MIN_LMR_DEPTH;
        let mut best = (-INFINITE, 0);
        let mut tried = 0;
        while let Some(index) = picker.next(&shared.busy, |index| cuts[index].1) {
            let (cut, key) = &cuts[index];
            tried += 1;
            // Late move reduction: a cut that fails low two plies shallower is not searched again.
            let mut score = INFINITE;
            if uses_lmr && tried > LMR_FULL_DEPTH_MOVES {
                score = self.search_cut(node, cut, lead, depth - 2, Window::above(window.alpha))?;
            }
            if score > window.alpha {
                score = self.search_cut(node, cut, lead, depth, window)?;
            }
            if score > best.0 {
                best = (score, key.bits() as u16);
                window.alpha = window.alpha.max(score);
            }
            if score >= window.beta {
                self.ordering.update_history(
                    graph,
                    cut.edge,
                    picker.already_searched().map(|index| cuts[index].0.edge),
                );
                break;
            }
        }
        self.return_list(cuts);
        Ok((best.0.max(unlisted), best.1))
    }
}
