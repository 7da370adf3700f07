//! Dots-and-Boxes in the programs, with its chains, loops and safe edges on GoGui's board.

use std::sync::Arc;

use plyboard_core::{Action, Board, Game, Position, Size, StrictGame, Vertex};
use plyboard_dots::{Run, RunKind, TRAINED_SIZE, built_in_zero_net};
use plyboard_protocol::Handler;
use plyboard_search::zero::{Method, ZeroNet};

use super::{ScoreScale, SupportedGame, Theme};
use crate::gtp::{Dialect, Session, gfx, non_go, reply};
use crate::player::analysis::Calibration;
use crate::player::{NoFlags, Playable};
use crate::rules::records::Recordable;
use crate::util::text::{counted, joined};

/// A game of Dots-and-Boxes.
pub type DotsGame = StrictGame<plyboard_dots::Dots>;

const SAFE_COLOR: &str = "#b8e0a0";
/// Each kind of run, with its colour and its name.
const KINDS: [(RunKind, &str, &str); 4] = [
    (RunKind::LongChain, "#f0a040", "long chain"),
    (RunKind::Loop, "#c090e0", "loop"),
    (RunKind::ShortChain, "#f0e8a0", "short chain"),
    (RunKind::Opened, "#f07070", "opened chain"),
];

impl Recordable for DotsGame {}

impl Playable for DotsGame {
    type Flags = NoFlags;

    fn calibration(position: &Self::Board) -> Option<Calibration> {
        let (log_scale, log_scale_slope) =
            if position.fits_network() { (0.72, 0.70) } else { (-0.02, 1.29) };
        Some(Calibration { strategy: "chains", log_scale, log_scale_slope })
    }
}

impl Dialect for DotsGame {
    const GOGUI_MENU: &[&str] =
        &["gfx/Chains and Loops/plyboard-chains", "gfx/Safe Edges/plyboard-safe-edges"];

    fn handlers() -> Vec<Handler<Session<Self>>> {
        let own: [Handler<Session<Self>>; _] = [
            ("plyboard-chains", |session, request| reply(request, chains(&session.engine.game))),
            ("plyboard-safe-edges", |session, request| {
                reply(request, safe_edges(&session.engine.game))
            }),
        ];
        [non_go::handlers(), own.to_vec()].concat()
    }
}

impl SupportedGame for DotsGame {
    const THEME: Theme = Theme::new(109, 239, 124, "boxes");
    const SCORE_SCALE: ScoreScale = ScoreScale {
        title: "Boxes",
        unit: ["box", "boxes"],
        thresholds: [2.0, 4.0, 8.0],
        bin_edges: &[1.0, 2.0, 4.0, 8.0],
        ..ScoreScale::SOLVER
    };
    const BENCH_SIZES: &[Size] = &[Size::square(3), Size::square(5)];
    const BENCH_PERFT_DEPTH: u8 = 4;

    fn bench_network(size: Size) -> Option<Arc<ZeroNet>> {
        (size == TRAINED_SIZE).then(|| built_in_zero_net(Method::AlphaZero))
    }

    fn is_quick_to_solve(position: &Self::Board) -> bool {
        position.empties() <= 28
    }

    fn banked_margin(position: &Self::Board) -> i32 {
        position.stones().map(|(owner, _)| if owner == position.to_move() { 1 } else { -1 }).sum()
    }

    /// The dots at the ends of an edge, as in `a1-b1`.
    fn usual_notation(action: Action) -> String {
        let is_edge = |at: &Vertex| at.column % 2 != at.row % 2;
        let Some(Vertex { column, row }) = action.vertex().filter(is_edge) else {
            return action.to_string();
        };
        let from = Vertex::new(column / 2, row / 2);
        format!("{from}-{}", Vertex::new(column.div_ceil(2), row.div_ceil(2))).to_lowercase()
    }

    fn column_label(column: u8) -> String {
        let letter = Vertex::column_letter(column / 2).to_ascii_lowercase();
        if column.is_multiple_of(2) { letter.into() } else { String::new() }
    }

    fn row_label(row: u8) -> String {
        if row.is_multiple_of(2) { (row / 2 + 1).to_string() } else { String::new() }
    }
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
