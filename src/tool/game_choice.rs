//! Choosing among the games of a file.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, ensure};
use plyboard_core::Expected;
use plyboard_sgf::SgfRecord;

use crate::games::SupportedGame;
use crate::rules::records::{GameRecord, MoveNumber, Overrides, RecordFile, RecordWarning};
use crate::util::exit::{BadUsage, eprint_line};
use crate::util::text::{counted, sanitized};

/// The value of `--game`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum GameChoice {
    One(NonZeroUsize),
    All,
}

impl FromStr for GameChoice {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        if text.eq_ignore_ascii_case("all") {
            return Ok(Self::All);
        }
        text.parse().map(Self::One).map_err(|_| Expected("a game's number from 1, or all"))
    }
}

/// The games that the user has chosen from a file.
pub(super) struct ChosenGames<G> {
    file: RecordFile,
    /// The game that gives what the records leave out.
    default_game: G,
    overrides: Overrides,
    /// The number and the record of the chosen game, unless several are chosen.
    single: Option<(usize, anyhow::Result<SgfRecord>)>,
    /// The start of a message that refuses the file.
    error_prefix: String,
    /// How many games the file holds.
    pub count: usize,
}

impl<G: SupportedGame> ChosenGames<G> {
    /// Reads the file, and checks that it has the chosen game. `verb` says what is to be done with
    /// it, for error messages.
    pub fn new(
        verb: &str,
        path: &Path,
        choice: GameChoice,
        default_game: G,
        overrides: Overrides,
    ) -> anyhow::Result<Self> {
        let error_prefix = format!("cannot {verb} {}", sanitized(&path.to_string_lossy()));
        let file = RecordFile::read(path).context(error_prefix.clone())?;
        let number = match choice {
            GameChoice::One(number) => number,
            GameChoice::All => NonZeroUsize::MIN,
        };
        let (record, count) = file.find(number, &default_game).context(error_prefix.clone())?;
        let single = (choice != GameChoice::All || count == 1).then_some((number.get(), record));
        Ok(Self { file, default_game, overrides, single, error_prefix, count })
    }

    /// The chosen games' numbers.
    pub fn numbers(&self) -> RangeInclusive<usize> {
        self.single.as_ref().map_or(1..=self.count, |&(number, _)| number..=number)
    }

    /// Does the `work` on each game whose moves can all be played and that `prepare` accepts.
    ///
    /// A single game that is refused is bad usage. One among several is named, costs no other, and
    /// makes the whole fail at the end.
    pub fn for_each<T>(
        self,
        mut prepare: impl FnMut(&GameRecord<G>) -> anyhow::Result<T>,
        mut work: impl FnMut(usize, &GameRecord<G>, T) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut load = |record: anyhow::Result<SgfRecord>| {
            let record = GameRecord::new(record?, &self.default_game, self.overrides)?;
            record.replay()?.advance_to(MoveNumber::END)?;
            anyhow::Ok((prepare(&record)?, record))
        };
        if let Some((number, record)) = self.single {
            let (prepared, record) = load(record).context(self.error_prefix).map_err(BadUsage)?;
            return work(number, &record, prepared);
        }
        let mut refused = 0;
        for (number, record) in (1..).zip(self.file.games(&self.default_game)) {
            match load(record) {
                Ok((prepared, record)) => work(number, &record, prepared)?,

                Err(error) => {
                    eprint_line(sanitized(&format!("game {number} is left out: {error:#}")));
                    refused += 1;
                }
            }
        }
        ensure!(refused == 0, "{} whole: {} left out", self.error_prefix, counted(refused, "game"));
        Ok(())
    }
}

/// A sentence for each thing that had to be assumed about a record, with the flag that changes it.
pub(super) fn assumptions<G: SupportedGame>(
    record: &GameRecord<G>,
) -> impl Iterator<Item = String> {
    record.warnings.iter().map(|&warning| {
        let remedy = match warning {
            RecordWarning::AssumedKomi => " --komi gives another.",
            RecordWarning::AssumedRules => " --rules gives others.",
            RecordWarning::ApproximateRules => "",
        };
        format!("{}.{remedy}", record.explain(warning))
    })
}
