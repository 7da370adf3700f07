//! The fuzz targets that parse a file or a value.

use std::io::Cursor;
use std::path::Path;
use std::str::FromStr;

use clap::ValueEnum;
use plyboard_core::{Action, Board, Color, Position, Size};
use plyboard_go::{ExpertGame, Go, Komi, Rules};
use plyboard_learn::zero::load_games;
use plyboard_nn::TrainedFile;
use plyboard_othello::Othello;
use plyboard_protocol::Reply;
use plyboard_stats::Sprt;

use super::{InputFolder, any_game};
use crate::games::{ForGame, SupportedGame};
use crate::rules::records::{
    ExportFormat, GameRecord, MoveNumber, Note, Overrides, RecordFile, Variation, sgf_of,
};
use crate::tool::arena::{GameState, MatchConfig, OpeningFiles, PlayerSpec};
use crate::tool::results::{PlayerIdentity, Shard, merge, write_reports};
use crate::tool::solve::problems;
use crate::tool::train;
use crate::util::numbers::{Seconds, TimeControlArg};

fn default_start<B: Board>() -> B {
    B::start(B::DEFAULT_SIZE).expect("the usual board")
}

/// Fuzzes game records in every format. A game that loads is saved in each format that can hold it,
/// and as a review would save it, and must load again as the same position.
pub(super) fn records(input: &[u8]) -> bool {
    let Ok(file) = RecordFile::from_bytes(input) else { return false };
    if let RecordFile::Tagged(text) = &file {
        for record in plyboard_sgf::records(text, Go::DEFAULT_SIZE).flatten() {
            _ = ExpertGame::new(&record);
        }
    }
    any_game(&file)
}

impl ForGame for &RecordFile {
    type Output = bool;

    fn run<G: SupportedGame>(self) -> bool {
        const MAX_GAMES: usize = 4;
        let default = G::starting_at(default_start());
        let end = |record: &GameRecord<G>| {
            let mut replay = record.replay()?;
            replay.advance_to(MoveNumber::END)?;
            anyhow::Ok(replay.into_game())
        };
        let check = |record| {
            let record = GameRecord::new(record, &default, Overrides::default()).ok()?;
            let game = end(&record).ok()?;
            let exports = ExportFormat::value_variants().iter().flat_map(|&it| record.export(it));
            let variation =
                Variation { moves: vec![(Color::Black, Action::Pass)], ..Default::default() };
            let note = Note { comment: "A note".to_owned(), variation, ..Note::default() };
            let notes = (1..=record.move_count()).map(|it| (MoveNumber(it), note.clone()));
            _ = record.comments();
            for saved in exports.chain([sgf_of(&game), record.annotated(notes.collect())]) {
                let again = GameRecord::parse(&saved, &default).and_then(|it| end(&it));
                let again = again.unwrap_or_else(|error| panic!("{error:#}: {saved}"));
                assert!(again.board().key() == game.board().key(), "another position: {saved}");
            }
            Some(())
        };
        let games: Vec<_> = self.games(&default).flatten().collect();
        games.into_iter().take(MAX_GAMES).filter_map(check).count() > 0
    }
}

/// Fuzzes files of openings. Every opening that is read must start a game.
pub(super) fn openings(input: &[u8]) -> bool {
    any_game(Openings(&InputFolder::new().write("openings", input)))
}

#[derive(Clone, Copy)]
struct Openings<'a>(&'a Path);

impl ForGame for Openings<'_> {
    type Output = bool;

    fn run<G: SupportedGame>(self) -> bool {
        let files = OpeningFiles::at::<G>(self.0).expect("a file");
        let start = files.size::<G>().and_then(G::Board::start).unwrap_or_else(default_start);
        let config = MatchConfig::untimed(&start);
        let openings = files.read::<G>(&config, usize::MAX).unwrap_or_default();
        for opening in &openings {
            GameState::<G>::new(&config, opening).expect("a playable opening");
        }
        !openings.is_empty()
    }
}

/// Fuzzes the Othello games that trainers read: WTHOR, PGN and transcripts.
pub(super) fn experts(input: &[u8]) -> bool {
    train::experts::read(&[InputFolder::new().write("games", input)], &default_start::<Othello>())
        .is_ok()
}

/// Fuzzes the positions that `plyboard solve` reads, including OBF.
pub(super) fn positions(input: &[u8]) -> bool {
    any_game(Positions(input))
}

#[derive(Clone, Copy)]
struct Positions<'a>(&'a [u8]);

impl ForGame for Positions<'_> {
    type Output = bool;

    fn run<G: SupportedGame>(self) -> bool {
        let entries = problems::read::<G>(Box::new(Cursor::new(self.0.to_vec())), default_start());
        let problems = entries.into_iter().flatten().flatten().flat_map(|entry| entry.problem);
        let has_a_move = |it: &problems::Problem<G::Board>| {
            assert!(it.position.sensible_moves().next().is_some(), "there is nothing to solve");
        };
        problems.inspect(has_a_move).count() > 0
    }
}

/// Fuzzes result folders. The input is a `match.json` followed by its `games.jsonl`, or the games
/// alone. Whatever merges must also give reports.
pub(super) fn results(input: &[u8]) -> bool {
    const MANIFEST_END: &[u8] = b"\n}\n";
    let inputs = InputFolder::new();
    let end = input.windows(MANIFEST_END.len()).position(|bytes| bytes == MANIFEST_END);
    let (manifest, games) = input.split_at(end.map_or(0, |end| end + MANIFEST_END.len()));
    if !manifest.is_empty() {
        inputs.write("match.json", manifest);
    }
    let folder = inputs.write("games.jsonl", games).with_file_name("");
    let Ok(summary) = merge(std::slice::from_ref(&folder), None, PlayerIdentity::Full) else {
        return false;
    };
    write_reports(&folder, &summary).expect("reports");
    !summary.to_string().is_empty()
}

/// Fuzzes the files of self-play games that a shard hands to its trainer.
pub(super) fn self_play(input: &[u8]) -> bool {
    TrainedFile::parse(input).is_ok_and(|file| any_game(&file))
}

impl ForGame for &TrainedFile {
    type Output = bool;

    fn run<G: SupportedGame>(self) -> bool {
        G::Board::start(self.metadata.size).is_some_and(|it| load_games(&self.tensors, &it).is_ok())
    }
}

/// Fuzzes the values of flags, one a line, and the replies of other engines.
pub(super) fn values(input: &[u8]) -> bool {
    fn is<T: FromStr>(text: &str) -> bool {
        text.parse::<T>().is_ok()
    }
    /// For values that result folders store as text: what is written must parse again.
    fn is_stored<T: FromStr + ToString>(text: &str) -> bool {
        let Ok(stored) = text.parse().map(|value: T| value.to_string()) else { return false };
        assert!(is::<T>(&stored), "{text:?} is stored as {stored:?}");
        true
    }
    let text = String::from_utf8_lossy(input);
    _ = (Reply::parse(&text), is::<PlayerSpec>(&text));
    let parsers = [
        is::<Komi>,
        is::<Rules>,
        is_stored::<Action>,
        is_stored::<Seconds>,
        is_stored::<Shard>,
        is_stored::<Size>,
        is_stored::<Sprt>,
        is_stored::<TimeControlArg>,
    ];
    text.lines().flat_map(|line| parsers.map(|parse| parse(line))).filter(|&is| is).count() > 0
}
