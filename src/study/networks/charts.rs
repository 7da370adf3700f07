//! The sweep's heat map and learning curves.

use plyboard_stats::Estimate;

use super::{HYPOTHESIS, PUBLISHED_BEST, Repeats, Sweep, Trained};
use crate::plot::{self, Curve};
use crate::study::Lab;
use crate::study::table::{Cell, Table};
use crate::text::counted;

/// Besides the source's two designs, so many are drawn, evenly spaced from the best to the worst.
const OTHER_CURVES: usize = 3;

pub(super) fn draw(lab: &Lab, sweep: &Sweep, designs: &[Repeats]) -> anyhow::Result<()> {
    lab.write("heat-map.svg", heat_map(sweep, designs)?)?;
    lab.write("curves.csv", curves_table(designs).csv()?)?;

    let mut ranked: Vec<_> = designs.iter().collect();
    ranked.sort_by(|a, b| b.wins().value.total_cmp(&a.wins().value));
    let is_drawn = |&(rank, repeats): &(usize, &&Repeats)| {
        [PUBLISHED_BEST, HYPOTHESIS.0].contains(&repeats.design())
            || (0..OTHER_CURVES).any(|nth| rank == nth * (designs.len() - 1) / (OTHER_CURVES - 1))
    };
    for (name, what, series) in
        [("wins", "Wins", Series::Wins), ("invalid", "Invalid moves", Series::Invalid)]
    {
        let curves: Vec<_> =
            ranked.iter().enumerate().filter(is_drawn).map(|(_, it)| curve(it, series)).collect();
        let title = format!("{what} in the last 1000 games; a band holds a design's runs");
        lab.write(
            &format!("{name}.svg"),
            plot::curves(&title, ["games", "%"], 0.0..100.0, &curves)?,
        )?;
    }
    Ok(())
}

/// A place among a network learner's readings.
#[derive(Clone, Copy)]
enum Series {
    Wins = 0,
    Invalid = 2,
}

impl Series {
    fn at(self, stop: usize, run: &Trained) -> f64 {
        run.course.curve[stop].readings[self as usize].value
    }
}

fn heat_map(sweep: &Sweep, designs: &[Repeats]) -> anyhow::Result<String> {
    let columns: Vec<_> = sweep.widths.iter().map(usize::to_string).collect();
    let row = |designs: &[Repeats]| {
        let design = designs[0].design();
        let cell = |repeats: &Repeats| Some(plot::Cell::percent(repeats.wins().value));
        let name = format!("{}, {}", design.kind, counted(design.layers as u64, "layer"));
        (name, designs.iter().map(cell).collect())
    };
    let rows: Vec<_> = designs.chunks(columns.len()).map(row).collect();
    plot::heat_map("Games won against random, by width", &columns, &rows)
}

/// The mean of a design's runs, in a band that holds them all.
fn curve(repeats: &Repeats, series: Series) -> Curve {
    let point = |(stop, done)| {
        let shares = || repeats.0.iter().map(|run| series.at(stop, run));
        let value = repeats.share(|run| series.at(stop, run)).value;
        let (low, high) = (shares().fold(value, f64::min), shares().fold(value, f64::max));
        (done as f64, Estimate { value, low, high }.map(|share| 100.0 * share))
    };
    Curve { name: repeats.design().to_string(), points: stops(repeats).map(point).collect() }
}

fn curves_table(designs: &[Repeats]) -> Table {
    let mut table = Table::default();
    for repeats in designs {
        for (stop, games) in stops(repeats) {
            let share = |series: Series| Cell::share(repeats.share(|run| series.at(stop, run)));
            table.push([
                ("Design", Cell::name(repeats.design())),
                ("Games", Cell::count(games)),
                ("Wins", share(Series::Wins)),
                ("Invalid", share(Series::Invalid)),
            ]);
        }
    }
    table
}

/// The number of each stop, and the games before it.
fn stops(repeats: &Repeats) -> impl Iterator<Item = (usize, u64)> {
    repeats.0[0].course.curve.iter().map(|point| point.done).enumerate()
}
