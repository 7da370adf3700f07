//! The formats of Go servers that have one item a line: Tygem's GIB, WBaduk's NGF and Pandanet's
//! UGF.
//!
//! None has a specification. What the fields mean is taken from real files, and from the readers in
//! Sabaki and KaTrain (both MIT). GIB and NGF give only the number of handicap stones, as old SGF
//! does.

mod gib;
mod ngf;
mod ugf;

use std::collections::BTreeMap;
use std::str::FromStr;

use plyboard_core::{Action, Color, MAX_STEPS, Size, Step, Vertex};

use crate::error::{LineCounter, Located};
use crate::{GameType, InfoField, Problem, SgfError, SgfRecord, syntax};

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Gib,
    Ngf,
    Ugf,
}

impl Format {
    /// The format of `text`, unless a game in SGF comes before any line that tells it.
    pub fn of(text: &str) -> Option<Self> {
        let before_sgf = &text[..text.len() - syntax::next_game(text).map_or(0, str::len)];
        lines(before_sgf).find_map(|line| match line {
            gib::HEADER_START | gib::MOVES_START => Some(Self::Gib),
            ugf::MOVES_START => Some(Self::Ugf),
            _ => ngf::is_move(line).then_some(Self::Ngf),
        })
    }

    /// The games in `text`, which has several if files were joined.
    pub fn records(self, text: &str) -> impl Iterator<Item = Result<SgfRecord, SgfError>> {
        let mut rest = text;
        let mut counter = LineCounter::new(text);
        std::iter::from_fn(move || {
            lines(rest).next()?;
            let next = match self {
                Self::Gib => lines(rest).filter(|&line| line == gib::HEADER_START).nth(1),
                Self::Ngf => ngf::second_game(rest),
                Self::Ugf => lines(rest).filter(|&line| line == ugf::HEADER_START).nth(1),
            };
            let game;
            (game, rest) = rest.split_at(next.map_or(rest.len(), |line| offset(rest, line)));
            let record = match self {
                Self::Gib => gib::read(game),
                Self::Ngf => ngf::read(game),
                Self::Ugf => ugf::read(game),
            };
            Some(record.map_err(|error| counter.locate(error)))
        })
    }
}

/// The lines that are not blank, trimmed, whatever ends them.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    all_lines(text).filter(|line| !line.is_empty())
}

fn all_lines(text: &str) -> impl Iterator<Item = &str> {
    let is_padding = |c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}';
    text.lines().flat_map(|line| line.split('\r')).map(move |line| line.trim_matches(is_padding))
}

/// Where `part`, a slice of `text`, starts.
fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

fn number<'a, T: FromStr>(text: &'a str, meaning: &'static str) -> Result<T, Located<'a>> {
    text.trim().parse().map_err(|_| not_a(text, meaning))
}

fn not_a<'a>(text: &'a str, meaning: &'static str) -> Located<'a> {
    Located::new(text, |text| Problem::Malformed(text, meaning))
}

/// A record of Go as it is being read.
struct RecordBuilder {
    grid: Size,
    info: BTreeMap<InfoField, String>,
    steps: Vec<Step>,
}

impl RecordBuilder {
    fn new(side: u8) -> Self {
        Self { grid: Size::square(side), info: BTreeMap::new(), steps: Vec::new() }
    }

    /// Stores a property unless it is blank. The first value given for each is kept.
    fn set_property(&mut self, field: InfoField, text: impl AsRef<str>) {
        let text = text.as_ref().trim();
        if !text.is_empty() {
            self.info.entry(field).or_insert_with(|| text.to_owned());
        }
    }

    fn set_player(&mut self, color: Color, name: &str, rank: &str) {
        self.set_property([InfoField::Black, InfoField::White][color], name);
        self.set_property([InfoField::BlackRank, InfoField::WhiteRank][color], rank);
    }

    /// Stores the komi, and the rules that it implies. Korean servers count by territory. A game
    /// with the komi of area rules was relayed from elsewhere, and its rules are not known.
    fn set_korean_komi(&mut self, komi: f64) {
        const AREA_KOMI: f64 = 7.5;
        self.set_property(InfoField::Komi, komi.to_string());
        if komi != AREA_KOMI {
            self.set_property(InfoField::Rules, "Korean");
        }
    }

    /// The point at `column` and `row`, counted from 0 at the top left, if it is on the board.
    fn vertex(&self, column: u8, row: u8) -> Option<Vertex> {
        let row = self.grid.height.checked_sub(row)?.checked_sub(1)?;
        Some(Vertex::new(column, row)).filter(|&vertex| self.grid.contains(vertex))
    }

    fn off_board<'a>(&self, line: &'a str) -> Located<'a> {
        Located::new(line, |text| Problem::BadPoint(text, self.grid))
    }

    fn play<'a>(&mut self, color: Color, action: Action, line: &'a str) -> Result<(), Located<'a>> {
        self.push(Step::Move(color, action), line)
    }

    fn push<'a>(&mut self, step: Step, line: &'a str) -> Result<(), Located<'a>> {
        self.steps.push(step);
        if self.steps.len() > MAX_STEPS {
            return Err(Located::new(line, |_| Problem::TooLong));
        }
        Ok(())
    }

    fn finish(self) -> SgfRecord {
        let Self { grid, info, steps, .. } = self;
        SgfRecord { kind: GameType::Go, grid, info, steps, source: None }
    }
}

/// A date as SGF has it, from one that starts with the year, the month and the day.
fn date(text: &str) -> Option<String> {
    let mut parts = text.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty());
    let first = parts.next()?;
    let [year, month, day] = match first.len() {
        8 => [&first[..4], &first[4..6], &first[6..]],
        4 => [first, parts.next()?, parts.next()?],
        _ => return None,
    };
    Some(format!("{year}-{month:0>2}-{day:0>2}"))
}
