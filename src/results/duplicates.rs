//! Counting repeated games, in little memory however many games there are.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufWriter, Read, Seek, Write};

use tempfile::SpooledTempFile;

const PARTITIONS: usize = 64;
const PARTITION_MEMORY_BYTES: usize = 1024;

/// Hashes, parted by their value. Each part moves to a temporary file as it grows, and only one at a
/// time is read back.
pub(super) struct Duplicates(Vec<BufWriter<SpooledTempFile>>);

impl Duplicates {
    pub fn new() -> Self {
        let partition = |_| {
            BufWriter::with_capacity(
                PARTITION_MEMORY_BYTES,
                SpooledTempFile::new(PARTITION_MEMORY_BYTES),
            )
        };
        Self((0..PARTITIONS).map(partition).collect())
    }

    pub fn add(&mut self, game: impl Hash) -> io::Result<()> {
        let mut hasher = DefaultHasher::new();
        game.hash(&mut hasher);
        let hash = hasher.finish();
        self.0[hash as usize % PARTITIONS].write_all(&hash.to_le_bytes())
    }

    /// The games that were like an earlier one.
    pub fn count(self) -> io::Result<u64> {
        let (mut repeats, mut bytes) = (0, Vec::new());
        for partition in self.0 {
            let mut file = partition.into_inner()?;
            bytes.clear();
            file.rewind()?;
            file.read_to_end(&mut bytes)?;
            let (hashes, _) = bytes.as_chunks_mut::<8>();
            hashes.sort_unstable();
            repeats += hashes.windows(2).filter(|pair| pair[0] == pair[1]).count() as u64;
        }
        Ok(repeats)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_is_exact_in_memory_and_on_disk() {
        for (games, distinct) in [(10, 7), (100_000, 60_000)] {
            let mut duplicates = Duplicates::new();
            (0..games).try_for_each(|game| duplicates.add(game % distinct)).unwrap();
            assert_eq!(duplicates.count().unwrap(), games - distinct);
        }
    }
}
