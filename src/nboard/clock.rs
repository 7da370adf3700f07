//! One side's clock as GGF writes it: `15:00/0:05/2:00`, with the increment and the extension.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use nom::branch::alt;
use nom::character::complete::{char, digit1};
use nom::combinator::{all_consuming, opt, recognize};
use nom::multi::fold_many_m_n;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser, character};
use plyboard_core::Expected;
use plyboard_core::time::{Overtime, TimeControl};

use super::grammar::with_decimal_points;
use crate::util::numbers::Seconds;

/// The extension of a clock that names none.
const DEFAULT_EXTENSION: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GgfClock {
    pub left: Duration,
    pub increment: Duration,
    /// The time in which a side that has overstepped finishes the game.
    pub extension: Duration,
}

impl GgfClock {
    /// Charges one move. NBoard ends no game on time, so every overstep gets the extension, and the
    /// engine is not left to play on without thinking.
    pub fn charge(&mut self, spent: Duration) {
        let extended = || self.left.saturating_add(self.extension).checked_sub(spent);
        let left = self.left.checked_sub(spent).or_else(extended).unwrap_or(self.extension);
        self.left = left.saturating_add(self.increment);
    }

    /// A time control that starts where this clock stands.
    pub(super) fn control(self) -> TimeControl {
        let overtime = match self.increment {
            Duration::ZERO => Overtime::None,
            increment => Overtime::Fischer { increment, main_limit: None, move_limit: None },
        };
        TimeControl { main: self.left, overtime }
    }
}

impl FromStr for GgfClock {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let text = with_decimal_points(text);
        let further = || opt(preceded(char('/'), opt(time))).map(Option::flatten);
        let (_, (left, increment, extension)) = all_consuming((time, further(), further()))
            .parse(text.trim())
            .map_err(|_| Expected("a clock such as 15:00 or 5:00/0:02/1:00"))?;
        let extension = extension.unwrap_or(DEFAULT_EXTENSION);
        Ok(Self { left, increment: increment.unwrap_or_default(), extension })
    }
}

/// Writes whole seconds, since NTest takes a point for the end of a number of days.
impl fmt::Display for GgfClock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let times = [self.left, self.increment, self.extension].map(|time| time.as_secs());
        f.write_str(&times.map(|it| format!("{}:{:02}", it / 60, it % 60)).join("/"))
    }
}

/// Parses `[[[days.]hours:]minutes:]seconds`.
fn time(text: &str) -> IResult<&str, Duration> {
    let unit = || terminated(character::complete::u32, char(':')).map(u64::from);
    let days = terminated(character::complete::u16, char('.')).map(u64::from);
    let minutes = alt((
        (days, unit(), unit()).map(|(days, hours, minutes)| (days * 24 + hours) * 60 + minutes),
        fold_many_m_n(0, 2, unit(), || 0, |sum, next| sum * 60 + next),
    ));
    let seconds = recognize((digit1, opt((char('.'), digit1)))).map_res(str::parse);
    let sum = |(minutes, Seconds(seconds)): (u64, _)| Duration::from_secs(minutes * 60) + seconds;
    (minutes, seconds).map(sum).parse(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left_after(clock: &str, moves: &[u64]) -> f64 {
        let mut clock: GgfClock = clock.parse().unwrap();
        moves.iter().for_each(|&spent| clock.charge(Duration::from_secs(spent)));
        clock.left.as_secs_f64()
    }

    #[test]
    fn a_clock_gains_its_increment_and_goes_on_into_its_extension() {
        assert_eq!(left_after("1:02:03.5", &[]), 3723.5);
        assert_eq!(left_after("1:00/5", &[10, 20]), 40.0);
        assert_eq!(left_after("1:00", &[70]), 110.0);
        assert_eq!(left_after("1:00//30", &[500]), 30.0);
        assert_eq!(left_after("1:00//0", &[70]), 0.0);
    }
}
