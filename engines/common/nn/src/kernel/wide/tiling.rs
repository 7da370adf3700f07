//! How a grid is cut into tiles for Winograd's convolution.
//!
//! Each side of a tile is four sites long or three, so that tiles fit the grid exactly: 19 is
//! 4 + 4 + 4 + 4 + 3, and 9 is 3 + 3 + 3. Only sides of 2 and 5 overhang.

use plyboard_core::Size;

/// The outputs along a long side of a tile, which is F(4, 3). A short side is F(3, 3).
pub(super) const LONG: usize = 4;
/// The inputs along a long side, which is also its number of Winograd terms.
pub(super) const TERMS: usize = LONG + 2;

/// The number of weight matrices: one for each term of a tile that is long both ways.
pub(super) const MATRIX_COUNT: usize = TERMS * TERMS;

/// The index of each term's weight matrix, by the term's row and column. The terms that short sides
/// lack come last.
pub(super) const MATRICES: [[usize; TERMS]; TERMS] = [
    [0, 1, 2, 3, 4, 25],
    [5, 6, 7, 8, 9, 26],
    [10, 11, 12, 13, 14, 27],
    [15, 16, 17, 18, 19, 28],
    [20, 21, 22, 23, 24, 29],
    [30, 31, 32, 33, 34, 35],
];

#[derive(Clone, Debug)]
pub(super) struct Tile {
    /// Whether the tile is long vertically, and horizontally.
    pub is_long: [bool; 2],
    /// The tile's input sites: its outputs and a border of one. Those off the board point to the
    /// zero site after the last.
    pub sites: [[u16; TERMS]; TERMS],
    /// The tile's row in the matrix products: for most terms, and for those of the last column,
    /// which only tiles that are long horizontally have.
    rows: [u16; 2],
}

impl Tile {
    /// The tile's row in the products of the terms in column `across`.
    #[inline(always)]
    pub fn row(&self, across: usize) -> usize {
        self.rows[usize::from(across == TERMS - 1)].into()
    }

    /// For each of the tile's terms, row by row, its row among all the matrices', which start `pitch`
    /// rows apart.
    pub fn term_rows<'a>(&self, pitch: usize, into: &'a mut [usize; MATRIX_COUNT]) -> &'a [usize] {
        let [down, across] = self.is_long.map(|is_long| TERMS - usize::from(!is_long));
        for (rows, matrices) in into.chunks_exact_mut(across).zip(&MATRICES[..down]) {
            for (x, (row, matrix)) in rows.iter_mut().zip(matrices).enumerate() {
                *row = matrix * pitch + self.row(x);
            }
        }
        &into[..down * across]
    }
}

#[derive(Clone, Debug)]
pub(super) struct Tiling {
    pub tiles: Vec<Tile>,
    /// For each matrix, the number of tiles that have its term. Long sides come first, so these
    /// tiles are the first rows.
    pub rows: [usize; MATRIX_COUNT],
    tiles_per_position: usize,
}

impl Tiling {
    /// The terms of all the tiles of one position.
    pub fn terms(grid: Size) -> usize {
        let along = |length: u8| {
            let split = AxisSplit::new(length.into());
            (0..TERMS).map(|term| split.tiles_with_term(term)).sum::<usize>()
        };
        along(grid.width) * along(grid.height)
    }

    /// The tiles of several positions in turn. Their rows are interleaved, so that long sides still
    /// come first.
    pub fn for_batch(grid: Size, positions: usize) -> Self {
        let (down, across) =
            (AxisSplit::new(grid.height.into()), AxisSplit::new(grid.width.into()));
        let tile = |index: usize| {
            let (y, x) = (index / across.tile_count % down.tile_count, index % across.tile_count);
            let strip = y * positions + index / (down.tile_count * across.tile_count);
            let site = |row, column| match (down.input_site(y, row), across.input_site(x, column)) {
                (Some(row), Some(column)) => (row * across.length + column) as u16,
                _ => grid.area() as u16,
            };
            Tile {
                is_long: [y < down.long_count, x < across.long_count],
                sites: std::array::from_fn(|row| std::array::from_fn(|column| site(row, column))),
                rows: [across.tile_count, across.long_count]
                    .map(|tiles| (strip * tiles + x) as u16),
            }
        };
        let mut rows = [0; MATRIX_COUNT];
        for (y, matrices) in MATRICES.into_iter().enumerate() {
            for (x, matrix) in matrices.into_iter().enumerate() {
                rows[matrix] = positions * down.tiles_with_term(y) * across.tiles_with_term(x);
            }
        }
        let tiles_per_position = down.tile_count * across.tile_count;
        Self {
            tiles: (0..positions * tiles_per_position).map(tile).collect(),
            rows,
            tiles_per_position,
        }
    }

    /// Each position's tiles.
    pub fn by_position(&self) -> impl Iterator<Item = &[Tile]> {
        self.tiles.chunks_exact(self.tiles_per_position)
    }
}

/// One axis of the board, split into long tiles and then short ones.
struct AxisSplit {
    length: usize,
    tile_count: usize,
    long_count: usize,
}

impl AxisSplit {
    fn new(length: usize) -> Self {
        let tile_count = length.div_ceil(LONG);
        Self { length, tile_count, long_count: length.saturating_sub((LONG - 1) * tile_count) }
    }

    /// The number of tiles along the axis that have this term.
    fn tiles_with_term(&self, term: usize) -> usize {
        if term == TERMS - 1 { self.long_count } else { self.tile_count }
    }

    /// The coordinate of input `offset` of tile `part`, if it is on the board. Offset 0 is the
    /// border.
    fn input_site(&self, part: usize, offset: usize) -> Option<usize> {
        let first = (LONG - 1) * part + part.min(self.long_count);
        (first + offset).checked_sub(1).filter(|&site| site < self.length)
    }
}
