//! The analysis commands of Leela Zero and KataGo, whose replies are written as the search goes on.

use std::cell::OnceCell;

use plyboard_core::{Limits, Ownership, Turn};
use plyboard_protocol::{CommandResult, Handler, Request};

use super::analysis_args::AnalysisArgs;
use super::genmove::{Cancellable, search};
use super::info::InfoFormat::{self, KataGo, LeelaZero};
use super::info::InfoLine;
use super::ticker::Ticker;
use super::{DONE, Dialect, Session, genmove, refusal};
use crate::player::analysis::{Analysis, Reporting};
use crate::player::{Engine, MoveKind};

/// The moves that get an exact value unless `maxmoves` is given.
const DEFAULT_MULTI_PV: usize = 10;

pub(super) fn handlers<G: Dialect>() -> Vec<Handler<Session<G>>> {
    vec![
        ("lz-analyze", |session, request| analyze(session, request, LeelaZero)),
        ("kata-analyze", |session, request| analyze(session, request, KataGo)),
        ("lz-genmove_analyze", |session, request| {
            genmove(session, request, MoveKind::Play, Some(LeelaZero))
        }),
        ("kata-genmove_analyze", |session, request| {
            genmove(session, request, MoveKind::Play, Some(KataGo))
        }),
        ("kata-search", |session, request| search(session, request, None, Cancellable::No)),
        ("kata-search_cancellable", |session, request| {
            search(session, request, None, Cancellable::Yes)
        }),
        ("kata-search_analyze", |session, request| {
            search(session, request, Some(KataGo), Cancellable::No)
        }),
        ("kata-search_analyze_cancellable", |session, request| {
            search(session, request, Some(KataGo), Cancellable::Yes)
        }),
        // Like any input, this has already ended an analysis. It also keeps the engine from pondering.
        ("stop", |session, request| {
            let [] = request.arguments()?;
            session.engine.side = None;
            DONE
        }),
        ("clear_cache", |session, request| {
            let [] = request.arguments()?;
            session.engine.player.new_game(None);
            DONE
        }),
    ]
}

/// Streams `info` lines until there is any input. All checks come first, since a reply that has
/// begun can no longer fail.
fn analyze<G: Dialect>(
    session: &mut Session<G>,
    request: &Request,
    format: InfoFormat,
) -> CommandResult {
    let Engine { game, player, reporting, .. } = &mut session.engine;
    let args = AnalysisArgs::parse(request.words(), game.board(), session.follows_katago)?;
    let turn = game.turn(args.color).map_err(refusal)?;
    args.check_leaves_a_move(game, &turn)?;

    let stream = request.stream();
    let limits = Limits { interrupt: stream.any_input(), ..Limits::none() };
    let ticker = Ticker::new(stream, args.interval);
    let report = &mut reporter::<G>(&ticker, &args, format, *reporting, &turn, &limits);
    ticker.during(|| {
        let analysis = match &turn {
            Turn::Pass => Analysis::evaluate_pass::<G>(game.board(), args.color, &limits),
            Turn::Choose(root) => {
                player.analyse(game, root, limits, args.request(DEFAULT_MULTI_PV, report))
            }
        };
        report(analysis);
    });
    ticker.until_input();
    DONE
}

/// A callback that posts each analysis as an `info` line. If ownership is wanted and the strategy
/// gives none, the game estimates it once.
pub(super) fn reporter<G: Dialect>(
    ticker: &Ticker,
    args: &AnalysisArgs,
    format: InfoFormat,
    reporting: Reporting,
    turn: &Turn<G::Board>,
    limits: &Limits,
) -> impl FnMut(Analysis) {
    let estimate: OnceCell<Option<Ownership>> = OnceCell::new();
    move |mut analysis| {
        if args.extras.ownership
            && analysis.ownership.is_none()
            && let Turn::Choose(root) = turn
        {
            analysis.ownership =
                estimate.get_or_init(|| G::estimate_ownership(&root.position, limits)).clone();
        }
        let analysis = &analysis.seen_from(reporting.perspective);
        ticker.post(InfoLine { analysis, args, format, reporting }.to_string());
    }
}
