//! Builds SGF records, for every game, that Go programs can read.

use std::collections::BTreeMap;

use plyboard_core::{Action, Color, Step};
use plyboard_sgf::{Commentary, InfoField, Note, SgfRecord, Source};

use super::grid::{game_type, shown_grid};
use super::{GameRecord, Info, MoveNumber, Recordable};
use crate::util::VERSION;

/// How `AP` starts in our records.
pub(crate) const APPLICATION: &str = "Plyboard:";

/// The record of `steps`, on the board of `game`. Its conditions are added where `info` has none.
pub(crate) fn record_of<G: Recordable>(game: &G, info: Info, steps: Vec<Step>) -> SgfRecord {
    let mut all = game.conditions();
    all.extend(info);
    all.insert(InfoField::Application, format!("{APPLICATION}{VERSION}"));
    let kind = game_type::<G>(game.board());
    let grid = shown_grid::<G>(game.board());
    SgfRecord { kind, grid, info: all, steps: alternating::<G>(steps), source: None }
}

/// Whether Plyboard wrote the record.
pub(crate) fn is_ours(record: &SgfRecord) -> bool {
    record.info.get(&InfoField::Application).is_some_and(|name| name.starts_with(APPLICATION))
}

impl<G: Recordable> GameRecord<G> {
    /// The game as SGF, with its [`info`](Self::info), its own comments and variations, and these
    /// notes on its moves.
    pub fn annotated(&self, notes: BTreeMap<MoveNumber, Note>) -> String {
        self.sgf(notes, self.source.as_ref())
    }

    /// The game's main line as SGF.
    pub(super) fn main_line_sgf(&self) -> String {
        self.sgf(BTreeMap::new(), None)
    }

    /// The record's comments on each move. Those from before the first move have the number 0.
    pub(crate) fn comments(&self) -> BTreeMap<MoveNumber, String> {
        let target = record_of(&self.start, Info::new(), Vec::new());
        let commentary = self.source.as_ref().map(|it| it.commentary(&target)).unwrap_or_default();
        let root = self.info.get(&InfoField::Comment).map(|text| (MoveNumber(0), text.clone()));
        let mut comments = BTreeMap::from_iter(root);
        let (mut moves, mut steps) = (0, self.steps.iter());
        for (steps_after, Commentary { text, .. }) in commentary.into_iter().rev() {
            let passed = steps.len().saturating_sub(steps_after);
            moves += steps.by_ref().take(passed).filter_map(|step| step.as_move()).count();
            if !text.trim().is_empty() {
                let all = comments.entry(MoveNumber(moves)).or_default();
                all.extend([if all.is_empty() { "" } else { "\n" }, &text]);
            }
        }
        comments
    }

    fn sgf(&self, mut notes: BTreeMap<MoveNumber, Note>, source: Option<&Source>) -> String {
        let mut record = record_of(&self.start, self.info.clone(), Vec::new());
        // What was only assumed is not written.
        let is_known = |field: &InfoField| {
            !matches!(field, InfoField::Komi | InfoField::Rules) || self.info.contains_key(field)
        };
        record.info.retain(|field, _| is_known(field));
        let mut commentary = source.map(|it| it.commentary(&record)).unwrap_or_default();
        // A variation may branch off in the middle of the setup, which must then stay as it was.
        let setup = if source.is_some() { self.setup.clone() } else { self.start.history() };
        let steps = [&setup[..], &self.steps].concat();

        let (mut placed_notes, mut placed_commentary) = (BTreeMap::new(), BTreeMap::new());
        placed_commentary.extend(commentary.remove(&steps.len()).map(|it| (0, it)));
        let mut moves = 0;
        for (steps_after, &step) in (0..steps.len()).rev().zip(&steps) {
            push::<G>(&mut record.steps, step);
            let written = record.steps.len();
            placed_commentary.extend(commentary.remove(&steps_after).map(|it| (written, it)));
            moves += usize::from(step.as_move().is_some());
            if let Some(mut note) = notes.remove(&MoveNumber(moves)) {
                let line = note.variation.moves.iter().map(|&(color, at)| Step::Move(color, at));
                note.variation.moves =
                    alternating::<G>(line).into_iter().filter_map(Step::as_move).collect();
                placed_notes.insert(written, note);
            }
        }
        record.annotated(&placed_notes, &placed_commentary).to_string()
    }
}

/// `steps` with a pass for each skipped turn.
pub(super) fn alternating<G: Recordable>(steps: impl IntoIterator<Item = Step>) -> Vec<Step> {
    let mut written = Vec::new();
    steps.into_iter().for_each(|step| push::<G>(&mut written, step));
    written
}

/// Appends a step. Go programs expect the colours to alternate, so a skipped turn is written as a
/// pass. In Go itself a pass is a move, and none is made up.
fn push<G: Recordable>(written: &mut Vec<Step>, step: Step) {
    if let Some(color) = placing_color(&step)
        && !G::IS_GO
        && written.last().and_then(placing_color) == Some(color)
    {
        written.push(Step::Move(!color, Action::Pass));
    }
    written.push(step);
}

fn placing_color(step: &Step) -> Option<Color> {
    step.as_move().and_then(|(color, action)| action.vertex().and(Some(color)))
}
