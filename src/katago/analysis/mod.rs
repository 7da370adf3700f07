//! KataGo's JSON analysis engine: a query on each line, and replies in whatever order they are ready.
//!
//! One thread reads and checks the queries, and answers the actions. The `scheduler` shares the
//! search threads among the positions, and each that is under way has a thread that runs its `search`
//! on a fork of the engine. The forks share one cache of evaluations. The calling thread writes.

mod fields;
mod outbox;
mod position;
mod query;
mod response;
mod scheduler;
mod search;
mod zobrist;

use std::collections::HashSet;
use std::io::{self, BufReader, Read, Write};
use std::sync::Arc;
use std::thread;

use anyhow::Context;
use parking_lot::Mutex;
use serde_json::{Map, Value, json};

use self::fields::{FieldError, Fields};
use self::outbox::Outbox;
use self::query::Query;
use self::scheduler::{Capacity, Scheduler};
use super::command_line::EngineArgs;
use super::config::Config;
use super::startup::{self, Mode};
use super::{Engine, KATAGO_VERSION};
use crate::games::go::kata_models;
use crate::games::go::kata_params::ThreadCount;
use crate::player::parse_value;
use crate::util::VERSION;
use crate::util::line_reader::LineReader;
use crate::util::numbers::{Switch, Threads};
use crate::util::text::quoted;

/// The config key for the positions that are analysed at a time.
pub(super) const POSITIONS_KEY: &str = "numAnalysisThreads";
const ACTIONS: &str = "query_version, query_models, clear_cache, terminate or terminate_all";

/// The analysis engine, before it has read a query.
pub(crate) struct AnalysisEngine {
    /// The engine that each position's search is forked from.
    engine: Mutex<Engine>,
    scheduler: Scheduler<Query>,
    warns_of_unused_fields: bool,
}

impl AnalysisEngine {
    pub(super) fn open(args: EngineArgs, mut config: Config) -> anyhow::Result<Self> {
        let count = |key, text: Option<&str>| {
            text.map(|text| parse_value(text).map(ThreadCount::count).context(key)).transpose()
        };
        let positions = count(POSITIONS_KEY, config.take(POSITIONS_KEY).as_deref())?;
        let each = count("numSearchThreads", config.get("numSearchThreads"))?;
        let eigen =
            count("numEigenThreadsPerModel", config.take("numEigenThreadsPerModel").as_deref())?;
        let wanted = eigen.or(positions.zip(each).map(|(positions, each)| positions * each));
        // Even one core runs two searches, so that an endless one does not hold up all the rest.
        let cores = Threads::every_core().0.get().max(2);
        let given = args.flags.settings.search.threads.map(|threads| threads.0.get());
        let threads = given.unwrap_or(wanted.map_or(cores, |wanted| wanted.min(cores)));

        let warns = config.take("warnUnusedFields").map(|text| parse_value(&text)).transpose();
        let warns = warns.context("warnUnusedFields")?.is_none_or(|Switch(warns)| warns);
        let engine = startup::open(args, config, Mode::Analysis)?;
        Ok(Self { warns_of_unused_fields: warns, ..Self::new(engine, threads, positions)? })
    }

    /// An engine that shares `threads` among at most so many `positions` at a time.
    pub(crate) fn new(
        mut engine: Engine,
        threads: usize,
        positions: Option<usize>,
    ) -> anyhow::Result<Self> {
        renew_cache(&mut engine).context("the analysis engine needs a strategy with a network")?;
        let scheduler = Scheduler::new(Capacity::new(threads, positions));
        Ok(Self { engine: Mutex::new(engine), scheduler, warns_of_unused_fields: true })
    }

