//! The files to review, and the names that their reviews get.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::outputs::SUFFIX;
use crate::games::SupportedGame;
use crate::util::files::files_at;
use crate::util::text::unique_name;

pub(super) struct Input {
    pub path: PathBuf,
    /// What the names of its reviews begin with.
    pub name: PathBuf,
}

/// The file at `path`, or the records in the folder there but for reviews.
pub(super) fn inputs_at<G: SupportedGame>(path: &Path) -> anyhow::Result<Vec<Input>> {
    let stem = |path: &Path| PathBuf::from(path.file_stem().unwrap_or_default());
    if !path.is_dir() {
        return Ok(vec![Input { path: path.to_owned(), name: stem(path) }]);
    }
    let mut files = files_at(path, G::EXTENSIONS)?;
    files.retain(|file| !stem(file).to_string_lossy().ends_with(SUFFIX));
    ensure!(!files.is_empty(), "{} holds only reviews", path.display());
    Ok(files.into_iter().map(|path| Input { name: stem(&path), path }).collect())
}

/// The names that one run has given, so that no review replaces another of the same run.
#[derive(Default)]
pub(super) struct UsedNames(HashSet<String>);

impl UsedNames {
    /// `name`, or else `name (2)` and so on. Some file systems ignore case.
    pub fn claim(&mut self, name: PathBuf) -> PathBuf {
        let text = name.to_string_lossy();
        let unique = unique_name(&text, |it| self.0.insert(it.to_lowercase()));
        if unique == text { name } else { unique.into() }
    }
}
