//! GoGui's analysis menu.

use std::fmt::Display;

use plyboard_core::{AnalysisOptions, Board, Position, Turn};
use plyboard_protocol::{Failure, Handler, Request, parse};

use super::gfx::{self, LiveGfx, MAX_LABELS};
use super::{Dialect, Session, extensions, joined, refusal, reply};
use crate::player::analysis::{Analysis, AnalysisRequest};
use crate::player::{Engine, Level, MoveContext, Settings};

const SEARCHES: [&str; 2] =
    ["gfx/Best Moves/plyboard-best-moves", "gfx/Principal Variation/plyboard-variation"];
const SETTINGS: &str = "param/Settings/plyboard-settings";

pub(super) fn handlers<G: Dialect>() -> Vec<Handler<Session<G>>> {
    vec![
        ("gogui-analyze_commands", |_, request| {
            reply(request, joined(SEARCHES.iter().chain(G::GOGUI_MENU).chain([&SETTINGS]), "\n"))
        }),
        ("plyboard-best-moves", |session, request| {
            let analysis = analyse(session, request, MAX_LABELS)?;
            Ok(gfx::best_moves::<G>(session.engine.game.board(), &analysis))
        }),
        ("plyboard-variation", |session, request| {
            let analysis = analyse(session, request, 1)?;
            Ok(gfx::variation(&session.engine.game, &analysis))
        }),
        ("plyboard-settings", |session, request| match request.words() {
            [] => Ok(dialog(session)),
            _ => extensions::set(session, request),
        }),
    ]
}

/// Analyses for as long as a move would take with no clock.
pub(crate) fn analyse<G: Dialect>(
    session: &mut Session<G>,
    request: &Request,
    multi_pv: usize,
) -> Result<Analysis, Failure> {
    let Engine { game, player, .. } = &mut session.engine;
    let board = game.board();
    let context = MoveContext::untimed(request.interrupt());
    let color = match request.words() {
        [] => board.to_move(),
        _ => request.arguments().and_then(|[color]| parse(color))?,
    };
    let limits = player.limits(board, &context, Some(G::DEFAULT_MOVE_TIME));
    let Turn::Choose(root) = game.turn(color).map_err(refusal)? else {
        return Ok(Analysis::evaluate_pass::<G>(board, color, &limits));
    };
    let mut live_gfx = player.settings().live_gfx.then(|| LiveGfx::<G>::new(board));
    let draw = &mut |analysis| live_gfx.iter_mut().for_each(|it| it.draw(&analysis));
    let options = AnalysisOptions::with_multi_pv(multi_pv);
    Ok(player.analyse(game, &root, limits, AnalysisRequest::new(options, draw)))
}

/// The settings dialog: a line for each field, with its kind, its key and its value.
fn dialog<G: Dialect>(session: &Session<G>) -> String {
    let Settings { search, level, ponder, live_gfx, .. } = session.engine.player.settings();
    let strategy = &session.engine.player.strategy;
    let strategies = strategy.names_for(session.engine.game.board().size());
    let common = [
        format!("[list/{}] strategy {}", strategies.join("/"), strategy.name()),
        format!("[list/{}] level {}", joined(Level::all().map(Level::name), "/"), level.name()),
        text_field("move-time", search.move_time),
        text_field("nodes", search.nodes.map(|nodes| nodes.0)),
        text_field("depth", search.depth.map(|depth| depth.0)),
        text_field("threads", Some(session.engine.player.threads())),
        text_field("hash", Some(search.hash.0)),
        format!("[bool] ponder {}", u8::from(*ponder)),
        format!("[bool] live-gfx {}", u8::from(*live_gfx)),
    ];
    joined(common.into_iter().chain(G::dialog_fields(&session.engine)), "\n")
}

/// A line of the settings dialog for a value that is typed in.
pub(crate) fn text_field(key: &str, value: Option<impl Display>) -> String {
    format!("[string] {key} {}", value.map_or("none".to_owned(), |value| value.to_string()))
}
