//! The cache of evaluations, for positions that are reached again by transposition or by a later
//! search. Searches that run at the same time can share one.
//!
//! A cached value is kept up to date with the search of its position, so a transposition starts
//! from what has been found there, and not from the raw evaluation.

use bytemuck::{Pod, Zeroable};
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use plyboard_core::memory::zeroed_table;
use plyboard_core::{Key, Move};

use super::super::MovePrior;
use super::{AuxiliaryOutputs, MAX_CHILDREN, NodeValue};

const PRIOR_SCALE: f32 = u16::MAX as f32;

/// A position's key, as the 32-bit words that a node's stats are made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CacheKey([u32; 2]);

impl CacheKey {
    pub fn new(key: Key) -> Self {
        bytemuck::cast(key.bits())
    }
}

#[derive(Clone, Copy, Zeroable)]
struct Entry {
    key: CacheKey,
    /// The best value known, which keeps the weight of the raw evaluation.
    value: NodeValue,
    /// The weight of the subtree that `value` comes from, or zero for a raw evaluation.
    searched_weight: f32,
    count: u16,
    /// Each move's index and its prior, at the precision that a node has.
    priors: [[u16; 2]; MAX_CHILDREN],
    auxiliary: AuxiliaryOutputs,
}

impl Entry {
    fn holds(&self, key: CacheKey) -> bool {
        self.key == key && self.value.weight > 0.0
    }
}

/// A direct-mapped table in which the newest evaluation always replaces the old. One lock is
/// enough, since an evaluation takes thousands of times as long as a probe.
pub struct EvalCache(Mutex<Box<[Entry]>>);

impl EvalCache {
    /// An empty cache that fits in `bytes`.
    pub fn new(bytes: usize) -> Self {
        Self(Mutex::new(zeroed_table(bytes / size_of::<Entry>(), 1)))
    }

    /// A position's cached value. On a hit its moves are appended to `priors`.
    pub(super) fn get(&self, key: CacheKey, priors: &mut Vec<MovePrior>) -> Option<NodeValue> {
        let entry = self.slot(key);
        entry.holds(key).then(|| {
            priors.extend(entry.priors[..entry.count.into()].iter().map(|&[mv, prior]| {
                MovePrior {
                    mv: Move::new(mv.into()),
                    prior: (f32::from(prior) + 0.5) / PRIOR_SCALE,
                }
            }));
            entry.value
        })
    }

    /// A position's auxiliary outputs, unless another position has taken its place.
    pub(super) fn auxiliary(&self, key: CacheKey) -> Option<AuxiliaryOutputs> {
        let entry = self.slot(key);
        entry.holds(key).then_some(entry.auxiliary)
    }

    /// Stores a raw evaluation. There must be at most [`MAX_CHILDREN`] `priors`.
    pub(super) fn put(
        &self,
        key: CacheKey,
        value: NodeValue,
        priors: &[MovePrior],
        auxiliary: AuxiliaryOutputs,
    ) {
        let count = priors.len() as u16;
        let mut entry = Entry { key, value, count, auxiliary, ..Entry::zeroed() };
        for (slot, rated) in entry.priors.iter_mut().zip(priors) {
            *slot = [rated.mv.index() as u16, (rated.prior * PRIOR_SCALE) as u16];
        }
        *self.slot(key) = entry;
    }

    /// Replaces a cached value by its subtree's `mean`, unless it has that of a heavier subtree.
    pub(super) fn refine(&self, key: CacheKey, mean: NodeValue) {
        let mut entry = self.slot(key);
        if entry.key == key && entry.searched_weight < mean.weight {
            entry.searched_weight = mean.weight;
            entry.value = NodeValue { weight: entry.value.weight, ..mean };
        }
    }

    fn slot(&self, CacheKey([word, _]): CacheKey) -> MappedMutexGuard<'_, Entry> {
        MutexGuard::map(self.0.lock(), |entries| &mut entries[word as usize % entries.len()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_follows_the_largest_search_of_its_own_position() {
        let cache = EvalCache::new(0);
        let [key, other] = [1, 2].map(|it| CacheKey::new(Key::of([it])));
        cache.put(key, NodeValue::from_margin(1.0, 2.0), &[], Zeroable::zeroed());
        for (key, score, weight) in [(key, 3.0, 9.0), (key, 5.0, 4.0), (other, 7.0, 99.0)] {
            cache.refine(key, NodeValue::from_margin(score, weight));
        }
        assert_eq!(cache.get(key, &mut Vec::new()), Some(NodeValue::from_margin(3.0, 2.0)));
        assert_eq!(cache.get(other, &mut Vec::new()), None);
    }
}
