//! `plyboard train book`.

use std::io::Write;

use anyhow::anyhow;
use clap::Args;
use plyboard_connect4::{BookBuilder, BookSettings};
use plyboard_core::{Board, Mebibytes};
use plyboard_othello::Othello;

use super::{Common, TrainCommand, other_game};
use crate::games::{Connect4Game, GameId, OthelloGame};
use crate::tool::train::{Connect4BookLearner, OthelloBookLearner};
use crate::util::exit::BadUsage;
use crate::util::numbers::BoundedInt;

const METHOD: &str = "book";
const FULL_DISCS: u32 = 3;
const VARIED_DISCS: u32 = 8;
const EASY_NODES: u64 = 100_000;
const MEMORY: Mebibytes = Mebibytes(1024);
const OTHELLO_POSITIONS: u64 = 1000;
const OTHELLO_DEPTH: u8 = 14;

#[derive(Args)]
pub(in crate::tool) struct Flags {
    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    connect4: Connect4Flags,

    #[command(flatten)]
    othello: OthelloFlags,
}

#[derive(Args)]
#[command(next_help_heading = "For othello")]
struct OthelloFlags {
    /// The positions in the book [default: 1000]
    #[arg(long, value_name = "N")]
    positions: Option<BoundedInt<1, 1_000_000>>,

    /// The depth of the searches that value them [default: 14]
    #[arg(long, value_name = "N")]
    depth: Option<BoundedInt<1, 29>>,
}

#[derive(Args)]
#[command(next_help_heading = "For connect4")]
struct Connect4Flags {
    /// Solve every position with up to this many discs [default: 3]
    #[arg(long, value_name = "DISCS")]
    full: Option<BoundedInt<0, 10>>,

    /// Follow every best move while there are fewer discs than this, and one after that [default: 8]
    #[arg(long, value_name = "DISCS")]
    varied: Option<BoundedInt<0, 64>>,

    /// End a line where the solver proves win, draw or loss in this many nodes [default: 100000]
    #[arg(long, value_name = "NODES")]
    easy: Option<BoundedInt<1, { i64::MAX as u64 }>>,

    /// The solver's table, which changes only how long it takes [default: 1024]
    #[arg(long, value_name = "MIB")]
    hash: Option<BoundedInt<1, { 1 << 20 }>>,
}

impl Flags {
    pub fn run(&self, out: &mut impl Write) -> anyhow::Result<()> {
        match self.common.game {
            GameId::Connect4 => self.run_connect4(out),
            GameId::Othello => self.run_othello(out),
            _ => Err(other_game(METHOD, "connect4 and othello")),
        }
    }

    fn run_othello(&self, out: &mut impl Write) -> anyhow::Result<()> {
        let (start, _) = self.common.start::<OthelloGame>()?;
        let Connect4Flags { full, varied, easy, hash } = &self.connect4;
        if full.is_some() || varied.is_some() || easy.is_some() || hash.is_some() {
            let cause = "--full, --varied, --easy and --hash are only for connect4";
            return Err(BadUsage(anyhow!(cause)).into());
        } else if start.size() != Othello::DEFAULT_SIZE {
            return Err(BadUsage(anyhow!("othello's book is only for 8x8")).into());
        }
        let positions = self.othello.positions.map_or(OTHELLO_POSITIONS, |it| it.0);
        let depth = self.othello.depth.map_or(OTHELLO_DEPTH, |it| it.0 as u8);
        let command = TrainCommand::new(METHOD, &start)
            .for_strategy("patterns")
            .flag("positions", positions)
            .flag("depth", depth);
        let run = self.common.open_job(command, &[])?;
        run.train(&mut OthelloBookLearner::new(positions, depth, self.common.threads.0), out)
    }

    fn run_connect4(&self, out: &mut impl Write) -> anyhow::Result<()> {
        if self.othello.positions.is_some() || self.othello.depth.is_some() {
            return Err(BadUsage(anyhow!("--positions and --depth are only for othello")).into());
        }
        let (start, _) = self.common.start::<Connect4Game>()?;
        let full = self.connect4.full.map_or(FULL_DISCS, |it| it.0 as u32);
        let varied = self.connect4.varied.map_or(VARIED_DISCS, |it| it.0 as u32);
        let settings = BookSettings {
            full_discs: full,
            varied_discs: varied,
            easy_nodes: self.connect4.easy.map_or(EASY_NODES, |it| it.0),
        };
        let command = TrainCommand::new(METHOD, &start)
            .for_strategy("perfect")
            .flag("full", full)
            .flag("varied", varied)
            .flag("easy", settings.easy_nodes);
        let run = self.common.open_job(command, &[])?;
        let threads = self.common.threads.0;
        let memory = self.connect4.hash.map_or(MEMORY, |it| Mebibytes(it.0 as u32));
        let mut learner = Connect4BookLearner(BookBuilder::new(&start, settings, threads, memory));
        run.train(&mut learner, out)?;
        Ok(writeln!(out, "  positions in the book: {}", learner.0.book().position_count())?)
    }
}
