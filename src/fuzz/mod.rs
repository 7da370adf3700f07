//! Fuzz targets for every parser, shared by libFuzzer and the tests that mutate files.
//!
//! A target panics if a parser does, or if what a parser has accepted cannot be used.

mod engine;
mod katago;
mod nboard;
mod readers;

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::games::{ForGame, GameId};

/// One family of parsers.
pub struct Target {
    /// The target's name in `make fuzz`.
    pub name: &'static str,
    /// Feeds an input to the parsers, and returns whether it was accepted.
    pub run: fn(&[u8]) -> bool,
}

/// Every target.
pub const TARGETS: &[Target] = &[
    Target { name: "commands", run: engine::commands },
    Target { name: "nboard-commands", run: nboard::commands },
    Target { name: "nboard-replies", run: nboard::replies },
    Target { name: "weights", run: engine::weights },
    Target { name: "records", run: readers::records },
    Target { name: "openings", run: readers::openings },
    Target { name: "experts", run: readers::experts },
    Target { name: "positions", run: readers::positions },
    Target { name: "results", run: readers::results },
    Target { name: "self-play", run: readers::self_play },
    Target { name: "values", run: readers::values },
    Target { name: "katago-config", run: katago::config },
    Target { name: "katago-queries", run: katago::queries },
];

/// A folder for the inputs of parsers that take a path.
struct InputFolder(TempDir);

impl InputFolder {
    fn new() -> Self {
        Self(TempDir::new().expect("a temporary folder"))
    }

    fn write(&self, name: &str, contents: &[u8]) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, contents).expect("room for a file");
        path
    }
}

/// Runs `work` for every game, without stopping early, and returns whether any accepted the input.
fn any_game(work: impl ForGame<Output = bool> + Copy) -> bool {
    GameId::all().filter(|game| game.run(work)).count() > 0
}
