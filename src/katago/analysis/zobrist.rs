//! `thisHash` and `symHash`, with the values that KataGo gives them, since Ogatak checks those.
//!
//! They are Zobrist hashes of the stones, the ko, the side to move and the board's size. KataGo draws
//! the keys from a generator that is seeded by fixed phrases, so the same keys can be drawn here.

use std::sync::LazyLock;

use md5::Md5;
use plyboard_core::{Board, Color, Game, Position, Size, Vertex};
use plyboard_go::GoGame;
use sha2::{Digest, Sha256};

const MAX_SIDE: usize = 25;
/// KataGo numbers the points row by row from the top, with a border of one point that adjacent rows
/// share.
const LOCATIONS: usize = (MAX_SIDE + 1) * (MAX_SIDE + 2) + 1;

/// The keys for what may stand at each point, in the order in which they are drawn: Black's stone and
/// ko mark, White's stone and ko mark, and the ko. The marks are for KataGo's cleanup phases.
type PointKeys = [u128; 5];
const STONE_KEYS: [usize; 2] = [0, 2];
const KO_KEY: usize = 4;

struct Keys {
    to_move: [u128; 2],
    points: Vec<PointKeys>,
    /// For each length of side, the keys for a width and for a height.
    sides: Vec<[u128; 2]>,
}

static KEYS: LazyLock<Keys> = LazyLock::new(|| {
    let mut rng = KataGoRng::new("Board::initHash()");
    // Four keys for the side to move, and three for the cleanup phases.
    let [_, black, white, ..] = rng.keys::<7>();
    let points = (0..LOCATIONS).map(|_| rng.keys()).collect();
    let mut rng = KataGoRng::new("Board::initHash() for ZOBRIST_SIZE hashes");
    Keys { to_move: [black, white], points, sides: (0..=MAX_SIDE).map(|_| rng.keys()).collect() }
});

/// A position's hashes, as 32 hexadecimal digits each.
pub(super) struct PositionHashes {
    pub this: String,
    /// The least of the hashes of the position's eight symmetries.
    pub symmetric: String,
}

impl PositionHashes {
    pub fn new(game: &GoGame) -> Self {
        let hashes: [_; 8] = std::array::from_fn(|symmetry| hash(game, symmetry));
        let least = hashes.into_iter().fold(u128::MAX, u128::min);
        Self { this: format!("{:032X}", hashes[0]), symmetric: format!("{least:032X}") }
    }
}

/// The bits of `symmetry` are `transpose (1) | flip the columns (1) | flip the rows (1)`.
fn hash(game: &GoGame, symmetry: usize) -> u128 {
    let Size { width, height } = game.board().size();
    let transposed =
        |[a, b]: [u8; 2]| if symmetry & 4 == 0 { [a, b] } else { [b, a] }.map(usize::from);
    let [columns, rows] = transposed([width, height]);
    let keys_at = |Vertex { column, row }| {
        let x = if symmetry & 2 == 0 { column } else { width - 1 - column };
        let y = if symmetry & 1 == 0 { height - 1 - row } else { row };
        let [x, y] = transposed([x, y]);
        &KEYS.points[(y + 1) * (columns + 1) + x + 1]
    };
    let stones = game.stones().map(|(color, at): (Color, _)| keys_at(at)[STONE_KEYS[color]]);
    let ko = game.ko().map(|at| keys_at(at)[KO_KEY]);
    let rest = [KEYS.sides[columns][0], KEYS.sides[rows][1], KEYS.to_move[game.board().to_move()]];
    stones.chain(ko).chain(rest).fold(0, |hash, key| hash ^ key)
}

/// KataGo's generator: the sum of Vigna's xorshift1024* and O'Neill's PCG32.
struct KataGoRng {
    xorshift: [u64; 16],
    pcg: u64,
}

impl KataGoRng {
    /// The state is the start of a series of SHA-256 digests, each of a counter, the first word of the
    /// seed's MD5, and the seed.
    fn new(seed: &str) -> Self {
        let salt = u32::from_le_bytes(Md5::digest(seed).as_chunks().0[0]);
        let digests =
            (0..5).flat_map(|index| Sha256::digest(format!("{}|{salt}|{seed}", 37 * index)));
        let bytes = Vec::from_iter(digests);
        let word = |index: usize| u64::from_be_bytes(bytes.as_chunks().0[index]);
        Self { xorshift: std::array::from_fn(word), pcg: word(16) }
    }

    /// Each key is four draws, the least significant first.
    fn keys<const COUNT: usize>(&mut self) -> [u128; COUNT] {
        std::array::from_fn(|_| {
            (0..4).fold(0, |key, index| key | u128::from(self.draw()) << (32 * index))
        })
    }

    fn draw(&mut self) -> u32 {
        let [first, second, ..] = self.xorshift;
        let second = second ^ second << 31;
        self.xorshift.rotate_left(1);
        self.xorshift[0] = first ^ first >> 30 ^ second ^ second >> 11;
        let xorshift = (self.xorshift[0].wrapping_mul(1_181_783_497_276_652_981) >> 32) as u32;

        self.pcg = self
            .pcg
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        let pcg =
            (((self.pcg >> 18 ^ self.pcg) >> 27) as u32).rotate_right((self.pcg >> 59) as u32);
        xorshift.wrapping_add(pcg)
    }
}
