//! `chains` and the solver of Dots-and-Boxes, against solved positions.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use plyboard_core::{
    AnalysisOptions, Board, Bound, Candidate, Goal, Limits, Mebibytes, Move, Position, Precision,
    Report, Rng, Root, Solver, SolverConfig, Value,
};
use plyboard_dots::Dots;

use crate::support::{
    Searcher, SolvedDots, after, boxes, depth, legal_move, nodes, random_game, solved_dots,
    solved_dots_endgames, start,
};

fn solver(threads: usize) -> Box<dyn Solver<Dots>> {
    let threads = NonZeroUsize::new(threads).expect("some threads");
    Dots::solver(SolverConfig {
        memory: Mebibytes(16),
        threads,
        uses_book: false,
        has_related_positions: false,
    })
    .expect("a solver")
}

fn analyst(lines: usize) -> Searcher<Dots> {
    let mut searcher = Searcher::new("chains", &[]);
    (searcher.goal, searcher.analysis) =
        (Goal::Analysis, Some(AnalysisOptions::with_multi_pv(lines)));
    searcher
}

/// A position with `free` edges, from a game in which both sides play greedily.
fn greedy_position(size: &str, free: u32, seed: u64) -> Dots {
    let (mut board, mut rng) = (start::<Dots>(size), Rng::new(seed));
    while board.empties() > free {
        let safe = rng.pick(&board.safe_edges()).and_then(|edge| board.move_at(edge));
        board.play(
            safe.unwrap_or_else(|| Searcher::new("greedy", &[]).search(&board, nodes(1)).best),
        );
    }
    board
}

fn lead(board: &Dots) -> i32 {
    boxes(board, board.to_move()) - boxes(board, !board.to_move())
}

#[test]
fn the_solver_matches_every_solved_position() {
    let mut solver = solver(1);
    for solved in solved_dots(24).into_iter().chain(solved_dots_endgames()) {
        let solution = solver.solve(&solved.board, Precision::Exact, Limits::none()).unwrap();
        assert_eq!(solution.score, solved.margin, "{:?}", solved.board);
        assert!(solved.best_moves.contains(&solution.best), "{:?}", solved.board);
    }
}

#[test]
fn every_first_edge_of_each_small_board_has_its_published_margin() {
    let mut searcher = Searcher::with_memory("chains", &[("lines", "128")], Mebibytes(128));
    for line in include_str!("../data/dots/empty-boards.txt").lines() {
        let (heading, moves) = line.split_once(" first moves: ").unwrap();
        let board = start::<Dots>(heading.split(' ').next().unwrap());
        let report = searcher.search(&board, Limits::none());
        for (vertex, margin) in moves.split(' ').filter_map(|pair| pair.split_once('=')) {
            let found = report.candidates.iter().find(|it| it.mv == legal_move(&board, vertex));
            assert_eq!(found.unwrap().value, Value::Margin(margin.parse().unwrap(), Bound::Exact));
        }
    }
}

#[test]
fn threads_agree_with_one_thread() {
    let (mut alone, mut team) = (solver(1), solver(3));
    let mut searcher = Searcher::new("chains", &[]).on_threads(3);
    for board in (0..8).map(|seed| greedy_position("5", 36, seed)) {
        let [expected, found] = [&mut alone, &mut team]
            .map(|solver| solver.solve(&board, Precision::Exact, Limits::none()).unwrap().score);
        assert_eq!(found, expected);
        let value = searcher.search(&board, Limits::none()).candidates[0].value;
        assert_eq!(value, Value::Margin(lead(&board) + expected, Bound::Exact));
    }
}

#[test]
fn the_solver_gives_up_at_a_limit_and_on_a_finished_game() {
    let (mut solver, board) = (solver(2), start::<Dots>("5"));
    let interrupted = Limits { interrupt: &AtomicBool::new(true), ..Limits::none() };
    for limits in [nodes(5_000), interrupted] {
        assert_eq!(solver.solve(&board, Precision::Sign, limits), None);
    }
    assert_eq!(solver.solve(&after("1", "B1 A2 C2 B3"), Precision::Exact, Limits::none()), None);
}

/// Variety must not cost a box, and one table serves every position, as it does in a match.
#[test]
fn it_plays_an_optimal_edge_in_every_solved_endgame() {
    let mut searcher = Searcher::new("chains", &[("variety", "255")]);
    for solved in solved_dots_endgames().into_iter().chain(solved_dots(18)) {
        let report = searcher.search(&solved.board, nodes(20_000));
        assert!(solved.best_moves.contains(&report.best), "{:?}", solved.board);
    }
}

