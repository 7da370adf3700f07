//! Writing records as SGF.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter, Write};

use plyboard_core::{Action, Color, Size};

use crate::commentary::{Commentary, Piece};
use crate::point::Coordinates;
use crate::{GameType, InfoField, MAX_DEPTH, MoveAnnotation, Note, SgfRecord, Step, Variation};

const MOVES_PER_LINE: usize = 12;
const LETTERS: [&str; 2] = ["B", "W"];

impl Display for SgfRecord {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.annotated(&BTreeMap::new(), &BTreeMap::new()).fmt(f)
    }
}

impl SgfRecord {
    /// The record as SGF, with notes on its moves and with commentary. Both are keyed by the number
    /// of [steps](Self::steps) up to them, so the note on the first step has the key 1.
    pub fn annotated(
        &self,
        notes: &BTreeMap<usize, Note>,
        commentary: &BTreeMap<usize, Commentary>,
    ) -> impl Display {
        fmt::from_fn(move |f| {
            self.write_root(f)?;
            let mut writer = Writer::new(f, Coordinates::new(&self.kind, self.grid));
            writer.annotate(None, commentary.get(&0))?;
            for (count, &step) in (1..).zip(&self.steps) {
                writer.step(step, notes.get(&count))?;
                writer.annotate(notes.get(&count), commentary.get(&count))?;
            }
            writer.finish()
        })
    }

    fn write_root(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("(;FF[4]CA[UTF-8]")?;
        match &self.kind {
            GameType::Go => f.write_str("GM[1]")?,
            GameType::Othello => f.write_str("GM[2]")?,
            GameType::Named { id, size } => write!(f, "XG[{}:{size}]", line(id))?,
        }
        match self.grid {
            Size { width, height } if width == height => writeln!(f, "SZ[{width}]")?,
            Size { width, height } => writeln!(f, "SZ[{width}:{height}]")?,
        }
        for (field, property) in InfoField::PROPERTIES {
            match self.info.get(&field) {
                Some(text) if matches!(field, InfoField::Comment | InfoField::GameComment) => {
                    writeln!(f, "{property}[{}]", escaped(text))?;
                }
                Some(text) => writeln!(f, "{property}[{}]", line(text))?,
                None => {}
            }
        }
        Ok(())
    }
}

/// The variations at a fork, which wait for the end of the game since the main line comes first.
#[derive(Default)]
struct Fork<'a> {
    /// The commentary's, as SGF.
    kept: Vec<&'a str>,
    /// A note's.
    added: Option<&'a Variation>,
}

/// Writes the setup, moves and variations that follow the root's game information.
struct Writer<'a, 'f> {
    f: &'a mut Formatter<'f>,
    coordinates: Coordinates,
    /// The current node's setup properties, of which none may come twice. `None` if the node can
    /// take no more, as after a move.
    setup: Option<Vec<&'static str>>,
    moves_on_line: usize,
    /// The forks that the main line is inside.
    forks: Vec<Fork<'a>>,
    /// Whether no node has been written since the last fork.
    is_at_fork: bool,
}

impl<'a, 'f> Writer<'a, 'f> {
    fn new(f: &'a mut Formatter<'f>, coordinates: Coordinates) -> Self {
        let (setup, forks) = (Some(Vec::new()), Vec::new());
        Self { f, coordinates, setup, moves_on_line: 0, forks, is_at_fork: false }
    }

    fn step(&mut self, step: Step, note: Option<&'a Note>) -> fmt::Result {
        // Any deeper, and the record could not be read again.
        let has_room = self.forks.len() + 1 < MAX_DEPTH;
        if let Some(note) = note.filter(|it| has_room && !it.variation.moves.is_empty()) {
            self.fork(|fork| fork.added = Some(&note.variation))?;
        }
        self.is_at_fork = false;
        match step {
            Step::Move(color, action) => self.play(color, action),
            Step::Set(stone, vertex) => {
                let property = stone.map_or("AE", |color| ["AB", "AW"][color]);
                self.set_up(property, &self.coordinates.letters(vertex))
            }
            Step::Turn(color) => self.set_up("PL", LETTERS[color]),
        }
    }

