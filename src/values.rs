//! The numbers that flags and commands take, each checked as it is read.

use std::num::{IntErrorKind, NonZeroUsize};
use std::str::FromStr;
use std::time::Duration;

use plyboard_core::Expected;
use thiserror::Error;

/// A time in seconds, with any fraction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seconds(pub Duration);

impl FromStr for Seconds {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        // Some controllers send the largest 32-bit integer to mean "plenty".
        let in_range = |seconds: &f64| (0.0..=u32::MAX.into()).contains(seconds);
        let seconds = text.parse().ok().filter(in_range);
        let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        time.map(Self).ok_or(Expected("seconds, from 0 to 4294967295"))
    }
}

/// A count whose range the command checks, since the protocol has its own words for the refusal.
/// One that is too large to hold is read as the largest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Count(pub usize);

impl FromStr for Count {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        match text.parse() {
            Ok(count) => Ok(Self(count)),
            Err(error) if *error.kind() == IntErrorKind::PosOverflow => Ok(Self(usize::MAX)),
            Err(_) => Err(Expected("a whole number, not negative")),
        }
    }
}

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Within<const MIN: u64, const MAX: u64>(pub u64);

#[derive(Clone, Copy, Debug, Error)]
#[error("expected a whole number from {0} to {1}")]
pub(crate) struct OutOfRange(u64, u64);

impl<const MIN: u64, const MAX: u64> FromStr for Within<MIN, MAX> {
    type Err = OutOfRange;

    fn from_str(text: &str) -> Result<Self, OutOfRange> {
        let number = text.parse().ok().filter(|number| (MIN..=MAX).contains(number));
        number.map(Self).ok_or(OutOfRange(MIN, MAX))
    }
}

/// A number of threads, or `auto` for one a core.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threads(pub NonZeroUsize);

impl Threads {
    const MAX: NonZeroUsize = NonZeroUsize::new(256).unwrap();
}

impl FromStr for Threads {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        if text == "auto" {
            let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
            return Ok(Self(cores.min(Self::MAX)));
        }
        let threads = text.parse().ok().filter(|&threads| threads <= Self::MAX);
        threads.map(Self).ok_or(Expected("auto, or a whole number from 1 to 256"))
    }
}
