//! The input layer, which starts the residual stream.

use plyboard_core::Size;

use super::desc::{Linear, StemDesc};
use super::stage::{Norm, Scratch};
use super::{GLOBAL_FEATURES, METADATA_FEATURES};
use crate::Instructions;
use crate::kernel::Vector;
use crate::kernel::wide::{FeatureMap, Skip, SparseConvolution};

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
    /// What a human-imitation network is told of the players. Other networks do not read it.
    pub metadata: Option<Box<[f32; METADATA_FEATURES]>>,
}

#[derive(Debug)]
pub(super) struct Stem {
    convolution: SparseConvolution,
    globals: Linear,
    /// The layers of KataGo's SGF metadata encoder, which only a human-imitation network has.
    pub metadata_encoder: Vec<Linear>,
    norm: Norm,
}

/// The stem's buffers for one board size.
#[derive(Debug)]
pub(super) struct StemBuffers {
    /// For each channel block, the contribution of the on-board plane.
    empty_board: Vec<Vec<Vector>>,
    padded: Vec<Vector>,
}

impl Stem {
    pub fn pack(StemDesc { filters, globals, metadata_encoder, norm }: StemDesc) -> Self {
        Self { convolution: SparseConvolution::new(&filters), globals, metadata_encoder, norm }
    }

    pub fn buffers(&self, instructions: Instructions, grid: Size) -> StemBuffers {
        let empty_board = (0..self.convolution.blocks()).map(|block| {
            let mut padded = self.convolution.padded_buffer(grid);
            let sites = vec![ON_BOARD; grid.area()];
            self.convolution.scatter(instructions, block, &sites, grid, &mut padded);
            padded
        });
        StemBuffers {
            empty_board: empty_board.collect(),
            padded: self.convolution.padded_buffer(grid),
        }
    }

    pub fn run(
        &self,
        batch: &[Inputs],
        StemBuffers { empty_board, padded }: &mut StemBuffers,
        scratch: &mut Scratch,
        output: &mut FeatureMap,
    ) {
        let Scratch { instructions, grid, .. } = *scratch;
        let arithmetic = scratch.arithmetic();
        for (position, inputs) in batch.iter().enumerate() {
            self.set_biases(inputs, scratch);
            let mut stream = scratch.streams[0].blocks_mut(empty_board.len());
            let mut output = output.blocks_mut(empty_board.len());
            for (block, (empty, &bias)) in empty_board.iter().zip(&scratch.biases).enumerate() {
                padded.copy_from_slice(empty);
                self.convolution.scatter(instructions, block, &inputs.points, grid, padded);
                let sums = self.convolution.trim(grid, padded);
                let skip = Skip::Start(stream.block(block, position));
                let output = output.block(block, position);
                self.norm.finish_block(arithmetic, block, sums, bias, skip, output);
            }
        }
        self.norm.finish_layer(0, scratch, output);
    }

    fn set_biases(&self, inputs: &Inputs, Scratch { dense, biases, .. }: &mut Scratch) {
        biases.clear();
        biases.extend(Vector::split(dense.run([&self.globals], &inputs.globals)));
        if !self.metadata_encoder.is_empty() {
            let metadata = inputs.metadata.as_deref().unwrap_or(&[0.0; METADATA_FEATURES]);
            let encoded = Vector::split(dense.run(&self.metadata_encoder, metadata));
            for (Vector(bias), Vector(more)) in biases.iter_mut().zip(encoded) {
                bias.iter_mut().zip(more).for_each(|(bias, more)| *bias += more);
            }
        }
    }
}
