//! The structure of a network file: header, trunk, policy head and value head. Every size is
//! checked before it is used to read anything.

use std::ops::RangeInclusive;

use super::desc::{
    GlobalPool, Layer, Linear, ModelDesc, ModelFormat, OutputScales, PolicyHeadDesc,
    SkipConnection, StemDesc, SublayerDesc, ValueHeadDesc,
};
use super::layer_reader::{LayerReader, check_packed_size};
use super::stage::{Norm, POOL_STATISTICS};
use super::tokens::Tokens;
use super::transformer_reader::{self, TransformerBlock};
use super::{GLOBAL_FEATURES, METADATA_FEATURES, NetworkError, SPATIAL_FEATURES};
use crate::kernel::wide::Filters;

pub(super) const MIN_VERSION: u32 = 8;
pub(super) const MAX_VERSION: u32 = 17;
/// The limit on residual blocks, which is many times what has been trained.
const MAX_BLOCKS: usize = 1000;
/// The limit on the nesting of bottleneck blocks, which is many times what has been trained.
const MAX_NESTING: usize = 8;
const LATER_SETTING: NetworkError = NetworkError::Unsupported("a setting from a later KataGo");

type Result<T> = std::result::Result<T, NetworkError>;

pub(super) fn read(mut tokens: Tokens) -> Result<ModelDesc> {
    let (name, format, imitates_humans) = header(&mut tokens)?;
    let mut trunk = TrunkReader::new(LayerReader::new(tokens, format.version));
    let (stem, layers, width) = trunk.read(imitates_humans)?;
    let mut reader = trunk.reader;
    let policy = policy_head(&mut reader, width, imitates_humans)?;
    let value = value_head(&mut reader, width)?;
    reader.finish()?;
    let desc = ModelDesc { name, format, stem, trunk: layers, policy, value };
    // Layers that are packed together may be padded to more than was counted as each was read.
    check_packed_size(desc.packed_weights())?;
    Ok(desc)
}

/// Returns the name, the format, and whether the network has a metadata encoder.
fn header(tokens: &mut Tokens) -> Result<(String, ModelFormat, bool)> {
    let mut start = || Ok((tokens.word()?, tokens.number()?, [tokens.number()?, tokens.number()?]));
    let (name, version, inputs): (_, u32, [usize; 2]) = start().map_err(|error| match error {
        NetworkError::Damaged(_) => NetworkError::Foreign,
        NetworkError::Truncated if tokens.is_short_gzip => NetworkError::Foreign,
        other => other,
    })?;
    if !(MIN_VERSION..=MAX_VERSION).contains(&version) {
        return Err(NetworkError::Version(version));
    }
    if inputs != [SPATIAL_FEATURES, GLOBAL_FEATURES] {
        return Err(NetworkError::Unsupported("inputs of another kind"));
    }
    // KataGo's defaults, for files from before the header had them.
    let mut scales = [20.0, 20.0, 20.0, 20.0, 40.0, 0.25, 30.0];
    if version >= 13 {
        for scale in &mut scales {
            *scale = tokens.decimal()?.abs();
        }
    }
    let [_, score, stdev, lead, time, win_error, score_error] = scales;
    let scales = OutputScales { score, stdev, lead, time, win_error, score_error };
    let [encoder @ 0..=1, suicide @ 0..=1, 0, 0, 0, 0, 0, 0] = options(tokens, version >= 15)?
    else {
        return Err(LATER_SETTING);
    };
    Ok((name, ModelFormat { version, scales, assumes_suicide: suicide == 1 }, encoder == 1))
}

/// Reads option flags if the file's version `has_them`. They are zero in earlier ones.
fn options<const COUNT: usize>(tokens: &mut Tokens, has_them: bool) -> Result<[u32; COUNT]> {
    let mut options = [0; COUNT];
    for option in options.iter_mut().filter(|_| has_them) {
        *option = tokens.number()?;
    }
    Ok(options)
}

/// Reads the options of a head, none of which KataGo uses yet.
fn head_options(reader: &mut LayerReader) -> Result<()> {
    let options = options(&mut reader.tokens, reader.version >= 17)?;
    if options == [0; 3] { Ok(()) } else { Err(LATER_SETTING) }
}

/// A layer without the normalisation that follows it.
struct Sum {
    sublayer: Option<SublayerDesc>,
    filters: Filters,
    pool: Option<(Filters, GlobalPool)>,
    skip_connection: SkipConnection,
}

