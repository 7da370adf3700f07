//! Finding the result folders that a user means, and which of them belong together.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::{Manifest, journal, manifest};
use crate::files::resolved;

const FILE_NAMES: [&str; 2] = [manifest::FILE_NAME, journal::FILE_NAME];

/// A folder, and the match that it holds some or all of.
pub(super) type Share = (PathBuf, Manifest);

#[derive(Default)]
pub(super) struct Sources {
    /// Each has at least one share.
    pub matches: Vec<Vec<Share>>,
    /// Files of games with nothing to say what match they are from.
    pub loose_files: Vec<PathBuf>,
    /// The first match that has this [identity](Manifest::identity) and mark.
    places: HashMap<(String, Mark), usize>,
    loose_paths: BTreeSet<PathBuf>,
}

/// What tells apart matches that were set up alike. Equal numbers stand for the same game in the
/// shards of a match, and in copies of a folder. Two runs of a whole match play games of their own,
/// and their first games differ, if only in the times.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Mark {
    /// Every match has this one.
    Any,
    Sharded,
    FirstGame(Option<String>),
}

impl Sources {
    /// `path` is a result folder or one of its files, a folder of result folders, or a file of games.
    pub fn find(&mut self, path: &Path) -> anyhow::Result<()> {
        let holds_results = |folder: &Path| FILE_NAMES.iter().any(|it| folder.join(it).is_file());
        if path.is_file() {
            match path.parent().filter(|_| FILE_NAMES.iter().any(|name| path.ends_with(name))) {
                Some(folder) => self.add_folder(folder)?,
                None => self.add_loose_file(path.to_owned()),
            }
            return Ok(());
        } else if holds_results(path) {
            return self.add_folder(path);
        }
        let entries =
            fs::read_dir(path).with_context(|| format!("cannot read {}", path.display()))?;
        let folders: BTreeSet<_> =
            entries.flatten().map(|entry| entry.path()).filter(|it| holds_results(it)).collect();
        ensure!(
            !folders.is_empty(),
            "{} holds no {}, nor folders that do",
            path.display(),
            journal::FILE_NAME
        );
        folders.iter().try_for_each(|folder| self.add_folder(folder))
    }

    fn add_loose_file(&mut self, path: PathBuf) {
        if self.loose_paths.insert(resolved(&path)) {
            self.loose_files.push(path);
        }
    }

    fn add_folder(&mut self, folder: &Path) -> anyhow::Result<()> {
        let games = folder.join(journal::FILE_NAME);
        let Some(manifest) = Manifest::read(folder)? else {
            self.add_loose_file(games);
            return Ok(());
        };
        let (own, kin) = match manifest.shard {
            Some(_) => (Mark::Sharded, Mark::Any),
            None => (Mark::FirstGame(journal::first_game(&games)), Mark::Sharded),
        };
        let identity = manifest.identity()?;
        let [own, kin, any] = [own, kin, Mark::Any].map(|mark| (identity.clone(), mark));
        let known = [&own, &kin].into_iter().filter_map(|key| self.places.get(key)).min().copied();
        let place = known.unwrap_or_else(|| {
            let place = self.matches.len();
            self.matches.push(Vec::new());
            self.places.insert(own, place);
            self.places.entry(any).or_insert(place);
            place
        });
        self.matches[place].push((folder.to_owned(), manifest));
        Ok(())
    }
}
