//! The `search`, `book` and `nodestats` lines of one search.

use std::time::Instant;

use plyboard_core::{Action, Color, Value};
use plyboard_protocol::Connection;

use crate::player::analysis::{Analysis, Line};
use crate::rules::records::ggf_move;
use crate::util::text::{Fixed, joined};

/// The depth that tells NBoard that a score is exact.
const EXACT: &str = "100%";

pub(super) struct Reporter<'a, 'output> {
    connection: &'a Connection<'output>,
    /// The side that the scores are for. If it is not the search's, it begins with a pass.
    mover: Color,
    max_lines: usize,
    started: Instant,
    /// The latest lines of moves, which are not sent twice.
    sent: Vec<String>,
}

impl<'a, 'output> Reporter<'a, 'output> {
    pub fn new(connection: &'a Connection<'output>, mover: Color, max_lines: usize) -> Self {
        Self { connection, mover, max_lines, started: Instant::now(), sent: Vec::new() }
    }

    pub fn report(&mut self, analysis: &Analysis) {
        let shown = analysis.shown(1, self.max_lines);
        let lines: Vec<_> = shown.iter().map(|line| self.search_line(analysis, line)).collect();
        if lines != self.sent {
            lines.iter().for_each(|line| self.connection.send(line));
            self.sent = lines;
        }
        let seconds = self.started.elapsed().as_secs_f64();
        self.connection.send(format_args!("nodestats {} {seconds:.3}", analysis.nodes));
    }

    fn search_line(&self, analysis: &Analysis, line: &Line) -> String {
        let (pass, lead) = match analysis.mover == self.mover {
            true => (None, line.lead),
            false => (Some(Action::Pass), -line.lead),
        };
        let moves = pass.into_iter().chain(line.pv.iter().map(|&(_, action)| action));
        let (kind, depth) = match line.value {
            Value::Book { depth, .. } => ("book", depth.to_string()),
            _ if line.is_solved => ("search", EXACT.to_owned()),
            _ => ("search", analysis.depth.map_or(line.pv.len(), usize::from).to_string()),
        };
        format!("{kind} {} {} 0 {depth}", joined(moves.map(ggf_move), "-"), Fixed(lead, 2))
    }
}
