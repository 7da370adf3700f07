//! A game of Go in progress: history, superko, undo, handicap, setup and scoring.

mod ending;
mod estimate;
mod handicap;
mod history;
mod score;
mod setup;

use std::sync::Arc;

pub use plyboard_core::SetupError;
use plyboard_core::{
    Action, Board, Color, Game, IllegalMove, Move, Outcome, Position, Report, Root, SearchKind,
    Step, Turn, Vertex,
};

pub use self::estimate::{ScoreEstimate, ScoreEstimator};
use self::handicap::Handicap;
use self::history::{GameHistory, Ply, PointChange};
use crate::Go;
use crate::board::point::Point;
use crate::board::rules::{KoRule, Komi, Rules, Scoring};
use crate::endgame::pass_resign;

/// A game in which either colour may move at any time, as GTP allows.
#[derive(Clone, Debug)]
pub struct GoGame {
    /// Boxed, since a game is moved about and a board takes 20 kB of the stack each time.
    position: Box<Go>,
    komi: Komi,
    handicap: Handicap,
    history: GameHistory,
}

impl GoGame {
    /// The komi, without any handicap compensation.
    pub fn komi(&self) -> Komi {
        self.komi
    }

    /// Changes the komi, in mid-game too.
    pub fn set_komi(&mut self, komi: Komi) {
        self.komi = komi;
        self.update_search_komi();
    }

    /// The rule set.
    pub fn rules(&self) -> Rules {
        self.position.rules
    }

    /// Changes the rule set, in mid-game too.
    pub fn set_rules(&mut self, rules: Rules) {
        self.position.rules = rules;
        self.update_search_komi();
    }

    /// The number of handicap stones, which the rules may compensate. Unless it was stated, it
    /// follows from the first moves.
    pub fn handicap(&self) -> u32 {
        self.handicap.stones(self.history.plies(), self.position.size().area())
    }

    /// States the number of handicap stones, without changing the board.
    pub fn set_handicap(&mut self, handicap: u32) {
        self.handicap = Handicap::Stated(handicap);
        self.update_search_komi();
    }

    /// Every stone on the board.
    pub fn stones(&self) -> impl Iterator<Item = (Color, Vertex)> {
        self.position.board.stones().map(|(color, point)| (color, point.vertex()))
    }

    /// The stones that `color` has taken off the board, or been given by a suicide.
    pub fn prisoners(&self, color: Color) -> usize {
        let removed = self.history.plies().iter().flat_map(|step| &step.removed);
        removed.filter(|(owner, _)| *owner != color).count()
    }

    /// Resumes play after two passes, so that it takes two more to end the game.
    pub fn resume(&mut self) {
        self.position.state.passes = 0;
    }

    /// The point that the side to move may not retake at once, if there is a ko.
    pub fn ko(&self) -> Option<Vertex> {
        self.position.state.ko.map(Point::vertex)
    }

    /// Whether a move that is otherwise legal would break the rule set's superko.
    pub fn is_superko(&self, color: Color, vertex: Vertex) -> bool {
        self.position.size().contains(vertex) && {
            let point = Point::from_vertex(vertex);
            self.position.check_legal(color, point).is_ok()
                && self.violates_superko(self.rules().ko, color, point)
        }
    }

    /// Like [`turn`](Game::turn), for a player who must capture dead stones rather than pass.
    pub fn cleanup_turn(&self, color: Color) -> Turn<Go> {
        let mut root = self.root(color);
        root.position.state.passes = 0;
        root.position.rules.removes_dead = false;
        Turn::Choose(Box::new(pass_resign::without_pass(*root)))
    }

    /// Whether a search of `root` is a reason to resign. `threshold` replaces the default win rate.
    ///
    /// The sides must have taken turns for some time, so a position that was set up by `play` gets
    /// a move. White starts a handicap game far behind, so there it takes twice as long. A search
    /// under other rules, as in a cleanup, says nothing about who has won.
    pub fn should_resign(
        &self,
        root: &Root<Go>,
        report: &Report,
        search_kind: SearchKind,
        threshold: Option<f32>,
    ) -> bool {
        let thirds_of_board = if self.handicap() > 0 { 2 } else { 1 };
        let moves = (thirds_of_board * self.position.size().area()).div_ceil(3);
        self.history.ends_with_alternating_moves(moves)
            && root.position.rules == self.rules()
            && pass_resign::should_resign(report, search_kind, threshold)
    }

    /// The position as a search would be given it, with its history attached.
    pub(crate) fn position_with_history(&self) -> Go {
        let mut root = self.root(self.position.to_move());
        self.extend_root_for_network(&mut root);
        root.position
    }

    /// Adds the mover's own eyes to a root's moves, but still no suicide and no repetition.
    pub fn add_own_eyes(&self, root: &mut Root<Go>) {
        let board = &root.position.board;
        let color = root.position.to_move();
        let eyes = board
            .empties()
            .iter()
            .filter(|&&point| board.is_eye(color, point) && board.would_have_liberty(color, point));
        root.moves
            .extend(eyes.map(|eye| eye.mv()).filter(|&mv| !self.repeats_any_position(color, mv)));
    }

