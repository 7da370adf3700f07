//! Go's own GTP commands: komi, rules, handicaps, setup stones and the status of stones.

use plyboard_core::{Board, Color, Game, Size, Vertex};
use plyboard_go::{
    GoGame, KataGo, Rules, ScoreEstimate, ScoreEstimator, SetupError, Status, fixed_handicap,
    free_handicap,
};
use plyboard_protocol::{CommandResult, Failure, Handler, Request, parse, quoted};
use serde_json::{Map, Value};

use super::kata_params::ParamError;
use super::kata_raw::Role;
use super::{kata_models, kata_params, kata_raw, kata_rules};
use crate::gtp::{DONE, genmove, gfx, pairs, reply};
use crate::player::MoveKind;
use crate::util::numbers::Count;
use crate::util::text::{Fixed, joined, json_text};

type Session = crate::gtp::Session<GoGame>;

pub(super) fn handlers() -> Vec<Handler<Session>> {
    vec![
        ("komi", komi),
        ("get_komi", |session, request| reply(request, session.engine.game.komi())),
        ("fixed_handicap", |session, request| place_handicap(session, request, fixed_handicap)),
        ("place_free_handicap", |session, request| place_handicap(session, request, free_handicap)),
        ("set_free_handicap", set_free_handicap),
        ("set_position", set_position),
        ("gogui-setup", gogui_setup),
        ("gogui-setup_player", gogui_setup_player),
        ("captures", captures),
        ("final_status_list", final_status_list),
        ("estimate_score", |session, request| {
            reply(request, estimator(session).estimate().outcome)
        }),
        ("plyboard-ownership", ownership),
        ("plyboard-territory", territory),
        ("kgs-rules", kgs_rules),
        ("kata-set-rules", kata_set_rules),
        ("kata-set-rule", kata_set_rule),
        ("kata-get-rules", |session, request| {
            reply(request, kata_rules::write(session.engine.game.rules()))
        }),
        ("kata-raw-nn", |session, request| kata_raw::answer(session, request, Role::Main)),
        ("kata-raw-human-nn", |session, request| kata_raw::answer(session, request, Role::Human)),
        ("kata-list-params", |_, request| reply(request, joined(kata_params::names(), " "))),
        ("kata-get-param", kata_get_param),
        ("kata-get-params", kata_get_params),
        ("kata-set-param", kata_set_param),
        ("kata-set-params", kata_set_params),
        ("kata-get-models", |session, request| {
            reply(request, kata_models::describe(&session.engine))
        }),
        ("kgs-genmove_cleanup", |session, request| {
            genmove(session, request, MoveKind::Cleanup, None)
        }),
        ("kgs-game_over", |session, _| {
            session.engine.side = None;
            DONE
        }),
    ]
}

fn estimator(session: &Session) -> ScoreEstimator<'_> {
    session.engine.game.estimator(session.engine.model().as_deref().and_then(KataGo::from_model))
}

fn komi(session: &mut Session, request: &Request) -> CommandResult {
    let [komi] = request.arguments()?;
    session.engine.game.set_komi(parse(komi)?);
    DONE
}

fn place_handicap(
    session: &mut Session,
    request: &Request,
    placement: fn(Size, usize) -> Option<Vec<Vertex>>,
) -> CommandResult {
    let [count] = request.arguments()?;
    let Count(count) = parse(count)?;
    require_empty(&session.engine.game)?;
    let stones = placement(session.engine.game.board().size(), count)
        .ok_or(Failure::InvalidNumberOfStones)?;
    session.engine.game.set_up_handicap(&stones).map_err(bad_vertex_list)?;
    Ok(joined(stones, " "))
}

fn set_free_handicap(session: &mut Session, request: &Request) -> CommandResult {
    let vertex = |word: &&str| {
        word.parse().map_err(|_| Failure::BadVertexList(format!("{} is no vertex", quoted(word))))
    };
    require_empty(&session.engine.game)?;
    let stones = request.words().iter().map(vertex).collect::<Result<Vec<_>, _>>()?;
    if stones.len() < 2 {
        return Err(Failure::BadVertexList("a handicap has at least two stones".to_owned()));
    }
    session.engine.game.set_up_presumed_handicap(&stones).map_err(bad_vertex_list).and(DONE)
}

fn gogui_setup(session: &mut Session, request: &Request) -> CommandResult {
    session.engine.game.add_stones(&stones(request)?).map_err(bad_vertex_list).and(DONE)
}