#[test]
fn an_analysis_finds_all_the_optimal_edges_and_lines_that_reach_their_margins() {
    let (mut searcher, mut whole_lines) = (analyst(128), 0);
    for solved in solved_dots_endgames() {
        let report = searcher.search(&solved.board, Limits::none());
        let best = Value::Margin(solved.final_margin(), Bound::Exact);
        let optimal = report.candidates.iter().take_while(|it| it.value == best).map(|it| it.mv);
        assert_eq!(optimal.collect::<HashSet<_>>(), HashSet::from_iter(solved.best_moves));
        for candidate in &report.candidates {
            let line = candidate.pv.iter();
            let end = line.fold(solved.board.after(candidate.mv), |board, &mv| board.after(mv));
            if let Some(outcome) = end.outcome() {
                let margin = outcome.margin(solved.board.to_move()) as i32;
                assert_eq!(candidate.value, Value::Margin(margin, Bound::Exact));
                whole_lines += 1;
            }
        }
    }
    assert!(whole_lines > 4_000, "{whole_lines}");
}

#[test]
fn whatever_it_calls_proven_is_true_wherever_it_is_stopped() {
    let (mut solver, mut kinds) = (solver(1), HashSet::new());
    for seed in 0..12 {
        let board = greedy_position("5", 33, seed);
        let mut margin = |mv| {
            let next = board.after(mv);
            let rest = solver.solve(&next, Precision::Exact, Limits::none()).unwrap().score;
            (lead(&next) + rest) * if next.to_move() == board.to_move() { 1 } else { -1 }
        };
        let mut searcher = analyst(3);
        searcher.search(&board, Limits::none());
        let cut_short = [30, 100, 300, 1_000].map(|most| analyst(1).search(&board, nodes(most)));
        for candidate in searcher.progress.iter().chain(&cut_short).flat_map(|it| &it.candidates) {
            if let Value::Margin(claim, bound) = candidate.value {
                let truth = margin(candidate.mv);
                assert!(truth >= claim || bound == Bound::Upper, "{candidate:?}");
                assert!(truth <= claim || bound == Bound::Lower, "{candidate:?}");
                kinds.insert(bound as u8);
            }
        }
    }
    assert_eq!(kinds.len(), 3);
}

#[test]
fn it_declines_the_last_two_boxes_of_a_chain_and_the_last_four_of_a_loop() {
    let best = |size, edges| {
        let board = after::<Dots>(size, edges);
        board.action(Searcher::new("chains", &[]).search(&board, nodes(100)).best).to_string()
    };
    assert_eq!(best("5x2", "B1 D1 F1 H1 K1 B3 D3 F3 H3 K3 B5 D5 F5 H5 K5 A2 C2 E2 G2"), "L2");
    assert_eq!(best("5x2", "B1 D1 A2 A4 B5 D5 E2 E4 H1 K1 L2 L4 K5 H5 F3 H3 C2"), "C4");
}

#[test]
fn it_sacrifices_for_control_while_safe_edges_remain() {
    let needs_a_sacrifice = |solved: &SolvedDots| {
        let SolvedDots { board, best_moves, .. } = solved;
        let gives =
            |&mv: &Move| !is_safe(board, mv) && board.after(mv).to_move() != board.to_move();
        board.safe_edges().len() > 2 && best_moves.iter().all(gives)
    };
    let positions: Vec<_> = solved_dots(24).into_iter().filter(needs_a_sacrifice).collect();
    assert!(positions.len() > 10);
    let mut searcher = Searcher::new("chains", &[]);
    for solved in positions {
        assert!(solved.best_moves.contains(&searcher.search(&solved.board, Limits::none()).best));
    }
}

/// The final margin after each edge.
fn margins(board: &Dots) -> Vec<(Move, i32)> {
    let margin = |candidate: Candidate| match candidate.value {
        Value::Margin(margin, Bound::Exact) => (candidate.mv, margin),
        value => panic!("{value} is not solved"),
    };
    analyst(128).search(board, Limits::none()).candidates.into_iter().map(margin).collect()
}

fn is_safe(board: &Dots, mv: Move) -> bool {
    board.action(mv).vertex().is_some_and(|edge| board.safe_edges().contains(&edge))
}

