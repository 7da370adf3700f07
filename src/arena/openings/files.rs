//! Files of openings, of either kind.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use plyboard_core::{Action, Size};

use super::{Opening, move_list, sgf};
use crate::arena::{Terms, Transcript};
use crate::dialect::Dialect;
use crate::exit::remark;
use crate::files::{files_at, text_of};
use crate::records::is_sgf;
use crate::rulebook::Rulebook;
use crate::text::plain;

/// One file, or the SGF files of a folder in the order of their names.
pub(crate) struct OpeningFiles(Vec<PathBuf>);

impl OpeningFiles {
    pub fn at(path: &Path) -> anyhow::Result<Self> {
        files_at(path, &["sgf"]).map(Self)
    }

    /// The size that the first opening is on, if it says. A pipe can be read only once, so it is
    /// not asked.
    pub fn size<G: Dialect>(&self) -> Option<Size> {
        sgf::first_size::<G>(&text_of(self.0.first().filter(|path| path.is_file())?).ok()?)
    }

    /// Every opening, checked against the rules and cut to `most_moves`.
    pub fn read<G: Dialect>(
        &self,
        terms: &Terms,
        most_moves: usize,
    ) -> anyhow::Result<Vec<Opening>> {
        let mut openings = Vec::new();
        for path in &self.0 {
            let read = |text: String| {
                let reader = if is_sgf(&text) { sgf::read::<G> } else { move_list::read::<G> };
                reader(&text, terms, most_moves)
            };
            let unreadable = || format!("cannot read the openings in {}", path.display());
            let found = text_of(path).and_then(read).with_context(unreadable)?;
            if found.is_empty() && self.0.len() > 1 {
                remark(format_args!(
                    "warning: {} holds no opening",
                    plain(&path.to_string_lossy())
                ));
            }
            openings.extend(found);
        }
        Ok(openings)
    }
}

/// The opening that a record's moves make, without the passes that may have ended its game.
pub(super) fn playable<G: Rulebook>(mut transcript: Transcript<G>) -> anyhow::Result<Opening> {
    while matches!(transcript.moves(), [.., (_, Action::Pass)]) {
        transcript.undo();
    }
    ensure!(!transcript.is_over(), "the game is already over; --opening-moves cuts it short");
    Ok(transcript.opening())
}
