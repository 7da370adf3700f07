//! A user's trained file, and the boards that weights can play on.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, anyhow, bail};
use plyboard_core::{Board, Importer, Model, Size, StrategyEntry, SupportedBoards};
use plyboard_nn::{Contents, FileError, FileMetadata, OpenFile};
use thiserror::Error;

use crate::util::text::sanitized;

/// The file that `--weights` names, read and checked.
#[derive(Clone)]
pub(super) struct Weights<B> {
    /// The strategy that the weights were trained for.
    pub entry: StrategyEntry<B>,
    /// The board that the weights are for.
    size: Size,
    /// A model for each strategy that can play with the weights, by its name.
    models: Vec<(&'static str, Arc<dyn Model<B>>)>,
}

impl<B: Board> Weights<B> {
    /// Reads weights for the game that begins at `start`, and for `strategy` if one is named.
    pub fn read(path: &Path, start: &B, strategy: Option<&str>) -> anyhow::Result<Self> {
        let weights = Self::read_any(path, start, strategy);
        weights.with_context(|| format!("cannot play with {}", sanitized(&path.to_string_lossy())))
    }

    /// The file's first bytes tell whether it is another program's or our own.
    fn read_any(path: &Path, start: &B, strategy: Option<&str>) -> anyhow::Result<Self> {
        let file = OpenFile::open(path)?;
        let importers =
            || B::STRATEGIES.iter().filter_map(|it| Some((it, it.weights.as_imported()?)));
        let Some((entry, importer)) = importers().find(|(_, it)| (it.recognises)(file.start()))
        else {
            let bytes = file.into_bytes().map_err(|error| match (&error, importers().next()) {
                (FileError::NotSafetensors, Some((_, Importer { what, .. }))) => {
                    anyhow!("{error}; nor is it {what}")
                }
                _ => error.into(),
            })?;
            return Self::read_trained(&bytes, start, strategy);
        };
        let model = (importer.read)(&mut file.into_stream()).map_err(|error| anyhow!(error))?;
        if let Some(other) = strategy.filter(|&name| name != entry.name) {
            bail!("it is for {}, not {other}", entry.name);
        }
        Ok(Self::from_model(entry.clone(), model, start.size()))
    }

    /// Weights that only the strategy `entry` plays with.
    pub fn from_model(entry: StrategyEntry<B>, model: Arc<dyn Model<B>>, size: Size) -> Self {
        Self { models: vec![(entry.name, model)], entry, size }
    }

    /// Reads a file from `plyboard train`.
    fn read_trained(bytes: &[u8], start: &B, strategy: Option<&str>) -> anyhow::Result<Self> {
        let mut metadata = FileMetadata::parse(bytes)?;
        let own = B::STRATEGIES.iter().find(|entry| entry.name == metadata.method);
        if own.is_some_and(|entry| entry.weights.fits_every_board()) {
            metadata.size = start.size();
        }
        metadata.check(Contents::Weights, start)?;
        let method = metadata.method.as_str();
        let readers = || {
            let all =
                B::STRATEGIES.iter().filter_map(|it| Some((it.name, it.weights.as_trained()?)));
            all.filter(|&(name, trained)| name == method || trained.also_reads == Some(method))
        };
        let non_reader = strategy.filter(|&wanted| readers().all(|(name, _)| name != wanted));
        non_reader.map_or(Ok(()), |name| metadata.check_method(name))?;
        let entry =
            own.filter(|entry| entry.weights.as_trained().is_some()).with_context(|| {
                format!("this release has no weights for {method:?} in {}", B::TITLE)
            })?;
        let mut models = Vec::new();
        for (name, trained) in readers() {
            models.push((name, (trained.load)(bytes, start).map_err(|error| anyhow!(error))?));
        }
        Ok(Self { entry: entry.clone(), size: metadata.size, models })
    }

    /// Whether these weights can play on a board of this size.
    pub fn fits(&self, size: Size) -> bool {
        self.size == size || self.entry.weights.fits_every_board()
    }

    /// What the strategy with this name plays with, if it can.
    pub fn model_for(&self, strategy: &str) -> Option<&Arc<dyn Model<B>>> {
        self.models.iter().find(|(name, _)| *name == strategy).map(|(_, model)| model)
    }
}

/// A strategy cannot play on a board.
#[derive(Debug, Error)]
pub(crate) enum UnsupportedSize {
    #[error(
        "the built-in weights of {strategy} are for {trained}; on {size} it needs --weights, \
         which plyboard train makes"
    )]
    BuiltIn { strategy: &'static str, trained: Size, size: Size },
    #[error("the weights given to {strategy} are for {trained}, not {size}")]
    Given { strategy: &'static str, trained: Size, size: Size },
    #[error(
        "{strategy} has no built-in weights for this game; it needs --weights, which plyboard train makes"
    )]
    NoWeights { strategy: &'static str },
    #[error("{strategy} needs --weights with {what}")]
    NoImport { strategy: &'static str, what: &'static str },
    #[error("{strategy} plays boards of up to {max}, not {size}")]
    TooLarge { strategy: &'static str, max: Size, size: Size },
}

/// Checks that a strategy can play on a board of `size`, with `weights` if they are its own.
pub(super) fn check_fit<B: Board>(
    entry: &StrategyEntry<B>,
    weights: Option<&Weights<B>>,
    size: Size,
) -> Result<(), UnsupportedSize> {
    let strategy = entry.name;
    match (weights.filter(|it| it.model_for(strategy).is_some()), entry.boards) {
        (Some(weights), _) if !weights.fits(size) => {
            Err(UnsupportedSize::Given { strategy, trained: weights.size, size })
        }
        (None, boards) if !boards.include(size) => Err(match boards {
            SupportedBoards::BuiltInFor(trained) => {
                UnsupportedSize::BuiltIn { strategy, trained, size }
            }
            SupportedBoards::UpTo(max) => UnsupportedSize::TooLarge { strategy, max, size },
            SupportedBoards::All | SupportedBoards::NoneWithoutWeights => {
                match entry.weights.as_imported() {
                    Some(&Importer { what, .. }) => UnsupportedSize::NoImport { strategy, what },
                    None => UnsupportedSize::NoWeights { strategy },
                }
            }
        }),
        _ => Ok(()),
    }
}
