//! The eight symmetries of the 8x8 board.

use plyboard_core::transposed;

/// The bits, from the lowest, mirror the columns, mirror the rows, and then transpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    pub const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];
    pub const ROTATIONS: [Self; 4] = [Self(0), Self(3), Self(5), Self(6)];
    pub const REFLECTIONS: [Self; 4] = [Self(1), Self(2), Self(4), Self(7)];

    /// Where this takes a cell.
    pub const fn cell(self, cell: u8) -> u8 {
        self.bitboard(1 << cell).trailing_zeros() as u8
    }

    /// The image of a set of cells.
    #[inline]
    pub const fn bitboard(self, mut bits: u64) -> u64 {
        if self.0 & 1 != 0 {
            bits = bits.reverse_bits().swap_bytes();
        }
        if self.0 & 2 != 0 {
            bits = bits.swap_bytes();
        }
        if self.0 & 4 != 0 { transposed(bits) } else { bits }
    }
}

#[cfg(test)]
mod tests {
    use plyboard_core::{mix, set_bits};

    use super::*;

    #[test]
    fn a_bitboard_moves_as_the_coordinates_of_its_cells_do() {
        for symmetry @ Symmetry(code) in Symmetry::ALL {
            let image = |cell: usize| {
                let column = if code & 1 == 0 { cell % 8 } else { 7 - cell % 8 };
                let row = if code & 2 == 0 { cell / 8 } else { 7 - cell / 8 };
                1_u64 << if code & 4 == 0 { 8 * row + column } else { 8 * column + row }
            };
            for bits in (0..100).map(mix).chain([u64::MAX]) {
                assert_eq!(symmetry.bitboard(bits), set_bits(bits).map(image).sum::<u64>());
            }
        }
    }
}
