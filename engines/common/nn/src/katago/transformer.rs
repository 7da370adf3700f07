//! A transformer's sublayers, up to the projection that adds each back to the residual stream.

use plyboard_core::Size;

use super::desc::{Mixer, SublayerDesc};
use super::stage::Scratch;
use crate::kernel::wide::{Convolution, FeatureMap, Product, Rope, WeightArena, attend, swiglu};

/// Attention or a feed-forward layer, packed and ready to run.
#[derive(Debug)]
pub(super) struct Sublayer {
    pub projection: Convolution,
    mixer: Mixer,
}

impl Sublayer {
    pub fn pack(desc: SublayerDesc, arena: &mut WeightArena) -> Self {
        Self { projection: Convolution::pack(&desc.parts(), arena), mixer: desc.mixer }
    }

    pub fn multiplications(&self, grid: Size) -> u64 {
        self.projection.multiplications(grid)
            + match self.mixer {
                Mixer::Attention(shape, _) => shape.multiplications(grid.area()),
                Mixer::SwiGlu => 0,
            }
    }

    /// Computes the sublayer into `output`, from its projection's prepared `product`.
    pub fn finish(
        &self,
        product: &Product,
        scratch: &mut Scratch,
        buffer: &mut FeatureMap,
        output: &mut FeatureMap,
    ) {
        match &self.mixer {
            Mixer::Attention(shape, rope) => {
                self.project_heads(product, rope, scratch, buffer);
                attend(
                    scratch.instructions,
                    scratch.precision,
                    *shape,
                    buffer,
                    output,
                    &mut scratch.workers,
                );
            }
            Mixer::SwiGlu => self.gate(product, scratch, output),
        }
    }

    /// Computes the queries, keys and values.
    fn project_heads(
        &self,
        product: &Product,
        rope: &Rope,
        scratch: &mut Scratch,
        output: &mut FeatureMap,
    ) {
        let Scratch { instructions, grid, .. } = *scratch;
        let blocks = self.projection.blocks();
        let groups = output.groups_mut(blocks, instructions.group_size(blocks));
        scratch.workers.for_each(groups, |mut output, scratch| {
            product.compute(output.blocks(), scratch, |block, position, sums| {
                rope.rotate(instructions, block, grid, sums, output.block(block, position));
            });
        });
    }

    fn gate(&self, product: &Product, scratch: &mut Scratch, output: &mut FeatureMap) {
        let ((instructions, accuracy), blocks) =
            (scratch.arithmetic(), self.projection.blocks() / 2);
        let groups = output.groups_mut(blocks, instructions.group_size(blocks));
        scratch.workers.for_each(groups, |mut output, scratch| {
            let values = output.blocks();
            product.compute(values.clone(), scratch, |block, position, sums| {
                output.block(block, position).copy_from_slice(sums);
            });
            product.compute(
                blocks + values.start..blocks + values.end,
                scratch,
                |gate, position, sums| {
                    swiglu(instructions, accuracy, sums, output.block(gate - blocks, position));
                },
            );
        });
    }
}
