//! Errors in reading a KataGo network.

use std::io;
use std::ops::RangeInclusive;

use thiserror::Error;

use super::reader::{MAX_VERSION, MIN_VERSION};
use crate::file::MAX_BYTES;

/// Why a file is not a network that can be run. Each message calls the file "it", so the caller
/// puts the path first.
#[derive(Debug, Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum NetworkError {
    #[error(transparent)]
    Unreadable(io::Error),
    #[error("it is truncated; was the download cut short?")]
    Truncated,
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("it is compressed, and what it holds is not a KataGo network")]
    Foreign,
    #[error(
        "it is a KataGo network of version {0}, and only {MIN_VERSION} to {MAX_VERSION} can be run"
    )]
    Version(u32),
    #[error("it has {0}, which cannot be run")]
    Unsupported(&'static str),
    #[error("{what} is {found}, and must be from {} to {}", .allowed.start(), .allowed.end())]
    OutOfRange { what: String, found: i128, allowed: RangeInclusive<usize> },
    #[error("its weights are over the limit of {} GiB", MAX_BYTES >> 30)]
    TooLarge,
    #[error("there is not enough memory for its weights")]
    NoMemory,
}

impl From<io::Error> for NetworkError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Truncated,
            io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
                Self::Damaged(error.to_string())
            }
            _ => Self::Unreadable(error),
        }
    }
}
