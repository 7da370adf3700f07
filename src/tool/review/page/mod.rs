//! A review as one HTML file that needs no server. Its template, style and scripts are in
//! `templates/review`.

mod data;

use askama::Template;
use plyboard_core::{Board, Color};

use self::data::PageData;
use super::statistics::bin_labels;
use super::{GameReview, Phase, annotation_name, percent};
use crate::games::SupportedGame;
use crate::rules::diagram::title;
use crate::rules::records::{GameRecord, InfoField, MoveNumber};
use crate::tool::game_choice::assumptions;
use crate::util::text::Fixed;

const STYLE: &str = include_str!("../../../../templates/review/page.css");
/// The scripts share one scope, and the last one starts the page.
const SCRIPTS: [&str; 6] = [
    include_str!("../../../../templates/review/data.js"),
    include_str!("../../../../templates/review/board.js"),
    include_str!("../../../../templates/review/graph.js"),
    include_str!("../../../../templates/review/panel.js"),
    include_str!("../../../../templates/review/practice.js"),
    include_str!("../../../../templates/review/main.js"),
];
/// The game information that is shown, each with the words before it.
const FACTS: [(InfoField, &str); 6] = [
    (InfoField::Event, ""),
    (InfoField::Date, ""),
    (InfoField::Rules, "Rules: "),
    (InfoField::Komi, "Komi "),
    (InfoField::Handicap, "Handicap "),
    (InfoField::Result, "Result "),
];

#[derive(Template)]
#[template(path = "review/page.html")]
struct Page<'a> {
    heading: String,
    facts: Vec<String>,
    assumptions: Vec<String>,
    /// What the record says before its first move.
    comment: Option<String>,
    unit: &'a str,
    mistakes: Vec<Mistake>,
    players: [PlayerColumn; 2],
    bins: Vec<String>,
    /// The count of the histogram's longest bar.
    highest_count: u64,
    data: PageData,
}

struct Mistake {
    number: MoveNumber,
    color: Color,
    kind: &'static str,
    played: String,
    better: String,
    loss: String,
    win_rate_loss: String,
}

struct PlayerColumn {
    color: Color,
    name: String,
    loss_by_phase: [String; Phase::ALL.len()],
    mean_loss: String,
    best_move_rate: String,
    mistakes: u64,
    histogram: Vec<u64>,
}

impl GameReview {
    pub(super) fn page<G: SupportedGame>(&self, record: &GameRecord<G>) -> anyhow::Result<String> {
        let board = format!("{}, {}", G::Board::TITLE, record.start().board().size());
        let facts = FACTS.iter().filter_map(|(field, label)| {
            record.info.get(field).map(|text| format!("{label}{text}"))
        });
        let mistakes = self.mistakes().map(|it| Mistake {
            number: it.number,
            color: it.color,
            kind: it.annotation.map_or("", annotation_name),
            played: G::usual_notation(it.played.action),
            better: G::usual_notation(it.best.action),
            loss: self.with_unit(it.loss.score),
            win_rate_loss: percent(it.loss.win_rate),
        });
        let players = Color::BOTH.map(|color| self.player_column(color));
        let mut comments = record.comments();
        let page = Page {
            heading: self.heading(),
            facts: [board].into_iter().chain(facts).collect(),
            assumptions: assumptions(record).collect(),
            comment: comments.remove(&MoveNumber(0)),
            unit: self.scale.title,
            mistakes: mistakes.collect(),
            bins: bin_labels(&self.scale),
            highest_count: players.iter().flat_map(|it| &it.histogram).fold(1, |a, &b| a.max(b)),
            players,
            data: PageData::new(self, record, comments)?,
        };
        Ok(page.render()?)
    }

    fn player_column(&self, color: Color) -> PlayerColumn {
        let statistics = self.statistics(color);
        let figure = |text: Option<String>| text.unwrap_or_else(|| "–".to_owned());
        let loss = |mean: Option<f32>| figure(mean.map(|it| Fixed(it, 2).to_string()));
        PlayerColumn {
            color,
            name: self.names[color].clone().unwrap_or_else(|| title(color).to_owned()),
            loss_by_phase: Phase::ALL.map(|phase| loss(statistics.mean_loss_in(phase))),
            mean_loss: loss(statistics.mean_loss()),
            best_move_rate: figure(statistics.best_move_rate().map(percent)),
            mistakes: statistics.mistakes,
            histogram: statistics.histogram,
        }
    }
}
