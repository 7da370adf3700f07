//! `plyboard solve`: the exact score and a best move of each position in a file.

pub(crate) mod problems;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::Args;
use plyboard_core::{Action, Board, Limits, Mebibytes, Precision, Size, Solver, SolverConfig};
use serde::Serialize;

use self::problems::{Entry, Problem};
use crate::games::{ForGame, GameId, SupportedGame};
use crate::rules::boards::{solver, start_position};
use crate::util::exit::{BadUsage, eprint_line};
use crate::util::numbers::{BoundedInt, Threads};
use crate::util::text::{AsText, counted, sanitized};

const NOTES: &str = "\
A position is the moves played, - for the start, or in othello an OBF line. Each gets a line with its
score for the side to move, a best move, the nodes and the seconds, between tabs. A bad one gets
error and its cause.";

#[derive(Args)]
#[command(after_help = NOTES)]
pub(super) struct Solve {
    /// Any but go
    game: GameId,

    /// One position a line [default: standard input]
    file: Option<PathBuf>,

    /// The board, in boxes for dots [default: the game's usual one]
    #[arg(long, value_name = "N|WxH")]
    size: Option<Size>,

    /// Threads that work on each position; auto uses every core
    #[arg(long, value_name = "N|auto", default_value = "1")]
    threads: Threads,

    /// All the memory that tables may use
    #[arg(long, value_name = "MIB", default_value = "256")]
    hash: BoundedInt<1, { 1 << 20 }>,

    /// Find only the sign of the score, as 1, 0 or -1, which is faster
    #[arg(long)]
    wdl: bool,

    /// Search even the positions that are in the opening book
    #[arg(long)]
    no_book: bool,

    /// Print a JSON object for each position
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row {
    line: u64,
    #[serde(flatten)]
    answer: Answer,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Solved { score: i32, r#move: AsText<Action>, nodes: u64, seconds: f64 },
    Refused { error: String },
}

impl Solve {
    pub fn run(&self, out: &mut impl Write) -> anyhow::Result<()> {
        self.game.run((self, out))
    }

    /// The file to read, or `None` for standard input.
    fn path(&self) -> Option<&Path> {
        self.file.as_deref().filter(|&path| path != "-")
    }

    fn open(&self) -> anyhow::Result<Box<dyn BufRead>> {
        Ok(match self.path() {
            Some(path) => Box::new(BufReader::new(File::open(path)?)),
            None => Box::new(io::stdin().lock()),
        })
    }

    fn answer<B: Board>(
        &self,
        problem: &Problem<B>,
        solver: &mut dyn Solver<B>,
    ) -> anyhow::Result<Answer> {
        let Problem { position, begins_with_pass, claimed_score } = problem;
        let precision = if self.wdl { Precision::Sign } else { Precision::Exact };
        let limits = Limits::none();
        let solution = solver.solve(position, precision, limits).context("it was not solved")?;
        let (score, action) = if *begins_with_pass {
            (-solution.score, Action::Pass)
        } else {
            (solution.score, position.action(solution.best))
        };
        if let Some(claimed) = *claimed_score {
            ensure!(
                score == if self.wdl { claimed.signum() } else { claimed },
                "{claimed} could be a score or a move, and is not the score of the moves before \
                 it; put a # before a score, and no space before a move"
            );
        }
        Ok(Answer::Solved {
            score,
            r#move: AsText(action),
            nodes: solution.nodes,
            seconds: limits.started.elapsed().as_micros() as f64 / 1e6,
        })
    }

    fn format_row(&self, row: &Row) -> anyhow::Result<String> {
        Ok(match &row.answer {
            _ if self.json => serde_json::to_string(row)?,
            Answer::Solved { score, r#move: AsText(mv), nodes, seconds } => {
                format!("{score}\t{mv}\t{nodes}\t{seconds:.6}")
            }
            Answer::Refused { error } => format!("error\tline {}: {error}", row.line),
        })
    }
}

impl<W: Write> ForGame for (&Solve, &mut W) {
    type Output = anyhow::Result<()>;

    fn run<G: SupportedGame>(self) -> anyhow::Result<()> {
        let (flags, out) = self;
        let memory = Mebibytes(flags.hash.0 as u32);
        let config = SolverConfig {
            memory,
            threads: flags.threads.0,
            uses_book: !flags.no_book,
            has_related_positions: false,
        };
        let mut solver = solver::<G::Board>(config).map_err(|it| BadUsage(it.into()))?;
        let start = start_position(flags.size.unwrap_or(G::Board::DEFAULT_SIZE));
        let start = start.map_err(|it| BadUsage(it.into()))?;
        let name =
            flags.path().map_or("standard input".into(), |it| sanitized(&it.to_string_lossy()));
        let unreadable = || format!("cannot read {name}");
        let entries = flags.open().and_then(|source| problems::read::<G>(source, start));
        let entries = entries.with_context(unreadable).map_err(BadUsage)?;

        let mut refused = 0;
        let mut first_refusal = None;
        let mut has_noted_score = false;
        for entry in entries {
            let Entry { line, problem } = entry.with_context(unreadable)?;
            let claimed_score = problem.as_ref().ok().and_then(|problem| problem.claimed_score);
            let answer = problem.and_then(|problem| flags.answer(&problem, &mut *solver));
            if let Some(score) = claimed_score.filter(|_| answer.is_ok() && !has_noted_score) {
                eprint_line(format_args!(
                    "note: line {line}: {score} could be a move, but is the score of the moves \
                     before it, so it is read as that"
                ));
                has_noted_score = true;
            }
            let answer = answer.unwrap_or_else(|error| {
                let error = sanitized(&format!("{error:#}"));
                refused += 1;
                first_refusal.get_or_insert_with(|| format!("line {line}: {error}"));
                Answer::Refused { error }
            });
            writeln!(out, "{}", flags.format_row(&Row { line, answer })?)?;
        }
        match first_refusal {
            Some(first) => {
                bail!("{name} has {}; the first is {first}", counted(refused, "bad line"))
            }
            None => Ok(()),
        }
    }
}
