//! What the trainers learn, and what they write.

use std::fs;

use plyboard_nn::FileMetadata;

use super::short_runs;
use crate::arena::{Scratch, assert_has, mock, program};

/// The last point of a learning curve's series.
fn last(scratch: &Scratch, out: &str, column: &str) -> f64 {
    let rows = scratch.rows(&format!("{out}.csv"));
    rows.last().expect("a point")[column].parse().expect("a number")
}

#[test]
fn a_files_own_command_makes_it_again_and_another_seed_does_not() {
    for run in short_runs() {
        let scratch = Scratch::new();
        scratch.train("first", &format!("{run} --seed 7"));
        let label = scratch.label("first");
        // A file names the strategy that plays with it, and `nnue` is none.
        let method = if run.starts_with("nnue") { "nnue" } else { &label.method };
        assert!(run.starts_with(&format!("{method} {}", label.game)));
        scratch.train("deep/again", label.command.strip_prefix("plyboard train ").unwrap());
        assert_eq!(scratch.bytes("first"), scratch.bytes("deep/again"), "{run}");
        assert_eq!(scratch.read("first.csv"), scratch.read("deep/again.csv"));
        scratch.train("other", run);
        assert_ne!(scratch.trained("first").tensors, scratch.trained("other").tensors);

        roxmltree::Document::parse(&scratch.read("first.svg")).unwrap();
        assert_eq!(fs::read_dir(scratch.path("deep")).unwrap().count(), 3, "no file is left over");
    }
}

#[test]
fn q_learning_learns_on_one_thread_and_on_two() {
    for threads in [1, 2] {
        let scratch = Scratch::new();
        scratch.train("q", &format!("q-learning tictactoe --games 50000 --threads {threads}"));
        let rows = scratch.rows("q.csv");
        assert_eq!((rows.len(), rows[99]["games"].as_str()), (100, "50000"));
        let at_first: f64 = rows[0]["losses_against_greedy"].parse().unwrap();
        assert!(at_first > 0.5 && last(&scratch, "q", "losses_against_greedy") < 0.3);
    }
}

#[test]
fn a_network_learns_the_rules_and_to_win_and_logs_each_game() {
    let batches = cfg!(feature = "train").then_some("--batch 16 --threads 2 --games 20000");
    for flags in ["--type A", "--type b", "--threads 2 --games 20000"].into_iter().chain(batches) {
        let scratch = Scratch::new();
        scratch.train("net", &format!("neural tictactoe {flags} --log games.log"));
        let (wins, invalid) =
            (last(&scratch, "net", "wins"), last(&scratch, "net", "invalid_moves"));
        // A random player that knows the rules wins 44%.
        assert!(wins > 0.6 && invalid < 0.3, "{flags}: {wins} {invalid}");

        let log = scratch.read("games.log");
        let lines: Vec<Vec<_>> = log.lines().map(|line| line.split(':').collect()).collect();
        let count =
            |lines: &[Vec<&str>], at: usize| lines.iter().filter(|it| it[at] == "1").count();
        assert!(count(&lines[..20], 2) > 10, "it starts out not knowing the rules");
        let recent = |at| count(&lines[lines.len() - 1000..], at) as f64 / 1000.0;
        assert_eq!((recent(1), recent(2)), (wins, invalid));
        let kind = if flags == "--type b" { "B" } else { "A" };
        let end = format!("{:.1}:{:.1}:{kind}:2:18\n", 100.0 * wins, 100.0 * invalid);
        assert!(log.ends_with(&end) && lines[9998][0] == "9999", "{end}");
    }
}

#[test]
fn games_improve_a_population_and_threads_make_no_difference_to_it() {
    for fitness in ["population", "reference"] {
        let scratch = Scratch::new();
        let run =
            format!("genetic othello --fitness {fitness} --population 16 --trials 64 --depth 1");
        scratch.train("one", &format!("{run} --generations 20"));
        scratch.train("two", &format!("{run} --generations 20 --threads 2"));
        assert_eq!(scratch.trained("one").tensors, scratch.trained("two").tensors);
        scratch.train("zero", &format!("{run} --generations 0"));
        let players = "'genetic --depth 1 --weights one' 'genetic --depth 1 --weights zero'";
        scratch.play("out", &format!("othello {players} --games 200 --random-moves 8 --no-sgf"));
        assert!(scratch.report("out")["pairings"][0]["score"]["low"].as_f64().unwrap() > 0.7);
    }
}

