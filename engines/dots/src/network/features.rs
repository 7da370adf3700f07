//! What the network sees of a graph.
//!
//! There is an accumulator for each rotation of the board, and they share their weights. Each adds
//! up a row for the strings of every 2x2 window of boxes, and one for the long runs in every row of
//! boxes. Runs that no junction holds are taken off the board, since it does not matter where they
//! lie, and three more features stand for them and for the score.

use std::array;
use std::ops::Range;

use plyboard_core::transposed;
use plyboard_nn::nnue::Input;

use crate::edges::{Edges, ROW};
use crate::theory::Graph;

/// The boxes along a side of the largest board.
pub(super) const SIDE: usize = 5;
pub(super) const ROTATIONS: usize = 4;
/// The blocks of 16 pairs in an accumulator.
pub(super) const BLOCKS: usize = 2;

const WINDOWS: usize = (SIDE - 1) * (SIDE - 1);
/// The most turns before every move is loony: the strings less the coins, on the empty board.
const MAX_TURNS: usize = 2 * SIDE * (SIDE + 1) - SIDE * SIDE;
const TURNS_PER_PHASE: usize = 8;
const MAX_LEAD: i32 = 8;
/// The range that the controlled value of the loose runs is clamped to.
const CONTROLLED_VALUES: Range<i32> = -8..12;
/// The cap on the number of loose runs.
const MAX_RUNS: usize = 2;

const FIRST_LONG_FEATURE: usize = WINDOWS * CONFIGURATIONS.count;
const FIRST_TURNS_FEATURE: usize = FIRST_LONG_FEATURE + (SIDE << SIDE);
const FIRST_SCORE_FEATURE: usize = FIRST_TURNS_FEATURE + MAX_TURNS + 1;
const FIRST_RUNS_FEATURE: usize = FIRST_SCORE_FEATURE + 8 * (2 * MAX_LEAD as usize + 1);
const VALUE_COUNT: usize = (CONTROLLED_VALUES.end - CONTROLLED_VALUES.start) as usize;

/// A numbering of the sets of strings that a window can have in a graph, where no coin is on one.
struct Configurations {
    /// By the [`window_code`].
    numbers: [u16; 1 << 12],
    count: usize,
}

const CONFIGURATIONS: Configurations = {
    let mut all = Configurations { numbers: [0; _], count: 0 };
    let mut code = 0_usize;
    while code < all.numbers.len() {
        let (mut coin, mut is_valid) = (0, true);
        while coin < 4 {
            let (column, row) = (coin % 2, coin / 2);
            let sides = 0b101 << (2 * row + column) | 0b11 << (6 + 3 * row + column);
            is_valid &= (code & sides).count_ones() != 1;
            coin += 1;
        }
        if is_valid {
            all.numbers[code] = all.count as u16;
            all.count += 1;
        }
        code += 1;
    }
    all
};

/// The strings of the window whose lower left box is bit `first`: two horizontal ones from each of
/// three rows, and then three vertical ones from each of two.
#[inline(always)]
fn window_code(strings: Edges, first: usize) -> usize {
    // Each multiplication shifts the rows until they lie side by side.
    let horizontal = (strings.horizontal >> first & 0x03_0303) * (1 << 12 | 1 << 6 | 1);
    let vertical = (strings.vertical >> first & 0x0707) * (1 << 6 | 1 << 1);
    (horizontal >> 12 & 0o77 | vertical & 0o7700) as usize
}

/// The part of a graph that is on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Image {
    strings: Edges,
    long_runs: u64,
}

impl Image {
    #[inline(always)]
    fn transposed(self) -> Self {
        let Edges { horizontal, vertical } = self.strings;
        Self {
            strings: Edges { horizontal: transposed(vertical), vertical: transposed(horizontal) },
            long_runs: transposed(self.long_runs),
        }
    }

    /// The image after a quarter turn: a transposition, and then a mirroring of the rows.
    #[inline(always)]
    fn rotated(self) -> Self {
        let mirrored = |bits: u64, rows: usize| bits.swap_bytes() >> (ROW * (ROW - rows));
        let Self { strings: Edges { horizontal, vertical }, long_runs } = self.transposed();
        let (horizontal, vertical) = (mirrored(horizontal, SIDE + 1), mirrored(vertical, SIDE));
        Self { strings: Edges { horizontal, vertical }, long_runs: mirrored(long_runs, SIDE) }
    }
}

/// A graph and a lead, as the network sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Features {
    images: [Image; ROTATIONS],
    /// The turns that would be left before the loose runs, if no more long chains formed. Each that
    /// does form takes one away, so by the long chain rule its parity says how many the mover wants.
    turns: u8,
    score: u16,
    runs: u16,
}

impl Features {
    /// The features of which each accumulator has exactly one.
    pub const BIASES: Range<usize> = FIRST_TURNS_FEATURE..FIRST_SCORE_FEATURE;

