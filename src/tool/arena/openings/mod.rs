//! The opening book of a match: the positions that its games start from.

mod files;
mod recorded;

use plyboard_core::{Action, Board, Game, Key, Position, Rng, Turn};

pub(crate) use self::files::OpeningFiles;
pub(crate) use self::recorded::replayed;
use super::{GameState, MatchConfig};
use crate::rules::{Rulebook, Setup};
use crate::util::text::joined;

/// A position, and the moves that reach it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Opening {
    pub setup: Option<Setup>,
    /// The moves after any setup, each by the side to move.
    pub moves: Vec<Action>,
}

/// The opening of every round. It depends only on the round's number, so shards agree on it.
pub(crate) struct OpeningBook {
    /// The openings, which are used in turn, each with its place in the files if it is from one. It
    /// is never empty.
    lines: Vec<(Option<usize>, Opening)>,
    random_moves: usize,
    seed: u64,
}

impl OpeningBook {
    /// A book in which every round starts from `opening`.
    pub fn single(opening: Opening, random_moves: usize, seed: u64) -> Self {
        Self { lines: vec![(None, opening)], random_moves, seed }
    }

    /// A book of openings from files. `None` if there are none.
    pub fn listed(openings: Vec<Opening>, random_moves: usize, seed: u64) -> Option<Self> {
        let lines: Vec<_> = (1..).map(Some).zip(openings).collect();
        (!lines.is_empty()).then_some(Self { lines, random_moves, seed })
    }

    pub fn shuffle(&mut self) {
        Rng::new(self.seed).shuffle(&mut self.lines);
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// A hash of the openings and their order, however they were spelt. Result folders store it, so
    /// it must not change.
    pub fn digest(&self) -> u64 {
        let spelling = |(_, Opening { setup, moves }): &(_, Opening)| {
            let setup = setup.as_ref().map(|Setup { stones, to_move }| {
                let stones = stones.iter().map(|(color, vertex)| format!("{color} {vertex}"));
                format!("{} {to_move}", joined(stones, " "))
            });
            format!("{};{}\n", setup.unwrap_or_default(), joined(moves, " "))
        };
        let bytes = self.lines.iter().flat_map(|line| spelling(line).into_bytes());
        Key::of(bytes.map(u64::from)).bits()
    }

    /// The game as a round starts it, and its opening's place in the files.
    pub fn start<G: Rulebook>(
        &self,
        config: &MatchConfig,
        round: u64,
    ) -> anyhow::Result<(GameState<G>, Option<usize>)> {
        let (place, opening) = &self.lines[(round % self.lines.len() as u64) as usize];
        let mut state = GameState::new(config, opening)?;
        let mut rng = Rng::numbered(self.seed, round);
        for _ in 0..self.random_moves {
            let Some(action) = random_move(state.game(), &mut rng) else { break };
            state.play(action)?;
        }
        Ok((state, *place))
    }
}

/// A random move that is not a pass and does not end the game.
fn random_move(game: &impl Game, rng: &mut Rng) -> Option<Action> {
    let board = game.board();
    let Ok(Turn::Choose(mut root)) = game.turn(board.to_move()) else { return None };
    rng.shuffle(&mut root.moves);
    let goes_on = root.moves.into_iter().filter(|&mv| board.after(mv).outcome().is_none());
    goes_on.map(|mv| board.action(mv)).find(|&action| action != Action::Pass)
}
