//! Matches in several folders.

use crate::arena::{Scratch, assert_has, program, text, untimed};

const MATCH: &str = "othello greedy random 'mcts --nodes 20' --games 9 --random-moves 2";

fn sharded() -> Scratch {
    let scratch = Scratch::new();
    for shard in 1..=3 {
        scratch.play(&format!("shards/{shard}"), &format!("{MATCH} --shard {shard}/3"));
    }
    scratch
}

#[test]
fn shards_add_up_to_the_whole_match() {
    let scratch = sharded();
    let mut games: Vec<_> = (1..=3).flat_map(|it| scratch.games(&format!("shards/{it}"))).collect();
    games.sort_by_key(|game| game["number"].as_u64());
    assert_eq!(untimed(games), untimed(scratch.play("whole", MATCH)));
    for folders in ["shards", "shards/3 shards/1 shards/2"] {
        let report = scratch.report(folders);
        assert_eq!(report["pairings"], scratch.report("whole")["pairings"]);
        assert_eq!(text(&report["warnings"]), "");
    }
}

#[test]
fn missing_repeated_and_unfinished_shards_are_noticed() {
    let scratch = sharded();
    let warnings =
        |folders| String::from_utf8(scratch.run(&format!("report {folders}")).stderr).unwrap();
    assert_has(&warnings("shards/2"), "2 shards missing: 1/3, 3/3");

    scratch.play("again", &format!("{MATCH} --shard 2/3"));
    assert_has(&warnings("shards again"), "shard 2/3 is repeated");
    assert_eq!(scratch.report("shards again shards/1")["games"], 27);

    assert_has(&warnings("shards/1/games.jsonl shards/2/games.jsonl"), "1 shard missing: 3/3");
    scratch.play("shards/3", &format!("{MATCH} --shard 3/3 --games 11"));
    assert_has(&warnings("shards"), "shards differ in --games: 9, 11");

    let file = scratch.read("again/games.jsonl");
    scratch.write("again/games.jsonl", &file[..file.len() - 9]);
    assert_has(&warnings("again"), "is missing 1 of its 9 games");
    assert_has(&warnings("again"), "is cut short");
}

#[test]
fn a_second_run_counts_but_a_copy_does_not() {
    let scratch = Scratch::new();
    let arguments =
        format!("othello {} random --games 4", program("plyboard-othello --strategy random"));
    for day in ["monday", "tuesday"] {
        scratch.play(day, &arguments);
    }
    assert_eq!(scratch.report("monday tuesday")["games"], 8);
    let twice = scratch.report("monday monday/games.jsonl");
    assert_eq!(twice["games"], 4);
    assert_has(&text(&twice["warnings"]), "4 games repeated");
}

#[test]
fn different_matches_of_one_game_are_rated_together() {
    let scratch = Scratch::new();
    scratch.play("a", "connect4 greedy random --games 10");
    scratch.play("b", "connect4 'alphabeta --depth 2' greedy --games 10");
    scratch.play("c", "connect4 greedy random --games 10 --seed 1");
    let report = scratch.report("a b c");
    assert_eq!((&report["games"], text(&report["warnings"])), (&30.into(), String::new()));
    assert_eq!([0, 1, 2].map(|index| &report["players"][index]["games"]), [30, 20, 10]);

    scratch.play("d", "connect4 random greedy --games 2 --size 5 --name x --name y");
    let warnings = text(&scratch.report("a d")["warnings"]);
    assert!(
        warnings.contains("differ in max_moves, size") && warnings.contains("not linked"),
        "{warnings}"
    );
    scratch.play("e", "othello greedy random --games 2");
    assert_has(&scratch.refusal("report a e"), "different games");
    assert_has(&scratch.refusal("report a/sgf"), "holds no games.jsonl");
}

/// Slurm and GNU parallel give the script the same two variables.
#[cfg(unix)]
#[test]
fn the_job_array_script_plays_a_shard() {
    let scratch = Scratch::new();
    for task in [1, 2] {
        let arguments = "'my results' tictactoe 'mcts --nodes 9' random --games 8";
        crate::support::output_of(&mut scratch.array_task("match-array.sh", arguments, task, 2));
    }
    assert_eq!(scratch.report("'my results'")["games"], 8);
}
