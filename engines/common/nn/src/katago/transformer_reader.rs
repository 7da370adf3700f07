//! Reads a transformer's blocks, and lays their heads out as the kernels need them.

use super::NetworkError;
use super::desc::{Mixer, SublayerDesc};
use super::layer_reader::{LayerReader, MAX_CHANNELS};
use crate::kernel::LANES;
use crate::kernel::wide::{AttentionShape, Filters, RmsNorm, Rope};

type Result<T> = std::result::Result<T, NetworkError>;

/// A residual block of a transformer.
pub(super) struct TransformerBlock {
    pub norm: RmsNorm,
    pub sublayer: SublayerDesc,
    /// The projection back to the residual stream.
    pub output: Filters,
}

/// How a file gives the frequencies of a head's rotary position embedding.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RopeKind {
    None,
    /// A geometric series, for the rows in the first half of the pairs and then for the columns.
    Fixed,
    /// Any direction for each pair, in each head of keys.
    Learned,
}

/// Reads a `transformer_ffn_block`, after its name.
pub(super) fn feed_forward(reader: &mut LayerReader, width: usize) -> Result<TransformerBlock> {
    reader.channels(Some(width))?;
    let hidden = reader.channels(None)?;
    // The file would not say which activation such a layer has, and KataGo cannot run one either.
    if !reader.switch()? {
        return Err(NetworkError::Unsupported("a feed-forward layer without SwiGLU"));
    }
    let norm = reader.transformer_norm(width)?;
    let gates = reader.projection(width, hidden)?;
    let values = reader.projection(width, hidden)?;
    let sublayer = SublayerDesc { projections: vec![values, gates], mixer: Mixer::SwiGlu };
    Ok(TransformerBlock { norm, sublayer, output: reader.projection(hidden, width)? })
}

/// Reads a `transformer_attention_block`, after its name.
pub(super) fn attention(reader: &mut LayerReader, width: usize) -> Result<TransformerBlock> {
    let (shape, rope_kind) = attention_header(reader)?;
    let AttentionShape { heads, kv_heads, key_channels, value_channels } = shape;
    let norm = reader.transformer_norm(width)?;
    let mut queries = reader.projection(width, heads * key_channels)?;
    let keys = reader.projection(width, kv_heads * key_channels)?;
    let values = reader.projection(width, kv_heads * value_channels)?;
    let output = reader.projection(heads * value_channels, width)?;
    let rope = rope(reader, shape, rope_kind)?;

    queries.weights.iter_mut().for_each(|weight| *weight *= shape.query_factor());
    let [key_length, value_length] =
        [shape.key_blocks(), shape.value_blocks()].map(|it| it * LANES);
    let key_place = |it| it / key_channels * key_length + Rope::place_of(it % key_channels);
    let value_place = |it| it / value_channels * value_length + it % value_channels;
    let projections = vec![
        queries.with_outputs_moved(heads * key_length, key_place),
        keys.with_outputs_moved(kv_heads * key_length, key_place),
        values.with_outputs_moved(kv_heads * value_length, value_place),
    ];
    let padded_output = output.with_inputs_moved(heads * value_length, value_place);
    let padded = projections.iter().chain([&padded_output]);
    for (padded, read) in padded.zip([queries, keys, values, output]) {
        reader.count_weights((padded.weights.len() - read.weights.len()) as u64)?;
    }
    let sublayer = SublayerDesc { projections, mixer: Mixer::Attention(shape, rope) };
    Ok(TransformerBlock { norm, sublayer, output: padded_output })
}

fn attention_header(reader: &mut LayerReader) -> Result<(AttentionShape, RopeKind)> {
    let heads = reader.size("number of heads", 1..=MAX_CHANNELS / LANES)?;
    let kv_heads = reader.size("number of key heads", 1..=heads)?;
    let mut head_width = || reader.size("head width", 1..=MAX_CHANNELS / LANES / heads * LANES);
    let (key_channels, value_channels) = (head_width()?, head_width()?);
    let rope_kind = match [reader.switch()?, reader.switch()?] {
        [false, _] => RopeKind::None,
        [true, false] => RopeKind::Fixed,
        [true, true] => RopeKind::Learned,
    };
    if !heads.is_multiple_of(kv_heads) {
        return Err(reader.damaged("has heads that its key heads do not divide"));
    }
    if rope_kind != RopeKind::None && !key_channels.is_multiple_of(2) {
        return Err(reader.damaged("rotates pairs in an odd number of channels"));
    }
    Ok((AttentionShape { heads, kv_heads, key_channels, value_channels }, rope_kind))
}

/// Reads the frequencies, and returns the rotations of all the queries' blocks and then the keys'.
fn rope(reader: &mut LayerReader, shape: AttentionShape, kind: RopeKind) -> Result<Rope> {
    let AttentionShape { heads, kv_heads, key_channels, .. } = shape;
    let pairs = key_channels / 2;
    // By head of keys and pair.
    let frequencies: Vec<[f32; 2]> = match kind {
        RopeKind::None => return Ok(Rope::new(&[])),
        RopeKind::Fixed => {
            reader.name()?;
            let theta = reader.tokens.decimal()?;
            if theta < f32::MIN_POSITIVE {
                return Err(reader.damaged("is not positive"));
            }
            let frequency = |step: usize| theta.powf(2.0 * step as f32 / pairs as f32).recip();
            let of_pair = |pair: usize| match pair.checked_sub(pairs / 2) {
                None => [0.0, frequency(pair)],
                Some(step) => [frequency(step), 0.0],
            };
            (0..kv_heads * pairs).map(|it| of_pair(it % pairs)).collect()
        }
        RopeKind::Learned => {
            reader.name()?;
            [kv_heads, pairs, 2]
                .into_iter()
                .try_for_each(|it| reader.channels(Some(it)).map(drop))?;
            reader.tokens.array(kv_heads * pairs * 2)?.as_chunks().0.to_vec()
        }
    };
    let padded_pairs = shape.key_blocks() * LANES / 2;
    let of_head = |kv_head: usize| {
        let own = frequencies[kv_head * pairs..][..pairs].iter().copied();
        own.chain(std::iter::repeat([0.0; 2])).take(padded_pairs)
    };
    let kv_head_of_each = (0..heads).map(|head| shape.kv_head(head)).chain(0..kv_heads);
    Ok(Rope::new(&kv_head_of_each.flat_map(of_head).collect::<Vec<_>>()))
}
