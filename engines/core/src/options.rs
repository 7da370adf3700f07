//! A strategy's own settings.

use std::fmt;

use thiserror::Error;

/// A numeric setting that a strategy offers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OptionSpec {
    /// The key that users write.
    pub name: &'static str,
    /// What it does, in a phrase.
    pub summary: &'static str,
    /// The value unless another is set.
    pub default: f64,
    /// The least and the greatest value.
    pub range: (f64, f64),
    /// Whether only whole numbers make sense.
    pub whole: bool,
}

impl fmt::Display for OptionSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.whole { "whole number" } else { "number" };
        write!(f, "a {kind} from {} to {}", self.range.0, self.range.1)
    }
}

/// Why an option was refused.
#[derive(Clone, Debug, Error, PartialEq)]
pub enum OptionError {
    /// The strategy has no such option, but only these.
    #[error("the strategy's options are: {}", if .0.is_empty() { "none".into() } else { .0.join(", ") })]
    Unknown(Vec<&'static str>),
    /// The value does not suit this option.
    #[error("expected {0}")]
    BadValue(OptionSpec),
}

/// The options that a user has set, each checked against its specification.
#[derive(Clone, Debug, Default)]
pub struct Options(Vec<(OptionSpec, f64)>);

impl Options {
    /// Sets the option called `name`, which must be one of `specs`.
    pub fn set(&mut self, specs: &[OptionSpec], name: &str, text: &str) -> Result<(), OptionError> {
        let unknown = || OptionError::Unknown(specs.iter().map(|spec| spec.name).collect());
        let spec = *specs.iter().find(|spec| spec.name == name).ok_or_else(unknown)?;
        let fits = |value: &f64| {
            (spec.range.0..=spec.range.1).contains(value) && (!spec.whole || value.fract() == 0.0)
        };
        let value = text.parse().ok().filter(fits).ok_or(OptionError::BadValue(spec))?;
        self.0.retain(|(other, _)| *other != spec);
        self.0.push((spec, value));
        Ok(())
    }

    /// The value that was set, or else the default.
    pub fn get(&self, spec: &OptionSpec) -> f64 {
        self.0.iter().find(|(other, _)| other == spec).map_or(spec.default, |&(_, value)| value)
    }
}
