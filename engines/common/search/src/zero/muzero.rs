//! MuZero's search: the rules give the root's moves, and the model gives all below them.

use std::sync::Arc;

use plyboard_core::{Candidate, Encode, Goal, Move, Report, Rng, Root, SearchContext, Strategy};

use super::ZeroNet;
use super::hidden_state::{HiddenState, HiddenStateEvaluator};
use crate::mcts::{Mcts, MctsParams, SearchTarget, SelfPlayParams};

/// One part in this many of the memory goes to hidden states, and the rest to the tree.
const STATE_SHARE: usize = 4;

/// PUCT over hidden states, with real moves at the root.
pub(super) struct MuZeroSearch {
    net: Arc<ZeroNet>,
    search: Mcts<HiddenState, HiddenStateEvaluator>,
    state_bytes: usize,
}

/// The real move that each of a root's actions stands for.
struct ActionMap(Vec<Move>);

impl ActionMap {
    fn real(&self, action: Move) -> Move {
        self.0[action.index()]
    }

    /// Turns a report's actions into real moves. A line in the model need not be legal, so the
    /// principal variations are dropped.
    fn report(&self, report: &Report) -> Report {
        let real = |it: &Candidate| Candidate { mv: self.real(it.mv), pv: vec![], ..*it };
        let candidates = report.candidates.iter().map(real).collect();
        Report {
            best: self.real(report.best),
            candidates,
            ownership: None,
            network: None,
            ..*report
        }
    }
}

impl MuZeroSearch {
    pub fn new(net: Arc<ZeroNet>, params: MctsParams, bytes: usize) -> Self {
        let state_bytes = bytes / STATE_SHARE;
        Self {
            net,
            search: Mcts::new(HiddenStateEvaluator, params, bytes - state_bytes),
            state_bytes,
        }
    }

    pub fn choose(&mut self, root: &Root<impl Encode>, search: SearchContext<'_>) -> Report {
        // No tree is kept, so there is nothing to gain.
        if let (Goal::Ponder, Some(&any)) = (search.goal, root.moves.first()) {
            return Report::unsearched(any);
        }
        let (root, actions) = self.hidden_root(root, search.rng);
        let progress = &mut |report: &Report| (search.progress)(&actions.report(report));
        actions.report(&self.search.choose(&root, SearchContext { progress, ..search }))
    }

    pub fn search_self_play(
        &mut self,
        root: &Root<impl Encode>,
        params: SelfPlayParams,
        rng: &mut Rng,
    ) -> SearchTarget {
        let (root, actions) = self.hidden_root(root, rng);
        let mut target = self.search.search_self_play(&root, params, rng);
        target.policy.iter_mut().for_each(|rated| rated.mv = actions.real(rated.mv));
        SearchTarget { best: actions.real(target.best), ..target }
    }

    /// The root as a hidden state. The last tree is dropped, since the dynamics' guess at this
    /// position is less sure than its representation.
    fn hidden_root(
        &mut self,
        root: &Root<impl Encode>,
        rng: &mut Rng,
    ) -> (Root<HiddenState>, ActionMap) {
        self.search.clear_tree();
        let encoder = &self.net.encoder;
        let real = &root.position;
        let symmetry = encoder.random_symmetry(rng);
        let mut inputs = Vec::new();
        encoder.push(real, symmetry, &mut inputs);
        let position =
            HiddenState::new(Arc::clone(&self.net), &inputs, real.to_move(), self.state_bytes);

        let mut actions = vec![Move::PASS; self.net.network.architecture().shape.actions()];
        let action = |&mv: &Move| {
            let action = encoder.action(real, mv, symmetry);
            actions[action] = mv;
            Move::new(action)
        };
        let moves = root.moves.iter().map(action).collect();
        (Root { position, moves, history: Vec::new(), avoided: Vec::new() }, ActionMap(actions))
    }
}
