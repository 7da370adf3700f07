//! What the page's scripts are given, as `templates/review/data.js` describes it. They know no rules,
//! so every move comes with the cells that it changes.

use std::collections::BTreeMap;

use plyboard_core::{Action, Board, Color, Mark, Move, Ownership, Vertex};
use serde::Serialize;

use crate::games::SupportedGame;
use crate::rules::diagram::{rows_from_top, symbol};
use crate::rules::records::{GameRecord, MoveNumber};
use crate::tool::evaluation::{Amount, Loss, MoveValue};
use crate::tool::review::mistakes::annotation;
use crate::tool::review::{GameReview, MoveReview, annotation_name};
use crate::util::text::AsText;

/// The best moves that are shown beside the one that was played.
const SHOWN_ALTERNATIVES: usize = 3;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PageData {
    pub game: &'static str,
    columns: Vec<String>,
    rows: Vec<String>,
    names: Vec<String>,
    stars: Vec<usize>,
    unit: [&'static str; 2],
    has_lead: bool,
    pub has_territory: bool,
    moves: Vec<GameMove>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct GameMove {
    number: usize,
    before: String,
    step: Step,
    comment: Option<String>,
    territory: Option<String>,
    /// The played move, the best one if that is another, and then the rest.
    candidates: Vec<Candidate>,
    is_listed: bool,
    legal: Vec<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Candidate {
    point: Option<usize>,
    score: Amount,
    win_rate: Amount,
    is_exact: bool,
    loss: Amount,
    is_loss_exact: bool,
    win_rate_loss: Amount,
    annotation: Option<&'static str>,
    variation: Vec<Step>,
}

#[derive(Serialize)]
struct Step {
    color: AsText<Color>,
    point: Option<usize>,
    changes: Vec<(usize, char)>,
}

/// A board's vertices as the page numbers them: row by row from the top left.
struct Points(Vec<Vertex>);

impl Points {
    fn of(board: &impl Board) -> Self {
        let row = |row| (0..board.grid().width).map(move |column| Vertex::new(column, row));
        Self(rows_from_top(board).flat_map(row).collect())
    }

    fn index(&self, action: Action) -> Option<usize> {
        self.0.iter().position(|&it| Action::Place(it) == action)
    }

    fn indexes(&self, vertices: Vec<Vertex>) -> Vec<usize> {
        vertices.into_iter().filter_map(|it| self.index(Action::Place(it))).collect()
    }

    fn marks(&self, board: &impl Board) -> Vec<Mark> {
        self.0.iter().map(|&vertex| board.mark(vertex)).collect()
    }

    fn step<B: Board>(&self, (color, action): (Color, Action), before: &B, after: &B) -> Step {
        let pairs = self.marks(before).into_iter().zip(self.marks(after)).enumerate();
        let changes = pairs.filter(|(_, (old, new))| old != new);
        Step {
            color: AsText(color),
            point: self.index(action),
            changes: changes.map(|(index, (_, new))| (index, symbol(new))).collect(),
        }
    }

    fn variation<B: Board>(&self, position: &B, pv: &[(Color, Action)]) -> Vec<Step> {
        let steps = pv.iter().scan(position.clone(), |position, &(color, action)| {
            let mv = match action.vertex() {
                Some(vertex) => position.move_at(vertex),
                None => position.legal_moves().find(|&mv| mv == Move::PASS),
            };
            let before = std::mem::replace(position, position.after(mv?));
            Some(self.step((color, action), &before, position))
        });
        steps.collect()
    }
}

impl PageData {
    pub fn new<G: SupportedGame>(
        review: &GameReview,
        record: &GameRecord<G>,
        mut comments: BTreeMap<MoveNumber, String>,
    ) -> anyhow::Result<Self> {
        let start = record.start().board();
        let points = Points::of(start);
        let mut reviews = review.moves.iter().enumerate().peekable();
        let mut replay = record.replay()?;
        let mut moves: Vec<GameMove> = Vec::new();
        while let Some(next) = replay.next_move() {
            let found = reviews.next_if(|(_, it)| it.number == next.number);
            let is_listed = found.is_some_and(|(index, _)| review.listed.contains(&index));
            let legal = is_listed.then(|| replay.game().legal_vertices(next.color));
            let before = replay.game().board().clone();
            replay.advance()?;
            let comment = comments.remove(&next.number);
            if !G::IS_GO && next.action == Action::Pass {
                continue;
            }
            let found = found.map(|(_, it)| it);
            moves.push(GameMove {
                number: next.number.0,
                before: points.marks(&before).into_iter().map(symbol).collect(),
                step: points.step((next.color, next.action), &before, replay.game().board()),
                comment,
                territory: found.and_then(|it| it.ownership.as_ref()).map(territory),
                candidates: found.map_or(Vec::new(), |it| candidates(review, it, &points, &before)),
                is_listed,
                legal: points.indexes(legal.unwrap_or_default()),
            });
        }
        Ok(Self {
            game: G::Board::ID,
            columns: (0..start.grid().width).map(G::column_label).collect(),
            rows: rows_from_top(start).map(G::row_label).collect(),
            names: points.0.iter().map(|&it| G::usual_notation(Action::Place(it))).collect(),
            stars: points.indexes(G::star_points(start.size())),
            unit: review.scale.unit,
            has_lead: review.has_lead,
            has_territory: moves.iter().any(|it| it.territory.is_some()),
            moves,
        })
    }
}

/// The candidates that are shown have a variation. The rest only judge a guess in practice.
fn candidates(
    game: &GameReview,
    MoveReview { played, best, others, annotation: mistake, .. }: &MoveReview,
    points: &Points,
    position: &impl Board,
) -> Vec<Candidate> {
    let candidate = |(rank, value): (usize, &MoveValue)| {
        let loss = Loss::between(best, value, game.has_lead);
        let pv = if rank <= SHOWN_ALTERNATIVES { &value.pv[..] } else { &[] };
        Candidate {
            point: points.index(value.action),
            score: value.amount(),
            win_rate: Amount::estimate(value.win_rate),
            is_exact: value.is_exact,
            loss: loss.score,
            is_loss_exact: loss.score.is_exact,
            win_rate_loss: Amount::estimate(loss.win_rate),
            annotation: annotation(loss, &game.scale).map(annotation_name),
            variation: points.variation(position, pv),
        }
    };
    let better = Some(best).filter(|it| it.action != played.action);
    let count = if mistake.is_some() { usize::MAX } else { 1 + SHOWN_ALTERNATIVES };
    [played]
        .into_iter()
        .chain(better)
        .chain(others)
        .take(count)
        .enumerate()
        .map(candidate)
        .collect()
}

/// A digit for each point, from 0 for White's through 4 to 8 for Black's.
fn territory(Ownership(shares): &Ownership) -> String {
    shares.iter().map(|share| char::from(b'0' + (4.0 + 4.0 * share).round() as u8)).collect()
}
