use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;

use plyboard_core::{Board, Limits, Mebibytes, Position, Precision, Size, SolverConfig};

use plyboard_nn::Tensors;

use super::file::{ENTRIES, MOVES, POSITIONS, SCORES};
use super::*;
use crate::Connect4;

const SETTINGS: BookSettings = BookSettings { full_discs: 2, varied_discs: 4, easy_nodes: 300 };

fn small_start() -> Connect4 {
    Connect4::start(Size::new(5, 5)).unwrap()
}

fn builder(threads: usize) -> BookBuilder {
    BookBuilder::new(&small_start(), SETTINGS, NonZeroUsize::new(threads).unwrap(), Mebibytes(4))
}

fn finished(mut builder: BookBuilder) -> Book {
    while builder.pending() > 0 {
        builder.step();
    }
    builder.book().clone()
}

/// The positions that a player who follows the book can have to move in, whichever colour it is:
/// those that the book has, and those where it ends.
fn reached(book: &Book, start: &Connect4) -> (Vec<Connect4>, Vec<Connect4>) {
    let children = |it: &Connect4| it.legal_moves().map(|mv| it.after(mv)).collect::<Vec<_>>();
    let mut inside = Vec::new();
    let mut ends = Vec::new();
    let mut seen = HashSet::new();
    let mut left = [children(start), vec![start.clone()]].concat();
    while let Some(position) = left.pop() {
        if position.outcome().is_some() || !seen.insert(position.code()) {
            continue;
        }
        if let Some(entry) = book.get(position.code()) {
            let moves = position.legal_moves().filter(|mv| entry.cells >> mv.index() & 1 != 0);
            left.extend(moves.flat_map(|mv| children(&position.after(mv))));
            inside.push(position);
        } else {
            ends.push(position);
        }
    }
    (inside, ends)
}

/// The score that the solver finds without the book, if it does so within `nodes`.
fn solved(position: &Connect4, precision: Precision, nodes: Option<u64>) -> Option<Score> {
    let config = SolverConfig {
        memory: Mebibytes(16),
        threads: NonZeroUsize::MIN,
        uses_book: false,
        has_related_positions: false,
    };
    let found =
        Connect4::solver(config)?.solve(position, precision, Limits { nodes, ..Limits::none() });
    found.map(|solution| Score(solution.score))
}

fn check_entry(book: &Book, position: &Connect4) {
    let BookEntry { score, cells } = book.get(position.code()).unwrap();
    assert_eq!(solved(position, Precision::Exact, None), Some(score));
    let moves: Vec<_> = position.legal_moves().filter(|mv| cells >> mv.index() & 1 != 0).collect();
    assert!(!moves.is_empty());
    for next in moves.into_iter().map(|mv| position.after(mv)).filter(|it| it.outcome().is_none()) {
        assert_eq!(solved(&next, Precision::Exact, None), Some(-score));
    }
}

/// A mirror image is searched in another order, so it may take more than the one that was tried.
fn is_about_as_easy(position: &Connect4, easy_nodes: u64) -> bool {
    solved(position, Precision::Sign, Some(10 * easy_nodes)).is_some()
}

#[test]
fn a_book_is_right_and_its_lines_end_only_where_the_game_is_easy() {
    let book = finished(builder(1));
    let (inside, ends) = reached(&book, &small_start());
    assert!(inside.len() > 200 && ends.len() > 200, "{} {}", inside.len(), ends.len());
    inside.iter().step_by(7).for_each(|position| check_entry(&book, position));
    assert!(ends.iter().step_by(7).all(|it| is_about_as_easy(it, SETTINGS.easy_nodes)));
}

#[test]
fn a_book_does_not_depend_on_threads_or_on_where_it_was_stopped() {
    let mut resumed = builder(2);
    for steps in [5, 40, 200] {
        (0..steps).for_each(|_| resumed.step());
        let state = resumed.state();
        let done = resumed.done();
        resumed = builder(2);
        resumed.restore(&state).unwrap();
        assert!(resumed.done() == done && resumed.pending() > 0);
    }
    assert_eq!(finished(resumed).to_tensors(), finished(builder(1)).to_tensors());
}

#[test]
fn a_sample_of_the_built_in_book_is_right() {
    let book = Book::built_in();
    let start = Connect4::start(Connect4::DEFAULT_SIZE).unwrap();
    assert_eq!(book.bounds(start.code()), Bounds::exact(Score(1)));
    let (mut inside, ends) = reached(&book, &start);
    inside.retain(|position| position.occupied.count_ones() >= 11);
    inside.iter().step_by(inside.len() / 8).for_each(|position| check_entry(&book, position));
    assert!(ends.iter().step_by(ends.len() / 100).all(|it| is_about_as_easy(it, 100_000)));
}

#[test]
fn tensors_that_no_builder_writes_are_refused() {
    let read = |positions: [u64; 2], score: i8, moves: u16| {
        let mut tensors = Tensors::default();
        tensors.put_vector(POSITIONS, positions);
        tensors.put_vector(SCORES, [score.cast_unsigned(); 2]);
        tensors.put_vector(MOVES, [moves; 2]);
        Book::from_tensors(&tensors, &small_start()).is_ok()
    };
    assert!(read([0, 1], -3, 0b10001));
    assert!(
        !read([1, 0], 0, 1) && !read([0, 1], 40, 1) && !read([0, 1], 0, 0) && !read([0, 1], 0, 32)
    );
}

#[test]
fn entries_are_read_back_unless_they_are_cut_short() {
    let book = finished(builder(1));
    let mut tensors = book.to_tensors();
    let read = Book::from_tensors(&tensors, &small_start()).unwrap();
    assert_eq!(
        (read.positions, read.scores, read.moves),
        (book.positions, book.scores, book.moves)
    );
    let bytes: Vec<u8> = tensors.vector(ENTRIES).unwrap();
    tensors.put_vector(ENTRIES, bytes[..bytes.len() - 1].iter().copied());
    assert!(Book::from_tensors(&tensors, &small_start()).is_err());
}

#[test]
fn the_built_in_book_has_every_position_of_up_to_eight_discs_and_agrees_with_itself() {
    let book = Book::built_in();
    let score = |position: &Connect4| book.get(position.code()).unwrap().score;
    let mut positions = vec![Connect4::start(Connect4::DEFAULT_SIZE).unwrap()];
    for _ in 0..8 {
        let mut next = HashMap::new();
        for position in &positions {
            let children = position.legal_moves().map(|mv| position.after(mv));
            let (open, won): (Vec<_>, Vec<_>) = children.partition(|it| it.outcome().is_none());
            let best = open.iter().map(|it| -score(it)).max().unwrap();
            assert_eq!(
                score(position),
                won.first().map_or(best, |_| Score::win_in(position.empties(), 1))
            );
            next.extend(open.into_iter().map(|it| (it.canonical_code(), it)));
        }
        positions = next.into_values().collect();
    }
    positions.sort_by_key(Connect4::canonical_code);
    positions.iter().step_by(positions.len() / 8).for_each(|it| check_entry(&book, it));
}
