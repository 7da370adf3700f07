//! `gonet.native`: what the trainer takes from the engine. `gonet/native.pyi` has its signatures.
//!
//! Boards of all sizes share arrays of 19x19, with the board at the top left. A board's size is
//! read from the first input plane, which is set at each of its points.
#![cfg(feature = "python")]

mod canvas;
mod evaluator;
mod kernels;
mod samplers;

use pyo3::prelude::*;

#[pymodule]
fn native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<evaluator::Evaluator>()?;
    module.add_class::<samplers::Records>()?;
    module.add_class::<samplers::Samplers>()?;
    module.add_function(wrap_pyfunction!(kernels::layer_forward, module)?)?;
    module.add_function(wrap_pyfunction!(kernels::layer_backward, module)?)?;
    module.add_function(wrap_pyfunction!(kernels::pool_forward, module)?)?;
    module.add_function(wrap_pyfunction!(kernels::pool_backward, module)?)
}
