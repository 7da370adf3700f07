//! One game of a network against itself.

use std::sync::Arc;

use plyboard_core::{Color, Encode, Move, Options, Outcome, Rng, Root, Setup};
use plyboard_search::mcts::{Advice, Exploration, seen_by};
use plyboard_search::zero::{Brain, Method, Searcher};

use super::Settings;
use super::record::{Lesson, Record};
use crate::agent::{TREE_MEMORY, most_moves};

/// Plays a game, which depends on nothing but the arguments.
pub fn self_play<B: Encode>(
    brain: &Arc<Brain>,
    start: &B,
    settings: &Settings,
    rng: &mut Rng,
) -> Record {
    let setup = Setup { memory: TREE_MEMORY, options: Options::default() };
    let (mut searcher, mut root) = (Searcher::new(brain, &setup), Root::new(start.clone()));
    let (opening, mut searches) = (rng.below(settings.random_moves + 1), Vec::new());
    let outcome = loop {
        let assured =
            root.position.assured_winner().filter(|_| settings.method == Method::ExactWin);
        if let Some(outcome) = assured.map(|it| Outcome::new(it, 1)).or(root.position.outcome()) {
            break outcome;
        }
        let ply = root.history.len();
        if ply >= most_moves(start) {
            break Outcome::DRAW;
        } else if ply < opening {
            root.advance(root.moves[rng.below(root.moves.len())]);
            continue;
        }
        let advice = searcher.rehearse(&root, settings.search, rng);
        // Gumbel's best move is a draw from its policy already.
        let is_hot =
            settings.search.exploration == Exploration::Noise && ply < settings.sampled_moves;
        let (mover, mv) =
            (root.position.to_move(), if is_hot { draw(&advice, rng) } else { advice.best });
        root.advance(mv);
        searches.push((mover, advice));
    };

    // From the end backwards, Black's expected reward is a mix of each search and all that followed.
    let reward = outcome.reward(Color::Black);
    let lessons = searches.iter().rev().scan(reward, |black, (mover, advice)| {
        let trust = if advice.is_proven { 0.0 } else { settings.lambda };
        let value = advice.value + trust * (seen_by(*mover, *black, 1) - advice.value);
        *black = seen_by(*mover, value, 1);
        Some(Lesson::new(value.clamp(0.0, 1.0), &advice.policy))
    });
    let mut lessons: Vec<_> = lessons.collect();
    lessons.reverse();
    Record { moves: root.history, lessons, reward }
}

/// A move, each as often as its chance.
fn draw(advice: &Advice, rng: &mut Rng) -> Move {
    let mut left = rng.unit();
    let drawn = advice.policy.iter().find(|choice| {
        left -= choice.chance;
        left < 0.0
    });
    drawn.map_or(advice.best, |choice| choice.mv)
}
