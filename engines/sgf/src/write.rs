//! Records as text.

use std::fmt::{self, Write};

use plyboard_core::{Color, Size};

use crate::point::Frame;
use crate::{Field, Kind, Record, Step};

const MOVES_PER_LINE: usize = 12;

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(;FF[4]CA[UTF-8]")?;
        match &self.kind {
            Kind::Go => f.write_str("GM[1]")?,
            Kind::Othello => f.write_str("GM[2]")?,
            Kind::Named { id, size } => write!(f, "XG[{}:{size}]", Escaped(id))?,
        }
        match self.grid {
            Size { width, height } if width == height => writeln!(f, "SZ[{width}]")?,
            Size { width, height } => writeln!(f, "SZ[{width}:{height}]")?,
        }
        for (field, property) in Field::PROPERTIES {
            if let Some(text) = self.info.get(&field) {
                writeln!(f, "{property}[{}]", Escaped(text))?;
            }
        }
        self.write_steps(f)?;
        f.write_str(")\n")
    }
}

impl Record {
    fn write_steps(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let frame = Frame::new(&self.kind, self.grid);
        let letter = |color: Color| ["B", "W"][color];
        // The current node's setup properties, of which none may come twice. `None` after a move,
        // whose node may have none.
        let mut setup = Some(Vec::new());
        let mut moves = 0;
        for &step in &self.steps {
            let (property, value) = match step {
                Step::Move(color, action) => {
                    let wrap = if moves > 0 && moves % MOVES_PER_LINE == 0 { "\n" } else { "" };
                    let point = action.vertex().map(|vertex| frame.letters(vertex));
                    write!(f, "{wrap};{}[{}]", letter(color), point.unwrap_or_default())?;
                    (setup, moves) = (None, moves + 1);
                    continue;
                }
                Step::Set(Some(color), vertex) => (["AB", "AW"][color], frame.letters(vertex)),
                Step::Set(None, vertex) => ("AE", frame.letters(vertex)),
                Step::Turn(color) => ("PL", letter(color).to_owned()),
            };
            match &mut setup {
                Some(written) if written.last() == Some(&property) && property != "PL" => {}
                Some(written) if !written.contains(&property) => {
                    written.push(property);
                    f.write_str(property)?;
                }
                _ => {
                    setup = Some(vec![property]);
                    write!(f, ";{property}")?;
                }
            }
            write!(f, "[{value}]")?;
        }
        Ok(())
    }
}

/// Text that cannot end its value, on one line.
struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            ']' | '\\' => write!(f, "\\{character}"),
            _ if character.is_control() => f.write_char(' '),
            _ => f.write_char(character),
        })
    }
}
