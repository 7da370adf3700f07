//! Tree search that a network guides, with the built-in networks for 3x3 Dots-and-Boxes.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use plyboard_core::time::TimeBudget;
use plyboard_core::{
    Action, Board, Color, Encode, Key, Limits, Mark, Mebibytes, Move, Options, Outcome, Position,
    Rng, Root, Size, Strategy, StrategyConfig, StrategyEntry, Symmetry, Vertex,
};
use plyboard_dots::{Dots, PERFECT, built_in_zero_net};
use plyboard_learn::{StrategyAgent, play_game};
use plyboard_nn::TrainedFile;
use plyboard_nn::tower::{ModelKind, Network, Parameters, Scratch};
use plyboard_search::one_ply;
use plyboard_search::zero::{self, Encoder, Method, ZeroNet, action_of, input_shape};

use crate::support::{Searcher, nodes, random_game, solved_dots, start};

fn wins_against_perfect(net: &Arc<ZeroNet>, games: u64) -> usize {
    let build = |config: &StrategyConfig| net.strategy::<Dots>(config);
    let (mut own, mut solver) =
        (StrategyAgent::with_simulations(build, 400), StrategyAgent::new(PERFECT.build, None));
    let mut play =
        |game| play_game(Root::new(start("3")), [&mut solver, &mut own], &mut Rng::new(game));
    (0..games).filter(|&game| play(game).is_ok_and(|it| it.winner() == Some(Color::White))).count()
}

/// A sample of what `plyboard study dots-zero` measures.
#[test]
fn the_built_in_networks_beat_the_solver_and_untrained_ones_do_not() {
    for (method, min_wins) in Method::ALL.into_iter().zip([39, 40, 20]) {
        let net = built_in_zero_net(method);
        assert!(wins_against_perfect(&net, 40) >= min_wins, "{method}");
        let parameters = Parameters::random(*net.architecture(), &mut Rng::new(1));
        let untrained = ZeroNet::new(method, &parameters, &start::<Dots>("3"));
        assert!(wins_against_perfect(&untrained, 10) <= 4, "{method}");
    }
}

/// The minimum memory is far too little for these searches.
#[test]
fn runs_exactly_the_simulations_asked_for_on_any_threads() {
    for (method, threads) in Method::ALL.into_iter().flat_map(|it| [(it, 1), (it, 3)]) {
        let mut searcher = Searcher::new(method.name(), &[]).on_threads(threads);
        let report = searcher.search(&start::<Dots>("3"), nodes(12_345));
        let visits: u64 = report.candidates.iter().map(|candidate| candidate.visits).sum();
        assert_eq!((report.nodes, visits), (12_345, 12_345), "{method}");
    }
}

#[test]
fn with_no_time_at_all_it_plays_what_the_network_likes_best() {
    let limits = Limits { time: Some(TimeBudget::fixed(Duration::ZERO)), ..Limits::none() };
    let positions = solved_dots(24).into_iter().filter(|solved| {
        solved.final_margin() == 1 && 4 * solved.best_moves.len() as u32 <= solved.board.empties()
    });
    let positions: Vec<_> = positions.collect();
    for method in Method::ALL {
        let mut searcher = Searcher::new(method.name(), &[]);
        let reports = positions.iter().map(|it| (it, searcher.search(&it.board, limits)));
        let right = reports
            .filter(|(it, report)| report.nodes == 0 && it.best_moves.contains(&report.best));
        assert!(right.count() > positions.len() * 2 / 3, "{method}");
    }
}

#[test]
fn weights_that_overflow_still_give_a_move() {
    let board = start::<Dots>("3");
    let config = StrategyConfig { memory: Mebibytes(1), options: Options::default() };
    for method in Method::ALL {
        let mut parameters =
            Parameters::random(*built_in_zero_net(method).architecture(), &mut Rng::new(1));
        parameters.values_mut().iter_mut().for_each(|value| *value = f32::MAX.copysign(*value));
        let mut searcher =
            zero::ZeroSearch::new(&ZeroNet::new(method, &parameters, &board), &config);
        let report =
            searcher.choose_within(&Root::new(board.clone()), nodes(300), &mut Rng::new(1));
        assert!(board.legal_moves().any(|mv| mv == report.best) && report.nodes == 300);
    }
}

