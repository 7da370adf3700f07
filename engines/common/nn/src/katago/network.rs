//! A whole network, and what one thread needs to run it.

use std::io::Read;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use plyboard_core::Size;

use super::desc::{Linear, ModelDesc, ModelFormat, SkipConnection};
use super::heads::{HeadBuffers, PolicyHead, ValueHead};
use super::stage::{Scratch, Stage};
use super::tokens::Tokens;
use super::{GLOBAL_FEATURES, NetworkError, Prediction, reader};
use crate::Instructions;
use crate::kernel::Vector;
use crate::kernel::wide::{FeatureMap, Norm, Skip, SparseConvolution, WeightArena, Weights};

/// The bit of the first input plane, which is set at every point of the board.
const ON_BOARD: u32 = 1;

/// The input features of one position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs {
    /// The spatial features, row by row from the top: bit `i` of a point is plane `i`. Leave bit 0
    /// clear, since the network adds the on-board plane itself.
    pub points: Vec<u32>,
    /// The global features.
    pub globals: [f32; GLOBAL_FEATURES],
}

/// A network, packed for the kernels. The same weights serve every board.
#[derive(Debug)]
pub struct Network {
    name: String,
    format: ModelFormat,
    arena: WeightArena,
    /// The trunk's weights in 16 bits, if this processor is faster with those.
    quantized: Option<WeightArena>,
    stem: SparseConvolution,
    globals: Linear,
    first_norm: Norm,
    trunk: Vec<Stage>,
    policy: PolicyHead,
    value: ValueHead,
    eval_count: AtomicU64,
}

/// One thread's buffers, for one network on one board. Only the first run allocates.
#[derive(Debug)]
pub struct Workspace {
    grid: Size,
    /// For each channel block of the first convolution, the contribution of the on-board plane.
    empty_board: Vec<Vec<Vector>>,
    padded: Vec<Vector>,
    /// The last stage's output.
    features: FeatureMap,
    hidden: FeatureMap,
    scratch: Scratch,
    prediction: Prediction,
}

