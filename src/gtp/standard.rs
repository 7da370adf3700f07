//! Setting up a game and playing it, in every engine.

use cpu_time::ProcessTime;
use plyboard_core::{Board, Game, Position, Size};
use plyboard_protocol::{CommandResult, Failure, Handler, Request, parse, quoted};

use super::{DONE, Dialect, Session, genmove, joined, pairs, refusal, reply};
use crate::rules::diagram::{diagram, stone_letter};
use crate::util::numbers::Count;

pub(super) fn handlers<G: Dialect>() -> Vec<Handler<Session<G>>> {
    let setup: [Handler<Session<G>>; _] = [
        ("name", |session, request| reply(request, &session.name)),
        ("version", |session, request| reply(request, &session.version)),
        ("boardsize", boardsize),
        ("rectangular_boardsize", rectangular_boardsize),
        ("clear_board", clear_board),
        ("play", |session, request| play(&mut session.engine.game, request.arguments()?).and(DONE)),
        ("gogui-play_sequence", play_sequence),
    ];
    let rest: [Handler<Session<G>>; _] = [
        ("undo", |session, request| {
            request.arguments().and_then(|[]| undo(&mut session.engine.game, 1))
        }),
        ("gg-undo", gg_undo),
        ("all_legal", all_legal),
        ("showboard", showboard),
        ("final_score", final_score),
        ("cputime", cputime),
    ];
    [&setup[..], &genmove::handlers(), &rest].concat()
}

fn boardsize<G: Dialect>(session: &mut Session<G>, request: &Request) -> CommandResult {
    if request.words().len() == 2 {
        return rectangular_boardsize(session, request);
    }
    let [side] = request.arguments()?;
    let side = grid_side(side)?;
    let is_padded_rectangle = !G::IS_GO && side == session.rectangle.longer_side();
    resize(session, if is_padded_rectangle { session.rectangle } else { Size::square(side) })
}

fn rectangular_boardsize<G: Dialect>(session: &mut Session<G>, request: &Request) -> CommandResult {
    let [width, height] = request.arguments()?;
    let grid = Size::new(grid_side(width)?, grid_side(height)?);
    resize(session, grid)?;
    session.rectangle = grid;
    DONE
}

fn grid_side(word: &str) -> Result<u8, Failure> {
    let Count(side) = parse(word)?;
    side.try_into().map_err(|_| Failure::UnacceptableSize(format!("{} is too large", quoted(word))))
}

fn resize<G: Dialect>(session: &mut Session<G>, grid: Size) -> CommandResult {
    let no_such_grid = || Failure::UnacceptableSize(format!("no board has {grid} vertices"));
    session.engine.resize(G::Board::size_of_grid(grid).ok_or_else(no_such_grid)?)?;
    DONE
}

fn clear_board<G: Dialect>(session: &mut Session<G>, request: &Request) -> CommandResult {
    let [] = request.arguments()?;
    session.engine.restart();
    DONE
}

fn play(game: &mut impl Game, [color, action]: [&str; 2]) -> Result<(), Failure> {
    let color = parse(color)?;
    let action = game.board().parse_action(action).map_err(|why| Failure::bad_word(action, why))?;
    game.play(color, action).map_err(refusal)
}

fn play_sequence<G: Dialect>(session: &mut Session<G>, request: &Request) -> CommandResult {
    let game = &mut session.engine.game;
    for (played, &pair) in pairs(request)?.iter().enumerate() {
        play(game, pair).inspect_err(|_| (0..played).for_each(|_| game.undo()))?;
    }
    DONE
}

fn gg_undo<G: Dialect>(session: &mut Session<G>, request: &Request) -> CommandResult {
    let [steps] = if request.words().is_empty() { ["1"] } else { request.arguments()? };
    undo(&mut session.engine.game, parse::<Count>(steps)?.0)
}

fn undo(game: &mut impl Game, steps: usize) -> CommandResult {
    if steps > game.steps() {
        return Err(Failure::CannotUndo);
    }
    (0..steps).for_each(|_| game.undo());
    DONE
}

fn all_legal<G: Dialect>(session: &mut Session<G>, request: &Request) -> CommandResult {
    let [color] = request.arguments()?;
    Ok(joined(session.engine.game.legal_vertices(parse(color)?), " "))
}

fn showboard<G: Dialect>(session: &mut Session<G>, request: &Request) -> CommandResult {
    let board = session.engine.game.board();
    let state = match board.outcome() {
        Some(_) => "game over".to_owned(),
        None => format!("{} ({}) to move", board.to_move(), stone_letter(board.to_move())),
    };
    reply(request, format_args!("\n{}\n{state}", diagram(board)))
}

fn final_score<G: Dialect>(session: &mut Session<G>, request: &Request) -> CommandResult {
    reply(
        request,
        session
            .engine
            .game
            .estimated_score(session.engine.model().as_deref())
            .ok_or(Failure::CannotScore)?,
    )
}

fn cputime<G: Dialect>(_: &mut Session<G>, request: &Request) -> CommandResult {
    let unknown = |error| Failure::Other { kind: "no CPU time", cause: format!("{error}") };
    let time = ProcessTime::try_now().map_err(unknown)?.as_duration();
    reply(request, format_args!("{:.3}", time.as_secs_f64()))
}
