//! A move as GGF and NBoard write it: `F5/-1.50/2.1`, with the evaluation and the seconds taken.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_till};
use nom::character::complete::{alphanumeric1, char};
use nom::combinator::{all_consuming, eof, opt, value};
use nom::number::complete::double;
use nom::sequence::preceded;
use nom::{IResult, Parser};
use plyboard_core::{Action, Expected};

use super::grammar::with_decimal_points;
use crate::rules::records::ggf_move;
use crate::util::text::Fixed;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TimedMove {
    pub action: Action,
    /// The final margin in discs that the mover expects.
    pub lead: Option<f32>,
    pub time: Duration,
}

impl FromStr for TimedMove {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let text = with_decimal_points(text);
        // Play does not depend on the evaluation, so one that cannot be read is no fault.
        let lead = preceded(char('/'), take_till(|c| c == '/')).map(|it: &str| it.parse().ok());
        // A controller whose system clock has been put back measures a negative time.
        let seconds = double.map_opt(|it: f64| Duration::try_from_secs_f64(it.max(0.0)).ok());
        let time = preceded(char('/'), alt((seconds, value(Duration::ZERO, eof))));
        let (_, (action, lead, time)) = all_consuming((action, opt(lead), opt(time)))
            .parse(text.trim())
            .map_err(|_| Expected("a move such as F5, PA or F5/-1.5/2.1"))?;
        Ok(Self { action, lead: lead.flatten(), time: time.unwrap_or_default() })
    }
}

impl fmt::Display for TimedMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lead = self.lead.map(|lead| Fixed(lead, 2).to_string()).unwrap_or_default();
        write!(f, "{}/{lead}/{:.3}", ggf_move(self.action), self.time.as_secs_f64())
    }
}

pub(super) fn action(text: &str) -> IResult<&str, Action> {
    alt((alphanumeric1.map_res(str::parse), value(Action::Pass, tag_no_case("pa")))).parse(text)
}
