//! KataGo's version 7 input features: the spatial planes and the global features.
//!
//! The indexes and scales are those of `fillRowV7` in KataGo's `nninputs.cpp`.

use plyboard_core::{Board, Color, Key, Move, Position, Size};
use plyboard_nn::katago::{GLOBAL_FEATURES, Inputs, METADATA_FEATURES};

use super::ladders::{InputLadderReader, LadderResult};
use super::search_state::{HistoryInputs, PassHandling, SearchState};
use super::symmetry::NnSymmetry;
use crate::Go;
use crate::board::history::RECENT_POSITIONS;
use crate::board::point::{Grid, Point};
use crate::board::rules::{KoRule, Scoring};
use crate::board::scoring::sign;
use crate::board::tactical_board::TacticalBoard;
use crate::endgame::life::Benson;

/// The index of the first plane in each group. The missing indexes are for the encore phases of
/// KataGo's own territory rules.
#[derive(Clone, Copy)]
enum Plane {
    /// The mover's stones, and then the opponent's.
    Stones = 1,
    /// Stones with one, two and three liberties.
    Liberties = 3,
    /// The points that ko or superko forbids.
    KoBanned = 6,
    /// The last move, and then the four before it.
    Moves = 9,
    /// Stones in ladders now, a move ago and two moves ago.
    Laddered = 14,
    /// The mover's ataris that start a working ladder.
    LadderAtaris = 17,
    /// The mover's area and then the opponent's: pass-alive area by Benson's algorithm, and the
    /// other stones and territory.
    PassAliveArea = 18,
}

impl Plane {
    fn bit(self, offset: usize) -> u32 {
        1 << (self as usize + offset)
    }
}

/// The number of positions whose ladders are cached. A leaf needs those of three positions, two of
/// which were lately leaves themselves.
const LADDER_CACHE_SIZE: usize = 256;
/// The komi input is clipped to the board's area plus this, as by KataGo's constant of this name.
const KOMI_CLIP_RADIUS: f64 = 20.0;

/// Makes inputs for boards of one size. Once its buffers have grown it allocates nothing.
pub(super) struct InputEncoder {
    assumes_suicide: bool,
    benson: Benson,
    reader: InputLadderReader,
    blank: Box<TacticalBoard>,
    board: Box<TacticalBoard>,
    /// A direct-mapped cache of ladder results, by the key of the position.
    ladder_cache: Vec<(Option<Key>, Vec<LadderResult>)>,
    planes: Box<Grid<u32>>,
}

impl InputEncoder {
    pub fn new(size: Size, assumes_suicide: bool) -> Self {
        let blank = Box::new(TacticalBoard::new(size));
        // A point has at most one result, or two if it is an atari on both colours.
        let slot = |_| (None, Vec::with_capacity(2 * size.area()));
        Self {
            assumes_suicide,
            benson: Benson::default(),
            reader: InputLadderReader::default(),
            board: blank.clone(),
            blank,
            ladder_cache: (0..LADDER_CACHE_SIZE).map(slot).collect(),
            planes: Box::new(Grid::filled(0)),
        }
    }

    pub fn encode(
        &mut self,
        search_state: &SearchState,
        pass_handling: PassHandling,
        symmetry: NnSymmetry,
        into: &mut Inputs,
    ) {
        let position = &*search_state.position;
        let history = search_state.history_inputs(pass_handling);
        *self.planes = Grid::filled(0);
        for ago in (0..=RECENT_POSITIONS).rev() {
            self.mark_ladders(search_state.position_ago(ago.min(history.move_count)), ago);
        }
        self.mark_stones(position);
        self.mark_area(position);
        search_state
            .ko_banned
            .iter()
            .for_each(|&point| self.planes[point] |= Plane::KoBanned.bit(0));
        for (ago, &mv) in search_state.recent_moves[..history.move_count].iter().enumerate() {
            Point::from_move(mv).inspect(|&point| self.planes[point] |= Plane::Moves.bit(ago));
        }
        let size = position.size();
        into.points.resize(size.area(), 0);
        size.vertices().for_each(|at| {
            into.points[symmetry.nn_index(size, at)] = self.planes[Point::from_vertex(at)];
        });
        into.globals = global_features(search_state, history);
        if let Some(profile) = search_state.settings.human_profile {
            let metadata = into.metadata.get_or_insert_with(|| Box::new([0.0; METADATA_FEATURES]));
            profile.encode(position.to_move(), size.area(), metadata);
        }
    }

