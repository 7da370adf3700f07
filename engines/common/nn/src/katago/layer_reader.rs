//! Reads each kind of layer from a network file. A size is passed as `Some` if the earlier layers
//! have fixed it, and the file must then agree.

use std::ops::RangeInclusive;

use super::NetworkError;
use super::desc::Linear;
use super::tokens::Tokens;
use crate::file::MAX_BYTES;
use crate::kernel::wide::{Activation, BatchNorm, Convolution, Filters, RmsNorm, RmsScope};
use crate::kernel::{Dense, LANES};

/// The limit on channels, which is several times the widest network that has been trained.
pub(super) const MAX_CHANNELS: usize = 4096;
const MAX_KERNEL_SIZE: usize = 9;
/// The limit on packed weights. The Winograd transform makes them four times as large as in the
/// file.
const MAX_PACKED_BYTES: u64 = 4 * MAX_BYTES;

type Result<T> = std::result::Result<T, NetworkError>;

pub(super) fn check_packed_size(weights: u64) -> Result<()> {
    let bytes = weights * size_of::<f32>() as u64;
    if bytes > MAX_PACKED_BYTES { Err(NetworkError::TooLarge) } else { Ok(()) }
}

pub(super) struct LayerReader<'a> {
    pub tokens: Tokens<'a>,
    pub version: u32,
    /// The name of the layer that is being read, for error messages.
    name: String,
    /// The bytes that the layers so far will take in memory, padding included.
    packed_weights: u64,
}

/// A dense layer's weights.
pub(super) struct Matrix {
    weights: Vec<f32>,
    outputs: usize,
}

impl Matrix {
    pub fn unbiased(self) -> Linear {
        let zeros = vec![0.0; self.outputs];
        self.biased(&zeros)
    }

    fn biased(self, biases: &[f32]) -> Linear {
        let dense = Dense::new(&self.weights, biases);
        Linear { dense, outputs: self.outputs, activation: Activation::Identity }
    }
}

impl<'a> LayerReader<'a> {
    pub fn new(tokens: Tokens<'a>, version: u32) -> Self {
        Self { tokens, version, name: String::new(), packed_weights: 0 }
    }

    pub fn finish(self) -> Result<()> {
        self.tokens.finish()
    }

    pub fn name(&mut self) -> Result<()> {
        self.tokens.word().map(|name| self.name = name)
    }

    pub fn size(&mut self, what: &str, allowed: RangeInclusive<usize>) -> Result<usize> {
        let found: i128 = self.tokens.number()?;
        usize::try_from(found).ok().filter(|it| allowed.contains(it)).ok_or_else(|| {
            NetworkError::OutOfRange {
                what: format!("the {what} of {}", self.name),
                found,
                allowed,
            }
        })
    }

    pub fn channels(&mut self, fixed: Option<usize>) -> Result<usize> {
        let found = self.size("width", 1..=MAX_CHANNELS.max(fixed.unwrap_or(0)))?;
        match fixed.filter(|&fixed| fixed != found) {
            Some(fixed) => Err(self.damaged(&format!("has {found} channels where {fixed} belong"))),
            None => Ok(found),
        }
    }

    pub fn switch(&mut self) -> Result<bool> {
        self.size("switch", 0..=1).map(|it| it == 1)
    }

    pub fn convolution(&mut self, inputs: usize, outputs: Option<usize>) -> Result<Filters> {
        self.name()?;
        let mut side = || self.size("window", 1..=MAX_KERNEL_SIZE);
        let kernel_size = [side()?, side()?];
        let inputs = self.channels(Some(inputs))?;
        let outputs = self.channels(outputs)?;
        if kernel_size.iter().any(|side| side % 2 == 0) {
            return Err(self.damaged("has a window with no centre"));
        }
        if [self.tokens.number::<u32>()?, self.tokens.number()?] != [1, 1] {
            return Err(NetworkError::Unsupported("a dilated convolution"));
        }
        self.filters(kernel_size, inputs, outputs)
    }

    /// Reads a dense layer that is applied at every site.
    pub fn projection(&mut self, inputs: usize, outputs: usize) -> Result<Filters> {
        self.name()?;
        self.channels(Some(inputs))?;
        self.channels(Some(outputs))?;
        self.filters([1, 1], inputs, outputs)
    }

