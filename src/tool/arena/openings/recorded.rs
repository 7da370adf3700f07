//! Openings from game records.

use anyhow::{Context, ensure};
use plyboard_core::{Action, Color};
use plyboard_sgf::{SgfRecord, Step};

use super::{GameState, MatchConfig, Opening};
use crate::games::SupportedGame;
use crate::rules::Setup;
use crate::rules::records::{Replay, board_size_of};

/// The main line of `record`, without the passes that may have ended its game. `start` has no
/// moves.
pub(super) fn opening_of<G: SupportedGame>(
    mut record: SgfRecord,
    start: &GameState<G>,
    config: &MatchConfig,
    max_moves: usize,
) -> anyhow::Result<Opening> {
    let size = board_size_of::<G>(&record, start.board())?;
    ensure!(size == config.size, "it is on {size}, but the match is on {}", config.size);
    G::add_implied_steps(&mut record);
    let mut state = replayed(record.steps, start.clone(), config, max_moves)?;
    while matches!(state.moves(), [.., (_, Action::Pass)]) {
        state.undo();
    }
    ensure!(!state.is_over(), "the game is already over; --opening-moves cuts it short");
    Ok(state.opening())
}

/// Replays a record for the referee. What alternating moves cannot express (stones added in mid-game,
/// or a move out of turn) becomes part of the setup, with all that came before it.
pub(crate) fn replayed<G: SupportedGame>(
    mut steps: Vec<Step>,
    mut state: GameState<G>,
    config: &MatchConfig,
    max_moves: usize,
) -> anyhow::Result<GameState<G>> {
    steps.retain(|step| G::IS_GO || !matches!(step, Step::Move(_, Action::Pass)));
    // A record of nothing but a handicap seldom says that White is to move.
    if steps.len() > 1 && steps.iter().all(|step| matches!(step, Step::Set(Some(Color::Black), _)))
    {
        steps.push(Step::Turn(Color::White));
    }
    let mut replay = Replay::new(state.game().clone(), &steps)?;
    loop {
        let setup = replay.was_edited().then(|| Setup::of(replay.game().board()));
        if let Some(setup) = setup.filter(|setup| *setup != Setup::of(state.board())) {
            let opening = Opening { setup: Some(setup), moves: Vec::new() };
            state = GameState::new(config, &opening).context("its setup cannot be used")?;
        }
        let Some(next) = replay.next_move().filter(|next| next.number.0 <= max_moves) else {
            return Ok(state);
        };
        replay.advance()?;
        // A referee also refuses a superko.
        state.play(next.action).with_context(|| next.illegal_message())?;
    }
}
