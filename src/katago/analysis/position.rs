//! The game that a query describes: its board, rules, stones and moves.

use std::collections::BTreeMap;

use nom::Parser;
use nom::character::complete::{char, space0, u8};
use nom::combinator::all_consuming;
use nom::sequence::{delimited, separated_pair};
use plyboard_core::{Action, Board, Color, Game, Size, Vertex};
use plyboard_go::{Go, GoGame, Komi, MIN_HANDICAP, Rules};
use serde_json::{Map, Value};

use super::fields::{FieldError, Fields};
use crate::games::go::kata_params::as_text;
use crate::games::go::kata_rules;
use crate::util::text::{AsText, quoted};

/// KataGo's limit on the komi, either way.
const MAX_KOMI: f64 = 400.0;

/// A game from its start. It is kept as moves, since a board takes 20 kB and many may be queued.
pub(super) struct GameRecord {
    pub size: Size,
    rules: Rules,
    komi: Komi,
    stones: Vec<(Color, Vertex)>,
    initial_player: Option<Color>,
    moves: Vec<(Color, Action)>,
}

impl GameRecord {
    /// Reads the game, and checks that all of it can be played.
    pub fn parse(fields: &mut Fields) -> Result<Self, FieldError> {
        let size = Size::new(side(fields, "boardXSize")?, side(fields, "boardYSize")?);
        let stones = fields.optional("initialStones")?.unwrap_or_default();
        let mut by_vertex = BTreeMap::new();
        for (color, action) in moves("initialStones", stones, size)? {
            let not_a_stone = || FieldError::new("initialStones", "A pass is not a stone");
            by_vertex.insert(action.vertex().ok_or_else(not_a_stone)?, color);
        }
        let moves = moves("moves", fields.required("moves")?, size)?;
        let initial_player = fields.optional("initialPlayer")?.map(|AsText(color)| color);
        let (rules, komi) = rules_and_komi(fields)?;
        let stones = by_vertex.into_iter().map(|(vertex, color)| (color, vertex)).collect();
        let record = Self { size, rules, komi, stones, initial_player, moves };
        record.game_at(record.last_turn())?;
        Ok(record)
    }

    pub fn last_turn(&self) -> usize {
        self.moves.len()
    }

    /// The game after `turn` moves.
    pub fn game_at(&self, turn: usize) -> Result<GoGame, FieldError> {
        let mut game = GoGame::new(self.size).ok_or_else(|| bad_side("boardXSize"))?;
        // As in KataGo, a record may have a suicide whatever its rules.
        game.set_rules(Rules { suicide: true, ..self.rules });
        game.set_komi(self.komi);
        let is_handicap = self.stones.len() >= MIN_HANDICAP
            && self.stones.iter().all(|&(color, _)| color == Color::Black);
        let set_up = match is_handicap {
            true => game.set_up_handicap(&Vec::from_iter(self.stones.iter().map(|&(_, at)| at))),
            false => game.set_up(&self.stones),
        };
        set_up.map_err(|error| {
            FieldError::new("initialStones", format!("Illegal stones: {error}"))
        })?;
        if let Some(color) = self.initial_player.or(self.moves.first().map(|&(color, _)| color)) {
            game.set_to_move(color);
        }
        for (index, &(color, action)) in self.moves.iter().take(turn).enumerate() {
            // KaTrain looks for these first words.
            let illegal =
                |why| FieldError::new("moves", format!("Illegal move {index}: {action} ({why})"));
            game.play(color, action).map_err(illegal)?;
        }
        game.set_rules(self.rules);
        self.handicap_with_passes(turn).inspect(|&stones| game.set_handicap(stones as u32));
        Ok(game)
    }

    /// The stones of a handicap that White's passes are mixed in with, as some records give it.
    fn handicap_with_passes(&self, turn: usize) -> Option<usize> {
        let is_white = |color| color == Color::White;
        let moves = self.moves.iter().take(turn);
        let opening =
            moves.take_while(|&&(color, action)| is_white(color) == (action == Action::Pass));
        let passes = opening.clone().filter(|(_, action)| *action == Action::Pass).count();
        let stones = self.stones.len() + opening.count() - passes;
        let has_white_stones = self.stones.iter().any(|&(color, _)| is_white(color));
        (passes > 0 && stones >= MIN_HANDICAP && !has_white_stones).then_some(stones)
    }
}

/// Reads a GTP vertex, `pass`, or `(x,y)` counted from 0 at the top left.
pub(super) fn location(field: &str, text: &str, size: Size) -> Result<Action, FieldError> {
    let number = || delimited(space0::<_, ()>, u8, space0);
    let pair = delimited(char('('), separated_pair(number(), char(','), number()), char(')'));
    let action = match all_consuming(pair).parse(text.trim()) {
        Ok((_, (x, y))) => {
            (size.height - 1).checked_sub(y).map(|row| Action::Place(Vertex::new(x, row)))
        }
        Err(_) => text.trim().parse().ok(),
    };
    let action = action.filter(|action| action.vertex().is_none_or(|vertex| size.contains(vertex)));
    action.ok_or_else(|| {
        FieldError::new(field, format!("Could not parse board location: {}", quoted(text)))
    })
}

fn moves(
    field: &str,
    pairs: Vec<(AsText<Color>, String)>,
    size: Size,
) -> Result<Vec<(Color, Action)>, FieldError> {
    pairs
        .into_iter()
        .map(|(AsText(color), text)| Ok((color, location(field, &text, size)?)))
        .collect()
}

fn side(fields: &mut Fields, field: &str) -> Result<u8, FieldError> {
    let side = fields.required(field).ok().filter(|&side| Go::start(Size::square(side)).is_some());
    side.ok_or_else(|| bad_side(field))
}

fn bad_side(field: &str) -> FieldError {
    FieldError::new(field, format!("Must be an integer; the boards are {}", Go::SIZES))
}

fn rules_and_komi(fields: &mut Fields) -> Result<(Rules, Komi), FieldError> {
    let mut value: Value = fields.required("rules")?;
    let komi_in_rules = value.as_object_mut().and_then(|rules| rules.remove("komi"));
    let rules = kata_rules::read(&as_text(&value), Rules::TROMP_TAYLOR);
    let mut rules = rules
        .map_err(|error| FieldError::new("rules", format!("Could not parse rules: {error}")))?;
    let bonus = "whiteHandicapBonus";
    if let Some(value) = fields.optional(bonus)? {
        let changed = kata_rules::with_fields(&Map::from_iter([(bonus.into(), value)]), rules);
        rules = changed.map_err(|error| FieldError::new(bonus, error))?;
    }
    let Some(komi) = fields.optional::<Value>("komi")?.or(komi_in_rules) else {
        return Ok((rules, rules.default_komi()));
    };
    let komi = komi.to_string().parse().ok().filter(|komi: &Komi| komi.points().abs() <= MAX_KOMI);
    let message = format!("Must be a number from -{MAX_KOMI} to {MAX_KOMI}");
    Ok((rules, komi.ok_or_else(|| FieldError::new("komi", message))?))
}