impl Network {
    /// Reads a `.bin` or `.txt` file, gzipped or not.
    pub fn read(file: impl Read) -> Result<Self, NetworkError> {
        let desc = reader::read(Tokens::open(file)?)?;
        let weights = desc.packed_weights();
        let mut arena = WeightArena::with_capacity(weights).ok_or(NetworkError::NoMemory)?;
        let ModelDesc { name, format, stem, trunk, policy, value } = desc;
        let mut trunk: Vec<_> =
            trunk.into_iter().map(|layer| Stage::pack(layer, &mut arena)).collect();
        let policy = PolicyHead::pack(policy, &mut arena);
        let value = ValueHead::pack(value, &mut arena);
        // These take half the room, and a little more for their scales.
        let reserve = || WeightArena::with_capacity(weights * 3 / 5);
        let mut quantized = Instructions::best().is_faster_quantized().then(reserve).flatten();
        if let Some(quantized) = &mut quantized {
            trunk.iter_mut().for_each(|stage| stage.convolution.quantize(&arena, quantized));
        }
        let globals = stem.globals;
        let first_norm = stem.norm;
        let stem = SparseConvolution::new(&stem.filters);
        let eval_count = AtomicU64::new(0);
        Ok(Self {
            name,
            format,
            arena,
            quantized,
            stem,
            globals,
            first_norm,
            trunk,
            policy,
            value,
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

    /// Whether the network's [`ValueOutput`](super::ValueOutput) has an uncertainty.
    pub fn reports_uncertainty(&self) -> bool {
        Prediction::blank(self.format).value_output(false).uncertainty.is_some()
    }

    /// The number of completed evaluations, over all threads.
    pub fn eval_count(&self) -> u64 {
        self.eval_count.load(Relaxed)
    }

    /// Makes one thread's buffers for boards of this size.
    pub fn workspace(&self, instructions: Instructions, grid: Size) -> Workspace {
        let width = self.stem.blocks();
        let sites = grid.area();
        let widest = self.trunk.iter().map(|stage| stage.channel_blocks).fold(width, usize::max);
        let depth_of = |stage: &Stage| {
            if let SkipConnection::Start(depth) = stage.skip_connection { depth } else { 0 }
        };
        let skips = vec![
            FeatureMap::new(widest, sites);
            self.trunk.iter().map(depth_of).fold(0, usize::max) + 1
        ];
        let empty_board = (0..width).map(|block| {
            let mut padded = self.stem.padded_buffer(grid);
            self.stem.scatter(instructions, block, &vec![ON_BOARD; sites], grid, &mut padded);
            padded
        });
        Workspace {
            grid,
            empty_board: empty_board.collect(),
            padded: self.stem.padded_buffer(grid),
            features: FeatureMap::new(widest, sites),
            hidden: FeatureMap::new(
                self.policy.hidden.channel_blocks.max(self.value.hidden.channel_blocks),
                sites,
            ),
            scratch: Scratch::new(instructions, grid, skips),
            prediction: Prediction::blank(self.format),
        }
    }

    /// The multiplications in the matrix products of one run, which are nearly all of its work.
    pub fn multiplications(&self, workspace: &Workspace) -> u64 {
        let stages = self.trunk.iter().chain([&self.policy.hidden, &self.value.hidden]);
        stages.map(|stage| stage.convolution.multiplications(&workspace.scratch.conv)).sum()
    }

    /// Evaluates one position. Calls `should_continue` before each layer of the trunk, and returns
    /// `None` as soon as that is false.
    pub fn run<'w>(
        &self,
        inputs: &Inputs,
        workspace: &'w mut Workspace,
        should_continue: &dyn Fn() -> bool,
    ) -> Option<&'w Prediction> {
        self.run_with(None, inputs, workspace, should_continue)
    }

    /// Like [`run`](Self::run), but in 16-bit integers where those are faster. The outputs may then
    /// differ in the third decimal place.
    pub fn run_quantized<'w>(
        &self,
        inputs: &Inputs,
        workspace: &'w mut Workspace,
        should_continue: &dyn Fn() -> bool,
    ) -> Option<&'w Prediction> {
        self.run_with(self.quantized.as_ref(), inputs, workspace, should_continue)
    }

    fn run_with<'w>(
        &self,
        quantized: Option<&WeightArena>,
        inputs: &Inputs,
        workspace: &'w mut Workspace,
        should_continue: &dyn Fn() -> bool,
    ) -> Option<&'w Prediction> {
        let weights = Weights { float: &self.arena, quantized };
        self.run_stem(inputs, workspace);
        let Workspace { features, hidden, scratch, prediction, .. } = workspace;
        for stage in &self.trunk {
            should_continue().then_some(())?;
            stage.convolution.multiply(weights, features, &mut scratch.conv);
            stage.finish(scratch, features);
        }
        self.policy.run(weights, HeadBuffers { trunk: features, hidden }, scratch, prediction);
        self.value.run(weights, HeadBuffers { trunk: features, hidden }, scratch, prediction);
        self.eval_count.fetch_add(1, Relaxed);
        Some(prediction)
    }

    fn run_stem(&self, inputs: &Inputs, workspace: &mut Workspace) {
        let Workspace { grid, empty_board, padded, features, scratch, .. } = workspace;
        let instructions = scratch.conv.instructions;
        let biases = Vector::split(scratch.dense.run([&self.globals], &inputs.globals));
        for (block, (empty, bias)) in empty_board.iter().zip(biases).enumerate() {
            padded.copy_from_slice(empty);
            self.stem.scatter(instructions, block, &inputs.points, *grid, padded);
            let sums = self.stem.trim(*grid, padded);
            let skip = Skip::Start(scratch.skips[0].block_mut(block));
            self.first_norm.finish(
                instructions,
                block,
                sums,
                bias,
                skip,
                features.block_mut(block),
            );
        }
    }
}
