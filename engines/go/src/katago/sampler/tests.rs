use std::collections::HashSet;

use super::*;
use crate::board::light_board::LightBoard;
use crate::endgame::life::is_mutual_self_atari;
use crate::{Go, Rules};

fn config(class: BoardClass, has_actor: bool) -> SamplerConfig {
    SamplerConfig { class, records: Arc::new([]), has_actor }
}

/// Advances as a network would that likes every stone equally, and calls `visit` at each position.
fn walk(config: SamplerConfig, positions: usize, mut visit: impl FnMut(&Sampler)) {
    let mut sampler = Sampler::new(config, Rng::new(1));
    for _ in 0..positions {
        visit(&sampler);
        let logits = &vec![0.0; sampler.size().area() + 1];
        sampler.advance(SamplerEvaluation { logits, lead: 0.0, certainty: 1.0 });
    }
}

#[test]
fn positions_vary_in_board_rules_komi_and_handicap() {
    for class in BoardClass::ALL {
        let mut sizes = HashSet::new();
        let mut rules = HashSet::new();
        let mut komis = HashSet::new();
        let mut handicaps = 0;
        let mut labels = 0;
        walk(config(class, true), 2500, |sampler| {
            let game = &sampler.episode.game;
            let size = sampler.size();
            assert!(size.longer_side() <= class.side());
            assert_eq!(sampler.inputs().points.len(), size.area());
            sizes.insert((size.width, size.height));
            rules.insert(Rules::name(game.rules()));
            komis.insert(game.komi().to_string());
            handicaps += usize::from(game.handicap() > 1);
            labels += usize::from(sampler.wants_label());
        });
        assert!(sizes.len() > 8 && sizes.iter().any(|(width, height)| width != height));
        assert!(rules.len() == 6 && komis.len() > 10 && handicaps > 0, "{class:?}");
        assert!((500..2500).contains(&labels), "{labels}");
    }
}

#[test]
fn without_an_actor_every_position_is_labelled_and_a_seed_repeats_them() {
    let run = || {
        let mut all = Vec::new();
        walk(config(BoardClass::Small, false), 500, |sampler| {
            assert!(sampler.wants_label());
            all.push(sampler.inputs().clone());
        });
        all
    };
    assert_eq!(run(), run());
}

#[test]
fn episodes_branch_from_records_more_often_the_more_there_are() {
    let text = "(;SZ[19]AB[aa][as][sa];W[ss];B[jj];W[jk])";
    let record = plyboard_sgf::records(text, Go::DEFAULT_SIZE).next().expect("a record");
    let record = record.expect("sound SGF");
    let branched = |count| {
        let records = (0..count).map(|_| ExpertGame::new(&record).expect("a legal game")).collect();
        let mut branched = 0;
        walk(SamplerConfig { records, ..config(BoardClass::Large, false) }, 100, |sampler| {
            let game = &sampler.episode.game;
            let corner = "A1".parse().expect("a vertex");
            branched += usize::from(game.handicap() == 3 && game.board().stone(corner).is_some());
        });
        branched
    };
    let (few, many) = (branched(1), branched(6000));
    assert!(few < 20 && many > 50, "{few}, {many}");
}

#[test]
fn most_boards_that_are_made_for_a_seki_or_nakade_have_one() {
    let rng = &mut Rng::new(1);
    let boards = (0..50).map(|_| crowded::with_seki_or_nakade(Size::square(9), rng));
    let has_one =
        |board: &LightBoard| board.empties().iter().any(|&at| is_mutual_self_atari(board, at));
    let count = boards.filter(has_one).count();
    assert!(count > 30, "{count}");
}

#[test]
fn a_position_in_which_the_actor_sees_a_swing_is_labelled() {
    let mut sampler = Sampler::new(config(BoardClass::Small, true), Rng::new(1));
    let mut swings = 0;
    let mut follows_a_label = false;
    for _ in 0..500 {
        let is_label = sampler.wants_label();
        let steps = sampler.episode.game.steps();
        let is_surprise = follows_a_label && !is_label;
        let logits = &vec![0.0; sampler.size().area() + 1];
        let lead = if is_surprise { 30.0 } else { 0.0 };
        sampler.advance(SamplerEvaluation { logits, lead, certainty: 0.0 });
        if is_surprise {
            assert!(sampler.wants_label() && sampler.episode.game.steps() == steps);
            swings += 1;
        }
        follows_a_label = is_label && sampler.episode.last_lead.is_some();
    }
    assert!(swings > 20, "{swings}");
}
