//! A game as SGF.

use std::collections::BTreeMap;

use plyboard_core::time::{Overtime, TimeControl};
use plyboard_core::{Action, Board, Color, Size};
use plyboard_sgf::{Field, Kind, Record, Step};

use super::{Ending, Setup, Terms, Transcript};
use crate::diagram::square;
use crate::engine::VERSION;
use crate::games::Dialect;
use crate::values::Seconds;

/// The grid that Go programs show, and that records are therefore written on.
pub(super) fn shown_grid<G: Dialect>(board: &G::Board) -> Size {
    if G::PLAIN_GTP { board.grid() } else { square(board) }
}

/// `names` are by colour. An unfinished game has no `ending`.
pub(crate) fn sgf_record<G: Dialect>(
    terms: &Terms,
    transcript: &Transcript<G>,
    names: [&str; 2],
    ending: Option<&Ending>,
) -> Record {
    let handicap = transcript.setup().and_then(Setup::handicap);
    let facts = [
        (Field::Application, Some(format!("Plyboard:{VERSION}"))),
        (Field::Black, Some(names[Color::Black].to_owned())),
        (Field::White, Some(names[Color::White].to_owned())),
        (Field::Rules, terms.conditions.and_then(|it| it.rules.name()).map(rules_name)),
        (Field::Komi, terms.conditions.map(|it| it.komi.to_string())),
        (Field::Handicap, handicap.map(|stones| stones.len().to_string())),
        (Field::MainTime, terms.clock.map(|clock| Seconds(clock.main).to_string())),
        (Field::Overtime, terms.clock.and_then(overtime)),
        (Field::Result, ending.map(Ending::result)),
        (Field::GameComment, ending.and_then(Ending::detail)),
    ];
    let info: BTreeMap<_, _> =
        facts.into_iter().filter_map(|(field, text)| Some((field, text?))).collect();
    let kind = match G::PLAIN_GTP {
        true => Kind::Go,
        false => Kind::Named { id: G::Board::ID.to_owned(), size: terms.size },
    };
    Record { kind, grid: shown_grid::<G>(transcript.board()), info, steps: steps(transcript) }
}

/// Go programs expect the colours to alternate, so a skipped turn is written as a pass.
fn steps<G: Dialect>(transcript: &Transcript<G>) -> Vec<Step> {
    let mut steps = Vec::new();
    if let Some(setup) = transcript.setup() {
        for color in Color::BOTH {
            steps.extend(setup.stones_of(color).map(|vertex| Step::Set(Some(color), vertex)));
        }
        steps.push(Step::Turn(setup.to_move));
    }
    for &(color, action) in transcript.moves() {
        if matches!(steps.last(), Some(&Step::Move(mover, _)) if mover == color) {
            steps.push(Step::Move(!color, Action::Pass));
        }
        steps.push(Step::Move(color, action));
    }
    steps
}

/// SGF has its own spellings for some rule sets, and Go programs choose how to count by them.
fn rules_name(name: &str) -> String {
    let spelling = match name {
        "chinese" => "Chinese",
        "japanese" => "Japanese",
        "aga" => "AGA",
        "new-zealand" => "NZ",
        other => other,
    };
    spelling.to_owned()
}

/// In the words of the servers, which other programs read.
fn overtime(clock: TimeControl) -> Option<String> {
    Some(match clock.overtime {
        Overtime::None => return None,
        Overtime::Canadian { period, stones } => format!("{stones}/{} Canadian", Seconds(period)),
        Overtime::ByoYomi { period, periods } => format!("{periods}x{} byo-yomi", Seconds(period)),
        Overtime::Fischer { increment, .. } => format!("{} fischer", Seconds(increment)),
    })
}
