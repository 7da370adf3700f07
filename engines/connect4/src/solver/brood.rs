//! The children of a node, worked out four at a time in vectors.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use super::table::{Key, Table};
use super::{Node, Score, ordering, zugzwang};
use crate::layout::{Layout, MAX_WIDTH};
use crate::word::Word;

const LANES: usize = 4;
const VECTORS: usize = (MAX_WIDTH as usize).div_ceil(LANES);
const PLACE_BITS: u32 = 4;

/// Which of a brood's children, counted across the lanes of all its vectors.
#[derive(Clone, Copy)]
pub(super) struct Place(usize);

/// A child's promise above its place, so that the greatest says which is next. Zero once it is
/// done with, and with a promise of 1 once it has been put off.
type Rank = u32;

pub(super) struct Brood<S: Simd> {
    children: ArrayVec<Node<u64x4<S>>, VECTORS>,
    keys: [Key; VECTORS * LANES],
    ranks: [Rank; VECTORS * LANES],
    count: usize,
}

impl<S: Simd> Brood<S> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { children: ArrayVec::new(), keys: [Key(0); _], ranks: [0; _], count: 0 }
    }

    /// Works out the children of `node` and starts to fetch their entries. It breaks off with a score
    /// if one of them evidently reaches `target`, or loses at once.
    #[inline(always)]
    pub fn fill(
        &mut self,
        (simd, layout, placements): (S, Layout, &[u8; 64]),
        table: &Table,
        node: &Node,
        target: Score,
    ) -> Option<Score> {
        let (parent, vacancies) = (node.splat(simd), node.vacancies(layout));
        let mut moves = node.moves;
        while moves != 0 {
            let first = self.children.len() * LANES;
            let mut cells = [0; LANES];
            let mut cell = 0;
            for (lane, key) in cells.iter_mut().zip(&mut self.keys[first..]) {
                // Lanes that are left over repeat the last move.
                cell = select_unpredictable(moves == 0, cell, moves ^ moves.but_lowest());
                moves = moves.but_lowest();
                *lane = cell;
                *key = Key::of(layout, node.own ^ node.occupied, node.occupied | cell);
                table.prefetch(*key);
            }

            let vector = u64x4::load_array(simd, cells);
            let child = parent.after(layout, vector);
            if child.moves.simd_eq(0).any_true() {
                return Some(Score::of_win(vacancies, 3));
            }
            let assured = zugzwang::assured(layout, &child, vacancies - 1);
            if assured.cast_signed().simd_gt(i64::from(target.0.max(0))).any_true() {
                return Some(Score(assured.reduce_max() as i32 - 1));
            }

            let promises = ordering::promise(layout, (&parent, vacancies), vector, &child);
            for (lane, cell) in cells.into_iter().enumerate() {
                let placement = placements[cell.trailing_zeros() as usize % placements.len()];
                let promise = promises[lane] as u32 + u32::from(placement);
                self.ranks[first + lane] = promise << PLACE_BITS | (first + lane) as u32;
            }
            self.children.push(child);
        }
        self.count = node.moves.count_ones() as usize;
        None
    }

    #[inline(always)]
    pub fn places(&self) -> impl Iterator<Item = Place> + use<S> {
        (0..self.count).map(Place)
    }

    #[inline(always)]
    pub fn key(&self, Place(place): Place) -> Key {
        self.keys[place]
    }

    #[inline(always)]
    pub fn node(&self, Place(place): Place) -> Node {
        self.children[place / LANES].lane(place % LANES)
    }

    /// The most promising child that is not done with.
    #[inline(always)]
    pub fn next(&self) -> Option<Place> {
        let rank = self.ranks[..self.count].iter().copied().fold(0, Rank::max);
        (rank != 0).then_some(Place(rank as usize % (1 << PLACE_BITS)))
    }

    #[inline(always)]
    pub fn dismiss_if(&mut self, Place(place): Place, is_done: bool) {
        self.ranks[place] = select_unpredictable(is_done, 0, self.ranks[place]);
    }

    /// Moves a child behind the others. False if it has been put off before.
    #[inline(always)]
    pub fn put_off(&mut self, Place(place): Place) -> bool {
        let last = 1 << PLACE_BITS | place as u32;
        std::mem::replace(&mut self.ranks[place], last) != last
    }
}
