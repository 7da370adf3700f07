//! Valuing a game's moves. It goes from the last to the first, so that each search finds the later
//! positions in its tables, and then searches the suspected mistakes again for longer.

use std::time::Duration;

use plyboard_core::{Action, AnalysisOptions, Board, Color, Limits, Ownership, Root, Turn};
use plyboard_go::MIN_HANDICAP;

use super::mistakes::annotation;
use super::{GameReview, MoveReview, Phase};
use crate::games::SupportedGame;
use crate::player::analysis::{Line, Perspective};
use crate::rules::boards::{filled, filled_share};
use crate::rules::records::{GameRecord, InfoField, RecordedMove};
use crate::tool::evaluation::{Evaluator, Loss, MoveValue};
use crate::tool::output::progress::Bar;
use crate::util::text::sanitized;

/// The best moves that each search values.
const MULTI_PV: usize = 3;
/// A suspected mistake is searched again with this many times the limits.
const RECHECK_MULTIPLE: u32 = 3;
/// The most suspects that are searched again for each place in the list.
const MAX_RECHECKS_PER_PLACE: usize = 3;
/// A move's value is not taken from a tree in which the best move has more than this many times its
/// visits, since MCTS undervalues a move that it has hardly visited.
const MIN_VISITS_DIVISOR: u64 = 4;

/// How long searches take when no flag limits them.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// The time for a search in a short game.
    pub search_time: Duration,
    /// The time that the moves of a longer game share.
    game_time: Duration,
}

impl Effort {
    pub const FULL: Self =
        Self { search_time: Duration::from_millis(200), game_time: Duration::from_secs(50) };
    /// For somebody who is waiting at the board.
    pub const QUICK: Self =
        Self { search_time: Duration::from_millis(40), game_time: Duration::from_secs(5) };
    /// Any less, and a network might not finish its first evaluation.
    const MIN_SEARCH_TIME: Duration = Duration::from_millis(30);

    fn search_time_for(self, moves: usize) -> Duration {
        let share = self.game_time.div_f64(moves.max(1) as f64);
        share.clamp(Self::MIN_SEARCH_TIME, self.search_time)
    }
}

/// A move of the record, with what is needed to go back to it.
struct Ply {
    recorded: RecordedMove,
    /// The game's steps before the move.
    steps: usize,
    /// The stones on the board before the move.
    stones: u32,
    phase: Phase,
    /// Whether stones were set up after the move, so that the next position does not follow from it.
    is_followed_by_edit: bool,
}

/// The moves of one position, as far as they were valued.
struct Comparison {
    played: MoveValue,
    /// Best first, and never empty. The played move may be among them.
    ranked: Vec<MoveValue>,
    ownership: Option<Ownership>,
}

struct Reviewer<'a, G: SupportedGame> {
    evaluator: &'a mut Evaluator<G>,
    search_time: Duration,
}

impl GameReview {
    /// Reviews a game, and lists at most `max_listed` mistakes.
    pub fn new<G: SupportedGame>(
        record: &GameRecord<G>,
        evaluator: &mut Evaluator<G>,
        effort: Effort,
        max_listed: usize,
    ) -> anyhow::Result<Self> {
        let search_time = effort.search_time_for(record.move_count());
        let mut reviewer = Reviewer { evaluator, search_time };
        let mut review = Self {
            names: player_names(record),
            scale: G::SCORE_SCALE,
            has_lead: record.start().board().margin_scale().is_some(),
            moves: reviewer.review_backwards(record)?,
            listed: Vec::new(),
        };
        let bar = Bar::new("mistake", 0, 0);
        for _ in 0..MAX_RECHECKS_PER_PLACE * max_listed {
            let suspects = review.worst_mistakes(max_listed, |_| true);
            let open: Vec<_> =
                suspects.iter().filter(|&&it| !review.moves[it].is_confirmed).collect();
            // The latest comes first here too.
            let Some(&&index) = open.iter().max() else { break };
            bar.set_remaining(open.len() as u64);
            reviewer.recheck(record, &mut review.moves[index])?;
            bar.step();
        }
        review.listed = review.worst_mistakes(max_listed, |it| it.is_confirmed);
        Ok(review)
    }
}

/// Each side's name, if the record has one.
pub(super) fn player_names<G>(record: &GameRecord<G>) -> [Option<String>; 2] {
    [InfoField::Black, InfoField::White].map(|field| {
        let name = sanitized(record.info.get(&field)?);
        Some(name.trim().to_owned()).filter(|name| !name.is_empty())
    })
}