    /// Opens a fork, unless one is open at this very place, and lets `add` give it variations.
    fn fork(&mut self, add: impl FnMut(&mut Fork<'a>)) -> fmt::Result {
        if !self.is_at_fork {
            self.forks.push(Fork::default());
            self.f.write_char('(')?;
        }
        (self.setup, self.is_at_fork) = (None, true);
        self.forks.last_mut().into_iter().for_each(add);
        Ok(())
    }

    fn play(&mut self, color: Color, action: Action) -> fmt::Result {
        if self.moves_on_line == MOVES_PER_LINE {
            self.end_line()?;
        }
        (self.setup, self.moves_on_line) = (None, self.moves_on_line + 1);
        let point = action.vertex().map(|vertex| self.coordinates.letters(vertex));
        write!(self.f, ";{}[{}]", LETTERS[color], point.unwrap_or_default())
    }

    /// Adds to the current node, and writes what the commentary has before the next step.
    fn annotate(&mut self, note: Option<&Note>, kept: Option<&'a Commentary>) -> fmt::Result {
        if let Some(note) = note {
            self.evaluation(note, kept.is_some_and(|it| it.has_move_annotation))?;
        }
        let comments = [kept.map(|it| it.comment.trim_end()), note.map(|it| &*it.comment)];
        let comments: Vec<_> = comments.into_iter().flatten().filter(|it| !it.is_empty()).collect();
        self.f.write_str(kept.map_or("", |it| &it.properties))?;
        comment(&comments.join("\n\n")).fmt(self.f)?;
        if note.is_some() {
            self.end_line()?;
        }
        let Some(kept) = kept else { return Ok(()) };
        self.setup = None;
        for piece in &kept.rest {
            match piece {
                Piece::Nodes(nodes) => {
                    self.is_at_fork = false;
                    self.f.write_str(nodes)?;
                }
                Piece::Fork(variations) if variations.is_empty() => {}
                Piece::Fork(variations) => self.fork(|fork| fork.kept.push(variations))?,
            }
        }
        Ok(())
    }

    fn evaluation(&mut self, note: &Note, has_move_annotation: bool) -> fmt::Result {
        self.f.write_str(match note.annotation.filter(|_| !has_move_annotation) {
            None => "",
            Some(MoveAnnotation::Doubtful) => "DO[]",
            Some(MoveAnnotation::Bad) => "BM[1]",
            Some(MoveAnnotation::VeryBad) => "BM[2]",
        })?;
        if let Some(rate) = note.black_win_rate.filter(|rate| rate.is_finite()) {
            write!(self.f, "SBKV[{:.2}]", 100.0 * rate.clamp(0.0, 1.0))?;
        }
        match note.black_lead.filter(|lead| lead.is_finite()) {
            // Adding zero turns a negative zero into a positive one.
            Some(lead) => write!(self.f, "SBKS[{:.2}]", lead + 0.0),
            None => Ok(()),
        }
    }

    fn set_up(&mut self, property: &'static str, value: &str) -> fmt::Result {
        match &mut self.setup {
            Some(written) if written.last() == Some(&property) && property != "PL" => {}
            Some(written) if !written.contains(&property) => {
                written.push(property);
                self.f.write_str(property)?;
            }
            _ => {
                self.setup = Some(vec![property]);
                write!(self.f, ";{property}")?;
            }
        }
        write!(self.f, "[{value}]")
    }

    fn finish(mut self) -> fmt::Result {
        if self.is_at_fork {
            self.f.write_char(';')?;
        }
        while let Some(Fork { kept, added }) = self.forks.pop() {
            self.f.write_char(')')?;
            self.end_line()?;
            kept.into_iter().rev().try_for_each(|variations| self.f.write_str(variations))?;
            added.map_or(Ok(()), |variation| self.variation(variation))?;
        }
        self.f.write_str(")\n")
    }

    fn variation(&mut self, variation: &Variation) -> fmt::Result {
        self.f.write_char('(')?;
        for (index, &(color, action)) in variation.moves.iter().enumerate() {
            self.play(color, action)?;
            if index == 0 {
                comment(&variation.comment).fmt(self.f)?;
            }
        }
        self.f.write_char(')')
    }

    fn end_line(&mut self) -> fmt::Result {
        self.moves_on_line = 0;
        self.f.write_char('\n')
    }
}

/// The property `C`, unless there is nothing to say.
fn comment(text: &str) -> impl Display {
    fmt::from_fn(move |f| if text.is_empty() { Ok(()) } else { write!(f, "C[{}]", escaped(text)) })
}

/// Escapes text for a property value that may have several lines.
pub(crate) fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        let mut lines = text.lines().map(line);
        lines.next().map_or(Ok(()), |first| first.fmt(f))?;
        lines.try_for_each(|next| write!(f, "\n{next}"))
    })
}

/// Escapes text for a property value, on one line.
fn line(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|character| match character {
            ']' | '\\' => write!(f, "\\{character}"),
            _ if character.is_control() => f.write_char(' '),
            _ => f.write_char(character),
        })
    })
}
