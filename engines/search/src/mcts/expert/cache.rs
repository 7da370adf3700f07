//! Verdicts that have been given, for positions that are reached again by other moves or searches.

use bytemuck::Zeroable;
use parking_lot::Mutex;
use plyboard_core::memory::zeroed_table;
use plyboard_core::{Key, Move};

use super::super::Choice;
use super::{MOST_CHILDREN, Verdict};

const CHANCE_SCALE: f32 = u16::MAX as f32;

#[derive(Clone, Copy, Zeroable)]
struct Entry {
    key: u64,
    verdict: Verdict,
    count: u16,
    /// Each move's index and its chance, as exactly as a node holds that.
    choices: [[u16; 2]; MOST_CHILDREN],
}

/// A key has one place, and the newest verdict takes it. One lock is enough, since a verdict takes
/// thousands of times as long as a look in here.
pub(super) struct Cache(Mutex<Box<[Entry]>>);

impl Cache {
    pub fn new(bytes: usize) -> Self {
        Self(Mutex::new(zeroed_table(bytes / size_of::<Entry>(), 1)))
    }

    /// Also adds the position's moves to `choices`.
    pub fn get(&self, key: Key, choices: &mut Vec<Choice>) -> Option<Verdict> {
        let entries = self.0.lock();
        let entry = &entries[place(key, entries.len())];
        (entry.key == key.bits() && entry.verdict.weight > 0.0).then(|| {
            choices.extend(entry.choices[..entry.count.into()].iter().map(|&[mv, chance]| {
                Choice {
                    mv: Move::new(mv.into()),
                    chance: (f32::from(chance) + 0.5) / CHANCE_SCALE,
                }
            }));
            entry.verdict
        })
    }

    /// There must be no more `choices` than a node may have.
    pub fn put(&self, key: Key, verdict: Verdict, choices: &[Choice]) {
        let count = choices.len() as u16;
        let mut entry = Entry { key: key.bits(), verdict, count, ..Entry::zeroed() };
        for (slot, choice) in entry.choices.iter_mut().zip(choices) {
            *slot = [choice.mv.index() as u16, (choice.chance * CHANCE_SCALE) as u16];
        }
        let mut entries = self.0.lock();
        let place = place(key, entries.len());
        entries[place] = entry;
    }
}

fn place(key: Key, places: usize) -> usize {
    (key.bits() % places as u64) as usize
}
