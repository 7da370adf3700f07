//! The engine's own inference, which on a CPU is several times as fast as PyTorch's.

use std::fs::File;
use std::path::PathBuf;

use numpy::{PyArray1, PyReadonlyArrayDyn};
use plyboard_core::Size;
use plyboard_nn::katago::{GLOBAL_FEATURES, Inputs, Network, SPATIAL_FEATURES, Workspace};
use plyboard_nn::{Instructions, Precision};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::canvas::{self, AREA, ON_BOARD};

/// The logit of a point that is off the board.
const OFF_BOARD: f32 = -1e4;

type Flat<'py> = Bound<'py, PyArray1<f32>>;

/// A network from a KataGo file.
#[pyclass(frozen)]
pub struct Evaluator {
    network: Network,
    precision: Precision,
}

#[pymethods]
impl Evaluator {
    #[new]
    fn new(path: PathBuf, precision: &str) -> PyResult<Self> {
        let precision = Precision::ALL.into_iter().find(|it| it.name() == precision);
        let precision = precision.ok_or_else(|| PyValueError::new_err("no such precision"))?;
        let network = Network::read(File::open(&path)?);
        network.map(|network| Self { network, precision }).map_err(|error| {
            PyValueError::new_err(format!("cannot use {}: {error}", path.display()))
        })
    }

    /// Both policies' logits, the raw values and the ownership, each flattened.
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        points: PyReadonlyArrayDyn<i32>,
        globals: PyReadonlyArrayDyn<f32>,
    ) -> PyResult<[Flat<'py>; 3]> {
        let points = points.as_slice()?;
        let globals = globals.as_slice()?;
        let outputs = py.detach(|| self.evaluate_all(points, globals));
        let outputs = outputs.ok_or_else(|| PyValueError::new_err("a position has no board"))?;
        Ok(outputs.map(|values| PyArray1::from_vec(py, values)))
    }
}

impl Evaluator {
    fn evaluate_all(&self, points: &[i32], globals: &[f32]) -> Option<[Vec<f32>; 3]> {
        let [mut logits, mut values, mut ownership]: [Vec<f32>; 3] = Default::default();
        let mut workspaces: Vec<(Size, Workspace)> = Vec::new();
        for (points, &globals) in
            points.chunks_exact(AREA).zip(globals.as_chunks::<GLOBAL_FEATURES>().0)
        {
            let size = canvas::size_of(points)?;
            let known = workspaces.iter().position(|it| it.0 == size).unwrap_or_else(|| {
                workspaces.push((size, self.network.workspace(Instructions::best(), size)));
                workspaces.len() - 1
            });
            let planes =
                |index: usize| (points[index] & !ON_BOARD & ((1 << SPATIAL_FEATURES) - 1)) as u32;
            let points = canvas::indexes(size).map(planes).collect();
            let inputs = [Inputs { points, globals, metadata: None }];
            let workspace = &mut workspaces[known].1;
            let prediction =
                self.network.run(&inputs, self.precision, workspace, &|| true)?.first()?;
            let on_canvas = |blank: f32, value: &dyn Fn(usize) -> f32| {
                let mut plane = [blank; AREA];
                canvas::indexes(size).enumerate().for_each(|(index, at)| plane[at] = value(index));
                plane
            };
            for optimism in [0.0, 1.0] {
                logits
                    .extend(on_canvas(OFF_BOARD, &|index| prediction.logit(Some(index), optimism)));
                logits.push(prediction.logit(None, optimism));
            }
            values.extend(prediction.raw_values());
            ownership.extend(on_canvas(0.0, &|index| prediction.ownership(index)));
        }
        Some([logits, values, ownership])
    }
}
