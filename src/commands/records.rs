//! Loading and saving games.

use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use plyboard_core::{Board, Position};
use plyboard_protocol::{Answer, Failure, Handler, Request, parse, quoted};

use super::{DONE, unquoted};
use crate::dialect::Dialect;
use crate::engine::Session;
use crate::files::{NOT_A_FILE, save};
use crate::records::{GameRecord, MoveNumber, sgf_of};
use crate::text::plain;
use crate::values::Count;

const END: MoveNumber = MoveNumber(usize::MAX);

pub(super) fn handlers<G: Dialect>() -> Vec<Handler<Session<G>>> {
    vec![("loadsgf", loadsgf), ("printsgf", printsgf)]
}

fn loadsgf<G: Dialect>(session: &mut Session<G>, request: &Request) -> Answer {
    let (name, number) = name_and_number(request.text());
    if name.is_empty() {
        return Err(Failure::Syntax("expected a file, and perhaps a move number".to_owned()));
    }
    let until = number.map_or(Ok(END), move_number)?;
    load(session, name, until).map_err(failure("cannot load file"))?;
    Ok(session.game.board().to_move().to_string())
}

fn load<G: Dialect>(session: &mut Session<G>, name: &str, until: MoveNumber) -> anyhow::Result<()> {
    // A pipe or a terminal could keep the engine waiting for ever, or take its next commands.
    let path = Path::new(name);
    ensure!(path.metadata().with_context(|| quoted(name))?.is_file(), NOT_A_FILE);
    let record = GameRecord::read(path, &session.game)?;
    let mut replay = record.replay()?;
    replay.advance_to(until)?;
    let game = replay.into_game();
    let unfit = |failure: Failure| anyhow!("{}", failure.detail().unwrap_or_default());
    session.resize(game.board().size()).map_err(unfit)?;
    (session.rectangle, session.game) = (game.board().grid(), game);
    Ok(())
}

fn printsgf<G: Dialect>(session: &mut Session<G>, request: &Request) -> Answer {
    let sgf = sgf_of(&session.game);
    match request.text() {
        "" | "-" => Ok(sgf),
        text => {
            save(Path::new(unquoted(text)), &sgf).map_err(failure("cannot save file")).and(DONE)
        }
    }
}

/// A name may have spaces, and may end in a number. Where both readings name a file, the protocol's
/// own is taken.
fn name_and_number(text: &str) -> (&str, Option<&str>) {
    let whole = (unquoted(text), None);
    let Some((name, last)) = text.rsplit_once(' ') else { return whole };
    let name = unquoted(name.trim_end());
    let is_file = |name| Path::new(name).is_file();
    let is_number = last.bytes().all(|byte| byte.is_ascii_digit());
    let is_split =
        if is_file(whole.0) { is_file(name) && is_number } else { is_file(name) || is_number };
    if is_split { (name, Some(last)) } else { whole }
}

fn move_number(word: &str) -> Result<MoveNumber, Failure> {
    match parse(word)? {
        Count(0) => Err(Failure::bad_word(word, "moves are numbered from 1")),
        Count(number) => Ok(MoveNumber(number)),
    }
}

fn failure(kind: &'static str) -> impl Fn(anyhow::Error) -> Failure {
    move |error| Failure::Other { kind, cause: plain(&format!("{error:#}")) }
}
