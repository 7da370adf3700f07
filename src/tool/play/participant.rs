//! Who plays each colour.

use std::str::FromStr;

use plyboard_core::{Color, Expected};

use crate::games::SupportedGame;
use crate::player::{Step, Strength};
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
    pub sides: [Side; 2],
    pub names: [String; 2],
    /// Each colour's engine, or `None` for a person.
    pub engines: [Option<Box<dyn MatchPlayer<G> + 'a>>; 2],
}

impl<'a, G: SupportedGame> Participants<'a, G> {
    pub fn start(sides: [Side; 2], context: MatchContext<'a>) -> anyhow::Result<Self> {
        let name = |spec: &PlayerSpec| sanitized(&spec.to_string());
        let engine =
            |Side(spec): &Side| spec.as_ref().map(|it| it.start(context, None)).transpose();
        Ok(Self {
            names: sides.each_ref().map(|Side(spec)| spec.as_ref().map_or(HUMAN.to_owned(), name)),
            engines: [engine(&sides[Color::Black])?, engine(&sides[Color::White])?],
            sides,
        })
    }

    pub fn is_person(&self, color: Color) -> bool {
        self.engines[color].is_none()
    }

    /// The opponent's strength one step away, if a person plays a strategy that has such a step.
    pub fn next_strength(&self, step: Step) -> Option<Strength> {
        self.engines.iter().flatten().next()?.next_strength(step)
    }

    /// The same sides, with the engine at another strength.
    pub fn sides_with(&self, strength: Strength) -> [Side; 2] {
        self.sides
            .each_ref()
            .map(|Side(spec)| Side(spec.as_ref().map(|it| it.with_strength(strength))))
    }

    /// What a person is offered after a game that `winner` has won.
    pub fn offer(&self, winner: Color) -> Option<String> {
        let (step, command) = match self.is_person(winner) {
            true => (Step::Harder, "harder"),
            false => (Step::Easier, "easier"),
        };
        Some(format!("Type {command} for a new game against {}.", self.next_strength(step)?))
    }
}
