//! From a main line's properties to a record.

use std::collections::BTreeMap;

use plyboard_core::{Color, MAX_STEPS, Size};

use crate::error::{LineCounter, Located};
use crate::point::Coordinates;
use crate::record::OTHELLO_GRID;
use crate::syntax::{self, Branch, Event, Strictness};
use crate::{GameType, InfoField, Problem, SgfError, SgfRecord, Source, Step, ggf, lenient};

/// The games in SGF or GGF text. A game that gives no size is on `grid`.
pub(crate) fn records(text: &str, grid: Size) -> impl Iterator<Item = Result<SgfRecord, SgfError>> {
    let mut rest = text;
    let mut lines = LineCounter::new(text);
    let mut strictness =
        if lenient::hides_a_bracket(text) { Strictness::Lenient } else { Strictness::Strict };
    std::iter::from_fn(move || {
        let game = syntax::next_game(rest)?;
        let read = |strictness| {
            let mut builder = RecordBuilder::default();
            syntax::walk_tree(game, strictness, |branch, event| builder.take(branch, event))
                .map(|after| (after, builder))
        };
        let mut walked = read(strictness);
        // Leniency can misread a correct file, so it begins only where a file is seen to be faulty.
        let is_whole = walked.as_ref().is_ok_and(|(after, _)| !lenient::is_cut_off(after));
        if strictness == Strictness::Strict && !is_whole {
            strictness = Strictness::Lenient;
            walked = read(strictness);
        }
        rest = match &walked {
            Ok((after, _)) => after,
            Err(_) => after_faulty(game),
        };
        Some(
            walked
                .and_then(|(after, builder)| {
                    builder.finish(grid, &game[..game.len() - after.len()], strictness)
                })
                .map_err(|error| lines.locate(error)),
        )
    })
}

/// The text after a faulty game. Past a fault in the grammar, only its first property tells a game
/// from a variation.
fn after_faulty(game: &str) -> &str {
    syntax::walk_tree(game, Strictness::Lenient, |_, _| Ok(())).unwrap_or_else(
        |Located { at, problem }| {
            let mut trees = at.match_indices('(').map(|(start, _)| &at[start..]);
            let next = trees.find(|tree| syntax::starts_root(tree));
            next.filter(|_| problem != Problem::Truncated).unwrap_or_default()
        },
    )
}

/// What a property does to the board.
#[derive(Clone, Copy)]
pub(crate) enum StepKind {
    Move(Color),
    Set(Option<Color>),
    Turn,
}

impl StepKind {
    /// What one value of a property does, if anything.
    pub fn of(name: &str, raw: &str) -> Option<Self> {
        Some(match name {
            "B" => Self::Move(Color::Black),
            "W" => Self::Move(Color::White),
            _ if raw.trim().is_empty() => return None,
            "AB" => Self::Set(Some(Color::Black)),
            "AW" => Self::Set(Some(Color::White)),
            "AE" => Self::Set(None),
            "PL" => Self::Turn,
            _ => return None,
        })
    }
}

/// Whether a record holds, or its writer renews, what this property says on the main line.
pub(crate) fn is_in_record(name: &str, is_root: bool) -> bool {
    match name {
        "B" | "W" | "AB" | "AW" | "AE" | "PL" | "GM" | "XG" | "SZ" | "FF" | "CA" => true,
        "C" => is_root,
        _ => InfoField::PROPERTIES.iter().any(|&(_, property)| property == name),
    }
}