    /// Answers queries until `input` has ended and, unless it `quits_without_waiting`, all are done.
    pub(crate) fn serve(
        self,
        input: impl Read + Send + 'static,
        output: impl Write,
        quits_without_waiting: bool,
    ) -> io::Result<()> {
        let (outbox, lines) = Outbox::new();
        let work = move || {
            thread::scope(|scope| {
                // Dropped first, even in a panic, so that the dispatcher ends.
                let _open = self.scheduler.keep_open();
                thread::Builder::new().spawn_scoped(scope, || self.dispatch(scope, &outbox))?;
                let read = self.read(input, &outbox);
                if quits_without_waiting {
                    self.scheduler.terminate(|_, _| true);
                }
                read
            })
        };
        // If the output fails, this thread is left behind, since it may be blocked in a read.
        let reader = thread::Builder::new().name("reader".into()).spawn(work)?;
        lines.write_to(output)?;
        reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// Starts a thread for each position that the scheduler admits.
    fn dispatch<'scope>(
        &'scope self,
        scope: &'scope thread::Scope<'scope, '_>,
        outbox: &'scope Outbox,
    ) {
        while let Some(job) = self.scheduler.next_job() {
            let (query, turn) = (Arc::clone(&job.query), job.turn);
            let work = move || {
                let engine = self.engine.lock().fork();
                search::run(engine, job, outbox);
            };
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, work) {
                let error =
                    FieldError::new("analyzeTurns", format!("cannot analyse turn {turn}: {error}"));
                outbox.post(&error.as_error(&query.id));
            }
        }
    }

    fn read(&self, input: impl Read + 'static, outbox: &Outbox) -> io::Result<()> {
        for line in LineReader::new(Box::new(BufReader::new(input)))? {
            let answered = match line? {
                Ok(line) if line.trim().is_empty() => Ok(()),
                Ok(line) => self.answer(&line, outbox),
                Err(too_long) => Err(format!("Could not read a line: {too_long}")),
            };
            if let Err(error) = answered {
                outbox.post(&json!({ "error": error }));
            }
        }
        Ok(())
    }

    /// Carries out a line. It fails only if the line has no id to give an error under.
    fn answer(&self, line: &str, outbox: &Outbox) -> Result<(), String> {
        log::info!("<< {line}");
        let object: Map<String, Value> = serde_json::from_str(line).map_err(|error| {
            format!("Could not parse {} as a JSON object: {error}", quoted(line))
        })?;
        let id = object.get("id").and_then(Value::as_str).map(str::to_owned);
        let id = id.ok_or("Request must have a string \"id\" field")?;
        let answered = match object.get("action").is_some_and(|action| !action.is_null()) {
            true => self.act(object, outbox),
            false => self.enqueue(id.clone(), Fields::new(object), line.len(), outbox),
        };
        answered.unwrap_or_else(|error| outbox.post(&error.as_error(&id)));
        Ok(())
    }

    fn enqueue(
        &self,
        id: String,
        mut fields: Fields,
        bytes: usize,
        outbox: &Outbox,
    ) -> Result<(), FieldError> {
        let trial = self.engine.lock().fork();
        let (query, turns, mut warnings) = Query::parse(id, &mut fields, trial)?;
        warnings.extend(fields.unused().filter(|_| self.warns_of_unused_fields));
        warnings.iter().for_each(|warning| outbox.post(&warning.as_warning(&query.id)));
        self.scheduler
            .add(query, turns, bytes)
            .map_err(|full| FieldError::new("analyzeTurns", full))
    }

    /// Carries out an action, and echoes it with whatever it asks for.
    fn act(&self, mut object: Map<String, Value>, outbox: &Outbox) -> Result<(), FieldError> {
        let mut fields = Fields::new(object.clone());
        match fields.required::<String>("action")?.as_str() {
            "query_version" => {
                object.insert("version".into(), KATAGO_VERSION.into());
                object.insert("git_hash".into(), "<omitted>".into());
                object.insert("plyboardVersion".into(), VERSION.into());
            }
            "query_models" => {
                _ = object.insert("models".into(), kata_models::describe(&self.engine.lock()))
            }
            "clear_cache" => _ = renew_cache(&mut self.engine.lock()),
            action @ ("terminate" | "terminate_all") => {
                let id = (action == "terminate").then(|| fields.required::<String>("terminateId"));
                let id = id.transpose()?;
                let turns: Option<HashSet<usize>> = fields.optional("turnNumbers")?;
                let is_named = |query: &Query, turn| {
                    id.as_ref().is_none_or(|id| *id == query.id)
                        && turns.as_ref().is_none_or(|turns| turns.contains(&turn))
                };
                for (query, turn) in self.scheduler.terminate(is_named) {
                    outbox.post(&response::no_results(&query.id, turn));
                }
            }
            _ => return Err(FieldError::new("action", format!("Must be {ACTIONS}"))),
        }
        outbox.post(&object);
        Ok(())
    }
}

/// Gives the engine's forks from now on an empty cache to share. `None` if it has no network.
fn renew_cache(engine: &mut Engine) -> Option<()> {
    let memory = engine.player.settings().search.memory();
    kata_models::replace(engine, |model| model.with_shared_cache(memory))
}
