//! A network in burn: its losses on a batch, and their gradient.
//!
//! A signal is a matrix with a row for each site of each position, and a column for each channel.

use burn::tensor::activation::{log_sigmoid, log_softmax, relu};
use burn::tensor::module::{conv2d, linear};
use burn::tensor::ops::ConvOptions;
use burn::tensor::{Device, Tensor, TensorData};
use plyboard_nn::tower::{Blueprint, NORM_FLOOR, Parameters, Slot, Tower, Towers, WorldModel};

use super::batch::{Batch, Step};
use crate::TrainError;
use crate::adam::{values, vector};

type Matrix = Tensor<2>;

struct Layer {
    slot: Slot,
    weights: Tensor<1>,
    biases: Tensor<1>,
}

impl Layer {
    fn apply(&self, signal: Matrix) -> Matrix {
        let (Slot { sites, side, .. }, [rows, inputs]) = (self.slot.clone(), signal.dims());
        let (weights, biases) = (self.weights.clone(), Some(self.biases.clone()));
        let outputs = self.slot.biases.len();
        if side == 1 {
            return linear(signal, weights.reshape([inputs, outputs]), biases);
        }
        let shape = [rows / sites.area(), sites.height.into(), sites.width.into(), inputs];
        let images = signal.reshape(shape).permute([0, 3, 1, 2]);
        let filters = weights.reshape([side, side, inputs, outputs]).permute([3, 2, 0, 1]);
        let options = ConvOptions::new([1; 2], [side / 2; 2], [1; 2], 1);
        conv2d(images, filters, biases, options).permute([0, 2, 3, 1]).reshape([rows, outputs])
    }
}

/// A network whose every step is recorded.
pub(super) struct Graph {
    blueprint: Blueprint,
    towers: Towers<Layer>,
    device: Device,
}

impl Graph {
    pub fn new(parameters: &Parameters) -> Self {
        let (blueprint, device) = (*parameters.blueprint(), Device::flex().autodiff());
        let towers = blueprint.slots().map(|slot| Layer {
            slot: slot.clone(),
            weights: vector(parameters.weights(slot), &device).require_grad(),
            biases: vector(parameters.biases(slot), &device).require_grad(),
        });
        Self { blueprint, towers, device }
    }

    /// The gradient of the batch's summed loss, by parameter.
    pub fn gradient(&self, batch: &Batch, consistency: f32) -> Result<Vec<f32>, TrainError> {
        let steps = &batch.steps[..];
        let loss = match &self.towers.model {
            None => self.prediction_loss(self.inputs(steps), steps),
            Some(model) => self.unrolled_loss(model, steps, consistency),
        };
        let (slopes, mut gradient) = (loss.backward(), Vec::new());
        for tensor in self.towers.layers().flat_map(|layer| [&layer.weights, &layer.biases]) {
            let zeros = || Ok(vec![0.0; tensor.dims()[0]]);
            gradient.extend(tensor.grad(&slopes).map_or_else(zeros, values)?);
        }
        Ok(gradient)
    }

    /// The cross-entropies of the policies and the values.
    fn prediction_loss(&self, signal: Matrix, steps: &[Step]) -> Tensor<1> {
        let (mut policy, value) = self.predict(signal);
        let by_action = |field| self.matrix(steps, field, self.blueprint.frame.actions());
        if self.towers.model.is_none() {
            policy = policy + by_action(|step| &step.masks);
        }
        let agreement = (log_softmax(policy, 1) * by_action(|step| &step.policies)).sum();
        cross_entropy(value, self.matrix(steps, |step| &step.values, 1)) - agreement
    }

    /// Follows the moves that were played, from the first positions alone, and has every imagined
    /// state judged against the lesson of the real one.
    fn unrolled_loss(
        &self,
        model: &WorldModel<Layer>,
        steps: &[Step],
        consistency: f32,
    ) -> Tensor<1> {
        let (earlier, later) = (&steps[..steps.len() - 1], &steps[1..]);
        let (mut states, mut sequels) =
            (vec![self.represent(model, self.inputs(&steps[..1]))], vec![]);
        for (index, step) in earlier.chunks(1).enumerate() {
            let moves = self.matrix(step, |step| &step.moves, self.blueprint.vertices_per_site());
            let (state, sequel) = self.advance(model, states[index].clone(), moves);
            states.push(state);
            sequels.push(sequel);
        }
        let moves_again = self.matrix(earlier, |step| &step.moves_again, 1);
        let is_live = self.matrix(later, |step| &step.is_live, 1);
        let imagined = Tensor::cat(states[1..].to_vec(), 0);
        let mut loss = self.prediction_loss(Tensor::cat(states, 0), steps)
            + cross_entropy(
                Tensor::cat(sequels, 0),
                Tensor::cat(vec![moves_again, is_live.clone()], 1),
            );
        if consistency > 0.0 {
            let real = self.represent(model, self.inputs(later)).detach();
            let distances = (imagined - real).square().reshape([is_live.dims()[0] as i32, -1]);
            loss = loss + (distances.mean_dim(1) * is_live).sum() * consistency;
        }
        loss
    }

    /// The logits of the policy and of the value.
    fn predict(&self, signal: Matrix) -> (Matrix, Matrix) {
        let (local, global) = self.climb(&self.towers.prediction, signal);
        let vertices = local.reshape([global.dims()[0], self.blueprint.frame.grid.area()]);
        (Tensor::cat(vec![vertices, global.clone().narrow(1, 0, 1)], 1), global.narrow(1, 1, 1))
    }

