//! Which strategy plays, and with what weights and options.

use std::path::Path;
use std::sync::Arc;

use plyboard_core::{
    Board, Mebibytes, Model, OptionError, OptionSpec, Options, Size, Strategy, StrategyConfig,
    StrategyEntry,
};
use thiserror::Error;

use super::weights::{UnsupportedSize, Weights, check_fit};
use crate::util::text::quoted;

/// The name that stands for the strongest strategy.
pub(crate) const AUTO: &str = "auto";

#[derive(Debug, Error)]
#[error("{} is not one of {}", quoted(.name), .choices.join(", "))]
pub(crate) struct UnknownStrategy {
    name: String,
    choices: Vec<&'static str>,
}

/// What a strategy was built with. It is built again when any of this changes.
#[derive(Clone, Copy, PartialEq, Eq)]
struct BuildKey {
    name: &'static str,
    has_own_weights: bool,
    memory: Mebibytes,
}

/// The selected strategy with its weights and options, and the instance that is built from them.
pub(crate) struct StrategySlot<B> {
    /// The strategy that the user chose, or `None` for [`AUTO`].
    selected: Option<StrategyEntry<B>>,
    weights: Option<Weights<B>>,
    options: Options,
    /// Built at the first search, so that an engine that never searches stays small.
    built: Option<(BuildKey, Box<dyn Strategy<B>>)>,
}

impl<B: Board> StrategySlot<B> {
    pub(super) fn new(selected: Option<StrategyEntry<B>>) -> Self {
        Self { selected, weights: None, options: Options::default(), built: None }
    }

    /// The same strategy, weights and options, with nothing built yet.
    pub(super) fn fork(&self) -> Self {
        let weights = self.weights.clone();
        Self { weights, options: self.options.clone(), ..Self::new(self.selected.clone()) }
    }

    /// A strategy with its built-in weights and these options.
    pub(super) fn with_options(entry: StrategyEntry<B>, options: Options) -> Self {
        Self { options, ..Self::new(Some(entry)) }
    }

    pub fn names() -> Vec<&'static str> {
        [AUTO].into_iter().chain(B::STRATEGIES.iter().map(|entry| entry.name)).collect()
    }

    /// The game's strategy with this name, or `None` for [`AUTO`].
    pub fn named(name: &str) -> Result<Option<StrategyEntry<B>>, UnknownStrategy> {
        let entry = B::STRATEGIES.iter().find(|entry| entry.name == name);
        if entry.is_none() && name != AUTO {
            return Err(UnknownStrategy { name: name.to_owned(), choices: Self::names() });
        }
        Ok(entry.cloned())
    }

    /// The names of the strategies that can play on a board of `size`.
    pub fn names_for(&self, size: Size) -> Vec<&'static str> {
        let fit = B::STRATEGIES.iter().filter(|entry| self.check(Some(entry), size).is_ok());
        let auto = self.check(None, size).is_ok().then_some(AUTO);
        auto.into_iter().chain(fit.map(|entry| entry.name)).collect()
    }

    /// The name that is selected.
    pub fn name(&self) -> &'static str {
        self.selected.as_ref().map_or(AUTO, |entry| entry.name)
    }

    /// The strategy that plays on a board of `size`.
    pub fn entry(&self, size: Size) -> StrategyEntry<B> {
        let trained = self.weights.as_ref().map(|weights| &weights.entry);
        self.selected.as_ref().or(trained).cloned().unwrap_or_else(|| B::strongest(size))
    }

    /// Changes to a strategy, or to [`AUTO`] with `None`, if that can play on a board of `size`.
    pub fn select(
        &mut self,
        entry: Option<StrategyEntry<B>>,
        size: Size,
    ) -> Result<(), UnsupportedSize> {
        self.check(entry.as_ref(), size)?;
        (self.selected, self.built) = (entry, None);
        Ok(())
    }

    /// Plays with the weights in a file from now on, or with the built-in ones if there is none.
    pub fn load_weights(&mut self, path: Option<&Path>, start: &B) -> anyhow::Result<()> {
        let selected = self.selected.as_ref();
        let read = |path| Weights::read(path, start, selected.map(|entry| entry.name));
        let weights = path.map(read).transpose()?;
        selected.map_or(Ok(()), |entry| check_fit(entry, weights.as_ref(), start.size()))?;
        (self.weights, self.built) = (weights, None);
        Ok(())
    }

    /// Gives a strategy whose weights serve on every board a model that is already loaded.
    pub fn set_model(&mut self, entry: StrategyEntry<B>, model: Arc<dyn Model<B>>) {
        let weights = Weights::from_model(entry, model, B::DEFAULT_SIZE);
        (self.weights, self.built) = (Some(weights), None);
    }

    /// Checks that the selected strategy can play on a board of `size`.
    pub fn check_size(&self, size: Size) -> Result<(), UnsupportedSize> {
        self.check(self.selected.as_ref(), size)
    }

    /// Sets an option of the strategy that plays on a board of `size`.
    pub fn set_option(&mut self, size: Size, name: &str, value: &str) -> Result<(), OptionError> {
        self.options.set(self.entry(size).options, name, value)?;
        self.clear();
        Ok(())
    }

    /// Sets an option for whichever strategies have it. Their tables are kept if that is no change.
    pub fn set_option_of_any(&mut self, spec: &OptionSpec, value: &str) -> Result<(), OptionError> {
        let before = self.options.get(spec);
        self.options.set(&[*spec], spec.name, value)?;
        if self.options.get(spec) != before {
            self.clear();
        }
        Ok(())
    }

    /// The weights that score a board of `size`: a user's imported network, whichever strategy
    /// plays, and otherwise any built-in ones that the strategy offers for it.
    pub fn model(&self, size: Size) -> Option<Arc<dyn Model<B>>> {
        let imported =
            self.weights.as_ref().filter(|weights| weights.entry.weights.as_imported().is_some());
        let imported = imported.and_then(|weights| weights.model_for(weights.entry.name));
        imported.cloned().or_else(|| self.entry(size).weights.built_in_model())
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Drops the strategy's tables and trees, and frees their memory.
    pub(super) fn clear(&mut self) {
        self.built = None;
    }

    /// The strategy for a board of `size`, with whatever it has kept from earlier searches.
    pub(super) fn instance(&mut self, size: Size, memory: Mebibytes) -> &mut dyn Strategy<B> {
        let entry = self.entry(size);
        let own = self.weights.as_ref().filter(|it| it.fits(size));
        let own = own.and_then(|weights| weights.model_for(entry.name));
        let build = BuildKey { name: entry.name, has_own_weights: own.is_some(), memory };
        self.built.take_if(|(built, _)| *built != build);
        let (_, strategy) = self.built.get_or_insert_with(|| {
            let config = StrategyConfig { memory, options: self.options.clone() };
            (build, own.map_or_else(|| (entry.build)(&config), |it| it.strategy(&config)))
        });
        &mut **strategy
    }

    /// With a user's weights, [`AUTO`] stands for their strategy and for no other.
    fn check(&self, entry: Option<&StrategyEntry<B>>, size: Size) -> Result<(), UnsupportedSize> {
        let entry = entry.or(self.weights.as_ref().map(|weights| &weights.entry));
        entry.map_or(Ok(()), |entry| check_fit(entry, self.weights.as_ref(), size))
    }
}
