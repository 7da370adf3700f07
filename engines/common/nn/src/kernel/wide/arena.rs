//! The packed weights of a whole network.
//!
//! A weight matrix is a run of *panels*, one for each block of outputs. In `f32` a panel has a vector
//! for each input channel. A board has so few rows that each weight is used only some tens of times,
//! and a network outgrows the L2 cache. So all panels are stored in the order of their use, and while
//! one is multiplied the next is prefetched.

use std::ops::Range;

use plyboard_core::memory::prefer_huge_pages;

use super::quantize::{Integer, RowFormat};
use super::{LANES, Vector};
use crate::kernel::Instructions;

/// One layer's weights in an arena, and in the arenas that are quantized from that.
#[derive(Clone, Copy, Debug)]
pub(super) struct LayerId(usize);

#[derive(Clone, Debug)]
struct Layer {
    vectors: Range<usize>,
    /// The input channel blocks of each panel.
    depth: usize,
    is_quantizable: bool,
}

/// The panels of every layer, in one kind of number.
#[derive(Debug)]
pub(crate) struct WeightArena {
    vectors: Vec<Vector>,
    layers: Vec<Layer>,
    integer: Option<Integer>,
}

impl WeightArena {
    /// Reserves address space for `weights` numbers, or returns `None` if there is not enough.
    pub fn with_capacity(weights: u64) -> Option<Self> {
        let mut vectors = Vec::new();
        vectors.try_reserve_exact(usize::try_from(weights / LANES as u64).ok()?).ok()?;
        prefer_huge_pages(vectors.spare_capacity_mut());
        Some(Self { vectors, layers: Vec::new(), integer: None })
    }

    /// Appends a layer of `length` zero vectors, and returns them to be filled.
    pub(super) fn push(
        &mut self,
        length: usize,
        depth: usize,
        is_quantizable: bool,
    ) -> (LayerId, &mut [Vector]) {
        let start = self.vectors.len();
        self.vectors.resize(start + length, Vector::ZERO);
        self.layers.push(Layer { vectors: start..start + length, depth, is_quantizable });
        (LayerId(self.layers.len() - 1), &mut self.vectors[start..])
    }

    /// A layer's panels, and the integers that they are in. `None` stands for `f32`.
    pub(super) fn layer(&self, LayerId(index): LayerId) -> (&[Vector], Option<Integer>) {
        let layer = &self.layers[index];
        (&self.vectors[layer.vectors.clone()], self.integer.filter(|_| layer.is_quantizable))
    }

    /// These `f32` weights, rounded in the layers that allow it. `None` if memory is short.
    pub fn quantized(&self, instructions: Instructions, integer: Integer) -> Option<Self> {
        let format = |layer: &Layer| RowFormat::new(integer, layer.depth);
        let length = |layer: &Layer| match layer.is_quantizable {
            true => layer.vectors.len() / (layer.depth * LANES) * format(layer).panel_length(),
            false => layer.vectors.len(),
        };
        let weights = self.layers.iter().map(|layer| (length(layer) * LANES) as u64).sum();
        let mut arena = Self { integer: Some(integer), ..Self::with_capacity(weights)? };
        for layer in &self.layers {
            let floats = &self.vectors[layer.vectors.clone()];
            let (_, into) = arena.push(length(layer), layer.depth, layer.is_quantizable);
            match layer.is_quantizable {
                true => format(layer).quantize_panels(instructions, floats, into),
                false => into.copy_from_slice(floats),
            }
        }
        Some(arena)
    }
}
