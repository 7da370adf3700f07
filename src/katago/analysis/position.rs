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
use crate::games::go::kata_rules;
use crate::util::text::{AsText, json_text, quoted};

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
        let illegal = |error| FieldError::new("initialStones", format!("Illegal stones: {error}"));
        game.set_up(&self.stones).map_err(illegal)?;
        let first_mover = self.moves.first().map(|&(color, _)| color);
        let by_handicap = if self.handicap(0) > 0 { Color::White } else { Color::Black };
        game.set_to_move(self.initial_player.or(first_mover).unwrap_or(by_handicap));
        for (index, &(color, action)) in self.moves.iter().take(turn).enumerate() {
            // KaTrain looks for these first words.
            let illegal =
                |why| FieldError::new("moves", format!("Illegal move {index}: {action} ({why})"));
            game.play(color, action).map_err(illegal)?;
        }
        game.set_rules(self.rules);
        game.set_handicap(self.handicap(turn) as u32);
        Ok(game)
    }

    /// The handicap as KataGo counts it after `turn` moves: the black stones from before White's first,
    /// whether set up or played, as long as the sides have taken turns since.
    fn handicap(&self, turn: usize) -> usize {
        let moves = &self.moves[..turn];
        let is_stone = |(_, action): &&(Color, Action)| *action != Action::Pass;
        let first_white = moves.iter().position(|it| it.0 == Color::White && is_stone(&it));
        let (opening, rest) = moves.split_at(first_white.unwrap_or(turn));
        let stones = self.stones.len() + opening.iter().filter(is_stone).count();
        let is_game = self.stones.iter().all(|&(color, _)| color == Color::Black)
            && rest.windows(2).all(|pair| pair[0].0 != pair[1].0);
        if is_game && stones >= MIN_HANDICAP { stones } else { 0 }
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
    let rules = kata_rules::read(&json_text(&value), Rules::TROMP_TAYLOR);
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
