//! The fuzz targets that drive an engine over GTP.

use std::io::Cursor;
use std::path::Path;

use plyboard_core::{Board, Size};
use plyboard_nn::FileMetadata;
use plyboard_protocol::{Reply, Status, serve};

use super::{InputFolder, any_game};
use crate::games::{ForGame, SupportedGame};
use crate::gtp::{Session, handlers};
use crate::player::{Engine, engine_from_args};

pub(super) const SMALL_SEARCH_FLAGS: [&str; 6] = ["--nodes", "8", "--hash", "1", "--seed", "1"];
/// Commands that touch files, or that score Go with playouts that would take all of a fuzzer's
/// time.
const EXCLUDED_COMMANDS: [&str; 7] = [
    "loadsgf",
    "printsgf",
    "final_score",
    "final_status_list",
    "estimate_score",
    "plyboard-territory",
    "plyboard-ownership",
];
/// The board for weights whose file names no size, such as KataGo's networks.
const SMALL_BOARD: Size = Size::square(5);

/// Fuzzes GTP commands. Each line is followed by an interrupt, since it may ask for hours of work.
pub(super) fn commands(input: &[u8]) -> bool {
    let lines = input.split(|&byte| byte == b'\n');
    any_game(Script(
        &lines.flat_map(|line| [line, b"\n# interrupt\n"]).collect::<Vec<_>>().concat(),
    ))
}

#[derive(Clone, Copy)]
struct Script<'a>(&'a [u8]);

impl ForGame for Script<'_> {
    type Output = bool;

    fn run<G: SupportedGame>(self) -> bool {
        let flags = [&SMALL_SEARCH_FLAGS[..], &["--strategy", "random"]].concat();
        let on_small_board = engine_from_args::<G>(&[&flags[..], &["--size", "4"]].concat());
        let engine = on_small_board.or_else(|_| engine_from_args(&flags)).expect("valid flags");
        run_script(engine, self.0).iter().any(|reply| reply.status == Status::Success)
    }
}

/// Fuzzes our trained files and KataGo's networks. Whatever loads must be able to play.
pub(super) fn weights(input: &[u8]) -> bool {
    let size = FileMetadata::parse(input).map_or(SMALL_BOARD, |label| label.size);
    any_game(Weights { path: &InputFolder::new().write("weights", input), size })
}

#[derive(Clone, Copy)]
struct Weights<'a> {
    path: &'a Path,
    size: Size,
}

impl ForGame for Weights<'_> {
    type Output = bool;

    fn run<G: SupportedGame>(self) -> bool {
        let path = self.path.to_string_lossy();
        let size = self.size.to_string();
        let flags = [&SMALL_SEARCH_FLAGS[..], &["--weights", &path, "--size", &size]].concat();
        let Ok(engine) = engine_from_args::<G>(&flags) else { return false };
        let replies = run_script(engine, b"genmove b\nkata-genmove_analyze w\n");
        let has_played = replies.iter().all(|reply| reply.status == Status::Success);
        assert!(has_played, "{}: {replies:?}", G::Board::TITLE);
        true
    }
}

/// Runs a GTP script and returns the replies. Panics if one is not well framed.
fn run_script<G: SupportedGame>(engine: Engine<G>, script: &[u8]) -> Vec<Reply> {
    let mut handlers = handlers::<G>();
    let mut output = Vec::new();
    handlers.retain(|(name, _)| !EXCLUDED_COMMANDS.contains(name));
    serve(
        &mut Session::new(engine),
        &handlers,
        |_, _| {},
        Cursor::new(script.to_vec()),
        &mut output,
    )
    .expect("memory takes any output");
    let output = String::from_utf8(output).expect("replies are UTF-8");
    assert!(output.is_empty() || output.ends_with("\n\n"), "unfinished: {output:?}");
    let framed = |text| Reply::parse(text).unwrap_or_else(|| panic!("not a reply: {text:?}"));
    output.split_terminator("\n\n").map(framed).collect()
}
