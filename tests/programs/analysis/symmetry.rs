//! Symmetric boards: one of each set of equal moves is searched, and all are reported.

use super::info::Info;
use super::wire::Wire;

/// The sizes of the runs of moves with the same visits and win rate, in order of size.
fn equal_sets(info: &Info) -> Vec<usize> {
    let figures = |it: &super::info::Candidate| [it.values["visits"], it.values["winrate"]];
    let runs = info.candidates.chunk_by(|a, b| figures(a) == figures(b));
    let mut sizes: Vec<_> = runs.map(<[_]>::len).collect();
    sizes.sort_unstable();
    sizes
}

#[test]
fn equal_moves_share_one_search_in_every_game() {
    for (engine, setup, sets) in [
        ("tictactoe --strategy mcts", "", &[1, 4, 4][..]),
        ("tictactoe --strategy mcts", "play b A1", &[1, 1, 2, 2, 2]),
        ("tictactoe --strategy mcts", "play b A1;play w B1", &[1; 7]),
        ("connect4 --strategy mcts", "", &[1, 2, 2, 2]),
        ("othello", "", &[4]),
        ("dots --size 2 --strategy mcts", "", &[4, 8]),
    ] {
        let mut wire = Wire::to(&format!("plyboard-{engine} --seed 1"), setup);
        let count: usize = sets.iter().sum();
        let has_settled = |it: &Info| it.best("visits") > 5000.0 && it.candidates.len() == count;
        let info = wire.analyze("kata-analyze 2 minmoves 20 rootInfo true", has_settled);
        assert_eq!(equal_sets(&info), sets, "{engine} {setup}");
        let listed: f64 = info.candidates.iter().map(|it| it.values["visits"]).sum();
        let searched = info.root.as_ref().unwrap()["visits"];
        assert_eq!(searched < listed, sets.len() < count, "{engine} {setup}");
    }
}

#[test]
fn only_the_symmetries_that_a_restriction_keeps_are_used() {
    let mut wire = Wire::to("plyboard-tictactoe --strategy mcts --seed 1", "");
    let info = wire.analyze("kata-analyze 2 minmoves 9 allow b A1,C1,B2,B3 1", |it| {
        it.best("visits") > 5000.0
    });
    let mut moves = info.moves();
    moves.sort_unstable();
    assert_eq!((moves, equal_sets(&info)), (vec!["A1", "B2", "B3", "C1"], vec![1, 1, 2]));
}
