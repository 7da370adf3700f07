//! The fuzz targets for both directions of NBoard's protocol.

use std::io::Cursor;

use super::engine::SMALL_SEARCH_FLAGS;
use crate::games::OthelloGame;
use crate::nboard::{Reply, TimedMove, serve};
use crate::player::engine_from_args;
use crate::rules::records::ggf_move;

/// Fuzzes the engine's commands. The input is accepted if it gets a move and no error.
pub(super) fn commands(input: &[u8]) -> bool {
    let flags = [&SMALL_SEARCH_FLAGS[..], &["--strategy", "alphabeta"]].concat();
    let engine = engine_from_args::<OthelloGame>(&flags).expect("valid flags");
    let mut output = Vec::new();
    serve(engine, None, Cursor::new(input.to_vec()), &mut output).expect("memory takes any output");
    let output = String::from_utf8(output).expect("replies are UTF-8");
    let known = ["set", "status", "nodestats", "search", "===", "pong", "learned", "analysis"];
    for line in output.lines() {
        let is_known = line.split(' ').next().is_some_and(|name| known.contains(&name));
        assert!(is_known && Reply::parse(line).is_ok(), "not a reply: {line:?}");
    }
    output.contains("\n===") && !output.contains("status Error")
}

/// Fuzzes the replies that a referee reads. It must be able to send back any move that it finds.
pub(super) fn replies(input: &[u8]) -> bool {
    let moves = String::from_utf8_lossy(input);
    let moves = moves.lines().filter_map(|line| match Reply::parse(line) {
        Ok(Some(Reply::Move(action))) => Some(action),
        _ => None,
    });
    let check = |&action: &_| {
        let sent = ggf_move(action).parse::<TimedMove>();
        assert_eq!(sent.ok().map(|mv| mv.action), Some(action));
    };
    moves.inspect(check).count() > 0
}