/// A record whose points are still text, since its size may be given after them.
#[derive(Default)]
struct RecordBuilder<'a> {
    game_type: Option<&'a str>,
    game_name: Option<&'a str>,
    size: Option<&'a str>,
    ggf: ggf::Header<'a>,
    info: BTreeMap<InfoField, String>,
    steps: Vec<(StepKind, &'a str)>,
    /// The current node's moves, which follow its setup wherever they are written.
    node_moves: Vec<(StepKind, &'a str)>,
    nodes: usize,
    moves: usize,
    setups: usize,
    has_commentary: bool,
}

impl<'a> RecordBuilder<'a> {
    fn take(&mut self, branch: Branch, event: Event<'a, '_>) -> Result<(), Located<'a>> {
        match (branch, event) {
            (Branch::MainLine, Event::Value { name, raw }) => return self.take_value(name, raw),
            (Branch::MainLine, Event::Node) => {
                self.steps.append(&mut self.node_moves);
                self.nodes += 1;
            }
            (Branch::Variation, Event::Value { .. }) => self.has_commentary = true,
            _ => {}
        }
        Ok(())
    }

    fn take_value(&mut self, name: &str, raw: &'a str) -> Result<(), Located<'a>> {
        let Some(step_kind) = StepKind::of(name, raw) else {
            self.has_commentary |= !is_in_record(name, self.nodes <= 1);
            self.set_property(name, raw);
            return Ok(());
        };
        let (steps, count) = match step_kind {
            StepKind::Move(_) => (&mut self.node_moves, &mut self.moves),
            // In `B[]PL[B]`, the turn is the one after the move.
            StepKind::Turn if !self.node_moves.is_empty() => {
                (&mut self.node_moves, &mut self.setups)
            }
            _ => (&mut self.steps, &mut self.setups),
        };
        steps.push((step_kind, raw));
        count_one(count, raw)
    }

    /// Stores a property that is not a move or setup. The first value given for each is kept.
    fn set_property(&mut self, name: &str, raw: &'a str) {
        let given = Some(raw.trim()).filter(|text| !text.is_empty());
        match name {
            "GM" => self.game_type = self.game_type.or(given),
            "XG" => self.game_name = self.game_name.or(given),
            "SZ" => self.size = self.size.or(given),
            "C" if self.nodes <= 1 && given.is_some() => {
                self.info.entry(InfoField::Comment).or_insert_with(|| syntax::unescaped_lines(raw));
            }
            "C" => {}
            // Fox names another program first, and then itself.
            "AP" if given.is_some() && self.info.contains_key(&InfoField::Application) => {
                let name = syntax::unescaped(raw);
                self.info.entry(InfoField::Application).and_modify(|all| all.extend([", ", &name]));
            }
            _ => {
                self.ggf.set_property(name, given);
                let field = InfoField::PROPERTIES.iter().find(|(_, property)| *property == name);
                if let (Some(&(field, _)), Some(_)) = (field, given) {
                    self.info.entry(field).or_insert_with(|| match field {
                        InfoField::GameComment => syntax::unescaped_lines(raw),
                        _ => syntax::unescaped(raw),
                    });
                }
            }
        }
    }

    /// The record of the game that was read from `text`.
    fn finish(
        mut self,
        default_grid: Size,
        text: &str,
        strictness: Strictness,
    ) -> Result<SgfRecord, Located<'a>> {
        self.steps.append(&mut self.node_moves);
        let kind = self.kind()?;
        let is_ggf = self.game_type.is_some_and(ggf::names_othello);
        let mut grid = match self.size {
            Some(text) => size(text).ok_or_else(|| Located::new(text, Problem::BadSize))?,
            None if kind == GameType::Othello => OTHELLO_GRID,
            None => default_grid,
        };
        let mut steps = Vec::with_capacity(self.steps.len());
        let mut stones = 0;
        if is_ggf {
            grid = self.ggf.start(&mut steps)?.unwrap_or(grid);
            self.ggf.translate(&mut self.info);
        }
        let coordinates = Coordinates::new(&kind, grid);
        for (step_kind, raw) in self.steps {
            let bad_point = || Located::new(raw, |text| Problem::BadPoint(text, grid));
            match step_kind {
                StepKind::Move(color) => {
                    // Edax writes GGF's moves in SGF too.
                    let point = if kind == GameType::Othello { ggf::point(raw) } else { raw };
                    steps.push(Step::Move(color, coordinates.action(point).ok_or_else(bad_point)?));
                }
                StepKind::Set(color) => {
                    for vertex in coordinates.rectangle(raw).ok_or_else(bad_point)? {
                        count_one(&mut stones, raw)?;
                        steps.push(Step::Set(color, vertex));
                    }
                }
                StepKind::Turn => steps.push(Step::Turn(color(raw)?)),
            }
        }
        let source = (self.has_commentary && !is_ggf).then(|| Source {
            text: text.to_owned(),
            strictness,
            coordinates,
        });
        Ok(SgfRecord { kind, grid, info: self.info, steps, source })
    }

    fn kind(&self) -> Result<GameType, Located<'a>> {
        match (self.game_name, self.game_type) {
            (Some(text), _) => named(text).ok_or_else(|| Located::new(text, Problem::BadGameName)),
            (None, None | Some("1")) => Ok(GameType::Go),
            (None, Some("2")) => Ok(GameType::Othello),
            (None, Some(text)) if ggf::names_othello(text) => Ok(GameType::Othello),
            (None, Some(text)) => Err(Located::new(text, Problem::OtherGame)),
        }
    }
}

fn count_one<'a>(count: &mut usize, at: &'a str) -> Result<(), Located<'a>> {
    *count += 1;
    if *count <= MAX_STEPS { Ok(()) } else { Err(Located::new(at, |_| Problem::TooLong)) }
}

fn named(raw: &str) -> Option<GameType> {
    // A program that does not know the property may have escaped its colon.
    let text = syntax::unescaped(raw);
    let (id, size) = text.split_once(':')?;
    Some(GameType::Named { id: id.to_ascii_lowercase(), size: size.parse().ok()? })
}

fn size(text: &str) -> Option<Size> {
    text.replace(':', "x").replace(' ', "").parse().ok().filter(|size: &Size| size.area() > 0)
}

fn color(raw: &str) -> Result<Color, Located<'_>> {
    match raw.trim() {
        "1" => Ok(Color::Black),
        "2" => Ok(Color::White),
        text => text.parse().map_err(|_| Located::new(text, Problem::BadColor)),
    }
}
