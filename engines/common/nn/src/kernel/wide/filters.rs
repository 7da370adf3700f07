//! A convolution's weights, before they are packed for a kernel.

use super::{LANES, Vector, channel_blocks};

#[derive(Clone, Debug)]
pub(crate) struct Filters {
    /// The kernel's rows and columns, both odd.
    pub kernel_size: [usize; 2],
    pub inputs: usize,
    pub outputs: usize,
    /// The weights, indexed by kernel row, kernel column, input channel and output channel (HWIO).
    pub weights: Vec<f32>,
}

impl Filters {
    /// The side of the smallest square that holds the kernel.
    pub fn side(&self) -> usize {
        self.kernel_size[0].max(self.kernel_size[1])
    }

    pub fn blocks(&self) -> usize {
        channel_blocks(self.outputs)
    }

    /// The same filters with this many `outputs`, each at its `place` and the rest zero.
    pub fn with_outputs_moved(&self, outputs: usize, place: impl Fn(usize) -> usize) -> Self {
        let mut weights = vec![0.0; self.weights.len() / self.outputs * outputs];
        for (from, to) in self.weights.chunks(self.outputs).zip(weights.chunks_mut(outputs)) {
            from.iter().enumerate().for_each(|(output, &weight)| to[place(output)] = weight);
        }
        Self { outputs, weights, ..*self }
    }

    /// The same filters with this many `inputs`, each at its `place` and the rest unused.
    pub fn with_inputs_moved(&self, inputs: usize, place: impl Fn(usize) -> usize) -> Self {
        let mut weights = vec![0.0; self.weights.len() / self.inputs * inputs];
        for (row, from) in self.weights.chunks(self.outputs).enumerate() {
            let row = row / self.inputs * inputs + place(row % self.inputs);
            weights[row * self.outputs..][..self.outputs].copy_from_slice(from);
        }
        Self { inputs, weights, ..*self }
    }

    /// The weights from one input channel to a block of outputs, at index `place` of a square of
    /// this `side` around the kernel's centre. They are zero outside the kernel and its channels.
    pub(super) fn vector(&self, side: usize, place: usize, input: usize, block: usize) -> Vector {
        let [rows, columns] = self.kernel_size;
        let within =
            |at: usize, length| at.checked_sub((side - length) / 2).filter(|&it| it < length);
        match (within(place / side, rows), within(place % side, columns)) {
            (Some(row), Some(column)) if input < self.inputs => {
                let start = ((row * columns + column) * self.inputs + input) * self.outputs;
                let outputs = &self.weights[start..][..self.outputs][block * LANES..];
                Vector::padded(&outputs[..outputs.len().min(LANES)])
            }
            _ => Vector::ZERO,
        }
    }
}
