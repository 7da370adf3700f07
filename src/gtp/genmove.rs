//! `genmove` and its variants.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};

use plyboard_core::{AnalysisOptions, Position, Turn};
use plyboard_protocol::{CommandResult, Failure, Handler, Request, parse};

use super::analysis::reporter;
use super::analysis_args::AnalysisArgs;
use super::gfx::LiveGfx;
use super::info::InfoFormat;
use super::ticker::Ticker;
use super::{Dialect, Session, chat, refusal};
use crate::player::analysis::{Analysis, AnalysisRequest};
use crate::player::{Decision, Engine, MoveKind};
use crate::util::exit::eprint_line;

/// The default MultiPV of a move that streams its analysis. Each line costs alpha-beta some depth.
const DEFAULT_MULTI_PV: usize = 3;

pub(super) fn handlers<G: Dialect>() -> Vec<Handler<Session<G>>> {
    vec![
        ("genmove", |session, request| genmove(session, request, MoveKind::Play, None)),
        ("reg_genmove", |session, request| genmove(session, request, MoveKind::Suggest, None)),
    ]
}

/// Whether any further input ends a search, which then answers `cancelled`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cancellable {
    Yes,
    No,
}

/// Answers any command that generates a move. With a `format`, the command takes the arguments of
/// an analysis, and its reply streams `info` lines before the move.
pub(crate) fn genmove<G: Dialect>(
    session: &mut Session<G>,
    request: &Request,
    kind: MoveKind,
    format: Option<InfoFormat>,
) -> CommandResult {
    let args = arguments(session, request, format)?;
    let decision = decide(&mut session.engine, request, &args, kind, format, request.interrupt())?;
    Ok(last_line(format, decision))
}

/// Answers the `kata-search` commands, which name a move and leave it to the controller to play it.
pub(super) fn search<G: Dialect>(
    session: &mut Session<G>,
    request: &Request,
    format: Option<InfoFormat>,
    cancellable: Cancellable,
) -> CommandResult {
    let args = arguments(session, request, format)?;
    let is_cancellable = cancellable == Cancellable::Yes;
    let interrupt = if is_cancellable { request.any_input() } else { request.interrupt() };
    let engine = &mut session.engine;
    let decision = decide(engine, request, &args, MoveKind::Suggest, format, interrupt)?;
    if is_cancellable && interrupt.load(Ordering::Relaxed) {
        return Ok(last_line(format, "cancelled"));
    }
    // Pondering begins once the controller has played the move.
    engine.side = Some(args.color).filter(|&color| color == engine.game.board().to_move());
    Ok(last_line(format, decision))
}

fn arguments<G: Dialect>(
    session: &Session<G>,
    request: &Request,
    format: Option<InfoFormat>,
) -> Result<AnalysisArgs, Failure> {
    let board = session.engine.game.board();
    match format {
        Some(_) => AnalysisArgs::parse(request.words(), board, session.follows_katago),
        None => request.arguments().and_then(|[color]| parse(color)).map(AnalysisArgs::new),
    }
}

fn last_line(format: Option<InfoFormat>, answer: impl Display) -> String {
    format.map_or_else(|| answer.to_string(), |_| format!("play {answer}"))
}

/// Searches for the move, and shows the search to whoever has asked: in the reply, on GoGui's board
/// and in a server's chat.
fn decide<G: Dialect>(
    engine: &mut Engine<G>,
    request: &Request,
    args: &AnalysisArgs,
    kind: MoveKind,
    format: Option<InfoFormat>,
    interrupt: &AtomicBool,
) -> Result<Decision, Failure> {
    let wanted = engine.request_move(args.color, kind, interrupt).map_err(refusal)?;
    args.check_leaves_a_move(&engine.game, &wanted.turn)?;
    let board = engine.game.board();
    let reporting = engine.reporting;
    let mut last = None;
    let mut keep_for_chat =
        |analysis: &Analysis| last = reporting.has_chat.then(|| analysis.clone());

    let decision = if let Some(format) = format {
        let limits = engine.player.limits(board, &wanted.context, Some(G::DEFAULT_MOVE_TIME));
        let ticker = Ticker::new(request.stream(), args.interval);
        let mut post = reporter::<G>(&ticker, args, format, reporting, &wanted.turn, &limits);
        let report = &mut |analysis| {
            keep_for_chat(&analysis);
            post(analysis);
        };
        ticker.during(|| {
            if let Turn::Pass = wanted.turn {
                report(Analysis::evaluate_pass::<G>(engine.game.board(), args.color, &limits));
            }
            engine.genmove(&wanted, Some(args.request(DEFAULT_MULTI_PV, report)))
        })
    } else {
        let mut live_gfx = engine.player.settings().live_gfx.then(|| LiveGfx::<G>::new(board));
        let is_watched = live_gfx.is_some() || reporting.has_chat;
        let watch = &mut |analysis| {
            keep_for_chat(&analysis);
            live_gfx.iter_mut().for_each(|it| it.draw(&analysis));
        };
        // Being watched must not cost strength, so this asks for no more lines than a move needs.
        let options = AnalysisOptions::with_multi_pv(1);
        engine.genmove(&wanted, is_watched.then(|| AnalysisRequest::new(options, watch)))
    };
    let decision = decision.map_err(refusal)?;
    if let Some(line) = last.and_then(|last| chat::line(last, decision, reporting)) {
        eprint_line(line);
    }
    Ok(decision)
}
