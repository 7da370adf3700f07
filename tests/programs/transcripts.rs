//! What real controllers sent.

use std::fs;

use plyboard_protocol::{Reply, Status};

use crate::support::{GAMES, replies};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/transcripts");
const NOT_OFFERED: [&str; 2] = ["gogui-version", "gogui-rules_captured_count"];

/// Each command of a transcript, with its reply.
fn replay(name: &str) -> Vec<(String, Reply)> {
    let script = fs::read_to_string(format!("{FOLDER}/{name}")).expect("a transcript");
    let game =
        GAMES.iter().find(|game| name.split('-').skip(1).any(|part| part.starts_with(*game)));
    let size = if name.contains("dots3x3") { "--size 3" } else { "" };
    let line = format!("plyboard-{} --nodes 50 --seed 1 {size}", game.expect("a game's name"));
    let commands: Vec<_> = script.lines().filter(|line| !line.starts_with('#')).collect();
    let replies = replies(&line, &script);
    assert_eq!(replies.len(), commands.len(), "{name}");
    commands.into_iter().map(str::to_owned).zip(replies).collect()
}

#[test]
fn every_transcript_is_answered_and_refused_only_where_it_should_be() {
    let names = fs::read_dir(FOLDER).unwrap().map(|file| file.unwrap().file_name());
    let names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    assert_eq!(names.len(), 20);
    for name in names {
        // After a `genmove`, the recorded moves fit only the engine that was attached.
        let mut diverged = false;
        let mut last_move = String::new();
        for (command, reply) in replay(&name) {
            let word = command.split(' ').next().unwrap();
            let refusal = (reply.status == Status::Failure).then_some(reply.text.as_str());
            if NOT_OFFERED.contains(&word) {
                assert_eq!(refusal, Some("unknown command"), "{name}: {command}");
            } else if command == last_move && !diverged {
                assert_eq!(refusal, Some("illegal move"), "{name}: {command}");
            } else if let Some(text) = refusal {
                let excused = ["illegal move", "cannot undo", "cannot score"].contains(&text);
                assert!(diverged && excused, "{name}: {command}: {text}");
            }
            match word {
                "genmove" | "kata-genmove_analyze" => diverged = true,
                "clear_board" => (diverged, last_move) = (false, String::new()),
                "play" => last_move = command,
                _ => {}
            }
        }
    }
}

#[test]
fn the_referee_names_each_winner() {
    let exchanges = replay("twogtp-connect4-referee.gtp").into_iter();
    let scores = exchanges.filter(|(command, _)| command == "final_score").map(|(_, it)| it.text);
    assert_eq!(scores.collect::<Vec<_>>(), ["W+1", "W+1", "W+1", "B+1"]);
}
