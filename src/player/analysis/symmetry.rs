//! Root symmetry pruning: on a symmetric board, one of each set of equal moves is searched, and the
//! others are reported as its images.

use std::cmp::Reverse;

use plyboard_core::{
    Action, AuxiliaryMeans, Color, Encode, Mark, Move, Ownership, Root, Size, Vertex,
};

use super::{Analysis, Line};

/// A rotation or a reflection, as the image of each vertex.
struct Transform {
    grid: Size,
    images: Vec<Vertex>,
}

impl Transform {
    fn of_vertex(&self, vertex: Vertex) -> Vertex {
        self.images[self.grid.index_of(vertex)]
    }

    fn of_action(&self, action: Action) -> Action {
        action.vertex().map_or(action, |vertex| Action::Place(self.of_vertex(vertex)))
    }

    /// Moves a value for each vertex, row by row from the top left, to that vertex's image.
    fn of_values(&self, values: &[f32]) -> Vec<f32> {
        let index =
            |it: Vertex| self.grid.index_of(Vertex::new(it.column, self.grid.height - 1 - it.row));
        let mut moved = values.to_vec();
        for (vertex, &image) in self.grid.vertices().zip(&self.images) {
            moved[index(image)] = values[index(vertex)];
        }
        moved
    }

    fn of_line(&self, line: &Line) -> Line {
        let mut image = Line {
            action: self.of_action(line.action),
            pv: line.pv.iter().map(|&(color, action)| (color, self.of_action(action))).collect(),
            symmetry_of: Some(line.action),
            ..line.clone()
        };
        if let Some(means) = image.summary.as_mut().and_then(|it| it.node.auxiliary.as_mut()) {
            means.ownership = Ownership(self.of_values(&means.ownership.0));
            means.ownership_stdev = self.of_values(&means.ownership_stdev);
        }
        image
    }
}

/// The symmetries of a root's board that its choice of moves has too, from the identity.
pub(in crate::player) struct RootSymmetries(Vec<Transform>);

impl RootSymmetries {
    /// `None` if the root has only the identity.
    pub fn find<B: Encode>(root: &Root<B>) -> Option<Self> {
        let (position, grid) = (&root.position, root.position.grid());
        let mut is_choice = vec![false; grid.area()];
        let choices = root.moves.iter().filter_map(|&mv| position.action(mv).vertex());
        choices.for_each(|vertex| is_choice[grid.index_of(vertex)] = true);
        let state = |vertex| {
            // An edge's direction follows from its place.
            let mark = match position.mark(vertex) {
                Mark::VerticalEdge => Mark::HorizontalEdge,
                mark => mark,
            };
            (mark, is_choice[grid.index_of(vertex)])
        };
        let all = B::SYMMETRIES.images(grid).map(|it| Transform { grid, images: it.collect() });
        let holds = |it: &Transform| grid.vertices().all(|at| state(at) == state(it.of_vertex(at)));
        let transforms: Vec<_> = all.filter(holds).collect();
        (transforms.len() > 1 && root.avoided.is_empty()).then_some(Self(transforms))
    }

    /// The root with one of each set of equal moves. As is the custom in Go, Black's is to the upper
    /// right and White's to the lower left.
    pub fn pruned<B: Encode>(&self, root: &Root<B>) -> Box<Root<B>> {
        let is_kept = |&mv: &Move| {
            let Some(vertex) = root.position.action(mv).vertex() else { return true };
            let images = self.0.iter().map(|it| it.of_vertex(vertex));
            Some(vertex)
                == match root.position.to_move() {
                    Color::Black => images.max_by_key(|it| (it.column, it.row)),
                    Color::White => images.max_by_key(|it| Reverse((it.column, it.row))),
                }
        };
        let mut pruned = Box::new(root.clone());
        pruned.moves.retain(is_kept);
        pruned
    }

    /// An analysis of the [`pruned`](Self::pruned) root, with each move followed by its images.
    pub fn complete(&self, mut analysis: Analysis) -> Analysis {
        let mut lines: Vec<Line> = Vec::new();
        for line in analysis.lines() {
            let first = lines.len();
            lines.push(line.clone());
            for transform in &self.0 {
                let action = transform.of_action(line.action);
                if lines[first..].iter().all(|it| it.action != action) {
                    lines.push(transform.of_line(line));
                }
            }
        }
        let total: f32 = lines.iter().map(|line| line.prior).sum();
        lines.iter_mut().for_each(|line| line.prior /= total);
        analysis.best = lines.remove(0);
        analysis.others = lines;

        // The search has seen the first move on one side of the board only. A network's own ownership,
        // before any search, is left as it gave it.
        if analysis.root.as_ref().is_none_or(|(root, _)| root.visits > 1) {
            analysis.ownership = analysis.ownership.map(|it| Ownership(self.mean(&it.0)));
            if let Some(means) =
                analysis.root.as_mut().and_then(|(root, _)| root.auxiliary.as_mut())
            {
                self.symmetrise(means);
            }
        }
        analysis
    }

    fn symmetrise(&self, AuxiliaryMeans { ownership, ownership_stdev, .. }: &mut AuxiliaryMeans) {
        let squares =
            ownership.0.iter().zip(&*ownership_stdev).map(|(mean, it)| mean * mean + it * it);
        let squares = self.mean(&squares.collect::<Vec<_>>());
        ownership.0 = self.mean(&ownership.0);
        let stdev = |(square, mean): (f32, &f32)| (square - mean * mean).max(0.0).sqrt();
        *ownership_stdev = squares.into_iter().zip(&ownership.0).map(stdev).collect();
    }

    /// The mean of every image of a value for each vertex.
    fn mean(&self, values: &[f32]) -> Vec<f32> {
        let images: Vec<_> = self.0.iter().map(|it| it.of_values(values)).collect();
        let at =
            |index: usize| images.iter().map(|it| it[index]).sum::<f32>() / images.len() as f32;
        (0..values.len()).map(at).collect()
    }
}