    fn filters(
        &mut self,
        kernel_size: [usize; 2],
        inputs: usize,
        outputs: usize,
    ) -> Result<Filters> {
        let mut filters = Filters { kernel_size, inputs, outputs, weights: Vec::new() };
        self.count_weights(Convolution::packed_weights(&[&filters]))?;
        filters.weights = self.tokens.array(kernel_size[0] * kernel_size[1] * inputs * outputs)?;
        Ok(filters)
    }

    /// Reads a batch normalisation, folded into a scale and a shift, and the activation after it.
    pub fn batch_norm(&mut self, channels: usize) -> Result<BatchNorm> {
        self.name()?;
        self.channels(Some(channels))?;
        let epsilon = self.tokens.decimal()?;
        let (has_scale, has_bias) = (self.switch()?, self.switch()?);
        let means = self.tokens.array(channels)?;
        let variances = self.tokens.array(channels)?;
        let mut array_or = |is_present, default| match is_present {
            false => Ok(vec![default; channels]),
            true => self.tokens.array(channels),
        };
        let mut scales = array_or(has_scale, 1.0)?;
        let mut shifts = array_or(has_bias, 0.0)?;
        for (channel, (mean, variance)) in means.into_iter().zip(variances).enumerate() {
            scales[channel] /= (variance + epsilon).sqrt();
            shifts[channel] -= mean * scales[channel];
        }
        if !shifts.iter().all(|shift| shift.is_finite()) {
            return Err(self.damaged("has a variance that is not positive"));
        }
        Ok(BatchNorm::new(&scales, &shifts, self.activation()?))
    }

    /// Reads the RMS normalisation that starts a transformer's block. It has no shift or activation.
    pub fn transformer_norm(&mut self, channels: usize) -> Result<RmsNorm> {
        let epsilon = self.rms_header(channels)?;
        let (scales, shifts) = (self.tokens.array(channels)?, vec![0.0; channels]);
        Ok(RmsNorm::new(&scales, &shifts, epsilon, RmsScope::Site, Activation::Identity))
    }

    /// Reads an RMS normalisation that ends the trunk, and the activation after it.
    pub fn trunk_rms_norm(&mut self, channels: usize) -> Result<RmsNorm> {
        let epsilon = self.rms_header(channels)?;
        let scope = if self.switch()? { RmsScope::Position } else { RmsScope::Site };
        if self.tokens.number::<u32>()? != 0 {
            return Err(NetworkError::Unsupported("a normalisation by groups of channels"));
        }
        let (scales, shifts) = (self.tokens.array(channels)?, self.tokens.array(channels)?);
        Ok(RmsNorm::new(&scales, &shifts, epsilon, scope, self.activation()?))
    }

    /// Returns the epsilon.
    fn rms_header(&mut self, channels: usize) -> Result<f32> {
        self.name()?;
        self.channels(Some(channels))?;
        let epsilon = Some(self.tokens.decimal()?).filter(|&it| it > 0.0 && it <= 1.0);
        epsilon.ok_or_else(|| self.damaged("has an epsilon that is not between 0 and 1"))
    }

    pub fn dense(&mut self, inputs: usize, outputs: Option<usize>) -> Result<Matrix> {
        self.name()?;
        let inputs = self.channels(Some(inputs))?;
        let outputs = self.channels(outputs)?;
        self.count_weights(inputs as u64 * outputs.next_multiple_of(LANES) as u64)?;
        Ok(Matrix { weights: self.tokens.array(inputs * outputs)?, outputs })
    }

    pub fn biased_dense(&mut self, inputs: usize, outputs: Option<usize>) -> Result<Linear> {
        let matrix = self.dense(inputs, outputs)?;
        self.name()?;
        let length = self.channels(Some(matrix.outputs))?;
        Ok(matrix.biased(&self.tokens.array(length)?))
    }

    pub fn activated_dense(&mut self, inputs: usize) -> Result<Linear> {
        let linear = self.biased_dense(inputs, None)?;
        Ok(Linear { activation: self.activation()?, ..linear })
    }

    fn activation(&mut self) -> Result<Activation> {
        self.name()?;
        if self.version < 11 {
            return Ok(Activation::Relu);
        }
        Activation::from_katago_name(&self.tokens.word()?)
            .ok_or_else(|| self.tokens.unexpected("an activation"))
    }

    /// Adds to the packed size, and fails once that is over the limit.
    pub fn count_weights(&mut self, weights: u64) -> Result<()> {
        self.packed_weights += weights;
        check_packed_size(self.packed_weights)
    }

    pub fn damaged(&self, fault: &str) -> NetworkError {
        NetworkError::Damaged(format!("{} {fault}", self.name))
    }
}
