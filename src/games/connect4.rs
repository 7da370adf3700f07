//! Connect 4 in the programs.

use plyboard_core::{Action, Board, Color, Game, Position, StrictGame, Value, Vertex};
use plyboard_protocol::{CommandResult, Handler, Request};

use super::{ScoreScale, SupportedGame, Theme};
use crate::gtp::{Dialect, Session, gfx, gogui, non_go};
use crate::player::analysis::{Calibration, Line};
use crate::player::{NoFlags, Playable};
use crate::rules::records::Recordable;
use crate::util::text::{Fixed, joined};

/// A game of Connect 4.
pub type Connect4Game = StrictGame<plyboard_connect4::Connect4>;

impl Recordable for Connect4Game {
    /// Columns have one digit up to the ninth, and letters serve beyond it.
    fn format_moves(vertices: &[Vertex]) -> String {
        let digits = vertices.iter().map(|at| char::from_digit(u32::from(at.column) + 1, 10));
        digits.collect::<Option<_>>().unwrap_or_else(|| joined(vertices, " "))
    }
}

impl Playable for Connect4Game {
    type Flags = NoFlags;

    fn calibration(_: &Self::Board) -> Option<Calibration> {
        Some(Calibration { strategy: "perfect", log_scale: 0.61, log_scale_slope: -0.36 })
    }
}

impl Dialect for Connect4Game {
    const GOGUI_MENU: &[&str] = &["gfx/Column Values/plyboard-columns"];

    fn handlers() -> Vec<Handler<Session<Self>>> {
        [non_go::handlers(), vec![("plyboard-columns", columns)]].concat()
    }
}

impl SupportedGame for Connect4Game {
    const THEME: Theme = Theme::new(32, 234, 226, "discs");
    const SCORE_SCALE: ScoreScale = ScoreScale {
        thresholds: [3.0, 6.0, 12.0],
        bin_edges: &[1.0, 2.0, 3.0, 6.0, 12.0],
        ..ScoreScale::SOLVER
    };
    const BENCH_PERFT_DEPTH: u8 = 9;

    /// On 7x6 that is from the eighth move on. More columns make a search much larger.
    fn is_quick_to_solve(position: &Self::Board) -> bool {
        position.empties() <= if position.size().width <= 7 { 35 } else { 28 }
    }

    fn final_score(position: &Self::Board, color: Color) -> Option<i32> {
        Some(position.outcome()?.margin(color) as i32 * (position.empties() as i32 / 2 + 1))
    }

    fn usual_notation(action: Action) -> String {
        action.vertex().map_or_else(|| action.to_string(), |at| Self::column_label(at.column))
    }

    fn column_label(column: u8) -> String {
        (column + 1).to_string()
    }

    fn row_label(_: u8) -> String {
        String::new()
    }
}

/// For GoGui: labels every column with its value.
fn columns(session: &mut Session<Connect4Game>, request: &Request) -> CommandResult {
    let width = session.engine.game.board().size().width;
    let analysis = gogui::analyse(session, request, width.into())?;
    let label = |line: &Line| Some(format!("{} {}", line.action.vertex()?, value(line)));
    let labels = joined(analysis.lines().filter_map(label), " ");
    let commands = [
        gfx::shape(&format!("COLOR {}", gfx::BEST_COLOR), analysis.best.action.vertex()),
        (!labels.is_empty()).then(|| format!("LABEL {labels}")),
        Some(gfx::summary(session.engine.game.board(), &analysis)),
    ];
    Ok(gfx::drawing(&session.engine.game, commands.into_iter().flatten()))
}

/// The exact score, or else a bound on it that tells the result, or else a win rate.
fn value(line: &Line) -> String {
    let signed = |score: i32| if score == 0 { "0".to_owned() } else { format!("{score:+}") };
    let rate = format!("{}%", Fixed(100.0 * line.win_rate, 0));
    match line.value {
        Value::Proven { lower, upper } if lower == upper => signed(lower),
        Value::Proven { lower: lower @ 0.., .. } => format!(">={}", signed(lower)),
        Value::Proven { upper: upper @ ..=0, .. } => format!("<={}", signed(upper)),
        Value::Proven { .. } => "?".to_owned(),
        Value::Margin(margin, _) if line.is_solved => {
            ["<=-1", "0", ">=+1"][(margin.signum() + 1) as usize].to_owned()
        }
        value if value.is_exact() => rate,
        _ => format!("<={rate}"),
    }
}
