//! Othello's `patterns` and solver, against `alphabeta`, which shares only the rules with them.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;

use plyboard_core::{
    AnalysisOptions, Board, Bound, Color, Goal, Limits, Mebibytes, Move, Position, Precision, Root,
    Solver, SolverConfig, Value,
};
use plyboard_othello::Othello;

use crate::support::{Searcher, after, depth, nodes, random_game, start};

fn solver(threads: usize) -> Box<dyn Solver<Othello>> {
    let threads = NonZeroUsize::new(threads).expect("some threads");
    Othello::solver(SolverConfig {
        memory: Mebibytes(4),
        threads,
        uses_book: false,
        has_related_positions: false,
    })
    .expect("a solver")
}

fn analyst(lines: usize) -> Searcher<Othello> {
    let mut searcher = Searcher::new("patterns", &[]);
    (searcher.goal, searcher.analysis) =
        (Goal::Analysis, Some(AnalysisOptions::with_multi_pv(lines)));
    searcher
}

/// From random games, which are often lopsided and full of passes.
fn positions(size: &str, empties: u32, games: u64) -> impl Iterator<Item = Othello> {
    let late = move |seed| random_game::<Othello>(size, seed).find(|it| it.empties() == empties);
    (0..games).filter_map(late)
}

/// The final margin after each move, best first.
fn margins(strategy: &str, board: &Othello) -> Vec<(Move, i32)> {
    let mut searcher = Searcher::new(strategy, &[]);
    (searcher.goal, searcher.analysis) = (Goal::Analysis, Some(AnalysisOptions::with_multi_pv(64)));
    let report = searcher.search(board, Limits::none());
    let margins = report.candidates.into_iter().map(|candidate| match candidate.value {
        Value::Margin(margin, Bound::Exact) => (candidate.mv, margin),
        value => panic!("{value} is not solved"),
    });
    margins.collect()
}

fn margin_of(margins: &[(Move, i32)], mv: Move) -> i32 {
    margins.iter().find(|it| it.0 == mv).expect("a legal move").1
}

#[test]
fn the_solver_finds_the_score_or_its_sign_and_a_move_that_keeps_it_on_every_board() {
    let mut solver = solver(1);
    for (size, empties) in [("4", 11), ("6", 13), ("8", 1), ("8", 2), ("8", 5), ("8", 13)] {
        for board in positions(size, empties, 30) {
            let margins = margins("alphabeta", &board);
            let [sign, exact] = [Precision::Sign, Precision::Exact]
                .map(|precision| solver.solve(&board, precision, Limits::none()).unwrap());
            let truth = margins[0].1;
            assert_eq!([exact.score, margin_of(&margins, exact.best)], [truth; 2], "{board:?}");
            assert_eq!([sign.score, margin_of(&margins, sign.best).signum()], [truth.signum(); 2]);
        }
    }
}

/// Here selective searches fill the table before the exact one reads it. A position is too large for
/// `alphabeta`, so its score has to follow from its children's, which are solved with no guess.
#[test]
fn guesses_and_threads_do_not_change_a_score() {
    let (mut alone, mut team, mut oracle) = (solver(1), solver(3), solver(1));
    let mut searcher = Searcher::new("patterns", &[]).on_threads(3);
    for board in positions("8", 18, 6) {
        let margin = |next: Othello| {
            let score = oracle.solve(&next, Precision::Exact, Limits::none()).unwrap().score;
            if next.to_move() == board.to_move() { score } else { -score }
        };
        let truth = board.legal_moves().map(|mv| board.after(mv)).map(margin).max().unwrap();
        let value = searcher.search(&board, Limits::none()).candidates[0].value;
        assert_eq!(value, Value::Margin(truth, Bound::Exact));
        for solver in [&mut alone, &mut team] {
            assert_eq!(
                solver.solve(&board, Precision::Exact, Limits::none()).unwrap().score,
                truth
            );
        }
    }
}

#[test]
fn the_solver_gives_up_at_a_limit_and_on_a_finished_game() {
    let (mut solver, board) = (solver(2), start::<Othello>("8"));
    let interrupted = Limits { interrupt: &AtomicBool::new(true), ..Limits::none() };
    for limits in [nodes(50_000), interrupted] {
        assert_eq!(solver.solve(&board, Precision::Sign, limits), None);
    }
    let wiped_out = after("8", "E6 F4 E3 F6 G5 D6 E7 F5 C5");
    assert_eq!(solver.solve(&wiped_out, Precision::Exact, Limits::none()), None);
}

#[test]
fn a_wipe_out_is_taken_at_once_and_called_exact() {
    let board = after::<Othello>("8", "E6 F4 E3 F6 G5 D6 E7 F5");
    let report = Searcher::new("patterns", &[("variety", "255")]).search(&board, Limits::none());
    assert_eq!(report.candidates[0].value, Value::Margin(64, Bound::Exact));
    assert_eq!(board.action(report.best).to_string(), "C5");
    let solution = solver(1).solve(&board, Precision::Exact, Limits::none()).unwrap();
    assert_eq!(solution.score, 64);
}

