//! `kata-raw-nn` and `kata-raw-human-nn`: what a network says of the position, in KataGo's words.

use std::fmt::{self, Display, Formatter};

use plyboard_core::{Board, Game};
use plyboard_go::{GoGame, NnSymmetry, RawOutput};
use plyboard_protocol::{CommandResult, Failure, Request, parse};

use super::kata_models;
use crate::gtp::Session;
use crate::util::text::joined;

/// Which of the engine's networks is asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Main,
    Human,
}

pub(super) fn answer(
    session: &mut Session<GoGame>,
    request: &Request,
    role: Role,
) -> CommandResult {
    let [symmetry] = request.arguments()?;
    let orientations: Vec<_> = match symmetry.eq_ignore_ascii_case("all") {
        true => NnSymmetry::all().collect(),
        false => vec![parse(symmetry)?],
    };
    let model = kata_models::current(&session.engine);
    let (model, cause) = match role {
        Role::Main => (model, "this strategy has none, and --weights names no KataGo network"),
        Role::Human => {
            (model.and_then(|it| it.human_model()), "it needs -human-model and humanSLProfile")
        }
    };
    let network =
        model.ok_or_else(|| Failure::Other { kind: "no network", cause: cause.to_owned() })?;
    let width = session.engine.game.board().size().width.into();
    let opinions =
        network.raw_outputs(&session.engine.game, &orientations).into_iter().zip(orientations);
    // KataGo puts an empty line between symmetries, but that would end the reply.
    Ok(joined(opinions.map(|(opinion, symmetry)| Raw { opinion, symmetry, width, role }), "\n"))
}

struct Raw {
    opinion: RawOutput,
    symmetry: NnSymmetry,
    width: usize,
    role: Role,
}

impl Display for Raw {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let RawOutput { value: prospects, policy, pass, ownership } = &self.opinion;
        // A network that is too old to have these gives -1.
        let [time_left, win_error, score_error] = prospects
            .uncertainty
            .map_or([-1.0; 3], |it| [it.variance_time, it.win_loss_error, it.score_error]);
        writeln!(f, "symmetry {}", self.symmetry)?;
        let outcome = [
            ("whiteWin", prospects.win),
            ("whiteLoss", prospects.loss),
            ("noResult", prospects.no_result),
        ];
        outcome.iter().try_for_each(|(key, value)| writeln!(f, "{key} {value:.6}"))?;
        let scores: &[_] = match self.role {
            Role::Main => &[
                ("whiteLead", prospects.lead),
                ("whiteScoreSelfplay", prospects.score_mean),
                ("whiteScoreSelfplaySq", prospects.score_mean_sq),
                ("varTimeLeft", time_left),
            ],
            Role::Human => {
                &[("whiteScore", prospects.score_mean), ("whiteScoreSq", prospects.score_mean_sq)]
            }
        };
        let errors = [("shorttermWinlossError", win_error), ("shorttermScoreError", score_error)];
        scores
            .iter()
            .chain(&errors)
            .try_for_each(|(key, value)| writeln!(f, "{key} {value:.3}"))?;
        writeln!(f, "policy")?;
        let chance = |it: &Option<f32>| it.map_or("     NAN".to_owned(), |it| format!("{it:8.6}"));
        for row in policy.chunks(self.width) {
            writeln!(f, "{}", joined(row.iter().map(chance), " "))?;
        }
        write!(f, "policyPass {pass:8.6}\nwhiteOwnership")?;
        for row in ownership.chunks(self.width) {
            write!(f, "\n{}", joined(row.iter().map(|share| format!("{share:9.7}")), " "))?;
        }
        Ok(())
    }
}