    fn represent(&self, model: &WorldModel<Layer>, inputs: Matrix) -> Matrix {
        normalised(self.climb(&model.representation, inputs).0)
    }

    /// The next state, and the logits of its [`Sequel`](plyboard_nn::tower::Sequel).
    fn advance(&self, model: &WorldModel<Layer>, state: Matrix, moves: Matrix) -> (Matrix, Matrix) {
        let joined = Tensor::cat(vec![state.clone(), moves], 1);
        let (change, sequel) = self.climb(&model.dynamics, joined);
        (normalised(state + change), sequel)
    }

    /// The outputs of the local head, and of the global one or else the mean site.
    fn climb(&self, tower: &Tower<Layer>, input: Matrix) -> (Matrix, Matrix) {
        let trunk = tower.blocks.iter().fold(relu(tower.stem.apply(input)), |trunk, [a, b]| {
            relu(b.apply(relu(a.apply(trunk.clone()))) + trunk)
        });
        let ([rows, width], sites) = (trunk.dims(), self.blueprint.sites().area());
        let mean = match sites {
            1 => trunk.clone(),
            _ => trunk.clone().reshape([rows / sites, sites, width]).mean_dim(1).squeeze_dim(1),
        };
        (
            tower.local_head.apply(trunk),
            tower.global_head.iter().fold(mean, |it, head| head.apply(it)),
        )
    }

    fn inputs(&self, steps: &[Step]) -> Matrix {
        self.matrix(steps, |step| &step.inputs, self.blueprint.input_channels())
    }

    /// A field of each step, one below another.
    fn matrix(&self, steps: &[Step], field: fn(&Step) -> &Vec<f32>, columns: usize) -> Matrix {
        let numbers = steps.iter().map(|step| &field(step)[..]).collect::<Vec<_>>().concat();
        let shape = [numbers.len() / columns, columns];
        Tensor::from_data(TensorData::new(numbers, shape), &self.device)
    }
}

fn normalised(state: Matrix) -> Matrix {
    state.clone() / (state.square().mean_dim(1) + NORM_FLOOR).sqrt()
}

fn cross_entropy(logits: Matrix, chances: Matrix) -> Tensor<1> {
    (logits.clone() * (-chances + 1.0) - log_sigmoid(logits)).sum()
}

#[cfg(test)]
mod tests {
    use std::iter::repeat_with;

    use plyboard_core::{Rng, Size};
    use plyboard_nn::Instructions;
    use plyboard_nn::tower::{Body, Design, Frame, Network, Purpose, Scratch, Sequel};

    use super::*;

    fn assert_close(ours: &[f32], burns: Matrix, what: &str) {
        let burns = values(burns).expect("floats");
        assert_eq!(ours.len(), burns.len(), "{what}");
        assert!(burns.iter().any(|it| it.abs() > 1e-3), "{what} is all zeros");
        for (ours, burns) in ours.iter().zip(burns) {
            assert!((ours - burns).abs() < 1e-4 * burns.abs().max(1.0), "{what}: {ours} {burns}");
        }
    }

    fn compare(blueprint: Blueprint, instructions: Instructions, rng: &mut Rng) {
        let mut parameters = Parameters::random(blueprint, rng);
        parameters.values_mut().iter_mut().for_each(|it| *it += 0.1 * (rng.unit() - 0.5));
        let (graph, scratch) = (Graph::new(&parameters), &mut Scratch::default());
        let network = Network::with_instructions(&parameters, instructions);
        let length = blueprint.sites().area() * blueprint.input_channels();
        let inputs = repeat_with(|| (rng.unit() - 0.3).max(0.0)).take(length).collect();
        let action = rng.below(blueprint.frame.actions());
        let moves = (0..blueprint.frame.grid.area()).map(|it| f32::from(it == action)).collect();
        let steps = [Step { inputs, moves, ..Step::default() }];
        let what = |part| format!("{part} of {blueprint:?} with {instructions:?}");

        let (mut ours, mut burns) = (steps[0].inputs.clone(), graph.inputs(&steps));
        if let Some(model) = &graph.towers.model {
            network.represent(&steps[0].inputs, &mut ours, scratch);
            burns = graph.represent(model, burns);
            assert_close(&ours, burns.clone(), &what("the first state"));
            let moves = graph.matrix(&steps, |step| &step.moves, blueprint.vertices_per_site());
            let (next, sequel) = graph.advance(model, burns, moves);
            let Sequel { moves_again, goes_on } = network.advance(&mut ours, action, scratch);
            assert_close(&[moves_again, goes_on], sequel, &what("the sequel"));
            assert_close(&ours, next.clone(), &what("the next state"));
            burns = next;
        }
        let (prediction, (policy, value)) = (network.predict(&ours, scratch), graph.predict(burns));
        assert_close(prediction.policy, policy, &what("the policy"));
        assert_close(&[prediction.value], value, &what("the value"));
    }

    /// The sizes leave part of a line of outputs and part of a tile of sites over.
    #[test]
    fn the_kernels_give_what_burn_gives() {
        let mut rng = Rng::new(1);
        let shapes = [(Size::new(7, 6), 3, 40), (Size::new(2, 5), 1, 5), (Size::square(3), 0, 240)];
        for (grid, blocks, width) in shapes {
            let frame = Frame { grid, planes: 3, features: 2 };
            for design in [Body::Mlp, Body::Conv].map(|body| Design { body, blocks, width }) {
                for purpose in [Purpose::Judging, Purpose::Modelling] {
                    for instructions in Instructions::all() {
                        compare(Blueprint { frame, design, purpose }, instructions, &mut rng);
                    }
                }
            }
        }
    }
}
