//! `plyboard train patterns`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::anyhow;
use clap::Args;
use plyboard_go::{ExpertGame, GoGame};
use plyboard_othello::training::PatternTrainer;

use super::td::TdFlags;
use super::{Common, TrainCommand, other_game};
use crate::games::GameId;
use crate::tool::train::{GoDataset, GoPatternConfig, GoPatternLearner};
use crate::util::exit::BadUsage;
use crate::util::numbers::{BoundedInt, Fraction};

const METHOD: &str = "patterns";
const GO_ROUNDS: u64 = 8;
const GO_PATTERNS: usize = 900_000;
const GO_RATE: f32 = 0.15;
const OTHELLO_RATE: f32 = 0.9;

#[derive(Args)]
pub(in crate::tool) struct Flags {
    #[command(flatten)]
    common: Common,

    /// The size of a weight's first step [default: 0.15 for go, 0.9 for othello]
    #[arg(long, value_name = "RATE")]
    rate: Option<Fraction>,

    #[command(flatten)]
    go: GoFlags,

    #[command(flatten, next_help_heading = "For othello")]
    othello: TdFlags,
}

#[derive(Args)]
#[command(next_help_heading = "For go")]
#[group(conflicts_with = "TdFlags")]
struct GoFlags {
    /// Games of any size: an SGF file, a .tar.gz archive of them, or a folder of either; may be
    /// repeated
    #[arg(long, value_name = "PATH", required_if_eq("game", "go"))]
    experts: Vec<PathBuf>,

    /// Passes over the games, each of which takes another eighth of their moves [default: 8]
    #[arg(long, value_name = "N")]
    rounds: Option<BoundedInt<1, 1000>>,

    /// The most large patterns to keep, at five bytes each [default: 900000]
    #[arg(long, value_name = "N")]
    patterns: Option<BoundedInt<0, 100_000_000>>,
}

impl Flags {
    pub fn run(&self, out: &mut impl Write) -> anyhow::Result<()> {
        match self.common.game {
            GameId::Go => self.run_go(out),
            GameId::Othello => self.run_othello(out),
            _ => Err(other_game(METHOD, "go and othello")),
        }
    }

    fn run_go(&self, out: &mut impl Write) -> anyhow::Result<()> {
        let GoFlags { experts, rounds, patterns } = &self.go;
        let (start, _) = self.common.start::<GoGame>()?;
        let settings = GoPatternConfig {
            rounds: rounds.map_or(GO_ROUNDS, |rounds| rounds.0),
            patterns: patterns.map_or(GO_PATTERNS, BoundedInt::count),
            rate: self.rate.map_or(GO_RATE, |rate| rate.0),
            seed: self.common.seed,
        };
        let games = GoDataset::read(experts).map_err(BadUsage)?;
        let trained = games.training.len();
        let tested = games.held_out.len();
        // Names without their folders, so that the weights do not depend on where the games lay.
        let names = experts.iter().map(|it| it.file_name().unwrap_or(it.as_os_str()).display());
        let command = TrainCommand::new(METHOD, &start)
            .for_strategy("rave")
            .input(games.training.iter().map(ExpertGame::identity))
            .flags("experts", names)
            .flag("rounds", settings.rounds)
            .flag("patterns", settings.patterns)
            .flag("rate", settings.rate);
        let run = self.common.open_job(command, experts)?;
        let mut learner = GoPatternLearner::new(games, settings, self.common.threads.0);
        run.train(&mut learner, out)?;
        writeln!(out, "  games: {trained} trained on, {tested} held out")?;
        Ok(writeln!(out, "  large patterns: {}", learner.trainer.pattern_count())?)
    }

    fn run_othello(&self, out: &mut impl Write) -> anyhow::Result<()> {
        if !self.go.experts.is_empty() || self.go.rounds.is_some() || self.go.patterns.is_some() {
            let cause = "--experts, --rounds and --patterns are only for go";
            return Err(BadUsage(anyhow!(cause)).into());
        }
        let rate = self.rate.map_or(OTHELLO_RATE, |rate| rate.0);
        self.othello.train_othello(METHOD, &self.common, PatternTrainer::default(), rate, out)
    }
}
