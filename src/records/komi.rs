//! Komi as records spell it.

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case};
use nom::combinator::{all_consuming, opt, value};
use nom::multi::many0_count;
use nom::number::complete::recognize_float;
use nom::{IResult, Parser};
use plyboard_go::Komi;

/// The Chinese komis in stones, each of which is two points.
const KOMIS_IN_STONES: [f64; 3] = [2.75, 3.25, 3.75];
/// The Fox server writes hundredths. From here on, a whole number of quarters is taken for those.
const LEAST_HUNDREDTHS: f64 = 200.0;

/// Text such as `?` gives no komi, and is no fault.
pub(super) fn has_a_number(text: &str) -> bool {
    text.contains(char::is_numeric)
}

/// Reads `6.5`, `6,5`, `6½`, `6 1/2`, `6目半`, `6.5 points`, `650` and `3.25子` alike.
pub(super) fn read(text: &str) -> Option<Komi> {
    let text: String = text.chars().filter(|c| !c.is_whitespace()).map(narrowed).collect();
    let text = text.replace("1/2", "½");
    let (_, (digits, has_half, in_stones)) = quantity(&text).ok()?;
    let mut number: f64 = digits.parse().ok()?;
    if !digits.contains('.') && number.abs() >= LEAST_HUNDREDTHS && number % 25.0 == 0.0 {
        number /= 100.0;
    }
    if has_half {
        number += 0.5_f64.copysign(number);
    }
    if in_stones || KOMIS_IN_STONES.contains(&number) {
        number *= 2.0;
    }
    number.to_string().parse().ok()
}

/// The number, whether a half is added, and whether it counts stones.
fn quantity(text: &str) -> IResult<&str, (&str, bool, bool), ()> {
    let points = || {
        let words = alt((tag_no_case("points"), tag_no_case("pts"), tag_no_case("moku")));
        many0_count(alt((words, tag("目"), tag("点"), tag("집"))))
    };
    let half = opt(alt((tag("½"), tag("半"), tag("반"))));
    let unit = alt((value(true, tag("子")), value(false, points())));
    all_consuming((recognize_float, points(), half, unit))
        .map(|(digits, _, half, in_stones)| (digits, half.is_some(), in_stones))
        .parse(text)
}

/// ASCII for a full-width character, a decimal comma or a typeset minus.
fn narrowed(character: char) -> char {
    match character {
        ',' | '，' => '.',
        '−' | '–' => '-',
        '！'..='～' => char::from((u32::from(character) - u32::from('！')) as u8 + b'!'),
        _ => character,
    }
}
