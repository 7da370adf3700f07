//! A position in a search, with the history that the input features and superko need.

use std::sync::Arc;

use arrayvec::ArrayVec;
use plyboard_core::{Color, Key, Move, Position, Size, Vertex};

use super::HumanProfile;
use crate::Go;
use crate::board::history::{BoardHistory, RECENT_MOVES, RECENT_POSITIONS};
use crate::board::light_board::stone_hash;
use crate::board::point::Point;
use crate::board::rules::{KoRule, Scoring};
use crate::board::scoring::sign;

/// The subtree value bias key covers the points within this many lines of the last move: 5x5, as in
/// KataGo.
const BIAS_PATTERN_RADIUS: u8 = 2;

/// How recent passes are shown to a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PassHandling {
    /// Passes are shown as KataGo's `kata-raw-nn` shows them.
    Raw,
    /// Passes are shown as a search needs them, where nobody has to capture dead stones unless the
    /// rules say so.
    Play,
}

/// How much of the move history a network is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct HistoryInputs {
    pub move_count: usize,
    pub pass_would_end: bool,
}

/// How a search shows positions to its network.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct InputSettings {
    /// Black's playout doubling advantage, which is negative if White has one.
    pub black_advantage: f32,
    /// Whether the moves before the root are hidden.
    pub ignores_pre_root_history: bool,
    /// Whether each evaluation is in a random symmetry, and not the identity.
    pub randomizes_symmetry: bool,
    /// Whom the network imitates, if it is of that kind.
    pub human_profile: Option<HumanProfile>,
}

/// One thread's current position, which it reaches by replaying a path from the root.
pub(super) struct SearchState {
    root: Box<Go>,
    history: Arc<BoardHistory>,
    pub position: Box<Go>,
    /// The previous positions, the latest first. Only as many as there are `recent_moves` are
    /// valid.
    earlier_positions: [Box<Go>; RECENT_POSITIONS],
    /// The last moves, the latest first.
    pub recent_moves: ArrayVec<Move, RECENT_MOVES>,
    /// For each move since the root: its player, and the hash of the stones before it.
    path: Vec<(Color, u64)>,
    /// The empty points on which the mover may not play, because of ko or superko.
    pub ko_banned: Vec<Point>,
    pub settings: InputSettings,
}

impl SearchState {
    pub fn new(root: &Go) -> Self {
        // Copies must not share the history, or threads would contend for its reference count.
        let bare = || Box::new(Go { history: None, ..root.clone() });
        let mut search_state = Self {
            root: bare(),
            history: root.history.clone().unwrap_or_default(),
            position: bare(),
            earlier_positions: [bare(), bare()],
            recent_moves: ArrayVec::new(),
            path: Vec::new(),
            ko_banned: Vec::with_capacity(root.board.size().area()),
            settings: InputSettings::default(),
        };
        search_state.go_to(&[]);
        search_state
    }

    /// Goes to the position after these legal moves from the root.
    pub fn go_to(&mut self, line: &[Move]) {
        Go::clone_from(&mut self.position, &self.root);
        self.path.clear();
        for (&mv, ago) in line.iter().zip((0..line.len()).rev()) {
            let mover = self.position.to_move();
            if let Some(earlier) = self.earlier_positions.get_mut(ago) {
                Go::clone_from(earlier, &self.position);
            }
            self.path.push((mover, self.position.board.hash()));
            self.position.play(mv);
            self.position.extra_stones += sign(mover) * i32::from(mv != Move::PASS);
        }
        for (earlier, known) in
            self.earlier_positions.iter_mut().skip(line.len()).zip(&self.history.positions)
        {
            Go::clone_from(earlier, known);
        }
        self.recent_moves =
            line.iter().rev().chain(&self.history.moves).copied().take(RECENT_MOVES).collect();
        self.find_ko_bans();
    }

    fn find_ko_bans(&mut self) {
        let position = &*self.position;
        let mover = self.position.to_move();
        let repeats = |point| {
            let hash = position.board.hash_after(mover, point);
            let counts = |side| position.rules.ko == KoRule::Positional || side != mover;
            let times = self.history.position_counts.get(&hash).copied().unwrap_or_default();
            Color::BOTH.into_iter().any(|side| times[side] > 0 && counts(side))
                || self.path.iter().any(|&(side, seen)| seen == hash && counts(side))
        };
        self.ko_banned.clear();
        self.ko_banned.extend(position.state.ko);
        if position.rules.ko != KoRule::Simple {
            let is_banned = |&at: &Point| position.check_legal(mover, at).is_ok() && repeats(at);
            self.ko_banned.extend(position.board.empties().iter().copied().filter(is_banned));
        }
    }