#[test]
fn muzeros_model_has_learned_who_moves_next() {
    let bytes = include_bytes!("../../engines/dots/weights/muzero.safetensors");
    let (tensors, frame) =
        (TrainedFile::parse(bytes).unwrap().tensors, input_shape(&start::<Dots>("3")));
    let network = Network::new(&Parameters::load(&tensors, frame, ModelKind::MuZero).unwrap());
    let (encoder, scratch) =
        (Encoder::new::<Dots>(*network.architecture()), &mut Scratch::default());
    // By whether the same side really moves again: the guesses that were wrong, and right.
    let (mut guesses, mut rng) = ([[0; 2]; 2], Rng::new(1));
    for mut board in (0..50).flat_map(|seed| random_game::<Dots>("3", seed)) {
        let (mut inputs, mut state) = (Vec::new(), Vec::new());
        encoder.push(&board, Symmetry(0), &mut inputs);
        network.represent(&inputs, &mut state, scratch);
        for _ in 0..3 {
            let Some(mv) = rng.pick(&board.legal_moves().collect::<Vec<_>>()) else { break };
            let guess = network.apply_action(&mut state, action_of(&board, mv), scratch) > 0.0;
            let mover = board.to_move();
            board.play(mv);
            let truth = board.to_move() == mover;
            guesses[usize::from(truth)][usize::from(guess == truth)] += 1;
        }
    }
    assert!(guesses.iter().all(|&[wrong, right]| right > 20 * wrong.max(1)), "{guesses:?}");
}

/// Dots-and-Boxes that counts how often its rules are consulted, and how often it is looked at.
#[derive(Clone)]
struct Watched(Dots, Arc<[AtomicU32; 2]>);

impl Watched {
    fn rules(&self) -> &Dots {
        self.1[0].fetch_add(1, Relaxed);
        &self.0
    }

    fn look(&self) -> &Dots {
        self.1[1].fetch_add(1, Relaxed);
        &self.0
    }
}

impl Position for Watched {
    fn to_move(&self) -> Color {
        self.look().to_move()
    }

    fn legal_moves(&self) -> impl Iterator<Item = Move> {
        self.rules().legal_moves()
    }

    fn play(&mut self, mv: Move) {
        self.0 = self.rules().after(mv);
    }

    fn outcome(&self) -> Option<Outcome> {
        self.rules().outcome()
    }

    fn assured_winner(&self) -> Option<Color> {
        self.rules().assured_winner()
    }

    fn key(&self) -> Key {
        self.rules().key()
    }

    fn empties(&self) -> u32 {
        self.rules().empties()
    }
}

impl Board for Watched {
    const ID: &str = Dots::ID;
    const TITLE: &str = Dots::TITLE;
    const DEFAULT_SIZE: Size = Dots::DEFAULT_SIZE;
    const SIZES: &str = Dots::SIZES;
    const STRATEGIES: &[StrategyEntry<Self>] = &[one_ply::random()];

    fn strongest(_: Size) -> StrategyEntry<Self> {
        one_ply::random()
    }

    fn start(size: Size) -> Option<Self> {
        Some(Self(Dots::start(size)?, Arc::default()))
    }

    fn size(&self) -> Size {
        self.look().size()
    }

    fn grid(&self) -> Size {
        self.look().grid()
    }

    fn action(&self, mv: Move) -> Action {
        self.look().action(mv)
    }

    fn mark(&self, vertex: Vertex) -> Mark {
        self.look().mark(vertex)
    }
}

impl Encode for Watched {
    const FEATURES: usize = Dots::FEATURES;

    fn planes(&self, first: Color, set: impl FnMut(Vertex, usize)) {
        self.look().planes(first, set);
    }

    fn features(&self) -> impl IntoIterator<Item = f32> {
        self.look().features()
    }
}

#[test]
fn muzero_makes_no_call_on_the_rules_below_the_root() {
    let calls = |method, simulations| {
        let config = StrategyConfig { memory: Mebibytes(8), options: Options::default() };
        let mut searcher = zero::ZeroSearch::new(&built_in_zero_net(method), &config);
        let mut counts = [0; 2];
        for board in random_game::<Dots>("3", 1) {
            let moves = board.legal_moves().collect();
            let position = Watched(board, Arc::default());
            let root = Root { position, moves, history: vec![], avoided: vec![] };
            let report = searcher.choose_within(&root, nodes(simulations), &mut Rng::new(1));
            assert_eq!(report.nodes, simulations);
            counts = [0, 1].map(|kind| counts[kind] + root.position.1[kind].load(Relaxed));
        }
        counts
    };
    let ([rules, looks], [_, looks_at_the_root]) =
        (calls(Method::MuZero, 500), calls(Method::MuZero, 1));
    assert_eq!((rules, looks), (0, looks_at_the_root));
    assert!(calls(Method::AlphaZero, 500)[0] > 10_000, "the count sees a search that does");
}