    fn mark_ladders(&mut self, position: &Go, ago: usize) {
        let ko = position.state.ko.map_or(0, Point::index);
        let key = Key::of([position.board.hash(), ko as u64]);
        let (known, results) = &mut self.ladder_cache[key.bits() as usize % LADDER_CACHE_SIZE];
        if known.replace(key) != Some(key) {
            results.clear();
            self.board.set_up(&self.blank, position);
            self.reader.read(&self.board, |result| results.push(result));
        }
        for &result in results.iter() {
            match result {
                LadderResult::Caught(stone) => self.planes[stone] |= Plane::Laddered.bit(ago),
                LadderResult::Catches(point, prey) if ago == 0 && prey != position.to_move() => {
                    self.planes[point] |= Plane::LadderAtaris.bit(0);
                }
                LadderResult::Catches(..) => {}
            }
        }
    }

    fn mark_stones(&mut self, position: &Go) {
        let board = &position.board;
        let mut liberties = Grid::filled(0_u16);
        for &point in board.empties() {
            let chains =
                Color::BOTH.into_iter().flat_map(|color| board.chains_around(color, point));
            chains.for_each(|head| liberties[head] += 1);
        }
        for (color, stone) in board.stones() {
            self.planes[stone] |= Plane::Stones.bit(usize::from(color != position.to_move()));
            if let count @ 1..=3 = liberties[board.head(stone)] {
                self.planes[stone] |= Plane::Liberties.bit(usize::from(count - 1));
            }
        }
    }

    fn mark_area(&mut self, position: &Go) {
        if position.rules.scoring == Scoring::Territory {
            return;
        }
        let suicide = self.assumes_suicide || position.rules.suicide;
        let owners = self.benson.area(&position.board, suicide);
        for point in position.board.points() {
            if let Some(owner) = owners[point] {
                self.planes[point] |=
                    Plane::PassAliveArea.bit(usize::from(owner != position.to_move()));
            }
        }
    }
}

fn global_features(search_state: &SearchState, history: HistoryInputs) -> [f32; GLOBAL_FEATURES] {
    let Go { rules, state, ref board, .. } = *search_state.position;
    let area = board.size().area() as f64;
    let komi = -f64::from(sign(state.to_move)) * search_state.position.komi_so_far();
    let komi = komi.clamp(-area - KOMI_CLIP_RADIUS, area + KOMI_CLIP_RADIUS) as f32;
    let by_territory = rules.scoring == Scoring::Territory;

    let mut globals = [0.0; GLOBAL_FEATURES];
    for (global, &mv) in globals.iter_mut().zip(&search_state.recent_moves[..history.move_count]) {
        *global = f32::from(mv == Move::PASS);
    }
    globals[5] = komi / 20.0;
    [globals[6], globals[7]] = match rules.ko {
        KoRule::Simple => [0.0, 0.0],
        KoRule::Positional => [1.0, 0.5],
        KoRule::Situational => [1.0, -0.5],
    };
    globals[8] = rules.suicide.into();
    // The scoring, and the tax on points in seki that goes with it.
    [globals[9], globals[10]] = [by_territory.into(); 2];
    globals[14] = history.pass_would_end.into();
    globals[15] = (search_state.advantage() != 0.0).into();
    globals[16] = search_state.advantage() / 2.0;
    globals[18] = if by_territory { 0.0 } else { parity_wave(komi - (area % 2.0) as f32) };
    globals
}

/// KataGo's komi parity input, a triangle wave. By area, margins go in steps of two, and this says
/// how near the komi is to tipping one.
fn parity_wave(excess: f32) -> f32 {
    match excess.rem_euclid(2.0) {
        phase @ ..0.5 => phase,
        phase @ ..1.5 => 1.0 - phase,
        phase => phase - 2.0,
    }
}
