//! Runs the self-play and the training of an [`EvaluationTrainer`], in batches of games.

use std::convert::Infallible;
use std::num::NonZeroUsize;
use std::ops::Range;

use plyboard_core::{Model, Rng, Strategy, StrategyConfig};
use plyboard_nn::{FileError, Tensors};
use plyboard_search::policy::FromTensors;
use plyboard_search::td::{EvaluationTrainer, SelfPlayParams};
use plyboard_stats::{Estimate, WinDrawLoss};

use crate::genetic::random_opening;
use crate::{
    Learner, Schedule, StrategyAgent, TrainError, agents_by_color, color_for_game, parallel_map,
    play_game,
};

const INTERVALS: u64 = 50;
/// The players get new weights after each batch of games. The games so far are divided by this to
/// give a batch's size, which is kept between [`MIN_BATCH_GAMES`] and [`MAX_BATCH_GAMES`].
const BATCH_DIVISOR: u64 = 20;
const MIN_BATCH_GAMES: u64 = 200;
const MAX_BATCH_GAMES: u64 = 4000;
/// The share of the learning rate that is left at the last game.
const FINAL_RATE_SHARE: f32 = 0.03;

const MAX_TEST_GAMES: u64 = 100;
const TEST_OPENING_MOVES: u32 = 6;

/// The first random stream of the trainer, far above those of the training games.
const TRAINER_STREAMS: u64 = 1 << 61;
/// The first random stream of the test games.
const TEST_STREAMS: u64 = 1 << 62;

/// The settings of a run.
#[derive(Clone)]
pub struct TdConfig {
    /// The games at depth 1, then those at depth 2, and so on.
    pub games: Vec<u64>,
    /// See [`SelfPlayParams::epsilon`].
    pub epsilon: f32,
    /// See [`SelfPlayParams::lambda`].
    pub lambda: f32,
    /// The first learning rate.
    pub rate: f32,
    /// The seed of every random stream.
    pub seed: u64,
}

impl TdConfig {
    fn total(&self) -> u64 {
        self.games.iter().sum()
    }

    /// How a game is played at `depth`.
    pub fn self_play_at_depth(&self, depth: usize) -> SelfPlayParams {
        SelfPlayParams { depth: depth as u32, epsilon: self.epsilon, lambda: self.lambda }
    }

    /// How the game with this number is played.
    fn self_play_for_game(&self, game: u64) -> SelfPlayParams {
        let mut played = 0;
        let finished = self.games.iter().take_while(|&games| {
            played += games;
            played <= game
        });
        self.self_play_at_depth(finished.count() + 1)
    }

    /// The learning rate for a game. It falls only over the games of the last depth, which have the
    /// most to correct.
    fn rate_at(&self, game: u64) -> f32 {
        let falling = self.games.iter().rfind(|&&games| games > 0).map_or(1, |&games| games);
        let left = ((self.total() - game) as f32 / falling as f32).min(1.0);
        self.rate * (FINAL_RATE_SHARE + (1.0 - FINAL_RATE_SHARE) * left)
    }
}

/// The match that gives the learning curve.
pub struct TestMatch<B> {
    /// The curve's one name.
    pub metric: &'static [&'static str; 1],
    /// Builds the opponent.
    pub opponent: fn(&StrategyConfig) -> Box<dyn Strategy<B>>,
    /// The depths of the evaluation and of its opponent.
    pub depths: [u8; 2],
}

/// A run of TD(λ).
pub struct TdLearner<T: EvaluationTrainer> {
    /// Where the test games begin.
    pub start: T::Board,
    /// The evaluation.
    pub trainer: T,
    /// The settings.
    pub config: TdConfig,
    /// How the evaluation is tested.
    pub test: TestMatch<T::Board>,
    /// The threads that play. The result does not depend on their number.
    pub threads: NonZeroUsize,
    /// What else is fitted to the evaluation when its weights are written.
    pub calibrate: Option<Calibrate<T>>,
}

/// Adds to the weights of a run's evaluation, by playing with them.
pub type Calibrate<T> = Box<dyn Fn(&TdLearner<T>, &mut Tensors) + Sync>;

impl<T: EvaluationTrainer> TdLearner<T> {
    fn latest(&self) -> T::Weights {
        let weights = T::Weights::from_tensors(&self.trainer.weights(), &self.start);
        weights.expect("a trainer writes the tensors that its weights are read from")
    }

    /// Runs `job` with the latest weights for each of some random streams, on all threads.
    pub fn map_parallel<R: Send>(
        &self,
        streams: Range<u64>,
        job: impl Fn(&mut T::Player, u64, &mut Rng) -> R + Sync,
    ) -> Vec<R> {
        let weights = self.latest();
        let mut players: Vec<_> =
            (0..self.threads.get()).map(|_| T::player(weights.clone())).collect();
        let Ok(results) = parallel_map(&mut players, streams, |player, stream| {
            Ok::<_, Infallible>(job(player, stream, &mut Rng::numbered(self.config.seed, stream)))
        });
        results
    }

    fn play_test_match(&self, games: u64) -> Result<Estimate<f64>, TrainError> {
        let weights = self.latest();
        let play = |(): &mut (), game: u64| {
            let mut rng = Rng::numbered(self.config.seed, TEST_STREAMS + game / 2);
            let root = random_opening(&self.start, TEST_OPENING_MOVES, &mut rng);
            let [own_depth, other_depth] = self.test.depths.map(Some);
            let own = &mut StrategyAgent::new(|it: &_| weights.strategy(it), own_depth);
            let other = &mut StrategyAgent::new(self.test.opponent, other_depth);
            let outcome =
                play_game(root, agents_by_color(color_for_game(game), own, other), &mut rng)?;
            Ok::<_, TrainError>(WinDrawLoss::from_game(outcome.winner(), color_for_game(game)))
        };
        let counts = parallel_map(&mut vec![(); self.threads.get()], 0..games, play)?;
        Ok(counts.into_iter().sum::<WinDrawLoss>().score())
    }
}

impl<T: EvaluationTrainer> Learner for TdLearner<T> {
    fn schedule(&self) -> Schedule {
        let total = self.config.total();
        Schedule { unit: "game", total, interval: total.div_ceil(INTERVALS).max(total.isqrt()) }
    }

    fn metric_names(&self) -> &'static [&'static str] {
        self.test.metric
    }

    fn train(&mut self, span: Range<u64>) -> Result<Vec<Estimate<f64>>, TrainError> {
        let mut next = span.start;
        while next < span.end {
            let length = (next / BATCH_DIVISOR).clamp(MIN_BATCH_GAMES, MAX_BATCH_GAMES);
            let (first, config) = (next, &self.config);
            next = span.end.min(first + length);
            let games = self.map_parallel(first..next, |player, game, rng| {
                T::play(player, config.self_play_for_game(game), rng)
            });
            let rng = &mut Rng::numbered(config.seed, TRAINER_STREAMS + first);
            self.trainer.learn(&games, &|index| config.rate_at(first + index as u64), rng);
        }
        let games = ((span.end - span.start) / MIN_BATCH_GAMES * 2).clamp(2, MAX_TEST_GAMES);
        Ok(vec![self.play_test_match(games)?])
    }

    fn weights(&self) -> Tensors {
        let mut weights = self.trainer.weights();
        self.calibrate.iter().for_each(|calibrate| calibrate(self, &mut weights));
        weights
    }

    fn state(&self) -> Tensors {
        self.trainer.state()
    }

    fn restore(&mut self, state: &Tensors) -> Result<(), FileError> {
        self.trainer.restore(state)
    }
}
