//! `perfect`: play from the solved game, on boards of up to 3x3.

use parking_lot::Mutex;
use plyboard_core::{
    Board, Candidate, Goal, Limits, Move, Position, Report, Root, SearchContext, Size, Strategy,
    StrategyEntry, SupportedBoards,
};
use plyboard_search::one_ply::GreedyRule;

use crate::Dots;
use crate::retrograde::RetrogradeTable;

const MAX_SIDE: u8 = 3;
/// How many entries are solved between polls of the limits: a fraction of a millisecond's work.
const ENTRIES_PER_CLOCK_READING: usize = 1 << 16;

/// The table row for `perfect`.
pub const PERFECT: StrategyEntry<Dots> = StrategyEntry {
    boards: SupportedBoards::UpTo(Size::square(MAX_SIDE)),
    ..StrategyEntry::new("perfect", "solved play: any move with the best margin", |_| {
        Box::new(Perfect)
    })
};

/// The table of each board, indexed by height and width. Like built-in weights, they are shared by
/// every player in a program.
static TABLES: [[Mutex<Option<RetrogradeTable>>; MAX_SIDE as usize]; MAX_SIDE as usize] =
    [const { [const { Mutex::new(None) }; _] }; _];

/// The mover's final margin after each of `moves`, unless the limits come first or the board is too
/// large. The work that was done is kept for the next call.
fn margins(position: &Dots, moves: &[Move], limits: &Limits) -> Option<Vec<i32>> {
    let Size { width, height } = position.size();
    let shared = TABLES.get(usize::from(height) - 1)?.get(usize::from(width) - 1)?;
    let start = Dots::new(position.size())?;
    // The lock is held for a piece at a time, so that another player can keep to its own clock.
    loop {
        let mut table = shared.lock();
        let table = table.get_or_insert_with(|| RetrogradeTable::new(&start));
        table.extend_towards(position, ENTRIES_PER_CLOCK_READING);
        if table.margin(position).is_some() {
            let margin = |&mv: &Move| {
                let next = position.after(mv);
                let sign = if next.to_move() == position.to_move() { 1 } else { -1 };
                Some(next.lead(position.to_move()) + sign * table.margin(&next)?)
            };
            return moves.iter().map(margin).collect();
        }
        if limits.must_stop() {
            return None;
        }
    }
}

struct Perfect;

impl Strategy<Dots> for Perfect {
    fn choose(&mut self, root: &Root<Dots>, search: SearchContext<'_>) -> Report {
        let mut moves = root.moves.clone();
        search.rng.shuffle(&mut moves);
        let Some(margins) = margins(&root.position, &moves, &search.limits) else {
            if search.goal == Goal::Move {
                log::warn!("there was no time to solve the board, so this move is a greedy one");
            }
            let best = moves.into_iter().max_by_key(|&mv| root.position.greedy_score(mv));
            return Report::unsearched(best.unwrap_or(Move::PASS));
        };
        let mut ranked: Vec<_> = moves.into_iter().zip(margins).collect();
        ranked.sort_by_key(|&(_, margin)| -margin);
        Report {
            best: ranked.first().map_or(Move::PASS, |&(mv, _)| mv),
            candidates: ranked.iter().map(|&(mv, margin)| Candidate::solved(mv, margin)).collect(),
            nodes: ranked.len() as u64,
            depth: root.position.empties() as u8,
            ownership: None,
            network: None,
        }
    }
}
