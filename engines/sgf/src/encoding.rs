//! Finding out how a file's text is encoded.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE};

use crate::syntax;

/// A guess needs no more than this, and the detector is slow.
const DETECTED_BYTES: usize = 1 << 20;

/// The text of a file in any common encoding. What cannot be decoded becomes U+FFFD.
///
/// The bytes are believed before the `CA` property, since editors change the one and not the other.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // Decoding lets a byte-order mark overrule the encoding given.
    let encoding = match bytes {
        [1..0x80, 0, ..] => UTF_16LE,
        [0, 1..0x80, ..] => UTF_16BE,
        _ if is_mostly_utf8(bytes) => UTF_8,
        _ => declared(bytes).unwrap_or_else(|| guessed(bytes)),
    };
    encoding.decode(bytes).0
}

/// Legacy encodings seldom spell valid sequences, so a few stray bytes do not rule UTF-8 out.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut valid, mut invalid) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().bytes().filter(|byte| !byte.is_ascii()).count();
        invalid += chunk.invalid().len();
    }
    valid >= 10 * invalid
}

/// The encoding that `CA` names, if the bytes are valid in it.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.windows(3).position(|window| window == b"CA[")? + 3;
    let label = bytes[start..].split(|&byte| byte == b']').next()?;
    Encoding::for_label(label).filter(|encoding| {
        encoding.is_ascii_compatible()
            && encoding.decode_without_bom_handling_and_without_replacement(bytes).is_some()
    })
}

/// A few names are little to go by, and a wrong guess can take half of a character for a bracket. So
/// the grammar may overrule the detector.
fn guessed(bytes: &[u8]) -> &'static Encoding {
    let parses = |encoding: &&'static Encoding| {
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
        text.is_some_and(|text| syntax::is_well_formed(&text))
    };
    let likeliest = detected(bytes);
    [likeliest, SHIFT_JIS, GBK, BIG5].into_iter().find(parses).unwrap_or(likeliest)
}

fn detected(bytes: &[u8]) -> &'static Encoding {
    let from_first_doubt = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(2)..];
    let sample = from_first_doubt.get(..DETECTED_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample.unwrap_or(from_first_doubt), sample.is_none());
    detector.guess(None, Utf8Detection::Deny)
}