/// One side plays at random, so that many of these games end early or after several passes.
#[test]
fn it_gets_at_least_every_margin_that_it_claims() {
    let (mut player, mut chance) = (Searcher::new("patterns", &[]), Searcher::new("random", &[]));
    let (mut solver, mut early_endings) = (solver(1), 0);
    for color in Color::BOTH.into_iter().cycle().take(40) {
        let (mut board, mut claimed) = (start::<Othello>("8"), -64);
        while board.outcome().is_none() {
            let mover = if board.to_move() == color { &mut player } else { &mut chance };
            let report = mover.search(&board, nodes(5_000));
            if let Some(Value::Margin(margin, Bound::Exact)) =
                report.candidates.first().map(|it| it.value)
            {
                let solved = solver.solve(&board, Precision::Exact, Limits::none()).unwrap();
                assert!(margin == solved.score && margin >= claimed, "{board:?}");
                claimed = margin;
            }
            board.play(report.best);
        }
        assert!(claimed > 0 && board.outcome().unwrap().margin(color) >= f64::from(claimed));
        early_endings += u32::from(board.empties() > 0);
    }
    assert!(early_endings > 2, "{early_endings}");
}

#[test]
fn an_analysis_values_every_move_and_its_lines_reach_their_margins() {
    for board in positions("8", 12, 30) {
        let [expected, found] = ["alphabeta", "patterns"].map(|it| margins(it, &board));
        assert!(found.is_sorted_by_key(|it| -it.1));
        assert_eq!(HashSet::<_>::from_iter(&found), HashSet::from_iter(&expected));
        for candidate in analyst(64).search(&board, Limits::none()).candidates {
            let line = candidate.pv.iter();
            let end = line.fold(board.after(candidate.mv), |board, &mv| board.after(mv));
            let margin = end.outcome().expect("a whole line").margin(board.to_move());
            assert_eq!(margin as i32, margin_of(&expected, candidate.mv), "{board:?}");
        }
    }
}

#[test]
fn whatever_it_calls_proven_is_true_wherever_it_is_stopped() {
    let mut kinds = HashSet::new();
    for board in positions("8", 16, 8) {
        let truths = margins("patterns", &board);
        let mut searcher = analyst(2);
        let whole = searcher.search(&board, Limits::none()).nodes;
        let cut_short = (1..8).map(|eighths| {
            Searcher::new("patterns", &[]).search(&board, nodes(whole * eighths / 12))
        });
        for candidate in cut_short.chain(searcher.progress).flat_map(|it| it.candidates) {
            if let Value::Margin(claim, bound) = candidate.value {
                let truth = margin_of(&truths, candidate.mv);
                assert!(truth >= claim || bound == Bound::Upper, "{candidate:?}");
                assert!(truth <= claim || bound == Bound::Lower, "{candidate:?}");
                kinds.insert(bound as u8);
            }
        }
    }
    assert!(kinds.len() >= 2);
}

#[test]
fn it_keeps_to_its_limits_and_to_the_moves_that_it_is_given() {
    for board in positions("8", 36, 10) {
        let mut searcher = Searcher::new("patterns", &[]);
        for most in 1..=5 {
            assert_eq!(searcher.search(&board, depth(most)).depth, most);
        }
        let free = searcher.search(&board, nodes(20_000));
        assert!((19_000..=21_000).contains(&free.nodes), "{}", free.nodes);
        let mut root = Root::new(board);
        root.moves.retain(|&mv| mv != free.best);
        assert_ne!(searcher.choose(&root, nodes(20_000)).best, free.best);
    }
}

#[test]
fn variety_changes_the_opening_at_a_small_cost_and_never_an_analysis() {
    let board = after::<Othello>("8", "F5 D6 C3 D3 C4 F4");
    let scores = analyst(64).search(&board, depth(1)).candidates;
    let cost =
        |mv| match [&scores[0], scores.iter().find(|it| it.mv == mv).unwrap()].map(|it| it.value) {
            [Value::Estimate(best, _), Value::Estimate(own, _)] => best - own,
            values => panic!("{values:?}"),
        };
    let played = |variety, goal| {
        let mut searcher = Searcher::new("patterns", &[("variety", variety)]);
        searcher.goal = goal;
        HashSet::<_>::from_iter((0..200).map(|_| searcher.search(&board, depth(1)).best))
    };
    assert_eq!([played("0", Goal::Move).len(), played("255", Goal::Analysis).len()], [1, 1]);
    let varied = played("65", Goal::Move);
    assert!(varied.len() > 1 && varied.into_iter().all(|mv| cost(mv) <= 500));
}
