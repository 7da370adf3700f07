//! A game as the protocol's page describes it. It shares no rules with the engines, so it can judge
//! them.

mod rules;
mod sequences;

use plyboard_core::{Action, Color, Outcome, Size, Vertex};

use self::rules::Diagram;
pub use self::rules::Kind;

/// What Go's rule sets change of legality.
#[derive(Clone, Copy, Debug)]
pub struct GoRules {
    pub name: &'static str,
    superko: Superko,
    allows_suicide: bool,
}

#[derive(Clone, Copy, Debug)]
enum Superko {
    None,
    Positional,
    Situational,
}

pub const GO_RULES: [GoRules; 6] = [
    GoRules { name: "chinese", superko: Superko::None, allows_suicide: false },
    GoRules { name: "chinese-kgs", superko: Superko::Positional, allows_suicide: false },
    GoRules { name: "japanese", superko: Superko::None, allows_suicide: false },
    GoRules { name: "aga", superko: Superko::Situational, allows_suicide: false },
    GoRules { name: "new-zealand", superko: Superko::Situational, allows_suicide: true },
    GoRules { name: "tromp-taylor", superko: Superko::Positional, allows_suicide: true },
];

#[derive(Clone)]
struct Ply {
    color: Color,
    action: Action,
    before: Diagram,
    was_to_move: Color,
}

#[derive(Clone)]
pub struct Model {
    pub rules: GoRules,
    pub to_move: Color,
    board: Diagram,
    plies: Vec<Ply>,
}

impl Model {
    pub fn new(kind: Kind, grid: Size, rules: GoRules) -> Self {
        Self { rules, to_move: Color::Black, board: Diagram::start(kind, grid), plies: Vec::new() }
    }

    pub fn steps(&self) -> usize {
        self.plies.len()
    }

    /// Makes a move if `play` would accept it.
    pub fn play(&mut self, color: Color, action: Action) -> bool {
        let (board, to_move) = match action {
            Action::Pass if self.is_go() => (self.board.clone(), !color),
            Action::Pass if self.must_pass(color) => (self.board.clone(), self.to_move),
            Action::Pass => return false,
            Action::Place(at) => {
                let Some(next) = self.after(color, at) else { return false };
                let to_move = next.next_to_move(&self.board, color);
                (next, to_move)
            }
        };
        let before = std::mem::replace(&mut self.board, board);
        self.plies.push(Ply { color, action, before, was_to_move: self.to_move });
        self.to_move = to_move;
        true
    }

    /// Makes a move if `genmove` may choose it: in Go, no suicide and no repetition.
    pub fn play_generated(&mut self, color: Color, action: Action) -> bool {
        let is_barred = |at| {
            self.after(color, at).is_some_and(|next| {
                next.is_empty_at(at) || self.plies.iter().any(|ply| ply.before == next)
            })
        };
        !action.vertex().is_some_and(is_barred) && self.play(color, action)
    }

    /// Takes back so many steps, if there are as many.
    pub fn undo(&mut self, steps: usize) -> bool {
        let Some(kept) = self.plies.len().checked_sub(steps) else { return false };
        if let Some(ply) = self.plies.drain(kept..).next() {
            (self.board, self.to_move) = (ply.before, ply.was_to_move);
        }
        true
    }

    /// Whether its record loads. It does not if the rules have since come to forbid one of its moves.
    fn can_be_replayed(&self) -> bool {
        let is_suicide =
            |ply: &Ply, at| ply.before.after(ply.color, at).is_some_and(|it| it.is_empty_at(at));
        self.rules.allows_suicide
            || !self
                .plies
                .iter()
                .any(|ply| ply.action.vertex().is_some_and(|at| is_suicide(ply, at)))
    }

    /// Becomes what its record says. In Go that gives the turn to a side that moves twice, and
    /// elsewhere it has a pass between the two moves.
    fn reload(&mut self) {
        let is_go = self.is_go();
        for mut ply in std::mem::take(&mut self.plies) {
            let places = |it: &Ply| it.color == ply.color && it.action != Action::Pass;
            if is_go {
                ply.was_to_move = ply.color;
            } else if places(&ply) && self.plies.last().is_some_and(places) {
                self.plies.push(Ply { color: !ply.color, action: Action::Pass, ..ply.clone() });
            }
            self.plies.push(ply);
        }
    }

    /// Whether `genmove` is answered.
    pub fn may_move(&self, color: Color) -> bool {
        self.is_go() || color == self.to_move || self.must_pass(color)
    }

    /// The reply to `all_legal`.
    pub fn legal(&self, color: Color) -> Vec<Vertex> {
        let repeats = |next: &Diagram| {
            let mut earlier = self.plies.iter().filter(|ply| ply.before == *next);
            earlier.any(|ply| match self.rules.superko {
                Superko::None => false,
                Superko::Positional => true,
                Superko::Situational => ply.color != color,
            })
        };
        let is_legal = |&at: &Vertex| self.after(color, at).is_some_and(|next| !repeats(&next));
        self.board.grid.vertices().filter(is_legal).collect()
    }

    pub fn is_over(&self) -> bool {
        match &self.plies[..] {
            [.., first, second] if self.is_go() => {
                let are_in_turn = first.color == self.to_move && second.color != self.to_move;
                are_in_turn && [first.action, second.action] == [Action::Pass; 2]
            }
            _ => self.board.result().is_some(),
        }
    }

    /// The reply to `final_score`, outside Go.
    pub fn score(&self) -> Option<String> {
        self.board.result().map(|lead| Outcome::new(Color::Black, lead).to_string())
    }

    /// The reply to `captures`.
    fn prisoners(&self, color: Color) -> usize {
        let is_theirs = |ply: &&Ply| ply.color != color && ply.action != Action::Pass;
        self.plies.iter().filter(is_theirs).count() - self.board.count(!color)
    }

    /// Checks the reply to `showboard`.
    #[track_caller]
    pub fn assert_shown(&self, reply: &str) {
        let mut shown = Diagram { symbols: Default::default(), ..self.board.clone() };
        for line in reply.lines() {
            let Some(Ok(number)) = line.get(..2).map(|label| label.trim().parse::<u8>()) else {
                continue;
            };
            let symbols = (0..shown.grid.width).zip(line.chars().skip(3).step_by(2));
            shown.symbols.extend(symbols.map(|(column, it)| (Vertex::new(column, number - 1), it)));
        }
        let state = if self.is_over() { "game over".to_owned() } else { self.to_move.to_string() };
        let has_state = reply.lines().last().is_some_and(|line| line.starts_with(&state));
        assert!(shown == self.board && has_state, "{reply}\nis not {state}, {:?}", self.board);
    }

    fn is_go(&self) -> bool {
        self.board.kind == Kind::Go
    }

    /// Outside Go, whether the game is over or the colour's turn has just been skipped.
    fn must_pass(&self, color: Color) -> bool {
        let moved = |ply: &Ply| ply.color != color && ply.action != Action::Pass;
        self.is_over() || self.to_move != color && self.plies.last().is_some_and(moved)
    }

    fn after(&self, color: Color, at: Vertex) -> Option<Diagram> {
        let next = self.board.after(color, at)?;
        let is_allowed = if self.is_go() {
            let retakes =
                |last: &Ply| color == self.to_move && last.color != color && last.before == next;
            match next.is_empty_at(at) {
                true => self.rules.allows_suicide,
                false => !self.plies.last().is_some_and(retakes),
            }
        } else {
            color == self.to_move && !self.is_over()
        };
        is_allowed.then_some(next)
    }
}
