//! The positions that episodes start from.

use plyboard_core::{Action, Board, Color, Game, Position, Rng, Size};

use super::crowded::{crowded, with_seki_or_nakade};
use super::{BoardClass, SamplerConfig, between, logistic, weighted};
use crate::board::light_board::LightBoard;
use crate::{Go, GoGame, Komi, Rules, Scoring, fixed_handicap};

/// The weight of [`StartKind::Record`] when records are plentiful.
const MAX_RECORD_WEIGHT: usize = 3000;

/// How an episode begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StartKind {
    /// Anywhere in a recorded game.
    Record,
    /// Where a recorded game stops, which is before the dame and the passes.
    RecordEnd,
    Empty,
    /// After a few random moves.
    Scattered,
    Handicap,
    /// On a board that random chains nearly fill.
    Crowded,
    /// On a finished board with a seki or a nakade.
    SekiOrNakade,
}

impl StartKind {
    /// Draws a kind of start. The weights count episodes: one from a record gives a few labels, and
    /// a whole game dozens.
    pub fn random(config: &SamplerConfig, rng: &mut Rng) -> Self {
        let [record_end, crowded, seki] = match config.class {
            BoardClass::Small => [2, 25, 350],
            BoardClass::Medium => [2, 10, 120],
            BoardClass::Large => [60, 12, 90],
        };
        // With few records, the same positions would be labelled again and again.
        let record = config.records.len().div_ceil(2).min(MAX_RECORD_WEIGHT);
        let handicap = if config.class == BoardClass::Small { 8 } else { 25 };
        weighted(
            rng,
            [
                (Self::Record, record),
                (Self::RecordEnd, record_end.min(record)),
                (Self::Empty, 45),
                (Self::Scattered, 25),
                (Self::Handicap, handicap),
                (Self::Crowded, crowded),
                (Self::SekiOrNakade, seki),
            ],
        )
    }

    pub fn game(self, config: &SamplerConfig, rng: &mut Rng) -> GoGame {
        let is_recorded = matches!(self, Self::Record | Self::RecordEnd);
        let size = if is_recorded {
            Size::square(config.class.side())
        } else {
            random_size(config.class, rng)
        };
        let mut game = GoGame::starting_at(Go::new(size));
        match self {
            Self::Record | Self::RecordEnd => {
                let mut draw = || &config.records[rng.below(config.records.len())];
                let (record, moves) = if self == Self::Record {
                    let record = draw();
                    (record, rng.below(record.move_count()))
                } else {
                    // The longest of a few was probably counted, and not resigned.
                    let record = [draw(), draw(), draw()]
                        .into_iter()
                        .fold(draw(), |a, b| if a.move_count() > b.move_count() { a } else { b });
                    (record, record.move_count())
                };
                game = record.game_after(moves);
            }
            Self::Empty => {}
            Self::Scattered => scatter(&mut game, rng),
            Self::Handicap => place_handicap(&mut game, rng),
            Self::Crowded => set_up(&mut game, &crowded(size, rng), rng),
            Self::SekiOrNakade => set_up(&mut game, &with_seki_or_nakade(size, rng), rng),
        }
        game.set_rules(random_rules(rng));
        game.set_komi(random_komi(&game, rng));
        game
    }
}

fn random_size(class: BoardClass, rng: &mut Rng) -> Size {
    let (min, main_size_percent) = match class {
        BoardClass::Small => (3, 72),
        BoardClass::Medium => (10, 70),
        BoardClass::Large => (14, 80),
    };
    // The larger of two draws, since the smallest boards have few positions to learn.
    let mut side = |min| {
        let max = usize::from(class.side());
        between(rng, min, max).max(between(rng, min, max)) as u8
    };
    let long = side(min);
    let short = side(min / 3 + 1);
    let others =
        [Size::square(long), Size::new(long, short)].map(|it| (it, (100 - main_size_percent) / 2));
    weighted(rng, [(Size::square(class.side()), main_size_percent), others[0], others[1]])
}

fn random_rules(rng: &mut Rng) -> Rules {
    weighted(
        rng,
        [
            (Rules::CHINESE, 45),
            (Rules::JAPANESE, 28),
            (Rules::CHINESE_KGS, 8),
            (Rules::AGA, 6),
            (Rules::NEW_ZEALAND, 3),
            (Rules::TROMP_TAYLOR, 10),
        ],
    )
}

fn random_komi(game: &GoGame, rng: &mut Rng) -> Komi {
    let typical = match game.rules().scoring {
        _ if game.handicap() > 0 => weighted(rng, [(0.5, 85), (0.0, 7), (7.5, 8)]),
        Scoring::Area => weighted(rng, [(7.5, 55), (7.0, 25), (6.5, 15), (5.5, 5)]),
        Scoring::Territory => weighted(rng, [(6.5, 65), (6.0, 15), (5.5, 12), (7.5, 8)]),
    };
    let noise = logistic(rng);
    let side = f32::from(game.board().size().longer_side());
    let near = typical + 2.0 * noise;
    let far = typical + 0.6 * side * noise;
    Komi::nearest_half(weighted(rng, [(typical, 76), (near, 15), (0.5, 4), (0.0, 1), (far, 4)]))
}

fn scatter(game: &mut GoGame, rng: &mut Rng) {
    for _ in 0..between(rng, 1, 1 + game.board().size().area() / 30) {
        let mover = game.board().to_move();
        let action = rng.pick(&game.legal_vertices(mover)).map_or(Action::Pass, Action::Place);
        // The move is legal.
        let _ = game.play(mover, action);
    }
}

/// Places a fixed or a random handicap. A board that is too small for one is left empty.
fn place_handicap(game: &mut GoGame, rng: &mut Rng) {
    let size = game.board().size();
    let count = between(rng, 2, if size.area() > 200 { 9 } else { 5 });
    let is_inner = |at: u8, side: u8| at >= 2 && at + 2 < side;
    let mut free: Vec<_> = size
        .vertices()
        .filter(|at| is_inner(at.column, size.width) && is_inner(at.row, size.height))
        .collect();
    rng.shuffle(&mut free);
    free.truncate(count);
    let stones = fixed_handicap(size, count).filter(|_| rng.unit() < 0.85).unwrap_or(free);
    if stones.len() > 1 {
        // They are different points, and too few to fill the board.
        let _ = game.set_up_handicap(&stones);
    }
}

fn set_up(game: &mut GoGame, board: &LightBoard, rng: &mut Rng) {
    let stones: Vec<_> = board.stones().map(|(color, point)| (color, point.vertex())).collect();
    // These stones stand together on a board of the same size.
    let _ = game.set_up(&stones);
    game.set_to_move(Color::BOTH[rng.below(2)]);
}
