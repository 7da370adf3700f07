//! The files of a review.

use std::fmt;
use std::path::{Path, PathBuf};

use super::GameReview;
use crate::games::SupportedGame;
use crate::rules::records::GameRecord;
use crate::tool::output::overwrite::{FileKind, Overwrite};
use crate::util::files::{check_writable, with_suffix, write_atomically};
use crate::util::text::sanitized;

/// What follows a game's name in the names of its review's files.
pub(super) const SUFFIX: &str = "-review";
/// How the page's template begins.
const PAGE_START: &str = "<!doctype html>\n<!-- A review by Plyboard -->";

/// The annotated record, the graph and the page.
pub(crate) struct Outputs([PathBuf; 3]);

impl Outputs {
    /// The files `NAME-review.sgf` and so on.
    pub fn named(name: &Path) -> Self {
        Self(["sgf", "svg", "html"].map(|it| with_suffix(name, &format!("{SUFFIX}.{it}"))))
    }

    pub fn paths(&self) -> [&Path; 3] {
        self.0.each_ref().map(PathBuf::as_path)
    }

    /// Checks that any files that are there may be replaced.
    pub fn check_replaceable(&self, overwrite: Overwrite) -> anyhow::Result<()> {
        let kinds = [FileKind::Review, FileKind::Plot, FileKind::Prefixed(&[PAGE_START])];
        self.0.iter().zip(kinds).try_for_each(|(path, kind)| overwrite.check(path, kind))
    }

    /// Checks that the files can be written, and creates their folder.
    pub fn check_writable(&self) -> anyhow::Result<()> {
        self.paths().into_iter().try_for_each(check_writable)
    }

    pub fn write<G: SupportedGame>(
        &self,
        review: &GameReview,
        record: &GameRecord<G>,
    ) -> anyhow::Result<()> {
        let contents = [record.annotated(review.notes()), review.graph()?, review.page(record)?];
        self.0.iter().zip(contents).try_for_each(|(path, text)| write_atomically(path, text))
    }
}

impl fmt::Display for Outputs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [sgf, svg, html] = self.paths().map(|path| sanitized(&path.to_string_lossy()));
        write!(f, "{sgf}, {svg} and {html}")
    }
}