impl<G: SupportedGame> Reviewer<'_, G> {
    fn review_backwards(&mut self, record: &GameRecord<G>) -> anyhow::Result<Vec<MoveReview>> {
        let (plies, mut game) = play_through(record)?;
        let bar = Bar::new("move", 0, plies.len() as u64);
        let mut moves = Vec::new();
        let mut reply = None;
        for Ply { recorded, steps, phase, is_followed_by_edit, .. } in plies.into_iter().rev() {
            (steps..game.steps()).for_each(|_| game.undo());
            reply.take_if(|_| is_followed_by_edit);
            if let Ok(Turn::Choose(root)) = game.turn(recorded.color) {
                let comparison = self.compare(&game, &root, recorded, 1, reply.take());
                let review = comparison.map(|it| it.into_review::<G>(recorded, phase, &root));
                reply = review.as_ref().map(|it| it.best.clone());
                moves.extend(review);
            }
            bar.step();
        }
        moves.reverse();
        Ok(moves)
    }

    fn recheck(&mut self, record: &GameRecord<G>, review: &mut MoveReview) -> anyhow::Result<()> {
        let mut replay = record.replay()?;
        replay.advance_to(review.number)?;
        if let Some(recorded) = replay.next_move()
            && let Ok(Turn::Choose(root)) = replay.game().turn(recorded.color)
            && let Some(again) =
                self.compare(replay.game(), &root, recorded, RECHECK_MULTIPLE, None)
        {
            *review = again.into_review::<G>(recorded, review.phase, &root);
        }
        review.is_confirmed = true;
        Ok(())
    }

    /// Values the best moves and the `recorded` one, with a `multiple` of the limits. `reply` is the
    /// best move of the next position. `None` for a move that the engine's rules forbid.
    fn compare(
        &mut self,
        game: &G,
        root: &Root<G::Board>,
        RecordedMove { color, action, .. }: RecordedMove,
        multiple: u32,
        reply: Option<MoveValue>,
    ) -> Option<Comparison> {
        let position = &root.position;
        let limits = self.evaluator.limits(position, self.search_time, multiple);
        if let Some(ranked) = self.evaluator.solve(position, Some(action), limits) {
            let played = ranked.iter().find(|it| it.action == action)?.clone();
            return Some(Comparison { played, ranked, ownership: None });
        }

        let options =
            AnalysisOptions { ownership: G::IS_GO, ..AnalysisOptions::with_multi_pv(MULTI_PV) };
        let all = self.evaluator.search(game, root, options, limits);
        let value = |line| MoveValue::from_line::<G>(line, &all, position);
        let is_tree = all.depth.is_none();
        let is_searched_enough = |line: &&Line| {
            let has_visits = line.visits >= all.best.visits / MIN_VISITS_DIVISOR;
            line.action == action && line.is_reliable && (!is_tree || line.is_solved || has_visits)
        };
        // A search that a forced result cut short says nothing of how deep the other moves need it.
        let depth = all.depth.filter(|&depth| depth > 0 && !all.best.is_solved).or(limits.depth);
        let played = match (all.lines().find(is_searched_enough), reply) {
            (Some(line), _) => value(line),
            // Alpha-beta favours the side that moves last in it, so its next search would make every
            // move look like a mistake.
            (None, Some(reply)) if is_tree => MoveValue::from_reply(color, action, &reply),
            _ => self.evaluator.search_move(game, root, action, Limits { depth, ..limits })?,
        };
        let ranked = all.lines().filter(|line| line.is_reliable).map(value).collect();
        let ownership = all.seen_from(Perspective::Fixed(Color::Black)).ownership;
        Some(Comparison { played, ranked, ownership })
    }
}

impl Comparison {
    fn into_review<G: SupportedGame>(
        self,
        RecordedMove { number, color, .. }: RecordedMove,
        phase: Phase,
        Root { position, .. }: &Root<G::Board>,
    ) -> MoveReview {
        let Self { played, mut ranked, ownership } = self;
        let loss = Loss::between(&ranked[0], &played, position.margin_scale().is_some());
        let best = if loss.is_none() { played.clone() } else { ranked[0].clone() };
        ranked.retain(|it| it.action != played.action && it.action != best.action);
        MoveReview {
            number,
            color,
            phase,
            played,
            best,
            others: ranked,
            loss,
            annotation: annotation(loss, &G::SCORE_SCALE),
            banked_margin: G::banked_margin(position) as f32,
            ownership,
            is_confirmed: loss.score.is_exact,
        }
    }
}

/// How many of the first moves only place a handicap, which some records of Go have as moves.
fn handicap_plies<G: SupportedGame>(plies: &[Ply]) -> usize {
    let is_stone_of =
        |color, ply: &Ply| ply.recorded.color == color && ply.recorded.action != Action::Pass;
    let opening = plies.iter().position(|ply| is_stone_of(Color::White, ply)).unwrap_or(0);
    let stones = plies[..opening].iter().filter(|ply| is_stone_of(Color::Black, ply)).count();
    let are_alone = plies.get(opening).is_some_and(|ply| ply.stones as usize == stones);
    if G::IS_GO && stones >= MIN_HANDICAP && are_alone { opening } else { 0 }
}

/// The record's moves after any handicap, and the game at its end.
fn play_through<G: SupportedGame>(record: &GameRecord<G>) -> anyhow::Result<(Vec<Ply>, G)> {
    let mut replay = record.replay()?;
    let mut plies = Vec::new();
    let mut phase = Phase::Opening;
    while let Some(recorded) = replay.next_move() {
        let board = replay.game().board();
        // A capture empties points, but does not bring an earlier phase back.
        phase = phase.max(Phase::at(filled_share(board), &G::SCORE_SCALE));
        let (steps, stones) = (replay.game().steps(), filled(board));
        replay.advance()?;
        let is_followed_by_edit = replay.was_edited();
        plies.push(Ply { recorded, steps, stones, phase, is_followed_by_edit });
    }
    plies.drain(..handicap_plies::<G>(&plies));
    Ok((plies, replay.into_game()))
}
