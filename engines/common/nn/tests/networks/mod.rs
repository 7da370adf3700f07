//! Files of KataGo networks with random weights.
//!
//! As each layer is written it is also applied, in the plainest way, to one input. That is what the
//! loader and the kernels are held to.

mod transformer;

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use plyboard_core::{Rng, Size};
use plyboard_nn::katago::{Inputs, METADATA_FEATURES, SPATIAL_FEATURES};

#[derive(Clone)]
pub enum Block {
    Ordinary,
    Pooling,
    Nested(Vec<Block>),
    Attention(Heads),
    FeedForward,
}

#[derive(Clone, Copy)]
pub struct Heads {
    /// Of queries, and of keys and values.
    pub counts: [usize; 2],
    /// Of a key, and of a value.
    pub widths: [usize; 2],
    pub rope: Rope,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rope {
    None,
    Fixed,
    Learned,
}

/// The normalisation that ends the trunk.
#[derive(Clone, Copy, PartialEq)]
pub enum LastNorm {
    Batch,
    RmsOfPoint,
    RmsOfBoard,
}

#[derive(Clone)]
pub struct NetworkSpec {
    pub version: u32,
    pub width: usize,
    pub blocks: Vec<Block>,
    /// Of the first convolution, and of those in the blocks.
    pub windows: [[usize; 2]; 2],
    pub activation: &'static str,
    pub last_norm: LastNorm,
    pub imitates_humans: bool,
    pub is_text: bool,
}

impl NetworkSpec {
    /// With every kind of block, and widths that fill no vector.
    pub fn of_version(version: u32) -> Self {
        let nest = Block::Nested(vec![Block::Pooling, Block::Nested(vec![Block::Ordinary])]);
        Self {
            version,
            width: 20,
            blocks: vec![Block::Ordinary, nest, Block::Pooling],
            windows: [[5, 5], [3, 3]],
            activation: if version < 11 { "RELU" } else { "MISH" },
            last_norm: LastNorm::Batch,
            imitates_humans: false,
            is_text: false,
        }
    }

    /// One for each kind of attention and of last normalisation, with blocks in every company.
    pub fn transformers() -> [Self; 3] {
        let attention = |counts, widths, rope| Block::Attention(Heads { counts, widths, rope });
        let fixed =
            [attention([2, 2], [32, 32], Rope::Fixed), attention([2, 1], [6, 20], Rope::Fixed)];
        let learned = vec![attention([6, 2], [18, 5], Rope::Learned), Block::FeedForward];
        let plain = attention([1, 1], [7, 48], Rope::None);
        [
            (LastNorm::RmsOfPoint, [&fixed[..], &[Block::FeedForward]].concat()),
            (LastNorm::RmsOfBoard, vec![Block::Nested(learned), Block::Ordinary]),
            (LastNorm::Batch, vec![Block::Pooling, Block::FeedForward, plain]),
        ]
        .map(|(last_norm, blocks)| Self {
            width: 40,
            blocks,
            activation: "SILU",
            last_norm,
            ..Self::of_version(17)
        })
    }

    pub fn human_imitation() -> Self {
        Self { imitates_humans: true, ..Self::of_version(15) }
    }

    /// The file, before it is gzipped.
    pub fn bytes(&self) -> Vec<u8> {
        self.apply(&Inputs { points: vec![0], ..Inputs::default() }, Size::square(1)).0
    }

    /// The file, and its outputs.
    pub fn apply(&self, inputs: &Inputs, grid: Size) -> (Vec<u8>, Outputs) {
        let mut writer = Writer { spec: self, grid, rng: Rng::new(1), bytes: Vec::new() };
        let trunk = writer.trunk(inputs);
        let (points, pass) = writer.policy(&trunk);
        let [outcome, scores, ownership] = writer.value(&trunk);
        (writer.bytes, Outputs { points, pass, outcome, scores, ownership })
    }
}

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory")
}

/// By point and then by channel.
type Map = Vec<Vec<f64>>;

pub struct Outputs {
    pub points: Map,
    pub pass: Vec<f64>,
    pub outcome: Vec<f64>,
    pub scores: Vec<f64>,
    pub ownership: Vec<f64>,
}

struct Writer<'a> {
    spec: &'a NetworkSpec,
    grid: Size,
    rng: Rng,
    bytes: Vec<u8>,
}

