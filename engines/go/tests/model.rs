//! The incremental board against a model that finds every chain by flood fill.

use std::collections::{BTreeMap, BTreeSet};

use plyboard_core::{Action, Color, Game, Rng, Size, Vertex};
use plyboard_go::{GoGame, Rules};

#[derive(Clone, PartialEq)]
struct Model {
    size: Size,
    stones: BTreeMap<Vertex, Color>,
}

impl Model {
    fn neighbours(&self, at: Vertex) -> impl Iterator<Item = Vertex> {
        let step = move |(right, up)| {
            Vertex::new(at.column.wrapping_add_signed(right), at.row.wrapping_add_signed(up))
        };
        [(1, 0), (-1, 0), (0, 1), (0, -1)]
            .map(step)
            .into_iter()
            .filter(|&to| self.size.contains(to))
    }

    /// Removes the chain at `start` if it has no liberty, and returns its length if so.
    fn lift_if_dead(&mut self, start: Vertex, color: Color) -> usize {
        let (mut chain, mut frontier) = (BTreeSet::new(), vec![start]);
        while let Some(at) = frontier.pop() {
            match self.stones.get(&at) {
                None => return 0,
                Some(&found) if found == color && chain.insert(at) => {
                    frontier.extend(self.neighbours(at))
                }
                Some(_) => {}
            }
        }
        self.stones.retain(|at, _| !chain.contains(at));
        chain.len()
    }

    /// The board after a stone, and the length of the mover's own chain if that died.
    fn after(&self, color: Color, at: Vertex) -> (Self, usize) {
        let mut next = self.clone();
        next.stones.insert(at, color);
        for neighbour in self.neighbours(at) {
            next.lift_if_dead(neighbour, !color);
        }
        let suicide = next.lift_if_dead(at, color);
        (next, suicide)
    }
}

fn check_random_game(size: Size, rules: Rules, seed: u64) {
    let mut rng = Rng::new(seed);
    let mut game = GoGame::new(size).expect("a legal size");
    game.set_rules(rules);
    // Each board with the colour that made it.
    let mut history = vec![(Model { size, stones: BTreeMap::new() }, Color::White)];
    let vertices: Vec<_> = size.vertices().collect();
    for _ in 0..12 * size.area() {
        let (model, last) = history[history.len() - 1].clone();
        if history.len() > 1 && rng.below(20) == 0 {
            game.undo();
            history.pop();
        } else {
            let color = if rng.below(10) == 0 { last } else { !last };
            let at = vertices[rng.below(vertices.len())];
            let (next, suicide) = model.after(color, at);
            let undoes_last_move =
                color != last && history.iter().nth_back(1).is_some_and(|it| it.0 == next);
            let legal = !model.stones.contains_key(&at)
                && (suicide == 0 || rules.suicide && suicide > 1)
                && !(undoes_last_move && suicide == 0);
            assert_eq!(game.play(color, Action::Place(at)).is_ok(), legal, "{size} seed {seed}");
            history.extend(legal.then_some((next, color)));
        }
        let expected = &history[history.len() - 1].0.stones;
        assert!(game.stones().eq(expected.iter().map(|(&at, &color)| (color, at))));
    }
}

#[test]
fn legality_and_captures_match_on_every_shape_of_board() {
    let sizes = [(2, 2), (3, 2), (2, 25), (25, 3), (5, 5), (9, 9), (13, 7)];
    for rules in [Rules::CHINESE, Rules { suicide: true, ..Rules::CHINESE }] {
        for ((width, height), seed) in sizes.into_iter().cycle().zip(0..70) {
            check_random_game(Size::new(width, height), rules, seed);
        }
        check_random_game(Size::square(25), rules, 0);
    }
}

/// A comb has about as many contacts as a chain can, so this is where packed sums would overflow.
#[test]
fn the_largest_comb_is_captured_at_exactly_its_last_liberty() {
    let size = Size::square(25);
    let mut game = GoGame::new(size).unwrap();
    let (comb, gaps): (Vec<_>, Vec<_>) =
        size.vertices().partition(|at| at.row == 0 || at.row < 24 && at.column % 2 == 0);
    for (color, points) in [(Color::Black, &comb), (Color::White, &gaps)] {
        for &at in points.iter().rev() {
            assert_eq!(game.prisoners(Color::White), 0);
            game.play(color, Action::Place(at)).unwrap();
        }
    }
    assert_eq!(game.prisoners(Color::White), comb.len());
}
