//! What the threads of a search share, and what each has of its own.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use plyboard_core::{Key, Limits, Move, Size};
use plyboard_search::abdada::{BusyGuard, BusyTable};
use plyboard_search::node_counter::{NodeCounter, Stopped};
use plyboard_search::threads::SearchThreads;
use plyboard_search::transposition::{TableEntry, TranspositionTable};

use super::ordering::MoveOrdering;
use super::progress::ProgressReporter;
use crate::network::Network;
use crate::theory::{Cut, Graph, SymmetricHashes, Zobrist};

/// How many nodes a thread searches between polls of the limits: a fraction of a millisecond's
/// work.
const NODES_PER_POLL: u32 = 1024;
/// The table grows by this many entries for each store, since a bucket that overflows loses work.
const ROOM_PER_STORE: usize = 2;
/// With fewer branches, a graph is solved too soon to be worth marking as busy for other threads.
const MIN_ABDADA_BRANCHES: u32 = 14;

/// A graph with its symmetric hashes and its key in the transposition table.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub hashes: SymmetricHashes,
    pub graph: Graph,
    pub key: Key,
}

/// What the threads of a search have in common.
pub(super) struct Shared<'a> {
    pub table: &'a TranspositionTable,
    pub threads: SearchThreads<'a>,
    pub busy: BusyTable,
    /// The evaluation of the depth-limited search. Without it, that solves Nimstring.
    pub network: Option<&'a Network>,
    size: Size,
    zobrist: Zobrist,
    nodes: AtomicU64,
}

impl<'a> Shared<'a> {
    pub fn new(
        table: &'a TranspositionTable,
        size: Size,
        thread_count: NonZeroUsize,
        limits: Limits<'a>,
    ) -> Self {
        let threads = SearchThreads::new(limits);
        let busy = BusyTable::new(thread_count);
        let zobrist = Zobrist::new(size);
        Self { table, threads, busy, network: None, size, zobrist, nodes: AtomicU64::new(0) }
    }

    /// Uses `network`, if it fits the board.
    pub fn with_network(self, network: Option<&'a Network>) -> Self {
        Self { network: network.filter(|_| Network::fits(self.size)), ..self }
    }

    /// The nodes that the threads have published.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Marks `node` as busy for other threads (ABDADA), until the result is dropped.
    #[inline(always)]
    pub fn mark_busy(&self, node: &Node) -> Option<BusyGuard<'_>> {
        let is_large = self.busy.is_shared() && node.graph.branches() >= MIN_ABDADA_BRANCHES;
        if is_large { self.busy.mark_busy(node.key.bits()) } else { None }
    }

    pub fn node(&self, graph: Graph) -> Node {
        let hashes = self.zobrist.hashes(&graph);
        Node { hashes, graph, key: hashes.key(&graph) }
    }

    /// The node of a part of `parent`'s graph.
    #[inline(always)]
    pub fn child(&self, parent: &Node, graph: &Graph) -> Node {
        let hashes = self.zobrist.after(&parent.hashes, &parent.graph, graph);
        Node { hashes, graph: *graph, key: hashes.key(graph) }
    }
}

/// One thread of a search.
pub(super) struct Worker<'a> {
    pub shared: &'a Shared<'a>,
    pub ordering: MoveOrdering,
    /// Sends progress reports. Only the main thread of a strategy has one.
    pub reporter: Option<ProgressReporter<'a>>,
    /// The most branches of a region whose Nimstring game an evaluation solves.
    pub max_nimstring_branches: u8,
    /// How many graphs this thread has searched or evaluated.
    visits: u64,
    /// The `visits`, plus the graphs that were only listed as their cuts. Time taken is about
    /// proportional to this count, so limits and reports use it.
    nodes: NodeCounter<NODES_PER_POLL>,
    /// The entries stored since the table last grew.
    stores: usize,
    /// A pool of move lists. On the stack, those of the longest line would take most of a mebibyte.
    spare_lists: Vec<Cuts>,
}

/// A node's cuts, each with the key of the graph that it leaves.
pub(super) type Cuts = Vec<(Cut, Key)>;

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared<'a>) -> Self {
        let ordering = MoveOrdering::new(shared.size);
        Self {
            shared,
            ordering,
            reporter: None,
            max_nimstring_branches: 0,
            visits: 0,
            nodes: NodeCounter::default(),
            stores: 0,
            spare_lists: Vec::new(),
        }
    }

    /// An empty list, to be [given back](Self::return_list) when its node has been searched.
    #[inline(always)]
    pub fn take_list(&mut self) -> Cuts {
        self.spare_lists.pop().unwrap_or_default()
    }

    #[inline(always)]
    pub fn return_list(&mut self, mut cuts: Cuts) {
        cuts.clear();
        self.spare_lists.push(cuts);
    }

    #[inline(always)]
    pub fn visits(&self) -> u64 {
        self.visits
    }

    #[inline(always)]
    pub fn nodes(&self) -> u64 {
        self.nodes.count()
    }

    /// Runs a search of one of the root's edges, and adds its nodes to `spent`.
    pub fn on_edge<T>(
        &mut self,
        edge: Move,
        spent: &mut u64,
        search: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let nodes_before = self.nodes();
        if let Some(reporter) = &mut self.reporter {
            reporter.start_edge(edge, nodes_before);
        }
        let result = search(self);
        *spent += self.nodes() - nodes_before;
        result
    }

    #[inline(always)]
    pub fn count_visit(&mut self) -> Result<(), Stopped> {
        self.visits += 1;
        self.count_nodes(1)
    }

    /// Counts `count` nodes, which must be no more than a graph has cuts, and polls the limits when
    /// due.
    #[inline(always)]
    pub fn count_nodes(&mut self, count: usize) -> Result<(), Stopped> {
        let count = count as u32;
        if !self.nodes.allows(count) {
            self.poll(count)?;
        }
        self.nodes.add(count);
        Ok(())
    }

    #[inline(always)]
    pub fn store(&mut self, key: Key, entry: impl TableEntry) {
        self.stores += 1;
        self.shared.table.store(key, entry);
    }

    /// Brings the shared count of nodes and the size of the table up to date.
    pub fn publish(&mut self) {
        self.shared.nodes.fetch_add(self.nodes.take_unpublished(), Relaxed);
        self.shared.table.grow(ROOM_PER_STORE * std::mem::take(&mut self.stores));
    }

    #[cold]
    fn poll(&mut self, needed: u32) -> Result<(), Stopped> {
        self.publish();
        if let Some(reporter) = &mut self.reporter {
            reporter.refresh(self.nodes.count(), self.shared.nodes());
        }
        self.nodes.poll(&self.shared.threads, needed)
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.publish();
    }
}
