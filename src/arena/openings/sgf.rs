//! Openings from game records.

use std::collections::BTreeMap;

use anyhow::{Context, ensure};
use plyboard_core::{Action, Board, Color, IllegalMove, Size, Vertex};
use plyboard_sgf::{Kind, Record, Step, records};

use super::Opening;
use super::files::playable;
use crate::arena::record::shown_grid;
use crate::arena::{Setup, Terms, Transcript};
use crate::engine::start_position;
use crate::games::Dialect;
use crate::text::plain;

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
        playable(replay::<G>(&record.steps, terms, most_moves)?)
    };
    let games = (1..).zip(records(text, shown_grid::<G>(&start)));
    games.map(|(number, record)| read(record?).with_context(|| format!("game {number}"))).collect()
}

pub(super) fn first_size<G: Dialect>(text: &str) -> Option<Size> {
    let usual = G::Board::start(G::Board::DEFAULT_SIZE)?;
    size_of::<G>(&records(text, shown_grid::<G>(&usual)).next()?.ok()?, &usual).ok()
}

/// A square grid may stand for a rectangle, so a record that fits `expected` is taken to be on it.
fn size_of<G: Dialect>(record: &Record, expected: &G::Board) -> anyhow::Result<Size> {
    let (id, size) = match &record.kind {
        Kind::Named { id, size } => (id.as_str(), Some(*size)),
        Kind::Othello => (plyboard_othello::Othello::ID, None),
        Kind::Go => (G::Board::ID, None),
    };
    ensure!(id == G::Board::ID, "it is a record of {}, not of {}", plain(id), G::Board::ID);
    let fitted = (record.grid == shown_grid::<G>(expected)).then(|| expected.size());
    (size.or(fitted).or_else(|| G::Board::size_of_grid(record.grid)))
        .with_context(|| format!("{} has no board of {} points", G::Board::TITLE, record.grid))
}

/// What cannot be said in moves that alternate (stones added in mid-game, or a side that moves out
/// of turn) becomes part of the setup, with all that came before it.
fn replay<G: Dialect>(
    steps: &[Step],
    terms: &Terms,
    most_moves: usize,
) -> anyhow::Result<Transcript<G>> {
    let mut transcript = Transcript::<G>::new(terms, &Opening::default())?;
    let mut edits = Edits::default();
    let mut number = 0;
    for &step in steps {
        match step {
            Step::Set(color, vertex) => edits.points.push((vertex, color)),
            Step::Turn(color) => edits.to_move = Some(color),
            Step::Move(_, Action::Pass) if !G::HAS_PASS => {}
            Step::Move(color, action) => {
                number += 1;
                let illegal = || format!("move {number}, {color} {action}, is illegal");
                if !G::HAS_CONDITIONS && color != transcript.to_move() {
                    return Err(IllegalMove::OutOfTurn).with_context(illegal);
                }
                edits.to_move = Some(color);
                std::mem::take(&mut edits).apply(&mut transcript, terms)?;
                if number > most_moves {
                    break;
                }
                transcript.play(action).with_context(illegal)?;
            }
        }
    }
    edits.apply(&mut transcript, terms)?;
    Ok(transcript)
}

/// The changes to the position since the last move.
#[derive(Default)]
struct Edits {
    points: Vec<(Vertex, Option<Color>)>,
    to_move: Option<Color>,
}

impl Edits {
    fn apply<G: Dialect>(
        self,
        transcript: &mut Transcript<G>,
        terms: &Terms,
    ) -> anyhow::Result<()> {
        if self.points.is_empty() && self.to_move.is_none_or(|it| it == transcript.to_move()) {
            return Ok(());
        }
        let before = Setup::of(transcript.board());
        let mut points: BTreeMap<_, _> =
            before.stones.iter().map(|&(color, vertex)| (vertex, Some(color))).collect();
        points.extend(self.points);
        let stones = points.into_iter().filter_map(|(vertex, color)| Some((color?, vertex)));
        let mut setup = Setup { stones: stones.collect(), to_move: Color::White };
        // A record of nothing but a handicap seldom says that White is to move.
        if self.to_move.is_some() || setup.handicap().is_none() {
            setup.to_move = self.to_move.unwrap_or(before.to_move);
        }
        if setup != before {
            let opening = Opening { setup: Some(setup), moves: Vec::new() };
            *transcript = Transcript::new(terms, &opening).context("its setup cannot be used")?;
        }
        Ok(())
    }
}
