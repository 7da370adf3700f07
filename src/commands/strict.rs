//! What the games other than Go add: a komi that is ignored, and GoGui's rules commands.

use plyboard_core::{Board, Mark, Position, Vertex};
use plyboard_go::Komi;
use plyboard_protocol::{Answer, Handler, Request, parse};

use super::{DONE, joined, tell};
use crate::diagram::{square, stone_letter, title};
use crate::engine::Session;
use crate::games::Dialect;

const PADDING_COLOR: &str = "#909090";
const DOT_COLOR: &str = "#202020";
const EDGE_COLOR: &str = "#2060c0";

pub(crate) fn handlers<G: Dialect>() -> Vec<Handler<Session<G>>> {
    vec![
        ("komi", komi),
        ("gogui-rules_game_id", |_, request| tell(request, G::Board::ID)),
        ("gogui-rules_board_size", |session, request| {
            tell(request, square(session.game.board()).width)
        }),
        ("gogui-rules_board", |session, request| tell(request, stones(session.game.board()))),
        ("gogui-rules_board_gfx", |session, request| tell(request, colors(session.game.board()))),
        ("gogui-rules_legal_moves", |Session { game, .. }, request| {
            tell(request, joined(game.legal_vertices(game.board().to_move()), " "))
        }),
        ("gogui-rules_side_to_move", |session, request| {
            tell(request, session.game.board().to_move())
        }),
        ("gogui-rules_final_result", |session, request| {
            tell(request, result(session.game.board()))
        }),
    ]
}

fn komi<G: Dialect>(_: &mut Session<G>, request: &Request) -> Answer {
    let [komi] = request.arguments()?;
    parse::<Komi>(komi).and(DONE)
}

/// `None` for padding.
fn mark(board: &impl Board, vertex: Vertex) -> Option<Mark> {
    board.grid().contains(vertex).then(|| board.mark(vertex))
}

fn stones(board: &impl Board) -> String {
    let side = square(board).width;
    let letter = |column, row| match mark(board, Vertex::new(column, row)) {
        Some(Mark::Stone(color)) => stone_letter(color),
        _ => '.',
    };
    let line = |row| joined((0..side).map(|column| letter(column, row)), " ");
    joined((0..side).rev().map(line), "\n")
}

/// Drawing commands for all that stones cannot show.
fn colors(board: &impl Board) -> String {
    let color_at = |vertex| match mark(board, vertex) {
        None => Some(PADDING_COLOR),
        Some(Mark::Dot) => Some(DOT_COLOR),
        Some(Mark::HorizontalEdge | Mark::VerticalEdge) => Some(EDGE_COLOR),
        Some(Mark::Empty | Mark::Stone(_) | Mark::Blank) => None,
    };
    let commands = [PADDING_COLOR, DOT_COLOR, EDGE_COLOR].into_iter().filter_map(|color| {
        let vertices =
            joined(square(board).vertices().filter(|&at| color_at(at) == Some(color)), " ");
        (!vertices.is_empty()).then(|| format!("COLOR {color} {vertices}"))
    });
    joined(commands, "\n")
}

fn result(board: &impl Board) -> String {
    let Some(outcome) = board.outcome() else { return "The game is not over.".to_owned() };
    match outcome.winner() {
        Some(winner) => format!("{} wins ({outcome}).", title(winner)),
        None => "The game is a draw.".to_owned(),
    }
}
