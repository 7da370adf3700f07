//! The five games' rules in the plainest form, on the symbols that `showboard` draws.

use std::collections::{BTreeMap, BTreeSet};

use plyboard_core::{Color, Size, Vertex};

type Step = (i8, i8);

const SIDES: [Step; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const DIRECTIONS: [Step; 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];
const EMPTY: char = '.';
const BLANK: char = ' ';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Go,
    Othello,
    Connect4,
    Dots,
    TicTacToe,
}

impl Kind {
    pub const ALL: [Self; 5] =
        [Self::Go, Self::Othello, Self::Connect4, Self::Dots, Self::TicTacToe];

    pub fn id(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// In vertices, as are all sizes here.
    pub fn usual_grid(self) -> Size {
        match self {
            Self::Go => Size::square(19),
            Self::Othello => Size::square(8),
            Self::Connect4 => Size::new(7, 6),
            Self::Dots => Size::square(11),
            Self::TicTacToe => Size::square(3),
        }
    }

    pub fn is_played_on(self, Size { width, height }: Size) -> bool {
        let both = |fits: fn(u8) -> bool| fits(width) && fits(height);
        match self {
            Self::Go => both(|side| (2..=25).contains(&side)),
            Self::Othello => width == height && [4, 6, 8].contains(&width),
            Self::Connect4 => matches!((width, height), (4..=8, 4..=7) | (9, 4..=6)),
            Self::Dots => both(|side| side % 2 == 1 && (3..=15).contains(&side)),
            Self::TicTacToe => both(|side| side == 3),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram {
    pub kind: Kind,
    pub grid: Size,
    pub symbols: BTreeMap<Vertex, char>,
}

fn stone(color: Color) -> char {
    ['X', 'O'][color]
}

fn beside(at: Vertex, (right, up): Step) -> Vertex {
    Vertex::new(at.column.wrapping_add_signed(right), at.row.wrapping_add_signed(up))
}

impl Diagram {
    pub fn start(kind: Kind, grid: Size) -> Self {
        let is_central = |line: u8| (grid.width / 2).wrapping_sub(line) < 2;
        let symbol = |Vertex { column, row }| match kind {
            Kind::Dots if column % 2 == 0 && row % 2 == 0 => '+',
            Kind::Dots => BLANK,
            Kind::Othello if is_central(column) && is_central(row) => {
                stone(if column == row { Color::White } else { Color::Black })
            }
            _ => EMPTY,
        };
        Self { kind, grid, symbols: grid.vertices().map(|at| (at, symbol(at))).collect() }
    }

    pub fn count(&self, color: Color) -> usize {
        self.symbols.values().filter(|&&symbol| symbol == stone(color)).count()
    }

    /// `None` if the board alone forbids the move. In Go it may be the suicide of several stones.
    pub fn after(&self, color: Color, at: Vertex) -> Option<Self> {
        let is_edge = (at.column + at.row) % 2 == 1;
        let is_free = self.has(at, EMPTY) || self.has(at, BLANK) && is_edge;
        let mut next = is_free.then(|| self.clone())?;
        next.symbols.insert(at, stone(color));
        let is_allowed = match self.kind {
            Kind::Go => next.capture(color, at) != 1,
            Kind::Othello => next.flip(color, at) > 0,
            Kind::Connect4 => !self.has(beside(at, (0, -1)), EMPTY),
            Kind::Dots => {
                next.draw_edge(color, at);
                true
            }
            Kind::TicTacToe => true,
        };
        is_allowed.then_some(next)
    }

    /// Whose turn it is, now that `mover` has changed the board from `before`.
    pub fn next_to_move(&self, before: &Self, mover: Color) -> Color {
        let moves_again = match self.kind {
            Kind::Dots => self.count(mover) > before.count(mover),
            Kind::Othello => !self.can_move(!mover),
            _ => false,
        };
        if moves_again { mover } else { !mover }
    }

    /// Black's lead, if the board ends the game, as it never does in Go.
    pub fn result(&self) -> Option<i32> {
        let lead = self.count(Color::Black) as i32 - self.count(Color::White) as i32;
        let is_stuck = || !Color::BOTH.into_iter().any(|color| self.can_move(color));
        let by_lines = |length| {
            let [black, white] = Color::BOTH.map(|color| i32::from(self.has_line(color, length)));
            (black != white || is_stuck()).then_some(black - white)
        };
        match self.kind {
            Kind::Go => None,
            Kind::Othello => is_stuck().then(|| {
                let empty = self.symbols.values().filter(|&&symbol| symbol == EMPTY).count();
                lead + lead.signum() * empty as i32
            }),
            Kind::Connect4 => by_lines(4),
            Kind::Dots => is_stuck().then_some(lead),
            Kind::TicTacToe => by_lines(3),
        }
    }

    pub fn has(&self, at: Vertex, symbol: char) -> bool {
        self.symbols.get(&at) == Some(&symbol)
    }

    pub fn is_empty_at(&self, at: Vertex) -> bool {
        self.has(at, EMPTY)
    }

    fn can_move(&self, color: Color) -> bool {
        self.grid.vertices().any(|at| self.after(color, at).is_some())
    }

    /// The stones of `color` that stand in a row from `start` on.
    fn run(&self, start: Vertex, step: Step, color: Color) -> Vec<Vertex> {
        let ray = std::iter::successors(Some(start), |&at| Some(beside(at, step)));
        ray.take_while(|&at| self.has(at, stone(color))).collect()
    }

    fn has_line(&self, color: Color, length: usize) -> bool {
        let starts_one = |at| DIRECTIONS.iter().any(|&to| self.run(at, to, color).len() >= length);
        self.grid.vertices().any(starts_one)
    }

    fn flip(&mut self, color: Color, at: Vertex) -> usize {
        let is_closed = |run: &[Vertex], step| {
            run.last().is_some_and(|&last| self.has(beside(last, step), stone(color)))
        };
        let runs = DIRECTIONS.map(|step| (self.run(beside(at, step), step, !color), step));
        let closed = runs.into_iter().filter(|(run, step)| is_closed(run, *step));
        let flipped: Vec<_> = closed.flat_map(|(run, _)| run).collect();
        self.symbols.extend(flipped.iter().map(|&disc| (disc, stone(color))));
        flipped.len()
    }

    fn draw_edge(&mut self, color: Color, at: Vertex) {
        self.symbols.insert(at, if at.row.is_multiple_of(2) { '-' } else { '|' });
        for cell in SIDES.map(|step| beside(at, step)) {
            let is_closed = SIDES.iter().all(|&step| !self.has(beside(cell, step), BLANK));
            if self.has(cell, BLANK) && is_closed {
                self.symbols.insert(cell, stone(color));
            }
        }
    }

    /// Returns how many of the mover's own stones die.
    fn capture(&mut self, color: Color, at: Vertex) -> usize {
        SIDES.into_iter().for_each(|step| _ = self.lift_if_dead(beside(at, step), !color));
        self.lift_if_dead(at, color)
    }

    fn lift_if_dead(&mut self, start: Vertex, color: Color) -> usize {
        let (mut chain, mut frontier) = (BTreeSet::new(), vec![start]);
        while let Some(at) = frontier.pop() {
            if self.has(at, EMPTY) {
                return 0;
            } else if self.has(at, stone(color)) && chain.insert(at) {
                frontier.extend(SIDES.map(|step| beside(at, step)));
            }
        }
        self.symbols.extend(chain.iter().map(|&at| (at, EMPTY)));
        chain.len()
    }
}