#[test]
fn another_program_can_be_the_opponent_and_its_failure_stops_the_run() {
    let scratch = Scratch::new();
    let run = "genetic othello --generations 2 --population 2 --trials 4 --depth 1 --reference";
    scratch.train("fine", &format!("{run} {} --threads 2", program("plyboard-othello --depth 1")));
    let opponent = program("plyboard-connect4 --strategy greedy");
    scratch.train(
        "q",
        &format!("q-learning connect4 --games 50 --opponent {opponent} --opponent-noise 0.5"),
    );

    for (flaw, cause) in
        [("exit", "has failed"), ("{ reply '= D4'; continue; }", "D4, which is illegal")]
    {
        let broken = mock(&format!(r#"[ "$name" = genmove ] && {flaw}"#), "plyboard-othello");
        let output = scratch.run(&format!("train {run} {broken} --out broken"));
        assert_has(&String::from_utf8_lossy(&output.stderr), cause);
        assert!(output.status.code() == Some(1) && !scratch.path("broken").exists());
    }
}

#[test]
fn bad_usage_is_refused_before_any_work() {
    let scratch = Scratch::new();
    scratch.write("file", "");
    for (arguments, cause) in [
        ("q-learning go --out x", "only for tictactoe and connect4"),
        ("neural connect4 --out x", "only for tictactoe"),
        ("genetic dots --out x", "only for othello"),
        ("q-learning connect4 --size 3 --out x", "4x4 up to 8x7"),
        ("q-learning tictactoe --epsilon NaN --out x", "a number from 0 to 1"),
        ("q-learning tictactoe --opponent nobody --out x", "no such strategy"),
        ("q-learning tictactoe --out .", "not an ordinary file"),
        ("q-learning tictactoe --out file/x", "cannot write file/x"),
        ("neural tictactoe --width 0 --out x", "from 1 to 1024"),
        ("neural tictactoe --log . --out x", "not an ordinary file"),
        ("neural tictactoe --log ./x.csv --out x", "would replace ./x.csv"),
        ("alphazero go --unroll 3 --out x", "only for muzero"),
        ("muzero dots --size 8 --out x", "1x1 to 7x7"),
        ("exact-win dots --network dense --out x", "mlp or conv"),
        ("alphazero dots --shard 1/2 --out x", "--exchange"),
        ("alphazero dots --exchange file --out x", "cannot write file"),
        ("alphazero dots --opponent perfect --out x", "boards of up to 3x3, not 5x5"),
        ("genetic othello --keep 32 --out x", "less than --population"),
        ("genetic othello --fitness agreement --out x", "needs --experts"),
        (
            "genetic othello --fitness population --reference greedy --out x",
            "is for --fitness reference",
        ),
    ] {
        assert_has(&scratch.refusal(&format!("train {arguments}")), cause);
    }
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

/// The Makefile is the record of how the built-in weights were made.
#[test]
fn the_built_in_weights_carry_the_makefiles_settings() {
    let makefile = include_str!("../../../Makefile").replace("\\\n\t", "");
    let targets = makefile.lines().filter_map(|line| line.split_once(": SETTINGS = "));
    let mut checked = 0;
    for (target, settings) in targets {
        let (game, method) = target.trim_start_matches("weights/").split_once('/').unwrap();
        let root = env!("CARGO_MANIFEST_DIR");
        let bytes =
            fs::read(format!("{root}/engines/{game}/weights/{method}.safetensors")).unwrap();
        let command = FileMetadata::parse(&bytes).unwrap().command + " ";
        for flag in settings.split("--").skip(1).chain(["seed 0", "threads 1"]) {
            assert_has(&command, &format!("--{} ", flag.trim()));
        }
        checked += 1;
    }
    assert_eq!(checked, 13);
}
