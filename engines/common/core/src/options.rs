//! A strategy's own settings.

use std::fmt;

use thiserror::Error;

/// A setting that a strategy offers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OptionSpec {
    /// The key that users write.
    pub name: &'static str,
    /// What the option does, in a phrase.
    pub summary: &'static str,
    /// The value unless another is set.
    pub default: f64,
    /// The values that the option takes.
    pub range: OptionRange,
}

/// The values of an option.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OptionRange {
    /// Any number from the first to the second.
    Numbers(f64, f64),
    /// Any whole number from the first to the second.
    WholeNumbers(u32, u32),
    /// `true`, which is held as 1, or `false`.
    Switch,
    /// One of these words, which is held as its index.
    Words(&'static [&'static str]),
}

impl OptionRange {
    fn read(self, text: &str) -> Option<f64> {
        let within = |min, max| text.parse().ok().filter(|it| (min..=max).contains(it));
        match self {
            Self::Numbers(min, max) => within(min, max),
            Self::WholeNumbers(min, max) => {
                within(min.into(), max.into()).filter(|value: &f64| value.fract() == 0.0)
            }
            Self::Switch => match text.to_ascii_lowercase().as_str() {
                "true" | "1" => Some(1.0),
                "false" | "0" => Some(0.0),
                _ => None,
            },
            Self::Words(words) => {
                words.iter().position(|word| word.eq_ignore_ascii_case(text)).map(|it| it as f64)
            }
        }
    }

    /// A value as users write it.
    pub fn format(self, value: f64) -> String {
        match self {
            Self::Switch => (value != 0.0).to_string(),
            Self::Words(words) => words[value as usize].to_owned(),
            Self::Numbers(..) | Self::WholeNumbers(..) => value.to_string(),
        }
    }
}

impl fmt::Display for OptionRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numbers(min, max) => write!(f, "a number from {min} to {max}"),
            Self::WholeNumbers(min, max) => write!(f, "a whole number from {min} to {max}"),
            Self::Switch => f.write_str("true or false"),
            Self::Words(words) => f.write_str(&words.join(" or ")),
        }
    }
}

/// Why an option was refused.
#[derive(Clone, Debug, Error, PartialEq)]
pub enum OptionError {
    /// The strategy has no such option. These are the ones that it has.
    #[error("the strategy's options are: {}", if .0.is_empty() { "none".into() } else { .0.join(", ") })]
    Unknown(Vec<&'static str>),
    /// The value does not suit this option.
    #[error("expected {0}")]
    BadValue(OptionRange),
}

/// The options that a user has set, each checked against its specification.
#[derive(Clone, Debug, Default)]
pub struct Options(Vec<(OptionSpec, f64)>);

impl Options {
    /// Sets the option called `name`, which must be one of `specs`.
    pub fn set(&mut self, specs: &[OptionSpec], name: &str, text: &str) -> Result<(), OptionError> {
        let unknown = || OptionError::Unknown(specs.iter().map(|spec| spec.name).collect());
        let spec = *specs.iter().find(|spec| spec.name == name).ok_or_else(unknown)?;
        let value = spec.range.read(text).ok_or(OptionError::BadValue(spec.range))?;
        self.insert(spec, value);
        Ok(())
    }

    /// These options, with one set to a value that is in its range.
    pub fn with(mut self, spec: &OptionSpec, value: f64) -> Self {
        self.insert(*spec, value);
        self
    }

    fn insert(&mut self, spec: OptionSpec, value: f64) {
        self.0.retain(|(other, _)| *other != spec);
        self.0.push((spec, value));
    }

    /// The value that was set, or else the default.
    pub fn get(&self, spec: &OptionSpec) -> f64 {
        self.0.iter().find(|(other, _)| other == spec).map_or(spec.default, |&(_, value)| value)
    }

    /// Whether a [`OptionRange::Switch`] is on.
    pub fn is_on(&self, spec: &OptionSpec) -> bool {
        self.get(spec) != 0.0
    }
}