/// What a safe edge costs the winning side on average: 1 if it loses boxes, and 5 if the win too.
fn risk(board: &Dots) -> Option<f32> {
    let margins = margins(board);
    let cost = |margin| f32::from(margin < margins[0].1) + 4.0 * f32::from(margin <= 0);
    let safe = margins.iter().filter(|&&(mv, _)| is_safe(board, mv));
    let costs: Vec<_> = safe.map(|&(_, margin)| cost(margin)).collect();
    (!costs.is_empty()).then(|| costs.iter().sum::<f32>() / costs.len() as f32)
}

#[test]
fn in_a_lost_game_it_draws_the_optimal_edge_that_is_hardest_to_answer() {
    let mut riskier = 0;
    for board in (0..100).map(|seed| greedy_position("4", 26, seed)) {
        let margins = margins(&board);
        let played = Searcher::new("chains", &[]).search(&board, Limits::none()).best;
        let optimal = || margins.iter().filter(|it| it.1 == margins[0].1).map(|it| it.0);
        assert!(optimal().any(|mv| mv == played));
        let risk_after = |mv| is_safe(&board, mv).then(|| risk(&board.after(mv))).flatten();
        if let Some(chosen) = risk_after(played).filter(|_| margins[0].1 < 0) {
            for other in optimal().filter_map(risk_after) {
                assert!(other < chosen + 0.01, "{board:?}");
                riskier += u32::from(other < chosen - 0.01);
            }
        }
    }
    assert!(riskier > 10, "{riskier}");
}

#[test]
fn it_keeps_to_the_edges_that_it_is_given() {
    for solved in solved_dots_endgames().into_iter().take(50) {
        let mut root = Root::new(solved.board.clone());
        root.moves.retain(|mv| !solved.best_moves.contains(mv));
        let all = analyst(128).search(&solved.board, Limits::none()).candidates;
        let value = |mv| all.iter().find(|it| it.mv == mv).map(|it| it.value);
        if let Some(next_best) = all.get(solved.best_moves.len()) {
            let played = Searcher::new("chains", &[]).choose(&root, Limits::none()).best;
            assert_eq!(value(played), Some(next_best.value));
        }
    }
}

#[test]
fn it_keeps_to_its_limits_and_repeats_itself_on_any_board() {
    for size in ["1x7", "5", "7x4", "7"] {
        for board in random_game::<Dots>(size, 1).step_by(7) {
            let report = analyst(4).search(&board, nodes(3_000));
            assert!(report.nodes <= 3_000 && report.candidates[0].visits > 0);
            assert_eq!(analyst(4).search(&board, nodes(3_000)), report);
            let shallow = analyst(4).search(&board, depth(3));
            assert_eq!(u32::from(shallow.depth), board.empties().min(3));
            assert!(shallow.candidates.iter().take(4).all(|it| it.value.is_exact()));
        }
    }
}

#[test]
fn lines_gives_more_values_and_variety_more_edges() {
    let board = greedy_position("5", 44, 1);
    let exact = |lines| {
        let report = Searcher::new("chains", &[("lines", lines)]).search(&board, depth(4));
        report.candidates.iter().take_while(|it| it.value.is_exact()).count()
    };
    assert!(exact("1") < 20 && exact("20") >= 20);
    let sacrifices = |variety| {
        let mut searcher = Searcher::new("chains", &[("variety", variety)]);
        (0..1000).filter(|_| !is_safe(&board, searcher.search(&board, depth(1)).best)).count()
    };
    assert!(sacrifices("0") == 0 && sacrifices("255") > 0);
}

#[test]
fn a_long_step_is_reported_on_before_it_ends() {
    let mut searcher = analyst(1);
    searcher.analysis =
        Some(AnalysisOptions { interval: Duration::ZERO, ..AnalysisOptions::with_multi_pv(1) });
    let last = searcher.search(&start("5"), nodes(100_000));
    let visits = |report: &Report| report.candidates.iter().map(|it| it.visits).sum::<u64>();
    assert!(searcher.progress.len() > 5 * usize::from(last.depth));
    assert!(searcher.progress.iter().all(|it| visits(it).abs_diff(it.nodes) <= 60));
}

#[test]
fn an_estimated_lead_is_no_more_than_the_boxes_on_the_board() {
    for board in (0..20).flat_map(|seed| random_game::<Dots>("2", seed)) {
        let candidates = analyst(128).search(&board, depth(2)).candidates;
        assert!(candidates.iter().all(|it| it.estimate.lead.unwrap().abs() <= 4.0));
    }
}
