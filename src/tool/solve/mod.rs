//! `plyboard solve`.

mod diagram;
mod lines;
mod position;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;

use anyhow::{Context, anyhow, bail};
use clap::Args;
use plyboard_core::{Action, Board, Limits, Mebibytes, Precision, Size, Solver, SolverSetup};
use serde::Serialize;

use self::lines::{Lines, MOST_BYTES};
use self::position::Problem;
use crate::engine::{solver, start_position};
use crate::exit::BadUsage;
use crate::games::{Dialect, ForGame, GameId};
use crate::text::{Text, counted, plain};
use crate::values::{Threads, Within};

const EXAMPLES: &str = "\
A position is the moves played, - for the start, or in othello an OBF line. Each gets a line with its
score for the side to move, a best move, the nodes and the seconds, between tabs. A bad one gets
error and its cause.

Examples:
  echo 4453 | plyboard solve connect4
  plyboard solve othello fforum-40-59.obf --threads auto
  plyboard solve dots --size 3x3 positions.txt --json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Solve {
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
    hash: Within<1, { 1 << 20 }>,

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
    Solved { score: i32, r#move: Text<Action>, nodes: u64, seconds: f64 },
    Refused { error: String },
}

impl Solve {
    pub fn run(&self, out: &mut impl Write) -> anyhow::Result<()> {
        self.game.run((self, out))
    }

    /// The name of the input, and its lines.
    fn input(&self) -> anyhow::Result<(String, Lines)> {
        let path = self.file.as_deref().filter(|&path| path != "-");
        let name = path.map_or("standard input".into(), |path| plain(&path.to_string_lossy()));
        let open = || {
            let source: Box<dyn BufRead> = match path {
                Some(path) => Box::new(BufReader::new(File::open(path)?)),
                None => Box::new(io::stdin().lock()),
            };
            Lines::of(source)
        };
        let lines = open().with_context(|| format!("cannot read {name}"))?;
        Ok((name, lines))
    }

    fn answer<B: Board>(
        &self,
        problem: &Problem<B>,
        solver: &mut dyn Solver<B>,
    ) -> anyhow::Result<Answer> {
        let Problem { position, begins_with_pass } = problem;
        let precision = if self.wdl { Precision::Sign } else { Precision::Exact };
        let limits = Limits::none();
        let solution = solver.solve(position, precision, limits).context("it was not solved")?;
        let (score, action) = if *begins_with_pass {
            (-solution.score, Action::Pass)
        } else {
            (solution.score, position.action(solution.best))
        };
        Ok(Answer::Solved {
            score,
            r#move: Text(action),
            nodes: solution.nodes,
            seconds: limits.started.elapsed().as_micros() as f64 / 1e6,
        })
    }

    fn spell(&self, row: &Row) -> anyhow::Result<String> {
        Ok(match &row.answer {
            _ if self.json => serde_json::to_string(row)?,
            Answer::Solved { score, r#move: Text(mv), nodes, seconds } => {
                format!("{score}\t{mv}\t{nodes}\t{seconds:.6}")
            }
            Answer::Refused { error } => format!("error\tline {}: {error}", row.line),
        })
    }
}

impl<W: Write> ForGame for (&Solve, &mut W) {
    type Output = anyhow::Result<()>;

    fn run<G: Dialect>(self) -> anyhow::Result<()> {
        let (flags, out) = self;
        let memory = Mebibytes(flags.hash.0 as u32);
        let setup = SolverSetup { memory, threads: flags.threads.0, uses_book: !flags.no_book };
        let mut solver = solver::<G::Board>(setup).map_err(|it| BadUsage(it.into()))?;
        let start = start_position(flags.size.unwrap_or(G::Board::DEFAULT_SIZE));
        let start = start.map_err(|it| BadUsage(it.into()))?;
        let (name, lines) = flags.input().map_err(BadUsage)?;

        let (mut refused, mut first_refusal) = (0, None);
        for (line, text) in (1..).zip(lines) {
            let text = text.with_context(|| format!("cannot read {name}"))?;
            if text.as_deref().is_some_and(|text| diagram::is_remark(text, &start)) {
                continue;
            }
            let position = match text.as_deref().map(position::contents) {
                Some(None) => continue,
                Some(Some(contents)) => position::read::<G>(contents, &start),
                None => Err(anyhow!("it is over the limit of {} MiB", MOST_BYTES >> 20)),
            };
            let answer = position.and_then(|position| flags.answer(&position, &mut *solver));
            let answer = answer.unwrap_or_else(|error| {
                let error = plain(&format!("{error:#}"));
                refused += 1;
                first_refusal.get_or_insert_with(|| format!("line {line}: {error}"));
                Answer::Refused { error }
            });
            writeln!(out, "{}", flags.spell(&Row { line, answer })?)?;
        }
        match first_refusal {
            Some(first) => {
                bail!("{name} has {}; the first is {first}", counted(refused, "bad line"))
            }
            None => Ok(()),
        }
    }
}
