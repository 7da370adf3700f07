//! Handicap stones in records of Go.

use plyboard_core::{Action, Color, Game, Step};
use plyboard_go::{GoGame, MIN_HANDICAP, fixed_handicap};
use plyboard_sgf::{InfoField, SgfRecord};

use crate::rules::Setup;
use crate::rules::records::{Replay, is_ours};

/// The number in `HA`.
pub(super) fn stated_count(record: &SgfRecord) -> Option<usize> {
    record.info.get(&InfoField::Handicap)?.trim().parse().ok()
}

/// Adds the fixed stones, where a server has given only their number, and gives White the first
/// turn. Some records have the stones as Black's moves instead, and our own may stop before a
/// free handicap is placed.
pub(super) fn place_fixed_stones(record: &mut SgfRecord) {
    let Some(count) = stated_count(record).filter(|&it| it >= MIN_HANDICAP && !is_ours(record))
    else {
        return;
    };
    let is_bare = matches!(
        record.steps.iter().find(|step| !matches!(step, Step::Turn(_))),
        None | Some(Step::Move(Color::White, _))
    );
    if matches!(record.steps.first(), Some(Step::Move(Color::Black, _))) {
        return;
    }
    let fixed = fixed_handicap(record.grid, count).filter(|_| is_bare).unwrap_or_default();
    let stones = fixed.into_iter().map(|vertex| (Some(Color::Black), vertex));
    record.steps.splice(..0, Step::setup(stones, Color::White));
}

/// The number of handicap stones, after [`place_fixed_stones`]. `None` if neither `HA` nor the
/// setup gives one, so that only the moves can tell. `game` must be on its empty board.
pub(super) fn stone_count(game: &GoGame, record: &SgfRecord) -> anyhow::Result<Option<usize>> {
    let Some(stated) = stated_count(record) else {
        let start = Replay::new(game.clone(), &record.steps)?;
        return Ok(Setup::of(start.game().board()).handicap().map(|stones| stones.len()));
    };
    let opening = (record.steps.iter())
        .take_while(|step| !matches!(step, Step::Move(Color::White, Action::Place(_))));
    let is_black_stone = |step: &&Step| {
        matches!(step, Step::Set(Some(Color::Black), _) | Step::Move(_, Action::Place(_)))
    };
    let placed = opening.filter(is_black_stone).count().min(stated);
    Ok(Some(if placed < MIN_HANDICAP { 0 } else { placed }))
}

/// Whether a game starts with black stones alone, and then White's turn.
pub(super) fn is_implied_by(steps: &[Step]) -> bool {
    let is_black_stone = |step: &&Step| {
        matches!(
            step,
            Step::Set(Some(Color::Black), _) | Step::Move(Color::Black, Action::Place(_))
        )
    };
    let stones = steps.iter().take_while(is_black_stone).count();
    let is_whites_turn = match steps.get(stones) {
        Some(&(Step::Turn(color) | Step::Move(color, _))) => color == Color::White,
        Some(Step::Set(..)) => false,
        None => true,
    };
    stones >= MIN_HANDICAP && is_whites_turn
}
