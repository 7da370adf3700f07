//! The book's part in a search: a move without one, or values in its reports.

use plyboard_core::{Candidate, Move, Position, Report, Rng, Root, Value};

use crate::Othello;
use crate::book::Book;
use crate::discs::Discs;
use crate::score::Score;

/// The root's moves that are in the book, best first.
#[derive(Default)]
pub(super) struct BookMoves {
    candidates: Vec<(Score, Candidate)>,
    /// The best move's value, even if the root does not allow that move.
    best: Score,
    /// Whether the best of the root's moves is surely among these.
    has_best: bool,
    depth: u8,
}

impl BookMoves {
    pub fn new(book: &Book, Root { position, moves: allowed, .. }: &Root<Othello>) -> Self {
        let mut moves = book.moves(Discs::from_position(position));
        let best = moves.first().map_or(Score(0), |it| it.score);
        moves.retain(|it| allowed.contains(&it.cell.into()));
        let candidate = |mv: Move, score: Score| Candidate {
            mv,
            visits: 1,
            value: Value::Book { score: score.0, depth: book.depth },
            estimate: position.win_estimate_for_lead(score.discs()),
            prior: None,
            pv: book.pv(Discs::from_position(&position.after(mv))).map(Move::from).collect(),
        };
        let candidates = moves.iter().map(|it| (it.score, candidate(it.cell.into(), it.score)));
        let has_best = moves.len() == allowed.len() || moves.iter().any(|it| it.score == best);
        Self { candidates: candidates.collect(), best, has_best, depth: book.depth }
    }

    /// A report that plays a move no more than `margin` below the best, the better ones more often.
    pub fn play(&self, margin: Score, rng: &mut Rng) -> Option<Report> {
        let playable = self.candidates.iter().take_while(|(score, _)| *score + margin >= self.best);
        let ranks =
            playable.map(|(score, _)| *score + Score(rng.below(margin.0 as usize + 1) as i32));
        let chosen = ranks.enumerate().min_by_key(|&(_, rank)| -rank)?.0;
        let mut candidates: Vec<_> = self.candidates.iter().map(|(_, it)| it.clone()).collect();
        candidates[..=chosen].rotate_right(1);
        let best = candidates[0].mv;
        Some(Report { depth: self.depth, candidates, ..Report::unsearched(best) })
    }

    /// Puts the book's moves first in a report, with their values, until the search is the deeper.
    pub fn merge_into(&self, mut report: Report) -> Report {
        if self.has_best && report.depth <= self.depth {
            for (_, candidate) in self.candidates.iter().rev() {
                let searched = report.candidates.iter().position(|it| it.mv == candidate.mv);
                let visits = searched.map_or(1, |at| report.candidates.remove(at).visits);
                report.candidates.insert(0, Candidate { visits, ..candidate.clone() });
                report.best = candidate.mv;
            }
        }
        report
    }
}
