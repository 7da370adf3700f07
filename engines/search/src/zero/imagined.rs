//! A game as a learned model imagines it.
//!
//! Nothing here knows which game it is, so a search of these positions cannot consult its rules.

use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::RwLock;
use plyboard_core::{Color, Key, Move, Outcome, Position, Rng};
use plyboard_nn::tower::Scratch;

use super::Brain;
use super::judge::interpret;
use crate::mcts::{Choice, Evaluator};

/// Generously, what a state's entry in the index takes while the index grows.
const INDEX_BYTES: usize = 160;

/// What the positions of one search share.
struct Dream {
    brain: Arc<Brain>,
    /// The tree holds no positions, and each simulation plays its way down from the root. With
    /// this, only its last move runs the dynamics. It keeps the first states, which are the most
    /// visited, and takes no more when it is full.
    memo: RwLock<Memo>,
    most_states: usize,
}

#[derive(Default)]
struct Memo {
    /// With where each state starts.
    index: HashMap<Key, (usize, Turn)>,
    states: Vec<f32>,
}

/// What the model says of a state.
#[derive(Clone, Copy)]
struct Turn {
    to_move: Color,
    outcome: Option<Outcome>,
}

/// A hidden state. Until the model ends the game, its moves are all of the network's actions.
pub(super) struct Imagined {
    dream: Arc<Dream>,
    state: Vec<f32>,
    turn: Turn,
    /// Of the actions since the root.
    key: Key,
    /// Not part of its value, and so not copied.
    scratch: Scratch,
}

impl Imagined {
    /// The hidden state for a position's inputs. It and all that follow it share so many bytes.
    pub fn new(brain: Arc<Brain>, inputs: &[f32], to_move: Color, bytes: usize) -> Self {
        let (mut state, mut scratch) = Default::default();
        brain.network.represent(inputs, &mut state, &mut scratch);
        // A vector may have twice the room that it uses.
        let most_states = bytes / (2 * size_of_val::<[f32]>(&state) + INDEX_BYTES);
        let dream = Arc::new(Dream { brain, memo: RwLock::default(), most_states });
        Self { dream, state, turn: Turn { to_move, outcome: None }, key: Key::of([]), scratch }
    }

    fn judge(&mut self, choices: &mut [Choice]) -> f32 {
        let prediction = self.dream.brain.network.predict(&self.state, &mut self.scratch);
        interpret(prediction, self.turn.to_move, choices, Move::index)
    }

    /// Plays a move by the dynamics.
    fn imagine(&mut self, mv: Move) {
        let network = &self.dream.brain.network;
        let sequel = network.advance(&mut self.state, mv.index(), &mut self.scratch);
        if sequel.moves_again <= 0.0 {
            self.turn.to_move = !self.turn.to_move;
        }
        if sequel.goes_on < 0.0 {
            // The nearest of a loss, a draw and a win.
            let lead = (2.0 * self.judge(&mut [])).round() - 1.0;
            self.turn.outcome = Some(Outcome::new(Color::Black, lead));
        }
    }
}

impl Clone for Imagined {
    fn clone(&self) -> Self {
        let (dream, state) = (Arc::clone(&self.dream), self.state.clone());
        Self { dream, state, scratch: Scratch::default(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.dream, &source.dream) {
            self.dream = Arc::clone(&source.dream);
        }
        self.state.clone_from(&source.state);
        (self.turn, self.key) = (source.turn, source.key);
    }
}

impl Position for Imagined {
    fn to_move(&self) -> Color {
        self.turn.to_move
    }

    fn legal_moves(&self) -> impl Iterator<Item = Move> {
        (0..self.vacancies() as usize).map(Move::new)
    }

    fn play(&mut self, mv: Move) {
        self.key = Key::of([self.key.bits(), mv.index() as u64]);
        let (memo, length) = (self.dream.memo.read(), self.state.len());
        if let Some(&(start, turn)) = memo.index.get(&self.key) {
            self.state.copy_from_slice(&memo.states[start..start + length]);
            self.turn = turn;
            return;
        }
        let has_room = memo.index.len() < self.dream.most_states;
        drop(memo);
        self.imagine(mv);
        if has_room {
            let Memo { index, states } = &mut *self.dream.memo.write();
            index.entry(self.key).or_insert_with(|| {
                states.extend(&self.state);
                (states.len() - length, self.turn)
            });
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.turn.outcome
    }

    fn key(&self) -> Key {
        self.key
    }

    fn vacancies(&self) -> u32 {
        let actions = self.dream.brain.network.blueprint().frame.actions() as u32;
        if self.turn.outcome.is_some() { 0 } else { actions }
    }

    /// Random actions may never end the game, so the winner is drawn by the model's own estimate.
    fn playout(&mut self, rng: &mut Rng) -> Outcome {
        Outcome::new(Color::Black, (self.judge(&mut []) - rng.unit()).signum())
    }
}

/// Judges a hidden state by the network that imagined it.
pub(super) struct Foresight;

impl Evaluator<Imagined> for Foresight {
    const HAS_PRIORS: bool = true;
    /// The model is not told which moves are illegal, and its dynamics are not trained on them.
    const LEAST_PRIOR: f32 = 0.0005;
    type Scratch = ();

    fn evaluate(
        &self,
        state: &mut Imagined,
        choices: &mut [Choice],
        (): &mut (),
        _: &mut Rng,
    ) -> f32 {
        state.judge(choices)
    }
}
