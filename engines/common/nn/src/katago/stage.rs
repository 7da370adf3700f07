//! One layer, packed and ready to run.

use plyboard_core::Size;

use super::desc::{GlobalPool, Layer, Linear, SkipConnection};
use super::transformer::Sublayer;
use crate::kernel::wide::{
    Accuracy, BatchNorm, Convolution, FeatureMap, Product, RmsNorm, Skip, WeightArena, Workers,
    add_to_stream, channel_blocks, mean_and_max,
};
use crate::kernel::{self, Epilogue, LANES, Vector};
use crate::{Instructions, Precision};

/// The statistics that global pooling computes for each channel.
pub(super) const POOL_STATISTICS: usize = 3;

/// The buffers that stages work in, besides their input and output.
#[derive(Debug)]
pub(super) struct Scratch {
    pub instructions: Instructions,
    /// The precision of the run that is under way.
    pub precision: Precision,
    pub grid: Size,
    pub workers: Workers,
    pub dense: DenseRunner,
    /// The residual stream at each depth of nesting.
    pub streams: Vec<FeatureMap>,
    /// The statistics of the last pooling, position by position.
    pub pooled: Vec<f32>,
    /// What is added to every site, by position and channel block.
    pub biases: Vec<Vector>,
    site_factors: Vec<f32>,
}

impl Scratch {
    pub fn new(instructions: Instructions, grid: Size, streams: usize) -> Self {
        let (workspace, buffers) = Default::default();
        Self {
            instructions,
            precision: Precision::Float32,
            grid,
            workers: Workers::default(),
            dense: DenseRunner { instructions, workspace, buffers },
            streams: vec![FeatureMap::new(grid.area()); streams],
            pooled: Vec::new(),
            biases: Vec::new(),
            site_factors: Vec::new(),
        }
    }

    /// How activations are computed.
    pub fn arithmetic(&self) -> (Instructions, Accuracy) {
        (self.instructions, Accuracy::of(self.precision))
    }

    /// Sets `pooled` to the `statistics` of each channel's mean and maximum. They are also given
    /// (sqrt(area) - 14) / 10, by which KataGo tells a network the board's size. A position has each
    /// statistic for all the channels in turn.
    pub fn pool(
        &mut self,
        map: &FeatureMap,
        channels: usize,
        statistics: impl Fn([Vector; 2], f32) -> [Vector; POOL_STATISTICS],
    ) {
        let size_factor = ((map.sites() as f32).sqrt() - 14.0) / 10.0;
        self.pooled.resize(map.positions() * POOL_STATISTICS * channels, 0.0);
        for (position, pooled) in self.pooled.chunks_mut(POOL_STATISTICS * channels).enumerate() {
            for block in 0..channel_blocks(channels) {
                let found = mean_and_max(self.instructions, map.block(block, position));
                for (part, vector) in
                    pooled.chunks_mut(channels).zip(statistics(found, size_factor))
                {
                    part[block * LANES..].iter_mut().zip(vector.0).for_each(|it| *it.0 = it.1);
                }
            }
        }
    }
}

/// Runs dense layers.
#[derive(Debug)]
pub(super) struct DenseRunner {
    instructions: Instructions,
    workspace: kernel::Workspace,
    buffers: [Vec<f32>; 2],
}

impl DenseRunner {
    /// Runs the layers in turn on `input`, and returns the last one's outputs.
    pub fn run<'a>(
        &mut self,
        layers: impl IntoIterator<Item = &'a Linear>,
        input: &[f32],
    ) -> &[f32] {
        let [last, next] = &mut self.buffers;
        input.clone_into(last);
        for Linear { dense, outputs, activation } in layers {
            next.resize(*outputs, 0.0);
            dense.run(self.instructions, last, next, Epilogue::Linear, &mut self.workspace);
            last.clear();
            last.extend(next.iter().map(|&sum| activation.of(sum)));
        }
        last
    }
}

/// The normalisation and activation after a layer.
#[derive(Debug)]
pub(super) enum Norm {
    Batch(BatchNorm),
    /// It reads the residual stream, so its layer has a skip connection.
    Rms(RmsNorm),
}

impl Norm {
    /// Does all that can be done with one block of a layer's `sums`.
    pub fn finish_block(
        &self,
        arithmetic: (Instructions, Accuracy),
        block: usize,
        sums: &[Vector],
        bias: Vector,
        skip: Skip,
        output: &mut [Vector],
    ) {
        match self {
            Self::Batch(norm) => norm.finish(arithmetic, block, sums, bias, skip, output),
            Self::Rms(_) => add_to_stream(arithmetic.0, sums, bias, skip),
        }
    }

