use plyboard_core::Rng;

use super::*;
use crate::{Instructions, Tensors};

/// Six bits, of which each group sees three.
#[derive(Clone, Copy)]
struct Bits(u32);

const BIAS: usize = 12;

impl Input for Bits {
    const FEATURES: usize = BIAS + 1;
    const BUCKETS: usize = 2;

    fn bucket(&self) -> usize {
        self.0 as usize >> 5
    }

    fn features(&self, group: usize) -> impl AsRef<[u32]> {
        let feature = |bit: u32| 2 * bit + (self.0 >> bit & 1);
        let first = 3 * group as u32;
        [feature(first), feature(first + 1), feature(first + 2), BIAS as u32]
    }
}

/// Five blocks take a whole pass and a part of one.
type Trainer = NnueTrainer<Bits, 2, 5>;
type Network = Nnue<Bits, 2, 5>;

/// The parity of a bit of each group and of the bucket, which no linear model can learn.
fn parity(bits: Bits) -> f32 {
    ((bits.0 & 0b101_001).count_ones() % 2) as f32
}

fn train(trainer: &mut Trainer, loss: Loss, rounds: std::ops::Range<u64>) {
    for round in rounds {
        let mut rng = Rng::new(round);
        let samples = (0..256).map(|_| Bits(rng.below(64) as u32)).map(|it| (it, parity(it)));
        trainer.learn(samples, loss, 1.0);
    }
}

fn trained(loss: Loss) -> Network {
    let mut trainer = Trainer::new([BIAS], &mut Rng::new(1));
    train(&mut trainer, loss, 0..600);
    Network::from_tensors(&trainer.quantized()).unwrap()
}

#[test]
fn the_quantised_network_has_learned_a_parity_under_either_loss() {
    let [plain, logistic] = [Loss::SquaredError, Loss::CrossEntropy].map(trained);
    for bits in (0..64).map(Bits) {
        let output = |network: &Network| network.evaluate(&bits) as f32 / Network::ONE as f32;
        assert!((output(&plain) - parity(bits)).abs() < 0.1, "{}", output(&plain));
        assert!(output(&logistic) * (2.0 * parity(bits) - 1.0) > 2.0, "{}", output(&logistic));
    }
}

#[test]
fn every_instruction_set_gives_the_same_output_even_for_weights_that_overflow() {
    let mut rng = Rng::new(2);
    let mut tensors = Tensors::default();
    tensors.put_matrix(network::ROWS, 160, (0..13 * 160).map(|_| rng.seed() as u8));
    for (name, rows) in
        [(network::HIDDEN_WEIGHTS, 320), (network::HIDDEN_BIASES, 2), (network::OUTPUT_WEIGHTS, 2)]
    {
        tensors.put_matrix(name, HIDDEN, (0..rows * HIDDEN).map(|_| rng.seed() as i16));
    }
    tensors.put_vector(network::OUTPUT_BIASES, [i16::MAX, i16::MIN]);
    let network = Network::from_tensors(&tensors).unwrap();
    for bits in (0..64).map(Bits) {
        for Instructions(level) in Instructions::all() {
            assert_eq!(network.evaluate_on(level, &bits), network.evaluate(&bits));
        }
    }
    assert!(Nnue::<Bits, 2, 4>::from_tensors(&tensors).is_err());
}

#[test]
fn a_resumed_trainer_ends_as_an_unbroken_one() {
    let [mut unbroken, mut resumed] = [1, 2].map(|seed| Trainer::new([BIAS], &mut Rng::new(seed)));
    train(&mut unbroken, Loss::SquaredError, 0..5);
    resumed.restore(&unbroken.state()).unwrap();
    train(&mut unbroken, Loss::SquaredError, 5..10);
    train(&mut resumed, Loss::SquaredError, 5..10);
    assert_eq!(resumed.state(), unbroken.state());
}