    /// The number of moves since the root.
    pub fn ply(&self) -> usize {
        self.path.len()
    }

    /// The playout doubling advantage of the side to move.
    pub fn advantage(&self) -> f32 {
        // Adding zero turns a negative zero into a positive one, which has the same key as no
        // advantage.
        sign(self.position.to_move()) as f32 * self.settings.black_advantage + 0.0
    }

    pub fn is_legal(&self, point: Point) -> bool {
        self.position.check_legal(self.position.to_move(), point).is_ok()
            && !self.ko_banned.contains(&point)
    }

    /// The position `moves` moves ago, which must be no more than are remembered.
    pub fn position_ago(&self, moves: usize) -> &Go {
        moves.checked_sub(1).map_or(&self.position, |index| &self.earlier_positions[index])
    }

    /// Chooses the history to show. A network has learned that the game is counted as it stands
    /// after two passes. Where that is not so, the passes are hidden, and with them the moves
    /// before.
    pub fn history_inputs(&self, pass_handling: PassHandling) -> HistoryInputs {
        let Go { rules, state, ref board, .. } = *self.position;
        let passes = self.recent_moves.iter().take_while(|&&mv| mv == Move::PASS).count();
        let is_return = pass_handling == PassHandling::Raw
            && rules.ko == KoRule::Simple
            && self.history.passes.contains(&(state.to_move, board.hash()));
        let is_hidden = match (rules.scoring, pass_handling) {
            (_, PassHandling::Play) if passes > 0 && state.passes == 0 => true,
            (Scoring::Territory, _) => passes > 1,
            (Scoring::Area, PassHandling::Raw) => rules.removes_dead && passes == 1 && !is_return,
            (Scoring::Area, PassHandling::Play) => rules.removes_dead && passes > 0,
        };
        // If play has resumed after two passes, the history goes back only to the second.
        let ending = self.recent_moves.windows(2).position(|pair| pair == [Move::PASS; 2]);
        let known = ending.map_or(self.recent_moves.len(), |last_pass| last_pass + 1);
        let max_moves = if self.settings.ignores_pre_root_history { self.ply() } else { known };
        match is_hidden {
            true => HistoryInputs { move_count: 0, pass_would_end: false },
            false => HistoryInputs {
                move_count: known.min(max_moves),
                pass_would_end: passes > 0 || is_return,
            },
        }
    }

    /// The key for KataGo's subtree value bias: the last two moves, the ko, and the 5x5 square
    /// around the last move as it was before that move. `None` after a pass.
    pub fn value_bias_key(&self) -> Option<Key> {
        let last = Point::from_move(*self.recent_moves.first()?)?.vertex();
        let before = self.position_ago(1);
        let reply_to = self.recent_moves.get(1)?;
        let near = |at: u8, length: u8| {
            at.saturating_sub(BIAS_PATTERN_RADIUS)..length.min(at + BIAS_PATTERN_RADIUS + 1)
        };
        let Size { width, height } = before.board.size();
        let square = near(last.row, height)
            .flat_map(|row| near(last.column, width).map(move |it| Vertex::new(it, row)));
        // A stone in atari counts as another kind of stone.
        let stones = square.map(Point::from_vertex).fold(0, |hash, point| {
            let stone = before.board.cell(point).color();
            hash ^ stone.map_or(0, |color| {
                stone_hash(color, point).rotate_left(before.board.is_in_atari(point).into())
            })
        });
        let ko = before.state.ko.map_or(0, Point::index);
        let rest = [self.recent_moves[0].index(), reply_to.index(), ko, before.to_move() as usize];
        Some(Key::of([stones, rest.into_iter().fold(0, |word, it| word << 16 | it as u64)]))
    }

    /// The transposition key. It leaves out the order of the last moves, which a network makes
    /// little of, so that transpositions share an evaluation.
    pub fn key(&self) -> Key {
        let rules = self.position.rules;
        let rules = [rules.ko as u8, rules.scoring as u8, rules.removes_dead.into(), 0];
        let bans =
            self.ko_banned.iter().fold(0, |bans, ban| bans ^ Key::of([ban.index() as u64]).bits());
        Key::of([
            self.position.key().bits(),
            self.position.komi_so_far().to_bits(),
            u64::from(self.advantage().to_bits()) << u32::BITS
                | u64::from(u32::from_le_bytes(rules)),
            bans ^ self.settings.human_profile.map_or(0, HumanProfile::id),
        ])
    }
}
