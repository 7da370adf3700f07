//! The chains, loops and safe edges of Dots-and-Boxes, on GoGui's board.

use plyboard_core::Game;
use plyboard_dots::{Run, RunKind};
use plyboard_protocol::Handler;

use super::{joined, strict, tell};
use crate::analysis::gfx;
use crate::engine::Session;
use crate::games::DotsGame;
use crate::text::counted;

pub(crate) const MENU: &[&str] =
    &["gfx/Chains and Loops/plyboard-chains", "gfx/Safe Edges/plyboard-safe-edges"];

const SAFE_COLOR: &str = "#b8e0a0";
/// Each kind of run, with its colour and its name.
const KINDS: [(RunKind, &str, &str); 4] = [
    (RunKind::LongChain, "#f0a040", "long chain"),
    (RunKind::Loop, "#c090e0", "loop"),
    (RunKind::ShortChain, "#f0e8a0", "short chain"),
    (RunKind::Opened, "#f07070", "opened chain"),
];

pub(crate) fn handlers() -> Vec<Handler<Session<DotsGame>>> {
    let own: [Handler<Session<DotsGame>>; _] = [
        ("plyboard-chains", |session, request| tell(request, chains(&session.game))),
        ("plyboard-safe-edges", |session, request| tell(request, safe_edges(&session.game))),
    ];
    [strict::handlers(), own.to_vec()].concat()
}

/// Colours the boxes of each run by its kind, and labels them with its length.
fn chains(game: &DotsGame) -> String {
    let runs = game.board().runs();
    let of_kind = |kind| runs.iter().filter(move |run| run.kind == kind);
    let colors = KINDS.map(|(kind, color, _)| {
        gfx::shape(&format!("COLOR {color}"), of_kind(kind).flat_map(|run| run.boxes.clone()))
    });
    let labels = |Run { boxes, .. }: &Run| {
        joined(boxes.iter().map(|at| format!("{at} {}", boxes.len())), " ")
    };
    let counts = KINDS.map(|(kind, _, name)| counted(of_kind(kind).count() as u64, name));
    let notes = [
        (!runs.is_empty()).then(|| format!("LABEL {}", joined(runs.iter().map(labels), " "))),
        Some(format!("TEXT {}", counts.join(", "))),
    ];
    gfx::drawing(game, colors.into_iter().chain(notes).flatten())
}

fn safe_edges(game: &DotsGame) -> String {
    let edges = game.board().safe_edges();
    let count = format!("TEXT {}", counted(edges.len() as u64, "safe edge"));
    gfx::drawing(game, gfx::shape(&format!("COLOR {SAFE_COLOR}"), edges).into_iter().chain([count]))
}
