//! The strategy: what happens at the root, before the search and in place of it.

use std::sync::Arc;

use parking_lot::Mutex;
use plyboard_core::{
    Goal, Limits, Mebibytes, Move, Options, Report, Rng, Root, Search, Setup, Strategy,
};
use plyboard_nn::katago::Network;
use plyboard_search::mcts::Choice;
use plyboard_search::mcts::expert::{Expert, Opening};

use super::etiquette::temper;
use super::judge::{Claims, NetworkJudge, scale, verdict};
use super::opinion::{Orientation, ROOT_OPTIMISM};
use super::situation::Reading;
use crate::point::{Grid, Point};
use crate::{Go, Rules, rave};

pub(super) struct Player {
    network: Arc<Network>,
    expert: Expert<Go>,
    /// Those that the tree was grown under, which a position's key does not show.
    rules: Rules,
    has_warned: bool,
}

impl Player {
    pub fn new(network: Arc<Network>, expert: Expert<Go>) -> Self {
        Self { network, expert, rules: Rules::default(), has_warned: false }
    }

    /// The patterns have a sensible move in no time, and know when to pass.
    fn improvise(&mut self, root: &Root<Go>, search: Search<'_>) -> Report {
        if !std::mem::replace(&mut self.has_warned, true) {
            log::warn!("no time for one evaluation of {}, so rave moves", self.network.name());
        }
        let mut plain = root.clone();
        plain
            .moves
            .retain(|&mv| Point::from_move(mv).is_none_or(|at| root.position.is_sensible(at)));
        if plain.moves.is_empty() {
            return Report::unsearched(Move::PASS);
        }
        let setup = Setup { memory: Mebibytes(1), options: Options::default() };
        (rave::ENTRY.build)(&setup).choose(&plain, search)
    }
}

impl Strategy<Go> for Player {
    fn choose(&mut self, root: &Root<Go>, search: Search<'_>) -> Report {
        if std::mem::replace(&mut self.rules, root.position.rules) != self.rules {
            self.expert.forget();
        }
        let claims = search.detail.filter(|it| it.ownership).map(|_| Mutex::new(Claims::new()));
        let network = Arc::clone(&self.network);
        let judge = || NetworkJudge::new(&network, &root.position, claims.as_ref());
        // An interrupted move or analysis is still worth the one evaluation.
        let limits = match search.goal {
            Goal::Ponder => search.limits,
            Goal::Move | Goal::Analysis => {
                Limits { interrupt: Limits::none().interrupt, ..search.limits }
            }
        };
        let lead = &mut judge();
        match open(lead, root, &limits, search.rng) {
            Some(opening) => self.expert.search((root, &opening), search, lead, judge),
            None if search.goal == Goal::Ponder => Report::unsearched(Move::PASS),
            None => self.improvise(root, search),
        }
    }
}

/// Judges the root, unless the time runs out first.
fn open(
    judge: &mut NetworkJudge,
    root: &Root<Go>,
    limits: &Limits,
    rng: &mut Rng,
) -> Option<Opening> {
    let NetworkJudge { situation, oracle, claims, .. } = judge;
    let view = (Reading::Play, Orientation::random(rng));
    let answer = oracle.ask(situation, view, &|| !limits.must_stop())?;
    claims.inspect(|claims| claims.lock().add(&root.position, &answer));

    // A root has a pass only late in a game. One that has a single move is a question about that.
    let adds_pass = root.moves.len() > 1 && !root.moves.contains(&Move::PASS);
    let moves = root.moves.iter().copied().chain(adds_pass.then_some(Move::PASS));
    let mut choices: Vec<_> = moves.map(Choice::of).collect();
    answer.weigh(&mut choices, ROOT_OPTIMISM);
    let mut shares = Grid::filled(0.0);
    root.position.goban.points().for_each(|point| shares[point] = answer.share(point));
    Some(Opening {
        verdict: verdict(&root.position, answer.prospects()),
        moves: temper(situation, &shares, choices),
        scale: scale(&root.position),
    })
}
