//! Large tables.

use bytemuck::Zeroable;

/// `wanted` zeroed items, or as many as the system will give, but at least `least`.
///
/// The system hands out zeroed pages only as they are touched, so this is instant at any size, and
/// a short search costs little memory.
pub fn zeroed_table<T: Zeroable>(wanted: usize, least: usize) -> Box<[T]> {
    let mut length = wanted;
    while length > least {
        match bytemuck::try_zeroed_slice_box(length) {
            Ok(table) => {
                if length < wanted {
                    let mebibytes = size_of_val::<[T]>(&table) >> 20;
                    log::warn!("memory is short: the search uses {mebibytes} MiB");
                }
                return table;
            }
            Err(()) => length /= 2,
        }
    }
    bytemuck::zeroed_slice_box(least)
}