impl Writer<'_> {
    fn trunk(&mut self, inputs: &Inputs) -> Map {
        let NetworkSpec { version, width, blocks, windows, last_norm, imitates_humans, .. } =
            self.spec;
        self.words(&format!("random {version} 22 19"));
        self.words_from(13, "20 20 20 20 40 0.25 30");
        self.words_from(15, &format!("{} 0 0 0 0 0 0 0", u8::from(*imitates_humans)));
        self.words(&format!("trunk {} {width} {width} 1 1 1", blocks.len()));
        self.words_from(15, &format!("{} 0 0 0 0 0", u8::from(*last_norm != LastNorm::Batch)));
        let planes =
            |&bits: &u32| (0..SPATIAL_FEATURES).map(|it| f64::from((bits | 1) >> it & 1)).collect();
        let start = self.convolve(&inputs.points.iter().map(planes).collect(), windows[0], *width);
        let mut start = biased(start, &self.dense(&inputs.globals.map(f64::from), *width));
        if *imitates_humans {
            self.words(&format!("metadata {METADATA_FEATURES}"));
            let metadata = inputs.metadata.as_deref().unwrap_or(&[0.0; METADATA_FEATURES]);
            let hidden = self.activated_dense(&metadata.map(f64::from), 21);
            let hidden = self.activated_dense(&hidden, 11);
            start = biased(start, &self.dense(&hidden, *width));
        }
        let end = blocks.iter().fold(start, |map, block| self.block(map, block));
        if *last_norm == LastNorm::Batch { self.norm(&end) } else { self.last_rms_norm(&end) }
    }

    fn block(&mut self, input: Map, block: &Block) -> Map {
        let change = match block {
            Block::Attention(heads) => self.attention(&input, *heads),
            Block::FeedForward => self.feed_forward(&input),
            Block::Ordinary => {
                self.convolutions("ordinary_block block", &input, |it, active, window| {
                    it.convolve(active, window, active[0].len())
                })
            }
            Block::Pooling => {
                self.convolutions("gpool_block block", &input, |it, active, window| {
                    it.pooling(active, window, active[0].len() - 3).0
                })
            }
            Block::Nested(inner) => {
                self.words(&format!("nested_bottleneck_block block {}", inner.len()));
                let active = self.norm(&input);
                let narrow = self.convolve(&active, [1, 1], input[0].len() - 3);
                let end = inner.iter().fold(narrow, |map, block| self.block(map, block));
                let active = self.norm(&end);
                self.convolve(&active, [1, 1], input[0].len())
            }
        };
        input.into_iter().zip(change).map(|(a, b)| sum(a, &b)).collect()
    }

    /// A block of two convolutions, of which the `first` is given.
    fn convolutions(
        &mut self,
        header: &str,
        input: &Map,
        first: fn(&mut Self, &Map, [usize; 2]) -> Map,
    ) -> Map {
        self.words(header);
        let (active, window) = (self.norm(input), self.spec.windows[1]);
        let middle = first(self, &active, window);
        let active = self.norm(&middle);
        self.convolve(&active, window, input[0].len())
    }

    /// Also returns what was pooled.
    fn pooling(&mut self, input: &Map, window: [usize; 2], outputs: usize) -> (Map, Vec<f64>) {
        let (regular, side) =
            (self.convolve(input, window, outputs), self.convolve(input, window, 5));
        let side = self.norm(&side);
        let max = (0..5).map(|it| side.iter().map(|point| point[it]).fold(f64::MIN, f64::max));
        let pooled = [self.means(&side, |_| 1.0), self.means(&side, |k| k), max.collect()].concat();
        (biased(regular, &self.dense(&pooled, outputs)), pooled)
    }

    fn means(&self, map: &Map, factor: fn(f64) -> f64) -> Vec<f64> {
        let factor = factor(((map.len() as f64).sqrt() - 14.0) / 10.0) / self.grid.area() as f64;
        (0..map[0].len())
            .map(|it| factor * map.iter().map(|point| point[it]).sum::<f64>())
            .collect()
    }

    fn policy(&mut self, trunk: &Map) -> (Map, Vec<f64>) {
        let policies =
            [1, 2, 4, 2][[12, 16, 17].iter().filter(|&&it| self.spec.version >= it).count()];
        self.words("policy");
        self.words_from(17, &format!("{policies} 0 0 0"));
        let (hidden, mut pooled) = self.pooling(trunk, [1, 1], 6);
        let hidden = self.norm(&hidden);
        let points = self.convolve(&hidden, [1, 1], policies);
        if self.spec.version >= 15 {
            pooled = self.activated_dense(&pooled, 6);
        }
        (points, self.dense(&pooled, policies))
    }

    fn value(&mut self, trunk: &Map) -> [Vec<f64>; 3] {
        self.words("value");
        self.words_from(17, "0 0 0");
        let hidden = self.convolve(trunk, [1, 1], 18);
        let hidden = self.norm(&hidden);
        let factors: [fn(f64) -> f64; 3] = [|_| 1.0, |k| k, |k| k * k - 0.1];
        let summary = self.activated_dense(&factors.map(|it| self.means(&hidden, it)).concat(), 9);
        let scores = if self.spec.version == 8 { 4 } else { 6 };
        let (outcome, scores) =
            (self.biased_dense(&summary, 3), self.biased_dense(&summary, scores));
        [outcome, scores, self.convolve(&hidden, [1, 1], 1).concat()]
    }

    fn convolve(&mut self, input: &Map, [rows, columns]: [usize; 2], outputs: usize) -> Map {
        let (inputs, width) = (input[0].len(), usize::from(self.grid.width));
        self.words(&format!("conv {rows} {columns} {inputs} {outputs} 1 1"));
        let weights = self.weights(rows * columns * inputs, outputs);
        let output = |point: usize| {
            let seen = (0..rows * columns).flat_map(|place| {
                let y = (point / width + place / columns).checked_sub(rows / 2);
                let x = (point % width + place % columns).checked_sub(columns / 2);
                let at =
                    y.zip(x.filter(|&x| x < width)).and_then(|(y, x)| input.get(y * width + x));
                at.cloned().unwrap_or(vec![0.0; inputs])
            });
            product(&seen.collect::<Vec<_>>(), &weights)
        };
        (0..input.len()).map(output).collect()
    }

    /// Every other one has no scale.
    fn norm(&mut self, input: &Map) -> Map {
        let (channels, has_scale) = (input[0].len(), self.rng.below(2));
        self.words(&format!("norm {channels} 0.01 {has_scale} 1"));
        let (means, variances) = (self.array(channels, 0.0, 0.3), self.array(channels, 1.0, 0.5));
        let scales =
            if has_scale == 1 { self.array(channels, 1.0, 0.5) } else { vec![1.0; channels] };
        let biases = self.array(channels, 0.0, 0.3);
        let norm = |(c, x): (usize, &f64)| {
            (x - means[c]) * scales[c] / (variances[c] + 0.01).sqrt() + biases[c]
        };
        self.activate(
            input.iter().map(|point| point.iter().enumerate().map(norm).collect()).collect(),
        )
    }

    fn activate(&mut self, mut map: Map) -> Map {
        self.words("activation");
        self.words_from(11, &format!("ACTIVATION_{}", self.spec.activation));
        for x in map.iter_mut().flatten() {
            *x = match self.spec.activation {
                "RELU" => x.max(0.0),
                "MISH" => *x * x.exp().ln_1p().tanh(),
                "SILU" => *x / (1.0 + (-*x).exp()),
                _ => *x,
            };
        }
        map
    }

    fn dense(&mut self, input: &[f64], outputs: usize) -> Vec<f64> {
        self.words(&format!("dense {} {outputs}", input.len()));
        product(input, &self.weights(input.len(), outputs))
    }

    fn biased_dense(&mut self, input: &[f64], outputs: usize) -> Vec<f64> {
        let sums = self.dense(input, outputs);
        self.words(&format!("bias {outputs}"));
        sum(sums, &self.array(outputs, 0.0, 0.3))
    }

    fn activated_dense(&mut self, input: &[f64], outputs: usize) -> Vec<f64> {
        let sums = self.biased_dense(input, outputs);
        self.activate(vec![sums]).remove(0)
    }

    fn weights(&mut self, inputs: usize, outputs: usize) -> Vec<f64> {
        self.array(inputs * outputs, 0.0, (3.0 / inputs as f32).sqrt())
    }

    fn array(&mut self, length: usize, centre: f32, reach: f32) -> Vec<f64> {
        let draw = |_| centre + reach * (self.rng.below(2001) as f32 / 1000.0 - 1.0);
        let numbers: Vec<f32> = (0..length).map(draw).collect();
        if self.spec.is_text {
            numbers.iter().for_each(|number| self.bytes.extend(format!("{number:e} ").bytes()));
        } else {
            self.bytes.extend(b"@BIN@");
            self.bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        }
        self.bytes.push(b'\n');
        numbers.into_iter().map(f64::from).collect()
    }

    fn words(&mut self, words: &str) {
        self.bytes.extend(words.replace(' ', "\n").bytes().chain([b'\n']));
    }

    fn words_from(&mut self, version: u32, words: &str) {
        if self.spec.version >= version {
            self.words(words);
        }
    }
}

fn product(input: &[f64], weights: &[f64]) -> Vec<f64> {
    let outputs = weights.len() / input.len();
    let output =
        |o: usize| input.iter().zip(weights.chunks(outputs)).map(|(x, row)| x * row[o]).sum();
    (0..outputs).map(output).collect()
}

fn sum(a: Vec<f64>, b: &[f64]) -> Vec<f64> {
    a.into_iter().zip(b).map(|(a, b)| a + b).collect()
}

fn biased(map: Map, biases: &[f64]) -> Map {
    map.into_iter().map(|point| sum(point, biases)).collect()
}
