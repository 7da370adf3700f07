//! `plyboard train nnue`.

use std::io::Write;

use anyhow::anyhow;
use clap::Args;
use plyboard_core::{Board, Rng};
use plyboard_dots::Dots;
use plyboard_learn::td::{TdLearner, TestMatch};

use super::td::TdFlags;
use super::{Common, TrainCommand, other_game};
use crate::games::{DotsGame, GameId};
use crate::util::exit::BadUsage;
use crate::util::numbers::Fraction;

const METHOD: &str = "nnue";

const DOTS_TEST: TestMatch<Dots> = TestMatch {
    metric: &["score at depth 3 against chains without a network at depth 6"],
    opponent: plyboard_dots::chains_without_network,
    depths: [3, 6],
};

#[derive(Args)]
pub(in crate::tool) struct Flags {
    #[command(flatten)]
    common: Common,

    /// The first learning rate
    #[arg(long, value_name = "RATE", default_value = "1")]
    rate: Fraction,

    #[command(flatten)]
    td: TdFlags,
}

impl Flags {
    pub fn run(&self, out: &mut impl Write) -> anyhow::Result<()> {
        let rng = &mut Rng::new(self.common.seed);
        match self.common.game {
            GameId::Othello => {
                let trainer = plyboard_othello::training::NetworkTrainer::new(rng);
                self.td.train_othello(METHOD, &self.common, trainer, self.rate.0, out)
            }
            GameId::Dots => self.run_dots(rng, out),
            _ => Err(other_game(METHOD, "othello and dots")),
        }
    }

    fn run_dots(&self, rng: &mut Rng, out: &mut impl Write) -> anyhow::Result<()> {
        let (start, _) = self.common.start::<DotsGame>()?;
        if start.size() != Dots::DEFAULT_SIZE {
            let cause = "dots' network is trained with --size 5, and serves smaller boards too";
            return Err(BadUsage(anyhow!(cause)).into());
        } else if self.td.samples.is_some() {
            return Err(BadUsage(anyhow!("--samples is only for othello")).into());
        }
        let command = TrainCommand::new(METHOD, &start).for_strategy("chains");
        let (config, command) = self.td.config(command, self.rate.0, self.common.seed)?;
        let trainer = plyboard_dots::NetworkTrainer::new(rng);
        let threads = self.common.threads.0;
        let learner =
            &mut TdLearner { start, trainer, config, test: DOTS_TEST, threads, calibrate: None };
        self.common.open_job(command, &[])?.train(learner, out)
    }
}