    #[inline(always)]
    pub fn new(graph: &Graph, lead: i32) -> Self {
        let held = graph.strings.flood(graph.junctions, graph.coins);
        let strings = graph.strings & Edges::around(held);
        let loose = graph.coins ^ held;
        let runs = graph.strings.groups(loose).count();
        // A chain has one more string than coins, and a loop as many.
        let chains = (graph.strings.count() - strings.count() - loose.count_ones()) as i32;
        let controlled = loose.count_ones() as i32 + 4 * chains - 8 * runs as i32;
        let value = controlled.clamp(CONTROLLED_VALUES.start, CONTROLLED_VALUES.end - 1);
        let can_draw = (lead + graph.stake()) % 2 == 0;
        let lead = (lead.clamp(-MAX_LEAD, MAX_LEAD) + MAX_LEAD) as u16;
        let long_runs = graph.long_runs() & held;
        Self {
            images: rotations(Image { strings, long_runs }),
            turns: (strings.count() - held.count_ones() + graph.spare.count_ones()) as u8,
            score: lead << 3 | u16::from(graph.spare) << 1 | u16::from(can_draw),
            runs: (runs.min(MAX_RUNS) * VALUE_COUNT) as u16
                + (value - CONTROLLED_VALUES.start) as u16,
        }
    }

    /// The same position, turned by some quarters and perhaps mirrored.
    pub fn image(self, quarter_turns: usize, is_mirrored: bool) -> Self {
        let turned = self.images[quarter_turns];
        Self { images: rotations(if is_mirrored { turned.transposed() } else { turned }), ..self }
    }
}

#[inline(always)]
fn rotations(first: Image) -> [Image; ROTATIONS] {
    let second = first.rotated();
    let third = second.rotated();
    [first, second, third, third.rotated()]
}

impl Input for Features {
    const FEATURES: usize = FIRST_RUNS_FEATURE + (MAX_RUNS + 1) * VALUE_COUNT;
    const BUCKETS: usize = 2 * (MAX_TURNS / TURNS_PER_PHASE + 1);

    #[inline(always)]
    fn bucket(&self) -> usize {
        let turns = usize::from(self.turns);
        2 * (turns / TURNS_PER_PHASE) + turns % 2
    }

    #[inline(always)]
    fn features(&self, rotation: usize) -> impl AsRef<[u32]> {
        let Image { strings, long_runs } = self.images[rotation];
        let mut features = [0; WINDOWS + SIDE + 3];
        let (windows, rest) = features.split_at_mut(WINDOWS);
        for (window, feature) in windows.iter_mut().enumerate() {
            let code = window_code(strings, window / (SIDE - 1) * ROW + window % (SIDE - 1));
            *feature = (window * CONFIGURATIONS.count) as u32 + u32::from(NUMBERS[code]);
        }
        let long =
            |row| FIRST_LONG_FEATURE + (row << SIDE) + usize::from(long_runs.to_le_bytes()[row]);
        rest[..SIDE].copy_from_slice(&array::from_fn::<_, SIDE, _>(|row| long(row) as u32));
        rest[SIDE] = FIRST_TURNS_FEATURE as u32 + u32::from(self.turns);
        rest[SIDE + 1] = FIRST_SCORE_FEATURE as u32 + u32::from(self.score);
        rest[SIDE + 2] = FIRST_RUNS_FEATURE as u32 + u32::from(self.runs);
        features
    }
}

static NUMBERS: [u16; 1 << 12] = CONFIGURATIONS.numbers;

#[cfg(test)]
mod tests {
    use plyboard_core::{Board, Move, Position, Rng, Vertex};

    use super::*;
    use crate::Dots;
    use crate::edges::edge_vertex;

    /// The features of a random game, and of the same game with each edge taken to its `image`.
    fn games(seed: u64, image: impl Fn(Vertex) -> Vertex) -> Vec<[Features; 2]> {
        let mut boards = [(); 2].map(|()| Dots::new(Dots::DEFAULT_SIZE).unwrap());
        let mut edges: Vec<Move> = boards[0].legal_moves().collect();
        Rng::new(seed).shuffle(&mut edges);
        let play = |edge: Move| {
            boards[0].play(edge);
            boards[1].play(boards[1].move_at(image(edge_vertex(edge))).unwrap());
            boards.each_ref().map(|it| Features::new(&it.decompose().1, seed as i32 - 20))
        };
        edges.into_iter().map(play).collect()
    }

    #[test]
    fn the_images_are_the_features_of_the_turned_and_of_the_mirrored_board() {
        for seed in 0..40 {
            for [plain, turned] in games(seed, |it| Vertex::new(it.row, 10 - it.column)) {
                assert_eq!(plain.image(1, false), turned);
            }
            for [plain, mirrored] in games(seed, |it| Vertex::new(it.row, it.column)) {
                assert_eq!(plain.image(0, true), mirrored);
            }
        }
    }

    #[test]
    fn every_window_of_a_graph_has_a_feature_of_its_own() {
        let mut windows = std::collections::HashMap::new();
        for [features, _] in (0..40).flat_map(|seed| games(seed, |it| it)) {
            let all = features.features(0);
            assert!(all.as_ref().is_sorted_by(|a, b| a < b));
            assert!(all.as_ref().iter().all(|&it| (it as usize) < Features::FEATURES));
            assert!(features.bucket() < Features::BUCKETS);
            for (window, &feature) in all.as_ref()[..WINDOWS].iter().enumerate() {
                let boxes = 0x0303 << (window / (SIDE - 1) * ROW + window % (SIDE - 1));
                let strings = features.images[0].strings & Edges::around(boxes);
                assert_eq!(*windows.entry(feature).or_insert(strings), strings);
            }
        }
    }
}
