//! Bitboard helpers.

/// The indexes of the set bits, lowest first.
///
/// ```
/// assert!(plyboard_core::set_bits(0b1010).eq([1, 3]));
/// ```
#[inline]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        (bits != 0).then(|| {
            let index = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            index
        })
    })
}

/// A bitboard of eight rows of eight, with its rows and columns exchanged.
#[inline(always)]
pub const fn transposed(bits: u64) -> u64 {
    // Each delta swap exchanges two quarters of every square of a size: 2x2, 4x4 and then 8x8.
    const fn delta_swap(bits: u64, mask: u64, delta: u32) -> u64 {
        let differing = (bits ^ bits >> delta) & mask;
        bits ^ differing ^ differing << delta
    }
    let bits = delta_swap(bits, 0x00AA_00AA_00AA_00AA, 7);
    delta_swap(delta_swap(bits, 0x0000_CCCC_0000_CCCC, 14), 0x0000_0000_F0F0_F0F0, 28)
}
