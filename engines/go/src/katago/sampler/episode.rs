//! A game or a part of one, and who makes its moves.

use plyboard_core::{Action, Board, Color, Game, Move, Position, Rng};
use plyboard_search::mcts::MovePrior;

use super::start::StartKind;
use super::{SamplerConfig, SamplerEvaluation, between, logistic, weighted};
use crate::board::point::Point;
use crate::board::scoring::sign;
use crate::board::tactical_board::{LadderReader, TacticalBoard};
use crate::katago::symmetry::NnSymmetry;
use crate::policy::patterns::PatternWeights;
use crate::{GoGame, Komi};

/// Above this mean absolute ownership a game is nearly over. One in which a pass has become
/// plausible is then often abandoned, since a teacher can take long to capture every dead stone.
const SETTLED_CERTAINTY: f32 = 0.96;
/// The share of moves that are passes whatever the position, as when a user passes too early.
const RANDOM_PASS_PROBABILITY: f32 = 0.003;
/// The change of the lead in one move that marks a fight or a blunder, as a part of the board's
/// side.
const MIN_SWING: f32 = 0.2;

/// Who makes the moves between two labelled positions. Positions of one game have nearly the same
/// ownership, so labels teach more when they are some moves apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum GapPlayer {
    /// Nobody: every position is labelled.
    None,
    /// The pattern policy, which costs next to nothing and makes the mistakes that a search must
    /// learn to punish.
    Patterns,
    /// The actor: a cheap network.
    Actor,
}

pub(super) struct Episode {
    pub game: GoGame,
    gap_player: GapPlayer,
    /// The most moves between two labels.
    max_gap: usize,
    /// The number of moves that the actor has left before the next label.
    gap_left: usize,
    labels_left: usize,
    /// Black's lead before komi, at the last position that was evaluated.
    pub last_lead: Option<f32>,
    temperature: f32,
    /// Whether the side that leads plays carelessly, which keeps the game close.
    balances_play: bool,
    /// Whether the komi moves to make a decided game even again.
    balances_komi: bool,
    /// Whether ladders are played out, be they good or bad.
    runs_ladders: bool,
}

impl Episode {
    pub fn start(config: &SamplerConfig, rng: &mut Rng) -> Self {
        let start = StartKind::random(config, rng);
        let game = start.game(config, rng);
        let area = game.board().size().area();
        let [none, patterns, actor] = match start {
            StartKind::Record => [0, 1, 2],
            StartKind::SekiOrNakade => [1, 0, 0],
            StartKind::RecordEnd => [1, 0, 4],
            StartKind::Crowded => [2, 1, 2],
            _ if area > 100 => [1, 6, 16],
            _ => [6, 6, 10],
        };
        let actor = if config.has_actor { actor } else { 0 };
        let gap_player = weighted(
            rng,
            [(GapPlayer::None, none), (GapPlayer::Patterns, patterns), (GapPlayer::Actor, actor)],
        );
        let mut episode = Self {
            game,
            gap_player,
            max_gap: if gap_player == GapPlayer::None { 0 } else { 2 + area / 70 },
            gap_left: 0,
            labels_left: match start {
                StartKind::Record => weighted(rng, [(1, 35), (2, 30), (4, 25), (8, 10)]),
                StartKind::SekiOrNakade => weighted(rng, [(1, 5), (2, 3), (6, 2)]),
                _ => usize::MAX,
            },
            last_lead: None,
            temperature: weighted(rng, [(0.7, 35), (1.0, 50), (1.3, 15)]),
            balances_play: rng.unit() < 0.75,
            balances_komi: rng.unit() < 0.5,
            runs_ladders: rng.unit() < 0.1,
        };
        if start == StartKind::Record {
            let moves = weighted(rng, [(0, 35), (1, 30), (2, 15), (3, 10), (6, 7), (12, 3)]);
            // The actor's moves lead to positions like the leaves of a search from this one.
            episode.play_unlabelled(moves, rng);
        } else if !matches!(start, StartKind::RecordEnd | StartKind::SekiOrNakade)
            && rng.unit() < 0.7
        {
            // Few first positions differ, so most of them go unlabelled.
            episode.start_gap(rng);
        }
        episode
    }

    pub fn wants_label(&self) -> bool {
        self.gap_left == 0
    }

    /// Plays on from the evaluated position. Returns whether the episode goes on.
    pub fn advance(&mut self, evaluation: SamplerEvaluation, rng: &mut Rng) -> bool {
        let is_label = self.wants_label();
        let swings = self.detect_swing(evaluation.lead);
        if swings && !is_label {
            // The actor misjudged this position or the one before, so the teacher is shown it.
            self.gap_left = 0;
            return true;
        }
        if is_label {
            self.labels_left -= usize::from(!swings);
            let top = evaluation.logits.iter().copied().fold(f32::MIN, f32::max);
            let could_end = evaluation.logits.last().is_some_and(|&pass| pass > top - 3.0);
            let drags = evaluation.certainty > SETTLED_CERTAINTY
                && rng.unit() < if could_end { 0.15 } else { 0.02 };
            if self.labels_left == 0 || drags {
                return false;
            }
            self.balance_komi(evaluation.lead, rng);
        }
        let size = self.game.board().size();
        let side = (size.area() as f32).sqrt();
        let carelessness = if self.balances_play {
            1.0 + 0.5 * (3.0 * evaluation.lead / side).tanh()
        } else {
            1.0
        };
        let slip = weighted(rng, [(1.0, 930), (2.0, 60), (100.0, 10)]);
        let logit = |mv| {
            let nn_index = Point::from_move(mv)
                .map_or(size.area(), |point| NnSymmetry::IDENTITY.nn_index(size, point.vertex()));
            evaluation.logits[nn_index]
        };
        let mut moves = self.candidates(rng);
        if rng.unit() < RANDOM_PASS_PROBABILITY {
            moves = vec![Move::PASS];
        }
        let temperature = self.temperature * carelessness * slip;
        let mv = sample(moves.into_iter().map(|mv| (mv, logit(mv) / temperature)), rng);
        self.play(mv);
        // The end of a game is always labelled: the search has to know when to pass.
        if mv == Move::PASS {
            self.gap_left = 0;
        } else if !is_label {
            self.gap_left -= 1;
        } else if evaluation.certainty < SETTLED_CERTAINTY || self.gap_player == GapPlayer::Actor {
            // Patterns never pass, and would fill a settled board's territory.
            self.start_gap(rng);
        }
        self.game.board().state.passes < 2 && self.game.steps() < 30 + 13 * size.area() / 10
    }

