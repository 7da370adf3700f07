//! SHA-256 digests of a player's program and files, which show when it has changed during a match
//! or between two runs.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use super::PlayerSpec;
use super::named_files::{NamedFile, command_files, weights_files};
use crate::tool::results::Digests;

/// The name and the digest, from `build.rs`, that stand for a built-in player's program.
const BUILT_IN: (&str, &str) = ("built-in engine", env!("PLYBOARD_ENGINE_DIGEST"));

/// A player's files as they were when the match started.
pub(crate) struct PlayerDigest {
    is_built_in: bool,
    files: Vec<FileSnapshot>,
}

struct FileSnapshot {
    file: NamedFile,
    length: u64,
    modified: Option<SystemTime>,
    digest: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FileState {
    Same,
    /// The file has only grown at its end, as a log does.
    Appended,
    Changed,
}

impl PlayerDigest {
    /// Takes the digests. This must be done before any player starts. A file that cannot be read is
    /// left out.
    pub fn new(spec: &PlayerSpec) -> Self {
        let named = if spec.protocol.is_some() { command_files } else { weights_files };
        let files = named(&spec.words).into_iter().filter_map(|file| FileSnapshot::new(file).ok());
        Self { is_built_in: spec.protocol.is_none(), files: files.collect() }
    }

    /// Leaves out the files that have changed while the players started, since they wrote those.
    pub fn forget_written_files(&mut self) {
        self.files.retain(|it| !it.file.may_be_output || it.state() == FileState::Same);
    }

    pub fn digests(&self) -> Digests {
        let built_in = self.is_built_in.then_some(BUILT_IN);
        let files = self.files.iter().map(|it| (it.file.name.as_str(), it.digest.as_str()));
        Digests(files.chain(built_in).map(|(name, digest)| (name.into(), digest.into())).collect())
    }

    /// Calls `stop_player`, and returns the files that the player has been appending to or wrote as
    /// it stopped.
    pub fn outputs(mut self, stop_player: impl FnOnce()) -> Vec<String> {
        self.files.retain(|it| it.file.may_be_output && it.state() != FileState::Changed);
        stop_player();
        let written = self.files.into_iter().filter(|it| it.state() != FileState::Same);
        written.map(|it| it.file.name).collect()
    }

    /// A file that has changed, so that a copy started now would be another player.
    pub fn changed_file(&self) -> Option<&str> {
        let changed = self.files.iter().find(|it| it.state() == FileState::Changed);
        changed.map(|it| it.file.name.as_str())
    }
}

impl FileSnapshot {
    fn new(file: NamedFile) -> io::Result<Self> {
        let metadata = file.path.metadata()?;
        let length = metadata.len();
        let modified = metadata.modified().ok();
        Ok(Self { digest: digest_of(&file.path, length)?, file, length, modified })
    }

    fn state(&self) -> FileState {
        let Ok(now) = self.file.path.metadata() else { return FileState::Changed };
        let starts_alike =
            || digest_of(&self.file.path, self.length).is_ok_and(|it| it == self.digest);
        if now.len() == self.length && (now.modified().ok() == self.modified || starts_alike()) {
            FileState::Same
        } else if self.file.may_be_output && now.len() > self.length && starts_alike() {
            FileState::Appended
        } else {
            FileState::Changed
        }
    }
}

/// The SHA-256 of a file's first `length` bytes, in hexadecimal.
fn digest_of(path: &Path, length: u64) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path)?.take(length), &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}
