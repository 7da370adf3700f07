//! Loading, saving and reviewing the game that is being played.

use std::fs::File;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use plyboard_core::Board;
use plyboard_sgf::SgfRecord;

use crate::games::SupportedGame;
use crate::rules::records::{GameRecord, Overrides, RecordFile};
use crate::tool::arena::flags::BoardFlags;
use crate::tool::arena::{GameState, MatchConfig, Opening, replayed};
use crate::tool::evaluation::{Evaluator, EvaluatorFlags};
use crate::tool::game_choice::assumptions;
use crate::tool::review::{DEFAULT_LISTED_MISTAKES, Effort, GameReview, Outputs};

/// How many mistakes are listed when a game ends.
const QUICK_MISTAKES: usize = 5;

/// A game from a file, with the board, the komi and the rules that it is played under.
pub(super) struct LoadedGame<G> {
    pub config: MatchConfig,
    pub state: GameState<G>,
    /// What had to be assumed, as sentences.
    pub assumptions: Vec<String>,
}

/// The first game of a file. `config` gives the times, and `flags` overrule the record.
pub(super) fn load<G: SupportedGame>(
    path: &Path,
    config: &MatchConfig,
    flags: &BoardFlags,
) -> anyhow::Result<LoadedGame<G>> {
    let (default, overrides) = flags.for_records::<G>()?;
    let (mut sgf, _) = RecordFile::read(path)?.game(NonZeroUsize::MIN, &default)?;
    let record = GameRecord::new(sgf.clone(), &default, overrides)?;
    let config = MatchConfig {
        conditions: record.start().komi_and_rules(),
        move_time: config.move_time,
        stall_timeout: config.stall_timeout,
        ..MatchConfig::untimed(record.start().board())
    };
    G::add_implied_steps(&mut sgf);
    let start = GameState::new(&config, &Opening::default())?;
    let state = replayed(sgf.steps, start, &config, usize::MAX)?;
    Ok(LoadedGame { config, state, assumptions: assumptions(&record).collect() })
}

/// Writes a game as SGF. It never replaces a file, since one typing mistake would lose it.
pub(super) fn save(record: &SgfRecord, path: &Path) -> anyhow::Result<String> {
    File::create_new(path)
        .and_then(|mut file| file.write_all(record.to_string().as_bytes()))
        .with_context(|| format!("Cannot write {}", path.display()))?;
    Ok(format!("Saved {}.", path.display()))
}

/// The summary of a review that takes a few seconds.
pub(super) fn quick_review<G: SupportedGame>(
    record: SgfRecord,
    game: &G,
) -> anyhow::Result<String> {
    let (review, _) = review(record, game, Effort::QUICK, QUICK_MISTAKES)?;
    Ok(review.summary::<G>())
}

/// The summary of a full review, whose files are written under `name` or else an unused one.
pub(super) fn full_review<G: SupportedGame>(
    record: SgfRecord,
    game: &G,
    name: Option<PathBuf>,
) -> anyhow::Result<String> {
    let numbered = |number| Outputs::named(Path::new(&format!("{}-{number}", G::Board::ID)));
    let is_unused = |outputs: &Outputs| outputs.paths().iter().all(|path| !path.exists());
    let outputs = match name {
        Some(name) => Outputs::named(&name),
        None => (1_u64..).map(numbered).find(is_unused).context("Every name is in use.")?,
    };
    ensure!(is_unused(&outputs), "There is already a review of that name.");
    outputs.check_writable()?;
    let (review, record) = review(record, game, Effort::FULL, DEFAULT_LISTED_MISTAKES)?;
    outputs.write(&review, &record)?;
    Ok(format!("{}\nWrote {outputs}", review.summary::<G>()))
}

fn review<G: SupportedGame>(
    record: SgfRecord,
    game: &G,
    effort: Effort,
    max_listed: usize,
) -> anyhow::Result<(GameReview, GameRecord<G>)> {
    let record = GameRecord::new(record, game, Overrides::default())?;
    let mut evaluator = Evaluator::new(&EvaluatorFlags::defaults()?, game.board().size(), None)?;
    Ok((GameReview::new(&record, &mut evaluator, effort, max_listed)?, record))
}
