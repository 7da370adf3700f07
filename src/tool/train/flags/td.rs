//! The flags of the methods that learn an evaluation from self-play.

use std::io::Write;

use anyhow::anyhow;
use clap::Args;
use plyboard_core::Board;
use plyboard_learn::td::TdConfig;
use plyboard_othello::Othello;
use plyboard_othello::training::SelfPlayer;
use plyboard_search::td::EvaluationTrainer;

use super::{Common, TrainCommand};
use crate::games::OthelloGame;
use crate::tool::train::othello_learner;
use crate::util::exit::BadUsage;
use crate::util::numbers::{BoundedInt, Fraction};

/// The deepest search of a game of self-play.
const MAX_DEPTH: usize = 12;
const PROBCUT_SAMPLES: u64 = 500;

#[derive(Args)]
pub(super) struct TdFlags {
    /// The games of self-play at depth 1, then those at depth 2, and so on
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "200000,50000")]
    #[arg(action = clap::ArgAction::Set)]
    games: Vec<BoundedInt<0, 1_000_000_000>>,

    /// The share of their moves that are random
    #[arg(long, value_name = "SHARE", default_value = "0.05")]
    epsilon: Fraction,

    /// How much of a position's target comes from the next position's, and not from its own search
    #[arg(long, value_name = "SHARE", default_value = "0.7")]
    lambda: Fraction,

    /// The positions on which othello's ProbCut is fitted at the end [default: 500]
    #[arg(long, value_name = "N")]
    pub samples: Option<BoundedInt<0, 1_000_000>>,
}

impl TdFlags {
    /// The settings of a run, and `command` with them added.
    pub fn config(
        &self,
        command: TrainCommand,
        rate: f32,
        seed: u64,
    ) -> Result<(TdConfig, TrainCommand), BadUsage> {
        let games: Vec<_> = self.games.iter().map(|games| games.0).collect();
        if games.len() > MAX_DEPTH || games.iter().all(|&games| games == 0) {
            return Err(BadUsage(anyhow!(
                "--games takes up to {MAX_DEPTH} numbers, not all of them 0"
            )));
        }
        let (epsilon, lambda) = (self.epsilon.0, self.lambda.0);
        let command = command
            .flag("games", games.iter().map(u64::to_string).collect::<Vec<_>>().join(","))
            .flag("epsilon", epsilon)
            .flag("lambda", lambda)
            .flag("rate", rate);
        Ok((TdConfig { games, epsilon, lambda, rate, seed }, command))
    }

    pub fn train_othello(
        &self,
        method: &str,
        common: &Common,
        trainer: impl EvaluationTrainer<Board = Othello, Player = SelfPlayer>,
        rate: f32,
        out: &mut impl Write,
    ) -> anyhow::Result<()> {
        let (start, _) = common.start::<OthelloGame>()?;
        if start.size() != Othello::DEFAULT_SIZE {
            return Err(BadUsage(anyhow!("othello's patterns are only for 8x8")).into());
        }
        let command = TrainCommand::new(method, &start).for_strategy("patterns");
        let (config, command) = self.config(command, rate, common.seed)?;
        let samples = self.samples.map_or(PROBCUT_SAMPLES, |samples| samples.0);
        let run = common.open_job(command.flag("samples", samples), &[])?;
        run.train(&mut othello_learner(start, trainer, config, samples, common.threads.0), out)
    }
}
