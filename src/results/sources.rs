//! Finding the result folders that a user means, and which of them belong together.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::{Manifest, journal, manifest};

/// The keys on which the shares of one match may differ.
const SHARE_KEYS: &[&str] = &["format", "games", "shard"];

/// A folder, and the match that it holds some or all of.
pub(super) type Share = (PathBuf, Manifest);

#[derive(Default)]
pub(super) struct Sources {
    /// Each has at least one share.
    pub matches: Vec<Vec<Share>>,
    /// Files of games with nothing to say what match they are from.
    pub loose_files: Vec<PathBuf>,
}

impl Sources {
    /// `path` is a result folder, a folder of them, or a file of games.
    pub fn find(&mut self, path: &Path) -> anyhow::Result<()> {
        let holds_results = |folder: &Path| {
            [manifest::FILE_NAME, journal::FILE_NAME].iter().any(|name| folder.join(name).is_file())
        };
        if path.is_file() {
            if let Some(folder) = path.parent().filter(|_| path.ends_with(journal::FILE_NAME)) {
                return self.add_folder(folder);
            }
            self.loose_files.push(path.to_owned());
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

    fn add_folder(&mut self, folder: &Path) -> anyhow::Result<()> {
        let Some(manifest) = Manifest::read(folder)? else {
            self.loose_files.push(folder.join(journal::FILE_NAME));
            return Ok(());
        };
        let share = (folder.to_owned(), manifest);
        match self.matches.iter_mut().find(|shares| are_one_match(&shares[0], &share)) {
            Some(shares) => shares.push(share),
            None => self.matches.push(vec![share]),
        }
        Ok(())
    }
}

/// Whether equal numbers in two folders stand for the same game. They do in the shards of a match,
/// and in copies of a folder. Two runs of a whole match play games of their own, and their first
/// lines differ, if only in the times.
fn are_one_match((folder, manifest): &Share, (other_folder, other): &Share) -> bool {
    let first_line = |folder: &Path| journal::first_line(&folder.join(journal::FILE_NAME));
    let is_sharded = manifest.shard.is_some() || other.shard.is_some();
    manifest.differences(other, SHARE_KEYS).is_empty()
        && (is_sharded || first_line(folder) == first_line(other_folder))
}