    /// Records the mover's lead, and returns whether it is far from that of the last evaluation.
    fn detect_swing(&mut self, lead: f32) -> bool {
        let board = self.game.board();
        let lead = sign(board.to_move()) as f32 * lead + self.game.komi().points() as f32;
        let min = MIN_SWING * (board.size().area() as f32).sqrt();
        self.last_lead.replace(lead).is_some_and(|last| (lead - last).abs() > min)
    }

    /// Draws the number of unlabelled moves before the next label.
    fn start_gap(&mut self, rng: &mut Rng) {
        self.play_unlabelled(between(rng, 0, self.max_gap), rng);
    }

    /// The patterns play their moves at once, and the actor as it is asked.
    fn play_unlabelled(&mut self, moves: usize, rng: &mut Rng) {
        match self.gap_player {
            GapPlayer::None | GapPlayer::Actor => self.gap_left = moves,
            GapPlayer::Patterns => self.play_patterns(moves, rng),
        }
    }

    fn balance_komi(&mut self, lead: f32, rng: &mut Rng) {
        let side = (self.game.board().size().area() as f32).sqrt();
        if self.balances_komi && lead.abs() > 0.4 * side && rng.unit() < 0.5 {
            let black_lead = sign(self.game.board().to_move()) as f32 * lead;
            let komi = self.game.komi().points() as f32 + black_lead + logistic(rng);
            if komi.abs() <= 3.0 * side {
                self.game.set_komi(Komi::nearest_half(komi));
            }
        }
    }

    fn play_patterns(&mut self, moves: usize, rng: &mut Rng) {
        for _ in 0..moves {
            let position = self.game.position_with_history();
            let is_sensible =
                |mv: &Move| Point::from_move(*mv).is_some_and(|it| position.is_sensible(it));
            let mut choices: Vec<_> = self
                .candidates(rng)
                .into_iter()
                .filter(is_sensible)
                .map(MovePrior::unrated)
                .collect();
            if choices.is_empty() {
                return;
            }
            let mut board = TacticalBoard::from_position(&position);
            let latest = position.history.iter().flat_map(|past| &past.moves);
            for (recent, &mv) in board.state.recent_moves.iter_mut().zip(latest) {
                *recent =
                    Point::from_move(mv).filter(|&it| position.board.cell(it).color().is_some());
            }
            PatternWeights::built_in().set_priors(
                &board,
                &mut LadderReader::default(),
                &mut choices,
            );
            self.play(sample(choices.iter().map(|it| (it.mv, it.prior.ln() / 0.8)), rng));
        }
    }

    /// The legal moves, or only those that go on with a ladder.
    fn candidates(&self, rng: &mut Rng) -> Vec<Move> {
        let legal = self.game.legal_vertices(self.game.board().to_move());
        let legal = legal.into_iter().map(Point::from_vertex);
        if self.runs_ladders && rng.unit() < 0.9 {
            let ladder = self.ladder_points();
            let moves: Vec<_> =
                legal.clone().filter(|point| ladder.contains(point)).map(Point::mv).collect();
            if !moves.is_empty() {
                return moves;
            }
        }
        legal.map(Point::mv).chain([Move::PASS]).collect()
    }

    /// The escape from an atari that the last move gave, or else the ataris on the last move's
    /// chain.
    fn ladder_points(&self) -> Vec<Point> {
        let position = self.game.position_with_history();
        let board = &position.board;
        let mover = position.to_move();
        let last =
            position.history.as_ref().and_then(|past| Point::from_move(*past.moves.first()?));
        let Some(last) = last.filter(|&it| board.cell(it).color() == Some(!mover)) else {
            return Vec::new();
        };
        let liberties = |color: Color, stone: Point| -> Vec<Point> {
            let touches = |&at: &Point| board.chains_around(color, at).contains(&board.head(stone));
            board.empties().iter().copied().filter(touches).collect()
        };
        match board.chains_around(mover, last).into_iter().find(|&head| board.is_in_atari(head)) {
            Some(head) => liberties(mover, head),
            None => Some(liberties(!mover, last)).filter(|it| it.len() == 2).unwrap_or_default(),
        }
    }

    fn play(&mut self, mv: Move) {
        let action = Point::from_move(mv).map_or(Action::Pass, |it| Action::Place(it.vertex()));
        // The move is legal, and an episode is far shorter than the longest game.
        let _ = self.game.play(self.game.board().to_move(), action);
    }
}

/// A draw from the softmax of the logits, by the Gumbel-max trick.
fn sample(logits: impl Iterator<Item = (Move, f32)>, rng: &mut Rng) -> Move {
    let noisy = logits.map(|(mv, logit)| (mv, logit + rng.gumbel()));
    noisy.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Move::PASS, |(mv, _)| mv)
}
