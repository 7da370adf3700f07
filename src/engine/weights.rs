//! A user's trained file, and the boards that weights can play on.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use plyboard_core::{Board, Model, Size, StrategyEntry};
use plyboard_nn::{Contents, Label, TrainedFile};
use thiserror::Error;

use crate::text::plain;

pub(super) struct Weights<B> {
    /// The strategy that plays with them.
    pub entry: StrategyEntry<B>,
    pub size: Size,
    pub model: Arc<dyn Model<B>>,
}

impl<B: Board> Weights<B> {
    /// Reads weights for the game that begins at `start`, and for `strategy` if one is named.
    pub fn read(path: &Path, start: &B, strategy: Option<&str>) -> anyhow::Result<Self> {
        let read = || {
            let bytes = TrainedFile::read_bytes(path)?;
            let label = Label::of(&bytes)?;
            label.check(Contents::Weights, start)?;
            strategy.map_or(Ok(()), |name| label.check_method(name))?;
            let entry = B::STRATEGIES.iter().find(|entry| entry.name == label.method);
            let (entry, load) = (entry.and_then(|entry| Some((entry.clone(), entry.load?))))
                .with_context(|| {
                    format!("this release has no weights for {:?} in {}", label.method, B::TITLE)
                })?;
            let model = load(&bytes, start).map_err(|error| anyhow!(error))?;
            anyhow::Ok(Self { entry, size: label.size, model })
        };
        read().with_context(|| format!("cannot play with {}", plain(&path.display().to_string())))
    }
}

/// A strategy's weights are for another board.
#[derive(Debug, Error)]
pub(crate) enum Unfit {
    #[error(
        "the built-in weights of {strategy} are for {trained}; on {size} it needs --weights, \
         which plyboard train makes"
    )]
    BuiltIn { strategy: &'static str, trained: Size, size: Size },
    #[error("the weights given to {strategy} are for {trained}, not {size}")]
    Given { strategy: &'static str, trained: Size, size: Size },
}

/// Checks that a strategy can play on a board of `size`, with `weights` if they are its own.
pub(super) fn check_fit<B>(
    entry: &StrategyEntry<B>,
    weights: Option<&Weights<B>>,
    size: Size,
) -> Result<(), Unfit> {
    let strategy = entry.name;
    match (weights.filter(|it| it.entry.name == strategy), entry.built_in_only_for) {
        (Some(&Weights { size: trained, .. }), _) if trained != size => {
            Err(Unfit::Given { strategy, trained, size })
        }
        (None, Some(trained)) if trained != size => Err(Unfit::BuiltIn { strategy, trained, size }),
        _ => Ok(()),
    }
}
