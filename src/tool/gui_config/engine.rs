//! What another program is told of an engine.

use std::path::Path;

use anyhow::{Context, ensure};

use crate::games::{ForGame, SupportedGame};
use crate::player::{engine_name, program_name};

/// An engine, wherever it is installed.
pub(super) struct Description {
    name: String,
    pub program: String,
    pub quarry_game: Option<&'static str>,
}

pub(super) struct Describe;

impl ForGame for Describe {
    type Output = Description;

    fn run<G: SupportedGame>(self) -> Description {
        Description {
            name: engine_name::<G::Board>(),
            program: program_name::<G::Board>(),
            quarry_game: G::QUARRY_GAME,
        }
    }
}

/// An installed engine, with its path as text that a settings file can hold.
pub(super) struct Engine {
    pub name: String,
    pub path: String,
    pub folder: String,
    pub file_name: String,
    pub quarry_game: Option<&'static str>,
}

impl Engine {
    pub fn new(
        Description { name, quarry_game, .. }: Description,
        path: &Path,
    ) -> anyhow::Result<Self> {
        let text = |part: Option<&str>| {
            let part = part.filter(|text| !text.contains(char::is_control));
            part.map(str::to_owned).with_context(|| format!("a GUI cannot store the path {path:?}"))
        };
        Ok(Self {
            name,
            path: text(path.to_str())?,
            folder: text(path.parent().and_then(Path::to_str))?,
            file_name: text(path.file_name().and_then(|name| name.to_str()))?,
            quarry_game,
        })
    }
}

/// Fails for a path with a character that `gui` cannot pass on, however it is quoted. Windows is
/// exempt, since there a program is given its command line whole and undoes the quotes itself.
pub(super) fn refuse_on_unix(
    gui: &str,
    path: &str,
    is_unusable: fn(char) -> bool,
) -> anyhow::Result<()> {
    ensure!(
        cfg!(windows) || !path.contains(is_unusable),
        "{gui} cannot run {path}: put its folder on the PATH, and pass --on-path"
    );
    Ok(())
}
