//! Games of Go to learn from: SGF files, folders of them and archives.

use std::cmp::Reverse;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use flate2::bufread::MultiGzDecoder;
use plyboard_core::Board;
use plyboard_go::{ExpertGame, Go};
use plyboard_sgf::records;

use crate::exit::remark;
use crate::files::{bytes_from, files_at, text_in};
use crate::text::{counted, plain};

const GZIP_MAGIC: [u8; 2] = [0x1F, 0x8B];
/// Faults beyond so many are only counted.
const FAULTS_SHOWN: u64 = 5;

/// Different games, in an order that does not depend on their files.
pub(crate) struct Collection {
    pub training: Vec<ExpertGame>,
    pub held_out: Vec<ExpertGame>,
}

impl Collection {
    /// Any large collection has a few bad records, so those are reported and left out.
    pub fn read(paths: &[PathBuf]) -> anyhow::Result<Self> {
        let mut reader = Reader::default();
        for path in paths {
            for file in files_at(path, &["sgf", "tgz", "gz"])? {
                let unreadable = || format!("cannot read {}", plain(&file.display().to_string()));
                reader.file(&file).with_context(unreadable)?;
            }
        }
        let Reader { mut games, faults } = reader;
        let usable = games.len();
        games.sort_by_key(|game| (game.identity(), Reverse(game.length())));
        games.dedup_by_key(|game| game.identity());
        remark(format_args!(
            "read {}, and left out {} and {}",
            counted(games.len() as u64, "game"),
            counted((usable - games.len()) as u64, "duplicate"),
            counted(faults, "faulty record"),
        ));
        let (held_out, training): (_, Vec<_>) =
            games.into_iter().partition(ExpertGame::is_held_out);
        ensure!(!training.is_empty(), "there is no game to train on");
        Ok(Self { training, held_out })
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

fn is_sgf(path: &Path) -> bool {
    has_extension(path, "sgf")
}

fn is_packed_sgf(path: &Path) -> bool {
    has_extension(path, "gz") && is_sgf(&path.with_extension(""))
}

#[derive(Default)]
struct Reader {
    games: Vec<ExpertGame>,
    faults: u64,
}

impl Reader {
    fn file(&mut self, path: &Path) -> anyhow::Result<()> {
        let mut file = BufReader::new(File::open(path)?);
        if !file.fill_buf()?.starts_with(&GZIP_MAGIC) {
            return self.records(path, file);
        }
        let unpacked = MultiGzDecoder::new(file);
        if is_sgf(path) || is_packed_sgf(path) {
            return self.records(path, unpacked);
        }
        for entry in tar::Archive::new(unpacked).entries()? {
            let entry = entry.context("it is not a whole .tar.gz archive")?;
            let name = entry.path()?.into_owned();
            let is_hidden =
                name.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
            if is_sgf(&name) && !is_hidden {
                self.records(&name, entry)?;
            } else if is_packed_sgf(&name) && !is_hidden {
                self.records(&name, MultiGzDecoder::new(BufReader::new(entry)))?;
            }
        }
        Ok(())
    }

    fn records(&mut self, name: &Path, source: impl Read) -> anyhow::Result<()> {
        let text = match text_in(&bytes_from(source)?) {
            Ok(text) => text,
            Err(error) => {
                self.fault(name, error);
                return Ok(());
            }
        };
        let mut records = records(&text, Go::DEFAULT_SIZE).peekable();
        if records.peek().is_none() {
            self.fault(name, "it holds no game in SGF");
        }
        for record in records {
            match record.as_ref().map(ExpertGame::new) {
                Ok(Ok(game)) => self.games.push(game),
                Ok(Err(error)) => self.fault(name, error),
                Err(error) if error.problem.breaks_grammar() => {
                    self.fault(name, format_args!("{error} (any later records are left out too)"));
                }
                Err(error) => self.fault(name, error),
            }
        }
        Ok(())
    }

    fn fault(&mut self, name: &Path, error: impl Display) {
        self.faults += 1;
        if self.faults <= FAULTS_SHOWN {
            remark(format_args!(
                "left out a record in {}: {error}",
                plain(&name.display().to_string())
            ));
        }
    }
}