    /// Does the rest, once every block has reached the residual stream at this `depth`.
    pub fn finish_layer(&self, depth: usize, scratch: &mut Scratch, output: &mut FeatureMap) {
        if let Self::Rms(norm) = self {
            norm.run(
                scratch.instructions,
                &scratch.streams[depth],
                output,
                &mut scratch.site_factors,
            );
        }
    }
}

/// A convolution with its pooling bias, skip connection, normalisation and activation, and the
/// transformer's sublayer that it ends, if any.
#[derive(Debug)]
pub(super) struct Stage {
    pub sublayer: Option<Sublayer>,
    /// Computes the pooling branch's channel blocks, if there is one, and then the stage's own.
    pub convolution: Convolution,
    pool: Option<GlobalPool>,
    pub skip_connection: SkipConnection,
    norm: Norm,
}

impl Stage {
    pub fn pack(mut layer: Layer, arena: &mut WeightArena) -> Self {
        let sublayer = layer.sublayer.take().map(|it| Sublayer::pack(it, arena));
        let convolution = Convolution::pack(&layer.parts(), arena);
        let Layer { pool, skip_connection, norm, .. } = layer;
        Self { sublayer, convolution, pool: pool.map(|it| it.1), skip_connection, norm }
    }

    pub fn multiplications(&self, grid: Size) -> u64 {
        let sublayer = self.sublayer.as_ref().map_or(0, |it| it.multiplications(grid));
        sublayer + self.convolution.multiplications(grid)
    }

    /// Computes the layer into `output`, from its convolution's prepared `product`.
    pub fn finish(&self, product: &Product, scratch: &mut Scratch, output: &mut FeatureMap) {
        scratch.biases.clear();
        let first = self.pool.as_ref().map_or(0, |pool| pool.run(product, scratch, output));
        let blocks = self.convolution.blocks() - first;
        let arithmetic = scratch.arithmetic();
        let Scratch { instructions, workers, streams, biases, .. } = scratch;
        let group_size = instructions.group_size(blocks);
        let depth = self.skip_connection.depth();
        let mut stream = depth.map(|depth| streams[depth].groups_mut(blocks, group_size));
        let groups = output.groups_mut(blocks, group_size);
        let groups = groups.map(move |group| (group, stream.as_mut().and_then(Iterator::next)));
        workers.for_each(groups, |(mut output, mut stream), scratch| {
            let start = first + output.first;
            product.compute(start..start + output.count, scratch, |block, position, sums| {
                let block = block - first;
                let skip = match (self.skip_connection, &mut stream) {
                    (_, None) => Skip::None,
                    (SkipConnection::Add(_), Some(it)) => Skip::Add(it.block(block, position)),
                    (_, Some(it)) => Skip::Start(it.block(block, position)),
                };
                let bias = biases.get(position * blocks + block).copied().unwrap_or(Vector::ZERO);
                let output = output.block(block, position);
                self.norm.finish_block(arithmetic, block, sums, bias, skip, output);
            });
        });
        self.norm.finish_layer(depth.unwrap_or_default(), scratch, output);
    }
}

impl GlobalPool {
    /// Pools the first blocks of `product` in `buffer`, sets the biases, and returns those blocks' number.
    fn run(&self, product: &Product, scratch: &mut Scratch, buffer: &mut FeatureMap) -> usize {
        let (instructions, blocks) = (scratch.instructions, channel_blocks(self.channels));
        let arithmetic = scratch.arithmetic();
        let groups = buffer.groups_mut(blocks, instructions.group_size(blocks));
        scratch.workers.for_each(groups, |mut output, scratch| {
            product.compute(output.blocks(), scratch, |block, position, sums| {
                let output = output.block(block, position);
                self.norm.finish(arithmetic, block, sums, Vector::ZERO, Skip::None, output);
            });
        });
        scratch.pool(buffer, self.channels, |[mean, max], size| [mean, mean.times(size), max]);
        for pooled in scratch.pooled.chunks(POOL_STATISTICS * self.channels) {
            scratch.biases.extend(Vector::split(scratch.dense.run([&self.to_bias], pooled)));
        }
        blocks
    }
}