impl Sum {
    fn new(filters: Filters, skip_connection: SkipConnection) -> Self {
        Self { sublayer: None, filters, pool: None, skip_connection }
    }

    fn with_norm(self, norm: Norm) -> Layer {
        let Self { sublayer, filters, pool, skip_connection } = self;
        Layer { sublayer, filters, pool, skip_connection, norm }
    }
}

/// Collects convolutions and normalisations, which alternate however the blocks are nested.
struct TrunkReader<'a> {
    reader: LayerReader<'a>,
    sums: Vec<Sum>,
    norms: Vec<Norm>,
    blocks_left: usize,
}

impl<'a> TrunkReader<'a> {
    fn new(reader: LayerReader<'a>) -> Self {
        Self { reader, sums: Vec::new(), norms: Vec::new(), blocks_left: MAX_BLOCKS }
    }

    /// Reads the trunk, and returns its stem, its layers and its number of channels.
    fn read(&mut self, imitates_humans: bool) -> Result<(StemDesc, Vec<Layer>, usize)> {
        self.reader.name()?;
        let blocks = self.reader.size("number of blocks", self.allowed_blocks())?;
        let width = self.reader.channels(None)?;
        // Skips the inner widths, which each layer repeats.
        (0..4).try_for_each(|_| self.reader.tokens.number::<i64>().map(drop))?;
        let options = options(&mut self.reader.tokens, self.reader.version >= 15)?;
        let [last_norm_is_rms @ 0..=1, 0, 0, 0, 0, 0] = options else { return Err(LATER_SETTING) };
        let filters = self.reader.convolution(SPATIAL_FEATURES, Some(width))?;
        let globals = self.reader.dense(GLOBAL_FEATURES, Some(width))?.unbiased();
        let metadata_encoder =
            if imitates_humans { metadata_encoder(&mut self.reader, width)? } else { Vec::new() };
        self.blocks(blocks, 0, width)?;
        match last_norm_is_rms {
            0 => self.batch_norm(width)?,
            _ => self.norms.push(Norm::Rms(self.reader.trunk_rms_norm(width)?)),
        }
        let stem = StemDesc { filters, globals, metadata_encoder, norm: self.norms.remove(0) };
        let layers = self.sums.drain(..).zip(self.norms.drain(..));
        Ok((stem, layers.map(|(sum, norm)| sum.with_norm(norm)).collect(), width))
    }

    fn allowed_blocks(&self) -> RangeInclusive<usize> {
        1..=self.blocks_left
    }

    fn blocks(&mut self, count: usize, depth: usize, width: usize) -> Result<()> {
        if depth > MAX_NESTING {
            return Err(NetworkError::Unsupported("blocks nested absurdly deep"));
        }
        self.blocks_left -= count;
        for _ in 0..count {
            let read_block = match self.reader.tokens.word()?.as_str() {
                "ordinary_block" => Self::ordinary_block,
                "gpool_block" => Self::pooling_block,
                "nested_bottleneck_block" => Self::bottleneck_block,
                "transformer_attention_block" => Self::attention_block,
                "transformer_ffn_block" => Self::feed_forward_block,
                _ => return Err(self.reader.tokens.unexpected("a kind of block")),
            };
            self.reader.name()?;
            read_block(self, depth, width)?;
        }
        Ok(())
    }

    fn ordinary_block(&mut self, depth: usize, width: usize) -> Result<()> {
        let middle = self.convolution(width, None, SkipConnection::None)?;
        self.convolution(middle, Some(width), SkipConnection::Add(depth)).map(drop)
    }

    fn pooling_block(&mut self, depth: usize, width: usize) -> Result<()> {
        self.batch_norm(width)?;
        let sum = pooled_convolution(&mut self.reader, width)?;
        let middle = sum.filters.outputs;
        self.sums.push(sum);
        self.convolution(middle, Some(width), SkipConnection::Add(depth)).map(drop)
    }

    fn bottleneck_block(&mut self, depth: usize, width: usize) -> Result<()> {
        let count = self.reader.size("number of blocks", self.allowed_blocks())?;
        let middle = self.convolution(width, None, SkipConnection::Start(depth + 1))?;
        self.blocks(count, depth + 1, middle)?;
        self.convolution(middle, Some(width), SkipConnection::Add(depth)).map(drop)
    }

    fn attention_block(&mut self, depth: usize, width: usize) -> Result<()> {
        transformer_reader::attention(&mut self.reader, width).map(|it| self.push(it, depth))
    }

