//! Tree search: its choices, its counts, and what it keeps between moves.

use std::time::Duration;

use plyboard::games::Connect4Game;
use plyboard_connect4::Connect4;
use plyboard_core::time::TimeBudget;
use plyboard_core::{Board, Game, Limits, Mebibytes, Position, Report, Root, Turn, Value};
use plyboard_go::Go;
use plyboard_othello::Othello;

use crate::support::{Searcher, after, legal_move, nodes, solved_dots, start};

fn visits(report: &Report) -> u64 {
    report.candidates.iter().map(|candidate| candidate.visits).sum()
}

#[test]
fn finds_wins_and_blocks_for_either_colour() {
    for (moves, best) in [("A B A B A C", "A4"), ("A B A B A", "A4"), ("G A B A B A C", "A4")] {
        let board = after::<Connect4>("7x6", moves);
        let report = Searcher::new("mcts", &[]).search(&board, nodes(5000));
        assert_eq!(report.best, legal_move(&board, best), "{moves}");
    }
}

#[test]
fn sees_a_win_in_one_with_no_time_at_all() {
    let board = after::<Connect4>("7x6", "A B A B A B");
    let limits = Limits { time: Some(TimeBudget::fixed(Duration::ZERO)), ..Limits::none() };
    assert_eq!(Searcher::new("mcts", &[]).search(&board, limits).best, legal_move(&board, "A4"));
}

/// Most moves in these endgames take a box, so a search that negated at every ply would fail.
#[test]
fn evaluates_solved_dots_endgames_rightly() {
    let mut searcher = Searcher::new("mcts", &[]);
    for solved in solved_dots(7) {
        let wins = solved.final_margin() > 0;
        let value = searcher.search(&solved.board, nodes(20_000)).candidates[0].value;
        assert!(matches!(value, Value::WinRate(rate) if (rate - f32::from(wins)).abs() < 0.25));
    }
}

#[test]
fn runs_exactly_the_simulations_asked_for_on_any_threads() {
    for threads in [1, 2, 5] {
        let mut searcher = Searcher::new("mcts", &[]).on_threads(threads);
        let report = searcher.search(&start::<Othello>("8"), nodes(54_321));
        assert_eq!((report.nodes, visits(&report)), (54_321, 54_321));
        assert!(report.candidates.is_sorted_by(|a, b| a.visits >= b.visits));
    }
}

/// The arena is far too small for these searches, so each move compacts a full one.
#[test]
fn keeps_the_subtree_of_the_moves_played_through_a_whole_game() {
    let mut game = Connect4Game::starting_at(start("7x6"));
    let mut searcher = Searcher::new("mcts", &[]).on_threads(3);
    let (mut under_last_move, mut offered, mut kept) = (0, 0, 0);
    while let Ok(Turn::Choose(root)) = game.turn(game.board().to_move()) {
        let report = searcher.choose(&root, nodes(100_000));
        let inherited = visits(&report) - report.nodes;
        assert!(inherited <= under_last_move);
        (offered, kept) = (offered + under_last_move, kept + inherited);
        under_last_move = report.candidates[0].visits;
        game.play(root.position.to_move(), root.position.action(report.best)).unwrap();
    }
    // Not all: the visits that a node had while there was no room to expand it belong to no child.
    assert!(kept > offered / 4 * 3, "{kept} of {offered}");
}

/// The arena has room for a few thousand nodes, which the first search fills.
#[test]
fn a_full_tree_is_pruned_and_its_best_line_goes_on_growing() {
    fn check<B: Board>(strategy: &str, size: &str, [first, second]: [u64; 2]) {
        let mut searcher = Searcher::<B>::with_memory(strategy, &[], Mebibytes(0));
        let reports = [first, second].map(|count| searcher.search(&start(size), nodes(count)));
        assert_eq!(visits(&reports[1]), first + second);
        assert!(reports[1].depth > reports[0].depth, "{strategy}: {}", reports[0].depth);
    }
    check::<Connect4>("mcts", "7x6", [100_000, 2_000_000]);
    check::<Go>("rave", "5", [5_000, 100_000]);
}

#[test]
fn starts_afresh_on_an_unrelated_position() {
    let mut searcher = Searcher::new("mcts", &[]);
    searcher.search(&start::<Connect4>("7x6"), nodes(5000));
    assert_eq!(visits(&searcher.search(&start("7x7"), nodes(100))), 100);
}

#[test]
fn a_reused_tree_offers_only_the_roots_moves() {
    let mut root = Root::new(start::<Go>("5"));
    let mut searcher = Searcher::new("mcts", &[]);
    let favourite = searcher.choose(&root, nodes(5000)).best;
    root.moves.retain(|&mv| mv != favourite);
    let report = searcher.choose(&root, nodes(10));
    assert!(visits(&report) > 10 && report.candidates.iter().all(|it| it.mv != favourite));
}

#[test]
fn reports_candidates_as_it_goes() {
    let mut searcher = Searcher::new("mcts", &[]);
    let board = start::<Go>("9");
    // Reports are paced by the clock, so the search is lengthened until it has lasted long enough.
    for doublings in 0..12 {
        searcher.search(&board, nodes(2000 << doublings));
        if let Some(report) = searcher.progress.first() {
            return assert!(report.candidates.len() > 1);
        }
    }
    panic!("no progress was reported");
}
