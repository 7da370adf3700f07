//! A player as users write it.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Context;
use plyboard_core::Expected;

use super::built_in::BuiltInPlayer;
use super::external::ExternalEngine;
use super::{MatchContext, MatchPlayer};
use crate::games::SupportedGame;
use crate::nboard::Depth;
use crate::player::Strength;
use crate::util::command_line;
use crate::util::numbers::BoundedInt;
use crate::util::text::sanitized;

/// The protocol requires a depth. This is the one that NBoard analyses at until it is told another.
const DEFAULT_NBOARD_DEPTH: Depth = BoundedInt(12);

/// What an external engine speaks.
#[derive(Clone, Copy, Debug)]
pub(super) enum Protocol {
    Gtp,
    Nboard(Depth),
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gtp => "GTP",
            Self::Nboard(_) => "NBoard",
        })
    }
}

/// A strategy with an engine's flags, or `cmd:` or `nboard:` and a command line.
#[derive(Clone, Debug)]
pub(crate) struct PlayerSpec {
    text: String,
    /// The words, split as a shell would but with nothing expanded. There is at least one.
    pub(super) words: Vec<String>,
    /// `None` for a built-in player.
    pub(super) protocol: Option<Protocol>,
}

impl PlayerSpec {
    /// Starts the player and checks that it can play. An external engine's standard error goes to
    /// `log`.
    pub fn start<'a, G: SupportedGame>(
        &self,
        context: MatchContext<'a>,
        log: Option<PathBuf>,
    ) -> anyhow::Result<Box<dyn MatchPlayer<G> + 'a>> {
        let unusable = || format!("player '{}' cannot play", sanitized(&self.text));
        Ok(match self.protocol {
            Some(protocol) => Box::new(
                ExternalEngine::<G>::start(protocol, &self.words, context, log)
                    .with_context(unusable)?,
            ),
            None => Box::new(BuiltInPlayer::<G>::new(&self.words, context).with_context(unusable)?),
        })
    }

    /// The same built-in player, with this strength in place of any that it names.
    pub fn with_strength(&self, strength: Strength) -> Self {
        let mut words = Vec::new();
        let mut own = self.words.iter();
        while let Some(word) = own.next() {
            match word.split_once('=') {
                None if Strength::FLAGS.contains(&word.as_str()) => _ = own.next(),
                Some((flag, _)) if Strength::FLAGS.contains(&flag) => {}
                _ => words.push(word.clone()),
            }
        }
        words.extend(strength.arguments());
        Self { text: shell_words::join(&words), words, protocol: self.protocol }
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl FromStr for PlayerSpec {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let split =
            |text| command_line::split(text).map_err(|_| Expected("every quote to be closed"));
        let (protocol, words) = match text.trim_start().split_once(':') {
            Some(("cmd", rest)) => (Some(Protocol::Gtp), split(rest)?),
            Some(("nboard", rest)) => {
                let mut words = split(rest)?;
                (Some(Protocol::Nboard(take_depth(&mut words)?)), words)
            }
            _ => (None, split(text)?),
        };
        if words.is_empty() {
            return Err(Expected(
                "a strategy with any flags, or cmd: or nboard: and a command line",
            ));
        }
        Ok(Self { text: text.to_owned(), words, protocol })
    }
}

/// Takes any `--depth` from before the program's name.
fn take_depth(words: &mut Vec<String>) -> Result<Depth, Expected> {
    let (length, value) = match &words[..] {
        [flag, value, ..] if flag == "--depth" => (2, Some(value.as_str())),
        [flag, ..] if flag.starts_with('-') => (1, flag.strip_prefix("--depth=")),
        _ => return Ok(DEFAULT_NBOARD_DEPTH),
    };
    let depth = value.and_then(|value| value.parse().ok());
    words.drain(..length);
    depth.ok_or(Expected("a program after nboard:, or first --depth and a number from 1 to 255"))
}
