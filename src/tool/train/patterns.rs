//! `plyboard train patterns`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use plyboard_go::{ExpertGame, GoGame};

use super::{Common, other_game};
use crate::exit::BadUsage;
use crate::games::GameId;
use crate::train::{Collection, Imitation, ImitationSettings, Recipe};
use crate::values::{Fraction, Within};

const METHOD: &str = "patterns";

#[derive(Args)]
pub(in crate::tool) struct Flags {
    #[command(flatten)]
    common: Common,

    /// Games of any size: an SGF file, a .tar.gz archive of them, or a folder of either; may be
    /// repeated
    #[arg(long, value_name = "PATH", required = true)]
    experts: Vec<PathBuf>,

    /// Passes over the games, each of which takes another eighth of their moves
    #[arg(long, value_name = "N", default_value = "8")]
    rounds: Within<1, 1000>,

    /// The most large patterns to keep, at five bytes each
    #[arg(long, value_name = "N", default_value = "900000")]
    patterns: Within<0, 100_000_000>,

    /// The size of a weight's first step
    #[arg(long, value_name = "RATE", default_value = "0.15")]
    rate: Fraction,
}

impl Flags {
    pub fn run(&self, out: &mut impl Write) -> anyhow::Result<()> {
        if self.common.game != GameId::Go {
            return Err(other_game(METHOD, "go"));
        }
        let (start, _) = self.common.start::<GoGame>()?;
        let settings = ImitationSettings {
            rounds: self.rounds.0,
            patterns: self.patterns.count(),
            rate: self.rate.0,
            seed: self.common.seed,
        };
        let games = Collection::read(&self.experts).map_err(BadUsage)?;
        let (trained, tested) = (games.training.len(), games.held_out.len());
        // Names without their folders, so that the weights do not depend on where the games lay.
        let names =
            self.experts.iter().map(|it| it.file_name().unwrap_or(it.as_os_str()).display());
        let recipe = Recipe::new(METHOD, &start)
            .for_strategy("rave")
            .input(games.training.iter().map(ExpertGame::identity))
            .flags("experts", names)
            .flag("rounds", settings.rounds)
            .flag("patterns", settings.patterns)
            .flag("rate", settings.rate);
        let run = self.common.claim(recipe, &self.experts)?;
        let mut imitation = Imitation::new(games, settings, self.common.threads.0);
        run.train(&mut imitation, out)?;
        writeln!(out, "  games: {trained} trained on, {tested} held out")?;
        Ok(writeln!(out, "  large patterns: {}", imitation.fit.patterns())?)
    }
}
