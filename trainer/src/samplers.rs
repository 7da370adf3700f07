//! Many samplers of positions, which advance together.

use std::sync::Arc;

use numpy::{PyArray1, PyReadonlyArrayDyn};
use plyboard_core::{Board, Rng, Size};
use plyboard_go::{BoardClass, ExpertGame, Go, Sampler, SamplerConfig, SamplerEvaluation};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::canvas::{self, AREA, ON_BOARD};

/// Recorded games without duplicates, by whether they are held out and by their class of board.
#[pyclass(frozen)]
pub struct Records([[Arc<[ExpertGame]>; BoardClass::ALL.len()]; 2]);

#[pymethods]
impl Records {
    /// Reads the contents of SGF files, and leaves out the records that are faulty.
    #[new]
    fn new(files: Vec<Vec<u8>>) -> Self {
        let mut games = Vec::new();
        for file in files {
            let text = plyboard_sgf::decode(&file);
            let records = plyboard_sgf::records(&text, Go::DEFAULT_SIZE).flatten();
            games.extend(records.filter_map(|record| ExpertGame::new(&record).ok()));
        }
        games.sort_by_key(ExpertGame::identity);
        games.dedup_by_key(|game| game.identity());
        Self([false, true].map(|is_held_out| {
            BoardClass::ALL.map(|class| {
                let suits = |game: &&ExpertGame| {
                    game.is_held_out() == is_held_out && game.size() == Size::square(class.side())
                };
                games.iter().filter(suits).cloned().collect()
            })
        }))
    }

    fn __len__(&self) -> usize {
        self.0.iter().flatten().map(|games| games.len()).sum()
    }
}

/// A batch of samplers, one for each of the board sides that it was given.
#[pyclass]
pub struct Samplers(Vec<Sampler>);

type Positions<'py> =
    (Bound<'py, PyArray1<i32>>, Bound<'py, PyArray1<f32>>, Bound<'py, PyArray1<bool>>);

#[pymethods]
impl Samplers {
    #[new]
    fn new(
        records: &Records,
        sides: Vec<usize>,
        seed: u64,
        held_out: bool,
        has_actor: bool,
    ) -> PyResult<Self> {
        let sampler = |(number, side): (u64, usize)| {
            let index = BoardClass::ALL.iter().position(|it| usize::from(it.side()) == side);
            let index = index.ok_or_else(|| PyValueError::new_err("a side is 9, 13 or 19"))?;
            let records = Arc::clone(&records.0[usize::from(held_out)][index]);
            let config = SamplerConfig { class: BoardClass::ALL[index], records, has_actor };
            Ok(Sampler::new(config, Rng::numbered(seed, 2 * number + u64::from(held_out))))
        };
        (0..).zip(sides).map(sampler).collect::<PyResult<_>>().map(Self)
    }

    /// The input planes and the global inputs, flattened, and which positions the teacher labels.
    fn positions<'py>(&self, py: Python<'py>) -> Positions<'py> {
        let mut points = vec![0; self.0.len() * AREA];
        for (sampler, points) in self.0.iter().zip(points.chunks_exact_mut(AREA)) {
            for (at, &bits) in canvas::indexes(sampler.size()).zip(&sampler.inputs().points) {
                points[at] = bits as i32 | ON_BOARD;
            }
        }
        (
            PyArray1::from_vec(py, points),
            PyArray1::from_iter(py, self.0.iter().flat_map(|it| it.inputs().globals)),
            PyArray1::from_iter(py, self.0.iter().map(Sampler::wants_label)),
        )
    }

    /// Gives the samplers numbered `rows` the evaluations of their positions.
    fn advance(
        &mut self,
        py: Python,
        rows: Vec<usize>,
        logits: PyReadonlyArrayDyn<f32>,
        leads: Vec<f32>,
        certainties: Vec<f32>,
    ) -> PyResult<()> {
        let logits = logits.as_slice()?;
        let count = rows.len();
        if [logits.len(), leads.len(), certainties.len()] != [count * (AREA + 1), count, count]
            || rows.iter().any(|&row| row >= self.0.len())
        {
            return Err(PyValueError::new_err("each row needs a sampler and one evaluation"));
        }
        py.detach(|| {
            let evaluations = logits.chunks_exact(AREA + 1).zip(leads).zip(certainties);
            for (row, ((logits, lead), certainty)) in rows.into_iter().zip(evaluations) {
                let sampler = &mut self.0[row];
                let indexes = canvas::indexes(sampler.size()).chain([AREA]);
                let logits = &indexes.map(|at| logits[at]).collect::<Vec<_>>();
                sampler.advance(SamplerEvaluation { logits, lead, certainty });
            }
        });
        Ok(())
    }
}
