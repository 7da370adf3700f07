//! A summary for spreadsheets.

use plyboard_stats::Estimate;

use super::summary::Results;
use super::tally::Counts;
use super::{Reason, Summary};

/// A row's cells, each with the name of its column.
#[derive(Default)]
struct Row(Vec<(String, String)>);

impl Summary {
    pub fn players_csv(&self) -> anyhow::Result<String> {
        csv(self.players.iter().map(|player| {
            let mut row = Row::default();
            row.name("name", &player.name)
                .results(&player.results)
                .interval("rating", player.rating);
            row.cell("moves", player.moves).number("seconds_per_move", player.seconds_per_move);
            row.cell("longest_move", player.longest_move);
            for reason in Reason::FORFEITS {
                row.cell(&format!("forfeits_{reason}"), player.forfeits.get(&reason).unwrap_or(&0));
            }
            row
        }))
    }

    pub fn pairings_csv(&self) -> anyhow::Result<String> {
        csv(self.pairings.iter().map(|pairing| {
            let mut row = Row::default();
            row.name("player", &pairing.player).name("opponent", &pairing.opponent);
            row.results(&pairing.results).interval("elo", pairing.elo);
            row
        }))
    }
}

impl Row {
    fn cell(&mut self, column: &str, value: impl ToString) -> &mut Self {
        self.0.push((column.to_owned(), value.to_string()));
        self
    }

    /// A spreadsheet would run text that starts like a formula, unless an apostrophe comes first.
    fn name(&mut self, column: &str, name: &str) -> &mut Self {
        let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        self.cell(column, format_args!("{guard}{name}"))
    }

    /// What is unknown or infinite is left empty.
    fn number(&mut self, column: &str, value: Option<f64>) -> &mut Self {
        self.cell(
            column,
            value.filter(|it| it.is_finite()).map(|it| it.to_string()).unwrap_or_default(),
        )
    }

    fn interval(&mut self, column: &str, interval: Option<Estimate<f64>>) -> &mut Self {
        self.number(column, interval.map(|it| it.value))
            .number(&format!("{column}_low"), interval.map(|it| it.low))
            .number(&format!("{column}_high"), interval.map(|it| it.high))
    }

    fn results(&mut self, results: &Results) -> &mut Self {
        self.cell("games", results.games);
        let groups = [
            ("", results.counts),
            ("_as_black", results.as_black),
            ("_as_white", results.as_white),
        ];
        for (suffix, Counts { wins, draws, losses }) in groups {
            for (column, count) in [("wins", wins), ("draws", draws), ("losses", losses)] {
                self.cell(&format!("{column}{suffix}"), count);
            }
        }
        self.interval("score", results.score)
    }
}

fn csv(rows: impl Iterator<Item = Row>) -> anyhow::Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for (index, Row(cells)) in rows.enumerate() {
        if index == 0 {
            writer.write_record(cells.iter().map(|(column, _)| column))?;
        }
        writer.write_record(cells.iter().map(|(_, value)| value))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}
