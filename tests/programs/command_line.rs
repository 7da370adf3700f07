//! The engines' flags.

use crate::support::{GAMES, ask, command, engine, run};

#[test]
fn a_bad_flag_exits_with_status_2_naming_the_cause_and_the_choices() {
    for (line, expected) in [
        (
            "plyboard-go --strategy alphabeta",
            "'alphabeta' is not one of auto, random, greedy, mcts",
        ),
        ("plyboard-go --size 26", "Go is not played on 26x26; the sizes are 2x2 to 25x25"),
        ("plyboard-go --rules ing", "chinese, chinese-kgs, japanese"),
        ("plyboard-othello --size 7", "4x4, 6x6 and 8x8"),
        ("plyboard-othello --rules chinese", "--rules"),
        ("plyboard-connect4 --size 9x7", "4x4 up to 8x7 and 9x6"),
        ("plyboard-dots --size 999", "1x1 to 7x7 boxes"),
        ("plyboard-dots --move-time -1", "expected seconds"),
        ("plyboard-dots --move-time NaN", "expected seconds"),
        ("plyboard-dots --threads 0", "auto, or a whole number from 1 to 256"),
        ("plyboard-dots --hash 0", "from 1 to 1048576"),
        ("plyboard-dots --option depth=3", "options are: lines, variety"),
        ("plyboard-dots --option lines", "expected KEY=VALUE"),
        ("plyboard-dots --option lines=0", "a whole number from 1 to 128"),
        ("plyboard-tictactoe --log-file no/such/folder", "cannot open the log file no/such/folder"),
    ] {
        let output = run(&mut command(line), b"name\n");
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{line}");
        assert!(message.contains(expected) && message.matches("error:").count() == 1, "{message}");
    }
}

#[test]
fn the_list_of_strategies_describes_each_one() {
    for game in GAMES {
        let output = run(&mut command(&format!("plyboard-{game} --list-strategies")), b"");
        let text = String::from_utf8(output.stdout).unwrap();
        let described =
            text.lines().filter_map(|line| line.split(' ').next()).filter(|it| !it.is_empty());
        let names = ask(&mut engine(&format!("plyboard-{game}")), "plyboard-strategies");
        assert!(described.eq(names.lines()) && text.contains("--option exploration=0.7"), "{text}");
    }
}

#[test]
fn a_later_flag_overrides_an_earlier_one() {
    let mut engine = engine("plyboard-dots --size 2 --threads auto --size 4x1");
    assert_eq!(ask(&mut engine, "gogui-rules_board_size"), "9");
}

#[cfg(target_os = "linux")]
#[test]
fn memory_is_small_before_a_search_and_within_the_hash_after_it() {
    let peak_mebibytes = |engine: &plyboard_protocol::Client| {
        crate::support::peak_kibibytes(engine.process_id()).unwrap() / 1024
    };
    for strategy in ["mcts --nodes 1500000", "alphabeta --nodes 10000000"] {
        let mut engine = engine(&format!("plyboard-connect4 --hash 8 --strategy {strategy}"));
        ask(&mut engine, "boardsize 7;clear_board;play b D1");
        let idle = peak_mebibytes(&engine);
        ask(&mut engine, "genmove w;genmove b");
        let grown = peak_mebibytes(&engine) - idle;
        // The extra is for the code that the search pages in.
        assert!(idle < 19 && (4..=8 + 2).contains(&grown), "{strategy}: {idle} + {grown} MiB");
    }
}
