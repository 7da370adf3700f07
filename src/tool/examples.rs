//! The end of each subcommand's `--help`.

use clap::Command;

use crate::util::text::joined;

/// Each example is shown by the subcommand that it runs, and by that one's parents if it is the
/// first.
const EXAMPLES: &[&str] = &[
    r#"plyboard play othello --white "auto --level casual""#,
    r#"plyboard play go --white "auto --rank 10k" --handicap 4"#,
    r#"plyboard play go --size 9 --black "cmd:gnugo --mode gtp" --white human"#,
    "plyboard play go --load game.sgf",
    "plyboard match connect4 alphabeta mcts --games 20 --move-time 0.1 --out results",
    r#"plyboard match go auto "cmd:gnugo --mode gtp --chinese-rules" --assume-rules --size 9 --games 10 --out gnugo"#,
    "plyboard report results",
    "plyboard report shard-1 shard-2 --out merged --json",
    "plyboard review go game.sgf --move-time 2",
    "plyboard review othello transcript.txt --out reviews",
    "plyboard review othello tournament.pgn --game 12",
    "plyboard review go games --player Ann --out reviews",
    "plyboard analyze connect4 44536257",
    "plyboard analyze othello f5d6c3 --json",
    "plyboard analyze go game.sgf --move 57",
    "plyboard convert go tygem.gib > game.sgf",
    "plyboard convert othello WTH_2021.wtb --to transcript",
    "echo 4453 | plyboard solve connect4",
    "plyboard solve othello fforum-40-59.obf --threads auto",
    "plyboard solve dots --size 3x3 positions.txt --json",
    "plyboard train q-learning tictactoe --out table.safetensors",
    "plyboard train neural tictactoe --both-sides --out net.safetensors",
    "plyboard train genetic othello --generations 10 --out genes.safetensors",
    "plyboard train patterns othello --out patterns.safetensors",
    "plyboard train patterns go --experts games.tar.gz --out patterns.safetensors",
    "plyboard train nnue othello --out nnue.safetensors",
    "plyboard train nnue dots --games 400000 --out nnue.safetensors",
    "plyboard train book othello --positions 2000 --out book.safetensors",
    "plyboard train book connect4 --size 6x5 --out book.safetensors",
    "plyboard train alphazero connect4 --games 5000 --out net.safetensors",
    "plyboard train exact-win dots --size 3x3 --opponent perfect --out net.safetensors",
    "plyboard train muzero tictactoe --games 5000 --out net.safetensors",
    "plyboard study go-strategies --size 9 --out study",
    "plyboard study minimax-vs-q --out study",
    "plyboard study tictactoe-networks --quick --out study",
    "plyboard study othello-genetic --runs 1 --out study",
    "plyboard study dots-zero --quick --out study",
    "plyboard bench go --only playouts",
    "plyboard gui-config gogui > programs.xml",
    "plyboard completions bash > plyboard.bash",
    "plyboard completions fish go > plyboard-go.fish",
];

/// `command` with its examples, after whatever else ends its help, and likewise all below it.
/// `path` is the words that run it.
pub(super) fn with_examples(command: Command, path: &str) -> Command {
    let of = |path: String| EXAMPLES.iter().filter(move |it| it.contains(&format!("{path} ")));
    let below = |subcommand: &Command| format!("{path} {}", subcommand.get_name());
    let examples: Vec<_> = match command.has_subcommands() {
        true => command.get_subcommands().filter_map(|it| of(below(it)).next()).collect(),
        false => of(path.to_owned()).collect(),
    };
    let notes = command.get_after_help().map_or(String::new(), |notes| format!("{notes}\n\n"));
    command.after_help(format!("{notes}Examples:\n  {}", joined(examples, "\n  "))).mut_subcommands(
        |subcommand| {
            let path = below(&subcommand);
            with_examples(subcommand, &path)
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::GameId;
    use crate::tool::completions::EngineCommand;

    fn check(program: &Command, command: &Command) {
        let help = command.get_after_help().unwrap().to_string();
        let examples: Vec<_> = help.split_once("Examples:\n").unwrap().1.lines().collect();
        assert!(!examples.is_empty());
        for example in examples {
            let words = example.rsplit('|').next().unwrap().split('>').next().unwrap();
            let words = shell_words::split(words).unwrap();
            assert_eq!(words.first().map(String::as_str), Some(program.get_name()), "{help}");
            program.clone().try_get_matches_from(words).unwrap();
        }
        command.get_subcommands().for_each(|subcommand| check(program, subcommand));
    }

    #[test]
    fn every_help_ends_in_examples_that_are_accepted() {
        for program in
            GameId::all().map(|game| game.run(EngineCommand)).chain([crate::tool::command()])
        {
            check(&program, &program);
        }
    }
}