    /// Adds the mover's eyes and the pass, even in a cleanup, and attaches the history.
    pub(crate) fn extend_root_for_network(&self, root: &mut Root<Go>) {
        self.add_own_eyes(root);
        root.moves.extend(Some(Move::PASS).filter(|pass| !root.moves.contains(pass)));
        root.position.history = Some(Arc::new(self.history.board_history(&root.position)));
    }

    /// The komi plus White's compensation for the handicap.
    fn total_komi(&self) -> f64 {
        self.komi.points() + f64::from(self.rules().handicap_bonus.points(self.handicap()))
    }

    /// Sets the komi of the searches' position. They count by area, so under territory scoring
    /// White is also given a point for each handicap stone.
    fn update_search_komi(&mut self) {
        let uncounted =
            if self.rules().scoring == Scoring::Territory { self.handicap() } else { 0 };
        self.position.komi = self.total_komi() + f64::from(uncounted);
    }

    /// Whether a move that is not suicide would repeat any earlier position.
    fn repeats_any_position(&self, color: Color, mv: Move) -> bool {
        Point::from_move(mv).is_some_and(|point| {
            self.history.was_vacated(point)
                && self.violates_superko(KoRule::Positional, color, point)
        })
    }

    fn violates_superko(&self, rule: KoRule, color: Color, point: Point) -> bool {
        let earlier = || self.history.times_seen(self.position.board.hash_after(color, point));
        match rule {
            KoRule::Simple => false,
            KoRule::Positional => earlier() != [0; 2],
            KoRule::Situational => earlier()[!color] > 0,
        }
    }

    /// The root for a search, which never repeats a position, whatever the rules allow.
    fn root(&self, color: Color) -> Box<Root<Go>> {
        let moves = Vec::with_capacity(self.position.empties() as usize + 1);
        let history = self.history.line_before(color);
        let avoided = Vec::new();
        let mut root =
            Box::new(Root { position: Go::clone(&self.position), moves, history, avoided });
        root.position.set_to_move(color);
        if self.rules().scoring == Scoring::Territory {
            let played =
                |side| self.position.board.stone_count(side) as i32 + self.prisoners(!side) as i32;
            root.position.extra_stones =
                played(Color::Black) - played(Color::White) - self.handicap() as i32;
        }
        root.moves.extend(
            root.position.sensible_moves().filter(|&mv| !self.repeats_any_position(color, mv)),
        );
        if root.moves.is_empty() {
            root.moves.push(Move::PASS);
        }
        root
    }
}

impl Game for GoGame {
    type Board = Go;

    fn starting_at(position: Go) -> Self {
        let mut history = GameHistory::new();
        let stones = position.board.stones();
        history.edit(stones.map(|(color, point)| PointChange {
            point,
            before: None,
            after: Some(color),
        }));
        let is_empty = position.board.stones().next().is_none();
        let handicap = if is_empty { Handicap::FromMoves } else { Handicap::Stated(0) };
        Self { position: Box::new(position), komi: Komi::default(), handicap, history }
    }

    fn restart(&mut self, start: Go) {
        let rules = self.rules();
        *self = Self { komi: self.komi, ..Self::starting_at(start) };
        self.set_rules(rules);
    }

    fn board(&self) -> &Go {
        &self.position
    }

    /// Refuses to retake a simple ko, but tolerates longer repetitions, since controllers differ.
    fn play(&mut self, color: Color, action: Action) -> Result<(), IllegalMove> {
        self.check_room()?;
        let (mv, removed) = match action {
            Action::Pass => (Move::PASS, Vec::new()),
            Action::Place(vertex) if self.position.size().contains(vertex) => {
                let point = Point::from_vertex(vertex);
                self.position.check_legal(color, point)?;
                (point.mv(), self.position.board.stones_removed_by(color, point))
            }
            Action::Place(_) => return Err(IllegalMove::OffBoard),
        };
        let state_before = self.position.state;
        let hash_before = self.position.board.hash();
        self.history.push(Ply { color, mv, state_before, hash_before, removed });
        self.position.set_to_move(color);
        self.position.play(mv);
        self.update_search_komi();
        Ok(())
    }

    fn steps(&self) -> usize {
        self.history.plies().len()
    }

    fn undo(&mut self) {
        self.revert_edits();
        self.history.pop().inspect(|step| step.undo(&mut self.position));
        self.update_search_komi();
    }

    fn edit(&mut self, stones: &[(Color, Vertex)], to_move: Color) -> Result<(), SetupError> {
        self.replace_stones(stones)?;
        if to_move != self.position.to_move() {
            self.set_to_move(to_move);
        }
        Ok(())
    }

    fn history(&self) -> Vec<Step> {
        self.history.to_steps(self.position.to_move())
    }

    /// Applies the rule set's superko, unlike [`play`](Self::play).
    fn legal_vertices(&self, color: Color) -> Vec<Vertex> {
        let is_legal = |&point: &Point| {
            self.position.check_legal(color, point).is_ok()
                && !self.violates_superko(self.rules().ko, color, point)
        };
        self.position.board.points().filter(is_legal).map(Point::vertex).collect()
    }

    fn turn(&self, color: Color) -> Result<Turn<Go>, IllegalMove> {
        Ok(Turn::Choose(self.root(color)))
    }

    /// Estimates the dead stones, and what is left to play.
    fn score(&self) -> Option<Outcome> {
        Some(self.estimator(None).score())
    }
}
