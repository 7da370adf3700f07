//! `plyboard play`.

use std::path::PathBuf;

use anyhow::Context;
use clap::Args;

use super::records::{LoadedGame, load};
use super::{HUMAN, Input, PlaySession, Screen, Side};
use crate::games::{ForGame, GameId, SupportedGame};
use crate::player::AUTO;
use crate::tool::arena::GameState;
use crate::tool::arena::flags::GameFlags;
use crate::util::exit::BadUsage;
use crate::util::text::sanitized;

#[derive(Args)]
pub(crate) struct Play {
    game: GameId,

    /// Who moves first: human, a strategy with any engine flags, or cmd: and a command line
    #[arg(long, value_name = "PLAYER|human", default_value = HUMAN)]
    black: Side,

    /// Who moves second
    #[arg(long, value_name = "PLAYER|human", default_value = AUTO)]
    white: Side,

    /// Go on with the game in a record, on its board and with its komi and rules
    #[arg(long, value_name = "FILE", conflicts_with = "handicap")]
    load: Option<PathBuf>,

    /// Do not review a game when it ends
    #[arg(long)]
    pub(super) no_review: bool,

    #[command(flatten)]
    pub(super) game_flags: GameFlags,
}

impl Play {
    pub fn run(&self) -> anyhow::Result<()> {
        self.game.run(self)
    }

    fn first_game<G: SupportedGame>(&self) -> anyhow::Result<LoadedGame<G>> {
        let config = self.game_flags.config::<G>(|| None)?;
        if let Some(path) = &self.load {
            let game = load(path, &config, &self.game_flags.board);
            return game
                .with_context(|| format!("cannot load {}", sanitized(&path.to_string_lossy())));
        }
        let state = GameState::new(&config, &self.game_flags.opening(config.size)?)?;
        Ok(LoadedGame { config, state, assumptions: Vec::new() })
    }
}

impl ForGame for &Play {
    type Output = anyhow::Result<()>;

    fn run<G: SupportedGame>(self) -> anyhow::Result<()> {
        let sides = [self.black.clone(), self.white.clone()];
        let session = self.first_game::<G>().and_then(|game| PlaySession::new(self, sides, game));
        session.map_err(BadUsage)?.run(&mut Screen::open(), &mut Input::open()?)
    }
}
