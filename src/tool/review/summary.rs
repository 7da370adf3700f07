//! A review for the terminal.

use plyboard_core::Color;

use super::statistics::bin_labels;
use super::{GameReview, MoveReview, Phase, Statistics, percent};
use crate::games::SupportedGame;
use crate::rules::diagram::title;
use crate::tool::output::table::{Cell, Table};
use crate::util::text::{Fixed, counted, joined};

/// How many moves of the PV are shown after the better move.
const FOLLOW_UP: usize = 5;
/// The length of a histogram's longest bar.
const BAR_WIDTH: usize = 24;

impl GameReview {
    /// How each side played, and the listed mistakes.
    pub fn summary<G: SupportedGame>(&self) -> String {
        let statistics = Color::BOTH.map(|color| self.statistics(color));
        let sides = Color::BOTH.map(|color| totals(&self.player(color), &statistics[color]));
        let mistakes = match self.listed[..] {
            [] => "No mistake was found.".to_owned(),
            _ => self.mistakes().map(|it| self.row::<G>(it)).collect::<Table>().to_string(),
        };
        let tables = tables(&Color::BOTH.map(|color| (title(color), &statistics[color])));
        format!("{}\n\n{mistakes}\n\n{tables}\n", sides.join("\n"))
    }

    fn row<G: SupportedGame>(&self, review: &MoveReview) -> Vec<(String, Cell)> {
        let notation = G::usual_notation;
        let MoveReview { number, color, played, best, loss, .. } = review;
        let follow_up = best.pv.iter().skip(1).take(FOLLOW_UP).map(|&(_, action)| notation(action));
        let exactly = if loss.score.is_exact { "exactly " } else { "" };
        let win_rates = format!("{} to {}", percent(best.win_rate), percent(played.win_rate));
        let leads = format!("{:+} to {:+}", best.amount(), played.amount());
        let row = [
            ("Move", Cell::name(number)),
            ("Side", Cell::name(title(*color))),
            ("Played", Cell::Name(notation(played.action))),
            ("Better", Cell::Name(notation(best.action))),
            ("Then", Cell::Name(joined(follow_up, " "))),
            (
                &format!("{} lost", self.scale.title),
                Cell::Formatted(format!("{exactly}{}", loss.score)),
            ),
            ("Win rate", Cell::Formatted(win_rates)),
            ("Loss", Cell::Formatted(percent(loss.win_rate))),
        ];
        let lead = self.has_lead.then_some(("Lead", Cell::Formatted(leads)));
        row.into_iter().chain(lead).map(|(heading, cell)| (heading.to_owned(), cell)).collect()
    }
}

impl Statistics {
    /// How the player called `name` played in all the games.
    pub fn summary(&self, name: &str) -> String {
        let heading = format!("{name} in {}", counted(self.games, "game"));
        format!("{}\n\n{}", totals(&heading, self), tables(&[(name, self)]))
    }
}

fn totals(heading: &str, statistics: &Statistics) -> String {
    format!(
        "{heading}: {}, {}, {} lost a move",
        counted(statistics.moves(), "move"),
        counted(statistics.mistakes, "mistake"),
        percent(statistics.mean_win_rate_loss().unwrap_or_default())
    )
}

/// The mean losses, and a histogram of the losses, of players on one scale.
fn tables(players: &[(&str, &Statistics)]) -> String {
    let Some((_, Statistics { scale, .. })) = players.first() else { return String::new() };
    let figure = |text: Option<String>| Cell::Formatted(text.unwrap_or_else(|| "-".to_owned()));
    let loss = |mean: Option<f32>| figure(mean.map(|it| Fixed(it, 2).to_string()));
    let means = players.iter().map(|(name, statistics)| {
        let mut row = vec![(format!("{} lost a move", scale.title), Cell::name(name))];
        row.extend(Phase::ALL.map(|it| (it.title().to_owned(), loss(statistics.mean_loss_in(it)))));
        row.push(("All".to_owned(), loss(statistics.mean_loss())));
        row.push(("Best move found".to_owned(), figure(statistics.best_move_rate().map(percent))));
        row
    });

    let highest = players.iter().flat_map(|(_, it)| &it.histogram).fold(1, |a, &b| a.max(b));
    let digits = highest.to_string().len();
    let bar = |count: u64| {
        let length = (count * BAR_WIDTH as u64).div_ceil(highest) as usize;
        Cell::Name(format!("{count:>digits$} {}", "#".repeat(length)))
    };
    let histogram = bin_labels(scale).into_iter().enumerate().map(|(bin, label)| {
        let bars = players.iter().map(move |(name, it)| (name.to_string(), bar(it.histogram[bin])));
        [(format!("{} lost", scale.title), Cell::Name(label))].into_iter().chain(bars)
    });
    format!("{}\n\n{}", means.collect::<Table>(), histogram.collect::<Table>())
}
