//! What has been proved about a value.

use std::ops::Neg;

use plyboard_search::table::Record;

use crate::theory::{Graph, Offer, Sequel};

/// The least and the most that a margin can be. Those of a graph are even or odd with its coins,
/// as its value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub least: i32,
    pub most: i32,
}

impl Bounds {
    /// Wider than any board's margins.
    pub const UNKNOWN: Self = Self { least: -64, most: 64 };

    #[inline(always)]
    pub fn exactly(value: i32) -> Self {
        Self { least: value, most: value }
    }

    /// What is plain about a graph's value.
    #[inline(always)]
    pub fn of(graph: &Graph) -> Self {
        let any = Self { least: -graph.stake(), most: graph.stake() };
        graph.closed_value().map_or(any, Self::exactly)
    }

    #[inline(always)]
    pub fn value(self) -> Option<i32> {
        (self.least == self.most).then_some(self.least)
    }

    /// Whether they say if the margin is at least `target`.
    #[inline(always)]
    pub fn settle(self, target: i32) -> bool {
        self.least >= target || self.most < target
    }

    /// What both say between them.
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.min(other.most) }
    }

    #[inline(always)]
    pub fn plus(self, amount: i32) -> Self {
        Self { least: self.least + amount, most: self.most + amount }
    }

    /// The bounds for the taker of an offer, if these are for the graph that it leaves.
    #[inline(always)]
    pub fn before(self, offer: Offer) -> Self {
        let taking = self.plus(offer.taken());
        let (Some(declined), Some(floor)) = (offer.declined(), offer.floor(self.least)) else {
            return taking;
        };
        let declining = (-self).plus(declined);
        Self {
            least: taking.least.max(declining.least).max(floor),
            most: taking.most.max(declining.most),
        }
    }

    /// The bounds for the side that draws an edge, if these are for the taker of what that offers.
    pub fn for_mover(self, sequel: &Sequel) -> Self {
        if sequel.completed == 0 { -self } else { self.plus(sequel.completed) }
    }
}

/// The same bounds, for the other side.
impl Neg for Bounds {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { least: -self.most, most: -self.least }
    }
}

/// A graph's bounds, as the table keeps them.
#[derive(Clone, Copy)]
pub(super) struct Proved {
    pub bounds: Bounds,
    /// The logarithm of the visits that they took, raised if they are recent.
    pub effort: u8,
}

/// ```text
/// one (1) | least (8) | most (8)
/// ```
impl Record for Proved {
    #[inline(always)]
    fn pack(self) -> u64 {
        u32::from_le_bytes([self.bounds.most as u8, self.bounds.least as u8, 1, 0]).into()
    }

    #[inline(always)]
    fn unpack(bits: u64, effort: u8) -> Self {
        let bounds = Bounds { least: ((bits >> 8) as i8).into(), most: (bits as i8).into() };
        Self { bounds, effort }
    }

    #[inline(always)]
    fn worth(self) -> u8 {
        self.effort
    }
}
