//! The rules and the notation.

use plyboard_core::{
    Action, Board, Color, Key, Mark, Move, Outcome, Position, Size, Solver, SolverSetup,
    StrategyEntry, Vertex, set_bits,
};
use plyboard_search::zero::{self, Method};
use plyboard_search::{alphabeta, mcts, one_ply};

use crate::{learned, perfect};

const SIDE: usize = 3;
const ALL_CELLS: u16 = 0o777;
/// Each octal digit is a row.
pub(crate) const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// A position. A cell's bit, and its move's index, is `3 * row + column`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TicTacToe {
    pub(crate) marks: [u16; 2],
    to_move: Color,
    /// Whether the last move made a line.
    won: bool,
}

impl TicTacToe {
    /// Whether a mark of `color` at `mv` would make a line.
    #[inline]
    pub(crate) fn completes_line(&self, color: Color, mv: Move) -> bool {
        let marks = self.marks[color] | 1 << mv.index();
        LINES.iter().any(|line| line & !marks == 0)
    }

    #[inline]
    fn empty(&self) -> u16 {
        ALL_CELLS & !(self.marks[Color::Black] | self.marks[Color::White])
    }
}

impl Position for TicTacToe {
    #[inline]
    fn to_move(&self) -> Color {
        self.to_move
    }

    #[inline]
    fn legal_moves(&self) -> impl Iterator<Item = Move> {
        set_bits(if self.won { 0 } else { self.empty().into() }).map(Move::new)
    }

    #[inline]
    fn play(&mut self, mv: Move) {
        self.won = self.completes_line(self.to_move, mv);
        self.marks[self.to_move] |= 1 << mv.index();
        self.to_move = !self.to_move;
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        (self.won || self.empty() == 0).then(|| Outcome::new(!self.to_move, u8::from(self.won)))
    }

    #[inline]
    fn key(&self) -> Key {
        Key::of(self.marks.map(u64::from))
    }

    #[inline]
    fn vacancies(&self) -> u32 {
        self.empty().count_ones()
    }
}

impl Board for TicTacToe {
    const ID: &str = "tictactoe";
    const TITLE: &str = "Tic-tac-toe";
    const DEFAULT_SIZE: Size = Size::square(SIDE as u8);
    const SIZES: &str = "3x3";
    const STRATEGIES: &[StrategyEntry<Self>] = &[
        one_ply::random(),
        one_ply::greedy(),
        alphabeta::entry(),
        mcts::entry(),
        perfect::ENTRY,
        learned::Q_LEARNING,
        learned::NEURAL,
        zero::entry(Method::AlphaZero),
        zero::entry(Method::ExactWin),
        zero::entry(Method::MuZero),
    ];

    fn strongest(_: Size) -> StrategyEntry<Self> {
        alphabeta::entry()
    }

    fn solver(_: SolverSetup) -> Option<Box<dyn Solver<Self>>> {
        Some(Box::new(perfect::Oracle(perfect::Perfect::shared())))
    }

    fn start(size: Size) -> Option<Self> {
        (size == Self::DEFAULT_SIZE).then_some(Self {
            marks: [0; 2],
            to_move: Color::Black,
            won: false,
        })
    }

    fn size(&self) -> Size {
        Self::DEFAULT_SIZE
    }

    fn action(&self, mv: Move) -> Action {
        Action::Place(Vertex::new((mv.index() % SIDE) as u8, (mv.index() / SIDE) as u8))
    }

    fn mark(&self, vertex: Vertex) -> Mark {
        let cell = SIDE * usize::from(vertex.row) + usize::from(vertex.column);
        Mark::of_bit(self.marks.map(u64::from), cell)
    }
}
