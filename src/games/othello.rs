//! Othello in the programs.

use plyboard_core::{Action, Board, Game, Position, StrictGame, Vertex};
use plyboard_protocol::{CommandResult, Handler, Request, parse};

use super::{ScoreScale, SupportedGame, Theme};
use crate::gtp::{Dialect, Session, gfx, non_go, quarry, refusal};
use crate::player::analysis::Calibration;
use crate::player::{NoFlags, Playable};
use crate::rules::records::{Recordable, Records, transcript};
use crate::util::text::{counted, joined};

/// A game of Othello.
pub type OthelloGame = StrictGame<plyboard_othello::Othello>;

impl Recordable for OthelloGame {
    const EXTENSIONS: &[&str] = &["sgf", "ggf", "pgn", "wtb"];

    fn transcripts<'a>(text: &'a str, current: &'a Self) -> Records<'a> {
        transcript::records(text, current.board())
    }

    fn is_move_list(text: &str) -> bool {
        !transcript::is_pgn(text)
    }

    fn format_moves(vertices: &[Vertex]) -> String {
        joined(vertices, "").to_lowercase()
    }
}

impl Playable for OthelloGame {
    type Flags = NoFlags;

    fn calibration(_: &Self::Board) -> Option<Calibration> {
        Some(Calibration { strategy: "patterns", log_scale: 0.48, log_scale_slope: 1.41 })
    }
}

impl Dialect for OthelloGame {
    const GOGUI_MENU: &[&str] = &["gfx/Flips/plyboard-flips %p"];

    fn handlers() -> Vec<Handler<Session<Self>>> {
        [non_go::handlers(), quarry::handlers(), vec![("plyboard-flips", flips)]].concat()
    }
}

impl SupportedGame for OthelloGame {
    const THEME: Theme = Theme::new(28, 234, 226, "discs");
    const SCORE_SCALE: ScoreScale = ScoreScale {
        title: "Discs",
        unit: ["disc", "discs"],
        thresholds: [2.0, 6.0, 12.0],
        bin_edges: &[1.0, 2.0, 4.0, 6.0, 12.0],
        ..ScoreScale::SOLVER
    };
    const QUARRY_GAME: Option<&str> = Some("Reversi");
    const BENCH_PERFT_DEPTH: u8 = 11;

    fn is_quick_to_solve(position: &Self::Board) -> bool {
        position.empties() <= 20
    }
}

/// For GoGui: marks a move, and the discs that it would flip.
fn flips(session: &mut Session<OthelloGame>, request: &Request) -> CommandResult {
    let [vertex] = request.arguments()?;
    let vertex: Vertex = parse(vertex)?;
    let before = session.engine.game.board();
    let mut game = session.engine.game.clone();
    game.play(before.to_move(), Action::Place(vertex)).map_err(refusal)?;
    let flipped = before.stones().filter(|&(owner, at)| game.board().stone(at) != Some(owner));
    let flipped: Vec<_> = flipped.map(|(_, at)| at).collect();
    let commands = [
        gfx::shape("CIRCLE", [vertex]),
        Some(format!("TEXT {}", counted(flipped.len() as u64, "disc"))),
        gfx::shape("MARK", flipped),
    ];
    Ok(gfx::drawing(&session.engine.game, commands.into_iter().flatten()))
}
