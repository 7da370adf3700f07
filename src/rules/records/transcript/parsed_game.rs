//! A game of Othello whose record names no colours.

use anyhow::Context;
use plyboard_core::{Board, Color, Move, Outcome, Position, Size, Step, Vertex};
use plyboard_othello::Othello;
use plyboard_sgf::{GameType, InfoField, SgfRecord};

use crate::rules::boards::start_position;
use crate::rules::records::Info;

const TAGS: [(&str, InfoField); 7] = [
    ("Black", InfoField::Black),
    ("White", InfoField::White),
    ("Event", InfoField::Event),
    ("Site", InfoField::Place),
    ("Date", InfoField::Date),
    ("Round", InfoField::Round),
    ("Result", InfoField::Result),
];

/// A game as it is being read. Every format may leave passes out, so they are never needed.
pub(crate) struct ParsedGame {
    position: Othello,
    moves: Vec<(Color, Move)>,
    pub info: Info,
}

impl ParsedGame {
    pub fn new(start: &Othello) -> Self {
        Self { position: start.clone(), moves: Vec::new(), info: Info::new() }
    }

    pub fn play(&mut self, vertex: Vertex) -> anyhow::Result<()> {
        let number = self.moves.len() + 1;
        let mv = (self.position.move_at(vertex))
            .with_context(|| format!("move {number}, {vertex}, is illegal"))?;
        self.moves.push((self.position.to_move(), mv));
        self.position.play(mv);
        Ok(())
    }

    pub fn into_moves(self) -> Vec<Move> {
        self.moves.into_iter().map(|(_, mv)| mv).collect()
    }

    pub(super) fn has_moves(&self) -> bool {
        !self.moves.is_empty()
    }

    pub(super) fn has_same_moves(&self, other: &Self) -> bool {
        self.moves == other.moves
    }

    pub(super) fn resize(&mut self, size: Size) -> anyhow::Result<()> {
        self.position = start_position(size)?;
        Ok(())
    }

    pub(super) fn is_legal(&self, vertex: Vertex) -> bool {
        self.position.move_at(vertex).is_some()
    }

    /// Keeps a tag of PGN that SGF has a property for.
    pub(super) fn tag(&mut self, name: &str, text: &str) {
        let known = TAGS.iter().find(|(tag, _)| tag.eq_ignore_ascii_case(name));
        self.info.extend(known.and_then(|&(_, field)| match field {
            InfoField::Result => Some((field, outcome(text)?.to_string())),
            _ => Some((field, text.to_owned())),
        }));
    }

    pub fn into_record(self) -> SgfRecord {
        let Self { position, moves, info } = self;
        let steps = moves.into_iter().map(|(color, mv)| Step::Move(color, position.action(mv)));
        SgfRecord {
            kind: GameType::Othello,
            grid: position.size(),
            info,
            steps: steps.collect(),
            source: None,
        }
    }
}

/// Parses a result that gives Black's discs and White's, as in `28-36`. One such as `1-0` has no
/// margin, and gives `None`.
fn outcome(text: &str) -> Option<Outcome> {
    let (black, white) = text.split_once('-')?;
    let [black, white] = [black, white].map(|discs| discs.trim().parse::<u8>().ok().map(i16::from));
    (black? + white? > 1).then_some(Outcome::new(Color::Black, black? - white?))
}