fn set_position(session: &mut Session, request: &Request) -> CommandResult {
    session.engine.game.set_up(&stones(request)?).map_err(bad_vertex_list).and(DONE)
}

fn gogui_setup_player(session: &mut Session, request: &Request) -> CommandResult {
    let [color] = request.arguments()?;
    session.engine.game.set_to_move(parse(color)?);
    DONE
}

fn captures(session: &mut Session, request: &Request) -> CommandResult {
    let [color] = request.arguments()?;
    Ok(session.engine.game.prisoners(parse(color)?).to_string())
}

fn final_status_list(session: &mut Session, request: &Request) -> CommandResult {
    let [status] = request.arguments()?;
    let status = parse(status)?;
    let chains = estimator(session).chains_with_status(status);
    Ok(joined(chains.into_iter().map(|chain| joined(chain, " ")), "\n"))
}

fn ownership(session: &mut Session, request: &Request) -> CommandResult {
    let [] = request.arguments()?;
    let spelled = |&share: &f32| Fixed(share, 2);
    let rows = estimator(session).estimate().ownership;
    Ok(joined(rows.iter().map(|row| joined(row.iter().map(spelled), " ")), "\n"))
}

/// For GoGui: who is likely to own each point, with a cross on each dead stone.
fn territory(session: &mut Session, request: &Request) -> CommandResult {
    let [] = request.arguments()?;
    let (game, estimator) = (&session.engine.game, estimator(session));
    let ScoreEstimate { ownership, outcome } = estimator.estimate();
    let shares = game.board().size().vertices().zip(ownership.iter().rev().flatten());
    let influence = joined(shares.map(|(at, &share)| format!("{at} {}", Fixed(share, 2))), " ");
    let commands = [
        Some(format!("INFLUENCE {influence}")),
        gfx::shape("MARK", estimator.chains_with_status(Status::Dead).into_iter().flatten()),
        Some(format!("TEXT Expected result: {outcome}")),
    ];
    Ok(gfx::drawing(game, commands.into_iter().flatten()))
}

fn kgs_rules(session: &mut Session, request: &Request) -> CommandResult {
    let [name] = request.arguments()?;
    let rules = parse(name)?;
    session.engine.game.set_rules(if rules == Rules::CHINESE { Rules::CHINESE_KGS } else { rules });
    DONE
}

fn kata_set_rules(session: &mut Session, request: &Request) -> CommandResult {
    let rules = kata_rules::read(&request.words().join(" "), session.engine.game.rules())?;
    session.engine.game.set_rules(rules);
    DONE
}

fn kata_set_rule(session: &mut Session, request: &Request) -> CommandResult {
    let [key, value] = request.arguments()?;
    let field = Map::from_iter([(key.to_owned(), value.into())]);
    let game = &mut session.engine.game;
    game.set_rules(kata_rules::with_fields(&field, game.rules())?);
    DONE
}

fn kata_get_param(session: &mut Session, request: &Request) -> CommandResult {
    let [name] = request.arguments()?;
    Ok(json_text(&kata_params::get(&session.engine, name)?))
}

fn kata_get_params(session: &mut Session, request: &Request) -> CommandResult {
    let entry = |name: &str| Ok((name.to_owned(), kata_params::get(&session.engine, name)?));
    let entries: Result<_, ParamError> = kata_params::names().map(entry).collect();
    reply(request, Value::Object(entries?))
}

fn kata_set_param(session: &mut Session, request: &Request) -> CommandResult {
    let [name, value] = request.arguments()?;
    kata_params::set(&mut session.engine, name, value)?;
    DONE
}

fn kata_set_params(session: &mut Session, request: &Request) -> CommandResult {
    let text = request.text();
    let params: Map<String, Value> =
        serde_json::from_str(text).map_err(|error| Failure::bad_word(text, error))?;
    // A trial on a fork comes first, so that one bad value changes nothing.
    for engine in [&mut session.engine.fork(), &mut session.engine] {
        params
            .iter()
            .try_for_each(|(name, value)| kata_params::set(engine, name, &json_text(value)))?;
    }
    DONE
}

fn stones(request: &Request) -> Result<Vec<(Color, Vertex)>, Failure> {
    pairs(request)?.iter().map(|[color, vertex]| Ok((parse(color)?, parse(vertex)?))).collect()
}

fn require_empty(game: &GoGame) -> Result<(), Failure> {
    game.stones().next().map_or(Ok(()), |_| Err(Failure::BoardNotEmpty))
}

fn bad_vertex_list(error: SetupError) -> Failure {
    Failure::BadVertexList(error.to_string())
}
