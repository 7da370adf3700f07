//! The search of one position, in as many spells as the scheduler divides it into.

use std::num::NonZeroUsize;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use plyboard_core::{AnalysisOptions, Game, Limits, Position, Turn};

use super::outbox::Outbox;
use super::query::Query;
use super::response::{self, Responder};
use super::scheduler::Job;
use crate::katago::Engine;
use crate::player::analysis::{Analysis, AnalysisRequest, Restriction};
use crate::util::numbers::Threads;

/// The time limit is checked this many times before it is reached, at least.
const CHECKS_PER_TIME_LIMIT: u32 = 20;
/// A search makes its updates at one pace, so an earlier first report would slow all of it.
const MIN_FIRST_REPORT: Duration = Duration::from_millis(25);

/// Analyses a job's position on `engine`, and sends exactly one final reply.
pub(super) fn run(mut engine: Engine, job: Job<Query>, outbox: &Outbox) {
    let Query { id, .. } = &*job.query;
    if let Err(error) = job.query.set_up(&mut engine, job.turn) {
        return outbox.send(&error.as_error(id));
    }
    let responder = Responder::new(&job.query, job.turn, &engine);
    let reply = |analysis, is_during_search| responder.send(analysis, is_during_search, outbox);
    match search(&mut engine, &job, |analysis| reply(analysis, true)) {
        Some(analysis) => reply(analysis, false),
        None => outbox.send(&response::no_results(id, job.turn)),
    }
}

/// Searches until a limit is reached or the job is terminated. `None` if it never began.
fn search(engine: &mut Engine, job: &Job<Query>, report: impl Fn(Analysis)) -> Option<Analysis> {
    let Engine { game, player, .. } = engine;
    let query = &job.query;
    let mover = game.board().to_move();
    let Ok(Turn::Choose(root)) = game.turn(mover) else { return None };
    let restriction = &Restriction::from_filters(&query.filters, mover);
    let has_a_move = restriction.is_none() || restriction.apply(game, &root).is_some();

    let settings = &player.settings().search;
    // The tree is new, so only this search's earlier spells are in it, and playouts are visits.
    let visits = settings.nodes.map(|nodes| nodes.0).into_iter().chain(settings.visits).min();
    let visits = if has_a_move { visits } else { Some(1) };
    // The time limit is kept here, since one in `Limits` lets a search stop early once its best move
    // is certain.
    let max_time = settings.move_time.map_or(Duration::MAX, |time| time.0);
    let max_threads = player.threads();
    let first_report = query.first_report.map(|time| time.max(MIN_FIRST_REPORT));
    let times = [first_report, query.report_interval, Some(max_time / CHECKS_PER_TIME_LIMIT)];
    let options = AnalysisOptions {
        interval: times.into_iter().flatten().min().unwrap_or_default(),
        ownership: query.includes.needs_auxiliary_means(),
        human_policy: true,
        ..AnalysisOptions::with_multi_pv(1)
    };

    let mut next_report = query.first_report;
    let mut time_spent = Duration::ZERO;
    let mut latest = None;
    while let Some(threads) = job.wait_for_threads() {
        let threads = threads.min(max_threads);
        player.settings_mut().search.threads = Some(Threads(threads));
        let started = Instant::now();
        let mut is_paused = false;
        let on_update = &mut |analysis| {
            let time = time_spent + started.elapsed();
            if time < max_time && next_report.is_some_and(|due| time >= due) {
                next_report = query.report_interval.map(|interval| time + interval);
                report(analysis);
            }
            let due_threads = NonZeroUsize::new(job.threads_after(time));
            is_paused =
                time < max_time && due_threads.map(|it| it.min(max_threads)) != Some(threads);
            job.interrupt.fetch_or(is_paused || time >= max_time, Ordering::Relaxed);
        };
        let limits = Limits { visits, interrupt: &job.interrupt, ..Limits::none() };
        let request = AnalysisRequest { options, restriction, on_update };
        let analysis = latest.insert(player.analyse(game, &root, limits, request));
        time_spent += started.elapsed();
        let done = analysis.root.as_ref().map(|(root, _)| root.visits);
        if !is_paused || visits.is_some() && done >= visits {
            break;
        }
    }
    latest
}
