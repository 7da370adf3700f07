//! Who plays each colour.

use std::str::FromStr;

use plyboard_core::{Color, Expected};

use crate::games::SupportedGame;
use crate::tool::arena::{MatchContext, MatchPlayer, PlayerSpec};
use crate::util::text::sanitized;

/// The player that stands for a person.
pub(super) const HUMAN: &str = "human";

/// The value of `--black` or `--white`, which is `None` for a person.
#[derive(Clone)]
pub(super) struct Side(Option<PlayerSpec>);

impl FromStr for Side {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        (!text.eq_ignore_ascii_case(HUMAN)).then(|| text.parse()).transpose().map(Self)
    }
}

pub(super) struct Participants<'a, G> {
    pub names: [String; 2],
    /// Each colour's engine, or `None` for a person.
    pub engines: [Option<Box<dyn MatchPlayer<G> + 'a>>; 2],
}

impl<'a, G: SupportedGame> Participants<'a, G> {
    pub fn start(sides: [&Side; 2], context: MatchContext<'a>) -> anyhow::Result<Self> {
        let name = |spec: &PlayerSpec| sanitized(&spec.to_string());
        let engine =
            |Side(spec): &Side| spec.as_ref().map(|it| it.start(context, None)).transpose();
        Ok(Self {
            names: sides.map(|Side(spec)| spec.as_ref().map_or(HUMAN.to_owned(), name)),
            engines: [engine(sides[Color::Black])?, engine(sides[Color::White])?],
        })
    }

    pub fn is_person(&self, color: Color) -> bool {
        self.engines[color].is_none()
    }
}
