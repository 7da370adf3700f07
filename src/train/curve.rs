//! Learning curves, as CSV and SVG.

use std::path::Path;

use plyboard_learn::{Course, Learner};

use crate::files::{replace, with_suffix};
use crate::plot::{self, Curve};
use crate::sheet::{Row, column_name, csv};

/// One of a course's series, in per cent.
fn plotted(course: &Course, series: usize, name: &str) -> Curve {
    let points = course.curve.iter().filter_map(|point| {
        Some((point.done as f64, point.readings.get(series)?.map(|share| 100.0 * share)))
    });
    Curve { name: name.to_owned(), points: points.collect() }
}

/// Writes `stem.csv` and `stem.svg`, unless nothing was measured.
pub(crate) fn write_curve(
    stem: &Path,
    title: &str,
    course: &Course,
    learner: &dyn Learner,
) -> anyhow::Result<()> {
    if course.curve.is_empty() {
        return Ok(());
    }
    let (series, units) = (learner.series(), format!("{}s", learner.schedule().unit));
    let rows = course.curve.iter().map(|point| {
        let mut row = Row::default();
        row.cell(&units, point.done);
        for (name, &reading) in series.iter().zip(&point.readings) {
            row.interval(&column_name(name), Some(reading));
        }
        row
    });
    replace(&with_suffix(stem, ".csv"), csv(rows)?)?;
    let curves: Vec<_> = (0..).zip(series).map(|(at, name)| plotted(course, at, name)).collect();
    replace(&with_suffix(stem, ".svg"), plot::curves(title, [&units, "%"], 0.0..100.0, &curves)?)
}
