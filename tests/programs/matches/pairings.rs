//! Who plays whom, for how long, and with what result.

use crate::arena::{Scratch, assert_has, column, program, text, untimed};
use crate::support::{GAMES, ask, engine};

#[test]
fn every_game_is_refereed_as_its_engine_would_score_it() {
    for game in GAMES {
        let size = if game == "go" { "--size 7x6" } else { "" };
        let other = program(&format!("plyboard-{game} --strategy greedy"));
        let scratch = Scratch::new();
        let games =
            scratch.play("out", &format!("{game} random {other} --games 4 --concurrency 2 {size}"));
        assert_eq!(column(&games, "reason"), "score score score score");
        let mut judge = engine(&format!("plyboard-{game} {size}"));
        for line in games {
            ask(&mut judge, "clear_board");
            for vertex in text(&line["moves"]).split(' ') {
                let color =
                    if ask(&mut judge, "showboard").contains("black (X) to") { "b" } else { "w" };
                ask(&mut judge, &format!("play {color} {vertex}"));
            }
            let result = ask(&mut judge, "final_score");
            let winner = [("B", "black"), ("W", "white"), ("0", "null")]
                .into_iter()
                .find(|it| result.starts_with(it.0));
            assert_eq!(
                (text(&line["result"]), text(&line["winner"])),
                (result, winner.unwrap().1.into())
            );
        }
    }
}

#[test]
fn a_round_robin_pairs_everyone_and_a_gauntlet_only_the_first() {
    let arguments = "tictactoe random random greedy --name a --name b --name c --games 3";
    let all = Scratch::new().play("out", arguments);
    assert_eq!(column(&all, "black_name"), "a b a c b c a a b");
    assert_eq!(column(&all, "white_name"), "b a c a c b b c c");
    assert_eq!(column(&all[2..4], "black"), "random greedy");
    let gauntlet = Scratch::new().play("out", &format!("{arguments} --gauntlet"));
    assert_eq!(column(&gauntlet, "white_name"), "b a c a b c");
}

#[test]
fn the_seed_alone_decides_games_under_work_limits() {
    let play = |flags: &str| {
        let arguments =
            format!("connect4 'mcts --nodes 50' 'alphabeta --depth 2' --games 20 {flags}");
        untimed(Scratch::new().play("out", &arguments))
    };
    assert_eq!(play(""), play("--concurrency 3"));
    assert_ne!(play(""), play("--seed 1"));
}

#[test]
fn a_test_stops_the_match_on_whole_pairs_and_stays_decided() {
    let scratch = Scratch::new();
    for (players, accepted) in [("greedy random", "H1"), ("random greedy", "H0")] {
        let arguments = format!("connect4 {players} --sprt 0,50 --concurrency 2");
        let games = scratch.play(accepted, &arguments);
        assert!(games.len() < 200 && games.len().is_multiple_of(2), "{}", games.len());
        assert_eq!(scratch.report(accepted)["sprt"]["accepted"], accepted);
        assert_eq!(scratch.play(accepted, &arguments), games);
    }
    assert_eq!(scratch.play("capped", "connect4 random random --sprt -1,1 --games 10").len(), 10);
    assert!(scratch.report("capped")["sprt"]["accepted"].is_null());
}

#[test]
fn an_endless_game_is_a_draw() {
    let games =
        Scratch::new().play("out", "go random random --games 1 --max-moves 7 --random-moves 2");
    let facts = ["reason", "winner", "result"].map(|key| column(&games, key));
    assert_eq!(
        (facts.join(" "), games[0]["moves"].as_array().unwrap().len()),
        ("move-limit null Void".into(), 9)
    );
}

#[test]
fn flags_that_make_no_match_are_refused() {
    let refused = [
        ("othello random --games 2", "2 to 256 players"),
        ("othello random random", "--games"),
        ("othello random random --games 0", "from 1 to"),
        ("othello random random --games 2 --size 5", "the sizes are"),
        ("othello random random --games 2 --komi 1", "Othello has no --komi"),
        ("go random random --games 2 --size 5 --handicap 2", "no usual points"),
        ("go random 'random --rules aga' --games 2", "--rules is for both sides"),
        ("go random cmd: --games 2", "a command line"),
        ("go random random --games 2 --time 0", "60+30/10"),
        ("go random random --games 2 --time 1+0x5", "60+3x10"),
        ("go random random --games 2 --shard 3/2", "K from 1 to N"),
        ("go random random --games 2 --name one", "once for each player"),
        ("go random random random --sprt 0,5", "exactly two"),
        ("go random random --sprt 5,0", "the lower first"),
    ];
    let scratch = Scratch::new();
    for (arguments, cause) in refused {
        assert_has(&scratch.refusal(&format!("match {arguments} --out out")), cause);
    }
}
