//! `plyboard gui-config`.

mod engine;
mod guis;
mod servers;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use self::engine::{Describe, Engine};
use crate::games::GameId;
use crate::util::files::sibling_program;

/// What is written for a GUI that does not search the PATH, when the folder is not to be named.
const UNKNOWN_FOLDER: &str = "/path/to";

#[derive(Args)]
pub(super) struct GuiConfig {
    gui: Gui,

    /// Name the engines without their folder, for when they are on the PATH
    #[arg(long)]
    on_path: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Gui {
    /// JSON for settings.json; Go only
    Sabaki,
    /// Java preferences to import; every game
    Gogui,
    /// Sections for ~/.quarry; Go and Othello
    Quarry,
    /// JSON for KaTrain's config.json; Go only
    Katrain,
    /// JSON for Lizzie's config.txt; Go only
    Lizzie,
    /// JSON for LizzieYzy's config.txt; Go only
    Lizzieyzy,
    /// JSON for Ogatak's config.json; Go only
    Ogatak,
    /// The fields of NBoard's dialog; Othello only
    Nboard,
    /// A configuration for gtp2ogs, the bridge to OGS
    Gtp2ogs,
    /// A configuration for CGOS's Python client
    Cgos,
}

impl Gui {
    fn takes(self, game: GameId) -> bool {
        match self {
            Self::Gogui => true,
            Self::Quarry => game.run(Describe).quarry_game.is_some(),
            Self::Nboard => matches!(game, GameId::Othello),
            _ => matches!(game, GameId::Go),
        }
    }

    fn searches_path(self) -> bool {
        !matches!(self, Self::Ogatak | Self::Nboard)
    }
}

impl GuiConfig {
    /// Prints the entries to `out`, so that they can be redirected, and the advice to standard
    /// error.
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let games = GameId::all().filter(|&game| self.gui.takes(game));
        let installed = games.map(|game| {
            let description = game.run(Describe);
            let path = self.locate(&description.program)?;
            Engine::new(description, &path)
        });
        let engines = installed.collect::<anyhow::Result<Vec<_>>>()?;
        let first = &engines[0];
        let (entries, advice) = match self.gui {
            Gui::Sabaki => guis::sabaki(&engines),
            Gui::Gogui => guis::gogui(&engines)?,
            Gui::Quarry => guis::quarry(&engines),
            Gui::Katrain => guis::katrain(first),
            Gui::Lizzie => guis::lizzie(first)?,
            Gui::Lizzieyzy => guis::lizzieyzy(first),
            Gui::Ogatak => guis::ogatak(first),
            Gui::Nboard => guis::nboard(first)?,
            Gui::Gtp2ogs => servers::gtp2ogs(first),
            Gui::Cgos => servers::cgos(first)?,
        };
        out.write_all(entries.as_bytes())?;
        Ok(writeln!(io::stderr(), "{advice}")?)
    }

    fn locate(&self, program: &str) -> anyhow::Result<PathBuf> {
        Ok(match (self.on_path, self.gui.searches_path()) {
            (false, _) => sibling_program(program)?,
            (true, true) => program.into(),
            (true, false) => format!("{UNKNOWN_FOLDER}/{program}").into(),
        })
    }
}
