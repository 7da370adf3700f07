use super::*;
use crate::cells::ROW;
use crate::symmetry::Symmetry;

fn grow(builder: &mut BookBuilder, positions: usize) {
    let mut searcher = LeafSearcher::default();
    while builder.position_count() < positions {
        let queries = builder.expand(4);
        builder.record(queries.iter().map(|query| searcher.answer(query)).collect());
    }
}

fn start() -> Discs {
    Discs::from_position(&Othello::new(ROW))
}

#[test]
fn good_lines_grow_longer_than_bad_ones() {
    let mut builder = BookBuilder::new(4);
    grow(&mut builder, 200);
    let book = Book::from_tensors(&builder.weights(), &Othello::new(ROW)).unwrap();
    let (_, opened) = children(start()).next().unwrap();
    let replies = book.moves(opened);
    assert_eq!(replies.len(), 3);
    let length = |reply: &BookMove| {
        book.pv(opened.after(reply.cell, opened.flips(Portable, reply.cell))).count()
    };
    assert!(length(&replies[0]) > 3 + length(&replies[2]));
}

#[test]
fn a_resumed_book_ends_as_an_unbroken_one() {
    let [mut unbroken, mut resumed] = [(); 2].map(|()| BookBuilder::new(2));
    grow(&mut unbroken, 40);
    resumed.restore(&unbroken.state()).unwrap();
    grow(&mut unbroken, 100);
    grow(&mut resumed, 100);
    assert_eq!(resumed.state(), unbroken.state());
}

#[test]
fn the_built_in_book_is_backed_up_by_negamax_and_serves_every_image() {
    let book = Book::built_in();
    for (&discs, &value) in book.positions.iter().zip(&book.values) {
        let best = children(discs).filter_map(|(_, child)| book.value(child)).min();
        assert!(best.is_none_or(|best| -best <= Score(value.into())));
    }
    let scores = |discs| book.moves(discs).iter().map(|it| it.score).collect::<Vec<_>>();
    for &discs in book.positions.iter().step_by(50) {
        assert!(Symmetry::ALL.into_iter().all(|it| scores(discs.image(it)) == scores(discs)));
    }
    assert!(book.pv(start()).count() >= 10);
}

#[test]
fn tensors_that_no_builder_writes_are_refused() {
    let (_, second) = children(start()).next().unwrap();
    let read = |mut positions: Vec<Discs>, is_sorted: bool, value: i16| {
        positions.sort_by(|a, b| if is_sorted { a.cmp(b) } else { b.cmp(a) });
        let book = Book { positions, values: vec![value; 2], depth: 1 };
        Book::from_tensors(&book.to_tensors(), &Othello::new(ROW)).is_ok()
    };
    assert!(read(vec![start(), second], true, -6400));
    assert!(!read(vec![start(), second], false, 0) && !read(vec![start(), second], true, i16::MIN));
    assert!(!read(vec![start(), Discs { own: 3, other: 6 }], true, 0));
}
