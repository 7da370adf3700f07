//! The `plyboard-` commands.

use std::path::Path;

use plyboard_core::{Board, OptionError, perft};
use plyboard_protocol::{CommandResult, Failure, Handler, Request, parse, quoted};

use super::{DONE, Dialect, Session, reply, unquoted};
use crate::player::StrategySlot;
use crate::util::numbers::BoundedInt;

pub(super) fn handlers<G: Dialect>() -> Vec<Handler<Session<G>>> {
    vec![
        ("plyboard-strategies", |_, request| {
            reply(request, StrategySlot::<G::Board>::names().join("\n"))
        }),
        ("plyboard-strategy", strategy),
        ("plyboard-set", set),
        ("plyboard-perft", perft),
    ]
}

fn strategy<G: Dialect>(session: &mut Session<G>, request: &Request) -> CommandResult {
    if request.words().is_empty() {
        return Ok(session.engine.player.strategy.name().to_owned());
    }
    let [name] = request.arguments()?;
    select(session, name).and(DONE)
}

fn select<G: Dialect>(session: &mut Session<G>, name: &str) -> Result<(), Failure> {
    let unknown = |error| Failure::Other { kind: "unknown strategy", cause: format!("{error}") };
    let entry = StrategySlot::named(name).map_err(unknown)?;
    let unfit = |error| Failure::Other { kind: "unusable weights", cause: format!("{error}") };
    session.engine.player.strategy.select(entry, session.engine.game.board().size()).map_err(unfit)
}

pub(super) fn set<G: Dialect>(session: &mut Session<G>, request: &Request) -> CommandResult {
    // A path may have spaces in it.
    if request.words().first() == Some(&"weights")
        && let Some((_, path)) = request.path_text()?.split_once(' ')
    {
        let path = Some(path.trim_start()).filter(|&path| path != "none");
        let loaded = session.engine.load_weights(path.map(unquoted).map(Path::new));
        let unusable = |it| Failure::Other { kind: "unusable weights", cause: format!("{it:#}") };
        return loaded.map_err(unusable).and(DONE);
    }
    match request.arguments()? {
        ["strategy", name] => select(session, name)?,
        ["size", size] => {
            session.engine.resize(parse(size)?)?;
            session.rectangle = session.engine.game.board().grid();
        }
        [key, value] => (session.engine.set_flag(key, value))
            .map(|set| set.map_err(|reason| Failure::bad_word(value, reason)))
            .unwrap_or_else(|| set_option(session, key, value))?,
    }
    DONE
}

fn set_option<G: Dialect>(session: &mut Session<G>, key: &str, value: &str) -> Result<(), Failure> {
    let size = session.engine.game.board().size();
    session.engine.player.strategy.set_option(size, key, value).map_err(|error| match error {
        OptionError::Unknown(_) => Failure::Other {
            kind: "unknown setting",
            cause: format!("{} is not a flag that can change, and {error}", quoted(key)),
        },
        OptionError::BadValue(_) => Failure::bad_word(value, error),
    })
}

fn perft<G: Dialect>(session: &mut Session<G>, request: &Request) -> CommandResult {
    let [depth] = request.arguments()?;
    let BoundedInt::<0, { perft::MAX_DEPTH as u64 }>(depth) = parse(depth)?;
    let leaves = session.engine.game.board().perft(depth as u8, request.interrupt());
    leaves.map(|leaves| leaves.to_string()).map_err(|_| Failure::Interrupted)
}
