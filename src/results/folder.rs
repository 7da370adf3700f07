//! The files of a result folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use plyboard_sgf::Record;

use super::manifest::{self, Difference};
use super::schedule::GameNumber;
use super::{Entrant, Manifest, Summary, journal, plots};
use crate::files::{lock, replace, unwritable};
use crate::text::joined;

const LOCK: &str = "lock";
const LOGS: &str = "logs";
const RECORDS: &str = "sgf";

type Render = fn(&Summary) -> anyhow::Result<String>;

const REPORTS: [(&str, Render); 6] = [
    ("report.json", Summary::json),
    ("players.csv", Summary::players_csv),
    ("pairings.csv", Summary::pairings_csv),
    ("cross-table.svg", plots::cross_table),
    ("ratings.svg", plots::ratings),
    ("score.svg", plots::score_over_time),
];

/// A folder that no other runner is using.
pub(crate) struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Takes a folder that is new to matches, or that holds some of the match described.
    pub fn claim(path: &Path, wanted: &Manifest) -> anyhow::Result<Self> {
        let shown = path.display();
        let lock = lock(&path.join(LOCK), path, "match")?;
        match Manifest::read(path)? {
            Some(stored) => check_same_match(&stored, wanted).with_context(|| {
                format!("{shown} holds a different match, so choose another --out")
            })?,
            None => {
                let mut ours =
                    REPORTS.iter().map(|(name, _)| *name).chain([journal::FILE_NAME, RECORDS]);
                if let Some(name) = ours.find(|name| path.join(name).exists()) {
                    bail!(
                        "{shown} has {name} but no {}, so choose another --out",
                        manifest::FILE_NAME
                    );
                }
            }
        }
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// For one of the copies of a player that play at once. Both indexes count from 0.
    pub fn log_path(&self, player: usize, copy: usize) -> PathBuf {
        self.path.join(LOGS).join(format!("player-{}-{}.log", player + 1, copy + 1))
    }

    pub fn write_record(&self, number: GameNumber, record: &Record) -> anyhow::Result<()> {
        let folder = self.path.join(RECORDS);
        let path = folder.join(format!("{number:06}.sgf"));
        let text = record.to_string();
        let write = || fs::write(&path, &text);
        write()
            .or_else(|_| fs::create_dir_all(folder).and_then(|()| write()))
            .with_context(|| unwritable(&path))
    }

    pub(super) fn write_manifest(&self, manifest: &Manifest) -> anyhow::Result<()> {
        let text = serde_json::to_string_pretty(manifest)? + "\n";
        replace(&self.path.join(manifest::FILE_NAME), text)
    }
}

/// A match may be made longer, since its games do not depend on how many there are.
fn check_same_match(stored: &Manifest, wanted: &Manifest) -> anyhow::Result<()> {
    let is_long_enough =
        wanted.games.is_none_or(|games| stored.games.is_some_and(|old| old <= games));
    let ignored: &[_] = if is_long_enough { &["format", "games"] } else { &["format"] };
    let differences = stored.differences(wanted, ignored);
    let describe = |Difference { key, values }: &Difference| {
        let names = |manifest: &Manifest| {
            let entry = |Entrant { name, player }: &Entrant| match name.starts_with(player.as_str())
            {
                true => format!("{name:?}"),
                false => format!("{player:?} named {name:?}"),
            };
            joined(manifest.players.iter().map(entry), ", ")
        };
        let [there, here] = values;
        match key.as_str() {
            "players" => {
                format!("the players are {} there and {} here", names(stored), names(wanted))
            }
            "games" => format!("games is {there} there and {here} here, and can only be raised"),
            _ => format!("{key} is {there} there and {here} here"),
        }
    };
    ensure!(differences.is_empty(), "{}", joined(differences.iter().map(describe), "; "));
    Ok(())
}

/// Writes the JSON, the CSV tables and the plots.
pub(crate) fn write_reports(folder: &Path, summary: &Summary) -> anyhow::Result<()> {
    fs::create_dir_all(folder).with_context(|| unwritable(folder))?;
    REPORTS.into_iter().try_for_each(|(name, render)| {
        let path = folder.join(name);
        render(summary)
            .and_then(|text| Ok(fs::write(&path, text)?))
            .with_context(|| unwritable(&path))
    })
}
