//! A whole network, and what it takes to run it.

use std::io::Read;
use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use plyboard_core::Size;

use super::desc::{ModelDesc, ModelFormat};
use super::heads::{HeadContext, Heads};
use super::stage::{Scratch, Stage};
use super::stem::{Inputs, Stem, StemBuffers};
use super::tokens::Tokens;
use super::{NetworkError, Prediction, reader};
use crate::kernel::wide::{FeatureMap, Operand, WeightArena};
use crate::{Instructions, Precision};

/// A network, packed for the kernels. The same weights serve every board.
#[derive(Debug)]
pub struct Network {
    name: String,
    format: ModelFormat,
    weights: WeightArena,
    /// The weights in each kind of integer, once they are needed. `None` if memory was short.
    quantized: [OnceLock<Option<WeightArena>>; 2],
    stem: Stem,
    trunk: Vec<Stage>,
    heads: Heads,
    eval_count: AtomicU64,
}

/// The buffers for running one network on one board size. They grow to fit, and after that nothing
/// is allocated until the batch size or the threads change.
#[derive(Debug)]
pub struct Workspace {
    stem: StemBuffers,
    /// The last stage's output.
    features: FeatureMap,
    /// The queries, keys and values of attention, or a head's hidden layer.
    hidden: FeatureMap,
    operand: Operand,
    scratch: Scratch,
    predictions: Vec<Prediction>,
}

impl Workspace {
    /// Has this many threads share each layer of the runs that follow, the caller's included.
    pub fn set_threads(&mut self, threads: NonZeroUsize) {
        self.scratch.workers.set_threads(threads);
    }
}

impl Network {
    /// Reads a `.bin` or `.txt` file, gzipped or not.
    pub fn read(file: impl Read) -> Result<Self, NetworkError> {
        let desc = reader::read(Tokens::open(file)?)?;
        let weights = WeightArena::with_capacity(desc.packed_weights());
        let mut weights = weights.ok_or(NetworkError::NoMemory)?;
        let ModelDesc { name, format, stem, trunk, policy, value } = desc;
        let trunk = trunk.into_iter().map(|layer| Stage::pack(layer, &mut weights)).collect();
        let heads = Heads::pack(policy, value, &mut weights);
        let (quantized, eval_count) = Default::default();
        Ok(Self {
            name,
            format,
            weights,
            quantized,
            stem: Stem::pack(stem),
            trunk,
            heads,
            eval_count,
        })
    }

    /// The network's name in its file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The version of KataGo's file format that the network is in.
    pub fn version(&self) -> u32 {
        self.format.version
    }

    /// Whether its inputs should have pass-alive areas as if suicide were legal, whatever the
    /// rules.
    pub fn assumes_suicide(&self) -> bool {
        self.format.assumes_suicide
    }

    /// Whether this is a human-imitation network, which reads the [`Inputs`]' metadata.
    pub fn imitates_humans(&self) -> bool {
        !self.stem.metadata_encoder.is_empty()
    }

    /// Whether the network's [`ValueOutput`](super::ValueOutput) has an uncertainty.
    pub fn reports_uncertainty(&self) -> bool {
        Prediction::blank(self.format).value_output(false).uncertainty.is_some()
    }

    /// The number of completed evaluations, over all threads.
    pub fn eval_count(&self) -> u64 {
        self.eval_count.load(Relaxed)
    }

    /// The multiplications in the matrix products of one evaluation, which are nearly all of its work.
    pub fn multiplications(&self, grid: Size) -> u64 {
        let trunk: u64 = self.trunk.iter().map(|stage| stage.multiplications(grid)).sum();
        trunk + self.heads.multiplications(grid)
    }

    /// Rounds the weights for a precision now, so that the first run in it need not.
    pub fn prepare(&self, precision: Precision) {
        self.weights_in(precision);
    }

    fn weights_in(&self, precision: Precision) -> &WeightArena {
        let quantized = precision.integer().and_then(|integer| {
            let quantize = || self.weights.quantized(Instructions::best(), integer);
            self.quantized[integer as usize].get_or_init(quantize).as_ref()
        });
        quantized.unwrap_or(&self.weights)
    }

    /// Makes the buffers for boards of this size.
    pub fn workspace(&self, instructions: Instructions, grid: Size) -> Workspace {
        let depths = self.trunk.iter().filter_map(|stage| stage.skip_connection.depth());
        Workspace {
            stem: self.stem.buffers(instructions, grid),
            features: FeatureMap::new(grid.area()),
            hidden: FeatureMap::new(grid.area()),
            operand: Operand::new(instructions, grid),
            scratch: Scratch::new(instructions, grid, depths.fold(0, usize::max) + 1),
            predictions: Vec::new(),
        }
    }

    /// Evaluates a batch of positions, which reads each weight once for them all. Calls
    /// `should_continue` before each layer of the trunk, and returns `None` as soon as that is false.
    pub fn run<'w>(
        &self,
        batch: &[Inputs],
        precision: Precision,
        workspace: &'w mut Workspace,
        should_continue: &dyn Fn() -> bool,
    ) -> Option<&'w [Prediction]> {
        if batch.is_empty() {
            return Some(&[]);
        }
        let weights = self.weights_in(precision);
        let Workspace { stem, features, hidden, operand, scratch, predictions } = workspace;
        let maps = [&mut *features, hidden].into_iter().chain(&mut scratch.streams);
        maps.for_each(|map| map.set_positions(batch.len()));
        scratch.precision = precision;
        predictions.resize(batch.len(), Prediction::blank(self.format));

        self.stem.run(batch, stem, scratch, features);
        for stage in &self.trunk {
            should_continue().then_some(())?;
            if let Some(sublayer) = &stage.sublayer {
                let product =
                    sublayer.projection.prepare(weights, features, operand, &mut scratch.workers);
                sublayer.finish(&product, scratch, hidden, features);
            }
            let product =
                stage.convolution.prepare(weights, features, operand, &mut scratch.workers);
            stage.finish(&product, scratch, features);
        }
        let context = HeadContext { weights, trunk: features, hidden, operand, scratch };
        self.heads.run(context, predictions);
        self.eval_count.fetch_add(batch.len() as u64, Relaxed);
        Some(predictions)
    }
}
