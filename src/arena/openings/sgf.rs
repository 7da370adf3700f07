//! Openings from game records.

use anyhow::{Context, ensure};
use plyboard_core::{Action, Board, Color, Size};
use plyboard_sgf::{Record, Step, records};

use super::Opening;
use super::files::playable;
use crate::arena::{Terms, Transcript};
use crate::boards::start_position;
use crate::dialect::Dialect;
use crate::records::{Replay, shown_grid, size_of};
use crate::rulebook::Setup;

/// The main line of each game in `text`.
pub(super) fn read<G: Dialect>(
    text: &str,
    terms: &Terms,
    most_moves: usize,
) -> anyhow::Result<Vec<Opening>> {
    let start = start_position(terms.size)?;
    let read = |record: Record| {
        let size = size_of::<G>(&record, &start)?;
        ensure!(size == terms.size, "it is on {size}, but the match is on {}", terms.size);
        playable(replay::<G>(record.steps, terms, most_moves)?)
    };
    let games = (1..).zip(records(text, shown_grid::<G>(&start)));
    games.map(|(number, record)| read(record?).with_context(|| format!("game {number}"))).collect()
}

pub(super) fn first_size<G: Dialect>(text: &str) -> Option<Size> {
    let usual = G::Board::start(G::Board::DEFAULT_SIZE)?;
    size_of::<G>(&records(text, shown_grid::<G>(&usual)).next()?.ok()?, &usual).ok()
}

/// What cannot be said in moves that alternate (stones added in mid-game, or a side that moves out
/// of turn) becomes part of the setup, with all that came before it.
fn replay<G: Dialect>(
    mut steps: Vec<Step>,
    terms: &Terms,
    most_moves: usize,
) -> anyhow::Result<Transcript<G>> {
    steps.retain(|step| G::HAS_PASS || !matches!(step, Step::Move(_, Action::Pass)));
    // A record of nothing but a handicap seldom says that White is to move.
    if steps.len() > 1 && steps.iter().all(|step| matches!(step, Step::Set(Some(Color::Black), _)))
    {
        steps.push(Step::Turn(Color::White));
    }
    let mut transcript = Transcript::<G>::new(terms, &Opening::default())?;
    let mut replay = Replay::new(transcript.game().clone(), &steps)?;
    loop {
        let setup = replay.was_edited().then(|| Setup::of(replay.game().board()));
        if let Some(setup) = setup.filter(|setup| *setup != Setup::of(transcript.board())) {
            let opening = Opening { setup: Some(setup), moves: Vec::new() };
            transcript = Transcript::new(terms, &opening).context("its setup cannot be used")?;
        }
        let Some(next) = replay.next_move().filter(|next| next.number.0 <= most_moves) else {
            return Ok(transcript);
        };
        replay.advance()?;
        // A referee also refuses a superko.
        transcript.play(next.action).with_context(|| next.refusal())?;
    }
}