    fn feed_forward_block(&mut self, depth: usize, width: usize) -> Result<()> {
        transformer_reader::feed_forward(&mut self.reader, width).map(|it| self.push(it, depth))
    }

    fn push(
        &mut self,
        TransformerBlock { norm, sublayer, output }: TransformerBlock,
        depth: usize,
    ) {
        self.norms.push(Norm::Rms(norm));
        self.sums
            .push(Sum { sublayer: Some(sublayer), ..Sum::new(output, SkipConnection::Add(depth)) });
    }

    /// Reads a normalisation and the convolution after it, and returns that one's outputs.
    fn convolution(
        &mut self,
        inputs: usize,
        outputs: Option<usize>,
        skip_connection: SkipConnection,
    ) -> Result<usize> {
        self.batch_norm(inputs)?;
        let filters = self.reader.convolution(inputs, outputs)?;
        let outputs = filters.outputs;
        self.sums.push(Sum::new(filters, skip_connection));
        Ok(outputs)
    }

    fn batch_norm(&mut self, channels: usize) -> Result<()> {
        self.reader.batch_norm(channels).map(|norm| self.norms.push(Norm::Batch(norm)))
    }
}

fn metadata_encoder(reader: &mut LayerReader, width: usize) -> Result<Vec<Linear>> {
    reader.name()?;
    let first =
        reader.channels(Some(METADATA_FEATURES)).and_then(|it| reader.activated_dense(it))?;
    let second = reader.activated_dense(first.outputs)?;
    let third = reader.dense(second.outputs, Some(width))?.unbiased();
    Ok(vec![first, second, third])
}

/// Reads a convolution, and the global pooling branch that gives it a bias.
fn pooled_convolution(reader: &mut LayerReader, inputs: usize) -> Result<Sum> {
    let filters = reader.convolution(inputs, None)?;
    let pooled = reader.convolution(inputs, None)?;
    let channels = pooled.outputs;
    let norm = reader.batch_norm(channels)?;
    let to_bias = reader.dense(POOL_STATISTICS * channels, Some(filters.outputs))?.unbiased();
    let pool = Some((pooled, GlobalPool { channels, norm, to_bias }));
    Ok(Sum { pool, ..Sum::new(filters, SkipConnection::None) })
}

fn policy_head(
    reader: &mut LayerReader,
    width: usize,
    imitates_humans: bool,
) -> Result<PolicyHeadDesc> {
    reader.name()?;
    let policies = match reader.version {
        ..=11 => 1,
        12..=15 => 2,
        16 => 4,
        _ => reader.size("number of outputs", 2..=4)?,
    };
    if policies == 3 {
        return Err(reader.damaged("has 3 outputs where 2 or 4 belong"));
    }
    head_options(reader)?;
    let sum = pooled_convolution(reader, width)?;
    let channels = sum.filters.outputs;
    let pooled = sum.pool.iter().map(|(filters, _)| POOL_STATISTICS * filters.outputs).sum();
    let hidden = sum.with_norm(Norm::Batch(reader.batch_norm(channels)?));
    let points = reader.convolution(channels, Some(policies))?;
    let pass = if reader.version >= 15 {
        let first = reader.activated_dense(pooled)?;
        let second = reader.dense(first.outputs, Some(policies))?.unbiased();
        vec![first, second]
    } else {
        vec![reader.dense(pooled, Some(policies))?.unbiased()]
    };
    // KataGo never uses the optimistic policy of a network that imitates humans.
    let optimistic = usize::from(policies > 1 && !imitates_humans);
    Ok(PolicyHeadDesc { hidden, points, optimistic, pass })
}

fn value_head(reader: &mut LayerReader, width: usize) -> Result<ValueHeadDesc> {
    reader.name()?;
    head_options(reader)?;
    let filters = reader.convolution(width, None)?;
    let channels = filters.outputs;
    let norm = Norm::Batch(reader.batch_norm(channels)?);
    let hidden_dense = reader.activated_dense(POOL_STATISTICS * channels)?;
    let outcome = reader.biased_dense(hidden_dense.outputs, Some(3))?;
    let scores = if reader.version >= 9 { 6 } else { 4 };
    let scores = reader.biased_dense(hidden_dense.outputs, Some(scores))?;
    let ownership = reader.convolution(channels, Some(1))?;
    let hidden = Sum::new(filters, SkipConnection::None).with_norm(norm);
    Ok(ValueHeadDesc { hidden, hidden_dense, outcome, scores, ownership })
}
